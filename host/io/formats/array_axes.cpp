#include "host/io/formats/array_axes.hpp"

#include <array>

namespace softlock::io {
namespace {

/// The most channels that are taken for one-hot without being named. No legend has so many meanings.
constexpr std::size_t most_hot_channels = 256;

/// How the elements along one axis are set, at every index of the others.
enum class Heat : std::uint8_t {
  other,        ///< Somewhere two are set, or one is neither 0 nor 1.
  at_most_one,  ///< Somewhere none is set, and elsewhere always the same.
  with_gaps,    ///< Somewhere none is set, and elsewhere different ones.
  one_channel,  ///< One is set, and always the same.
  one_hot,
};

Heat heat_along(const ArrayView& array, std::vector<Axis> axes, std::size_t channel_axis) {
  const Axis channels = axes[channel_axis];
  if (channels.size > most_hot_channels || array.alphabet != Alphabet::ids) return Heat::other;
  axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(channel_axis));
  std::vector<double> numbers(channels.size);
  std::optional<std::ptrdiff_t> first_hot;
  bool gaps = false;
  bool varied = false;
  const bool sparse = for_each_index(array.data, axes, [&](const char* tile) {
    load_numbers(array.type, tile, channels, numbers.data());
    const std::ptrdiff_t hot = std::ranges::find(numbers, 1.0) - numbers.begin();
    const bool none = hot == std::ssize(numbers);
    if (!first_hot && !none) first_hot = hot;
    gaps = gaps || none;
    varied = varied || (!none && hot != first_hot);
    return std::ranges::count(numbers, 0.0) + (none ? 0 : 1) == std::ssize(numbers);
  });
  if (!sparse) return Heat::other;
  if (gaps) return varied ? Heat::with_gaps : Heat::at_most_one;
  return varied ? Heat::one_hot : Heat::one_channel;
}

bool is_empty(const ArrayView& array) {
  return std::ranges::count(array.axes, std::size_t{0}, &Axis::size) != 0;
}

/// Whether the first element is 0 or 1. It is a cheap test to make before those that read the whole array.
bool begins_with_a_bit(const ArrayView& array) {
  if (array.loaded == 0 || is_empty(array)) return false;
  double first = 0;
  load_numbers(array.type, array.data, {}, &first);
  return first == 0 || first == 1;
}

bool has_binary_ids(const Legend* legend) {
  if (legend == nullptr) return false;
  const auto& ids = legend->spec().ids;
  return !ids.empty() && ids.begin()->first >= 0 && ids.rbegin()->first <= 1;
}

bool holds_only_bits(const ArrayView& array, std::span<const Axis> axes) {
  return for_each_index(array.data, axes, [&](const char* element) {
    double number = 0;
    load_numbers(array.type, element, {}, &number);
    return number == 0 || number == 1;
  });
}

/// Whether an array of 0 and 1 is close to one-hot: most tiles have one channel set, or one or two of many.
bool is_nearly_hot(const ArrayView& array, std::size_t channel_axis) {
  std::vector<Axis> axes = array.axes;
  const Axis channels = axes[channel_axis];
  if (channels.size < 3 || channels.size > most_hot_channels) return false;
  axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(channel_axis));
  const std::size_t tiles = axes[0].size * axes[1].size;
  std::vector<double> numbers(channels.size);
  std::size_t set = 0;
  std::size_t single = 0;
  std::size_t unset = 0;
  const bool sparse = for_each_index(array.data, axes, [&](const char* tile) {
    load_numbers(array.type, tile, channels, numbers.data());
    const auto count = static_cast<std::size_t>(std::ranges::count(numbers, 1.0));
    set += count;
    single += count == 1 ? 1 : 0;
    unset += count == 0 ? 1 : 0;
    return set <= 2 * tiles;
  });
  return sparse && tiles >= 4 &&
         (4 * single >= 3 * tiles || (4 * unset <= tiles && 3 * set <= channels.size * tiles));
}

/// Whether the last axis has three equal elements everywhere, as a grey image has.
bool is_grey(const ArrayView& array, std::span<const Axis> axes) {
  return axes.back().size == 3 &&
         for_each_index(array.data, axes.first(axes.size() - 1), [&](const char* tile) {
           std::array<double, 3> numbers{};
           load_numbers(array.type, tile, axes.back(), numbers.data());
           return numbers[0] == numbers[1] && numbers[1] == numbers[2];
         });
}

/// Whether the first column of some level of a batch has two values.
bool varies_down(const ArrayView& array) {
  std::vector<double> numbers(array.axes[1].size);
  return !for_each_index(array.data, std::span(array.axes).first(1), [&](const char* level) {
    load_numbers(array.type, level, array.axes[1], numbers.data());
    return std::ranges::count(numbers, numbers.front()) == std::ssize(numbers);
  });
}

class AxisFinder {
 public:
  AxisFinder(const ArrayView& array, const AxisOptions& options)
      : array_(array), axes_(array.axes), options_(options) {}

  [[nodiscard]] ArrayLevels find() const {
    const std::size_t channel_axis = options_.channel_axis ? given_channel_axis() : evident_channel_axis();
    ArrayLevels found{array_.data, array_.type, array_.alphabet};
    found.scores = options_.channel_axis && is_float(array_.type);
    const std::array places = {&found.columns, &found.rows, &found.levels};
    for (std::size_t axis = axes_.size(), placed = 0; axis-- > 0;) {
      if (axis == channel_axis) {
        found.channels = axes_[axis];
      } else if (placed < places.size()) {
        *places[placed++] = axes_[axis];
      } else {
        found.outer.insert(found.outer.begin(), axes_[axis]);
      }
    }
    if (options_.in_file && (!found.outer.empty() || (channel_axis == 0 && axes_.size() > 3))) {
      refuse(", but levels are (N, H, W) or (H, W), with at most a channel axis after N; reshape it" +
             (options_.channel_axis || axes_.size() > 4 ? "" : ", or for scores " + give("AXIS")));
    }
    const auto [shortest, longest] = std::minmax(found.rows.size, found.columns.size);
    if (shortest < 1 || longest > max_side)
      refuse(", but each side of a level is 1 to " + std::to_string(max_side));
    return found;
  }

 private:
  static constexpr std::size_t no_axis = SIZE_MAX;

  [[noreturn]] void refuse(const std::string& cause) const {
    throw Fault((options_.in_file ? "its shape is " : "the shape of the levels is ") + array_.shape() +
                cause);
  }

  [[nodiscard]] std::string give(const std::string& axis) const {
    if (options_.in_file) return "give --channel-axis " + axis + " (channel_axis in Python)";
    return "give channel_axis=" + axis;
  }

  [[nodiscard]] std::size_t given_channel_axis() const {
    const std::ptrdiff_t count = std::ssize(axes_);
    const std::ptrdiff_t given = *options_.channel_axis;
    if (count < 3) refuse(", but with channels there are 4 axes, such as (N, C, H, W), or 3 for one level");
    if (given < -count || given >= count) refuse(", but channel_axis is " + std::to_string(given));
    const auto axis = static_cast<std::size_t>((given + count) % count);
    const std::size_t channels = axes_[axis].size;
    if (channels == 0) refuse(", but levels need at least one channel");
    if (channels == 1 && is_float(array_.type)) {
      refuse(
          ": one channel of scores would make every tile id 0; if these are ids, drop that axis or cast "
          "them to integers");
    }
    if (channels > 1 && array_.alphabet != Alphabet::ids) refuse(", but characters have no channels");
    return axis;
  }

  [[nodiscard]] std::size_t evident_channel_axis() const {
    if (axes_.size() < 2) refuse(", but levels are (N, H, W) or (H, W)");
    if (axes_.size() == 3) require_batch();
    return axes_.size() <= 3 ? no_axis : channel_axis_of_batch();
  }

  /// Three axes are (N, H, W), unless they are as likely to be one level with channels.
  void require_batch() const {
    const std::optional<OneLevel> level = as_one_level(array_, options_.legend);
    if (!level) return;
    refuse(
        std::string(", which may be one ") + level->form + " or a batch; for one level, " +
        (level->channel_axis ? give(std::to_string(*level->channel_axis)) : "keep one channel") +
        "; for a batch, " +
        (options_.in_file ? "save it as (N, 1, H, W) integers and give 1" : "pass a list of (H, W) arrays"));
  }

  /// Before the rows or after the columns: an axis of length 1, or one on which the first level is one-hot.
  [[nodiscard]] std::size_t channel_axis_of_batch() const {
    const std::size_t before = axes_.size() - 3;
    const std::size_t after = axes_.size() - 1;
    const bool has_unit = axes_[before].size == 1 || axes_[after].size == 1;
    const bool bits = begins_with_a_bit(array_);
    std::vector<std::size_t> candidates;
    for (const std::size_t axis : {before, after}) {
      const auto is_hot = [&] {
        const Heat heat = heat_along(array_, {axes_.end() - 3, axes_.end()}, axis - before);
        return heat == Heat::one_hot || (heat == Heat::one_channel && !has_unit);
      };
      if (axes_[axis].size == 1 || (bits && is_hot())) candidates.push_back(axis);
    }
    const bool one_tile = axes_[before].size * axes_[before + 1].size * axes_[after].size == 1;
    if (candidates.size() == 2 && !one_tile && !is_empty(array_)) {
      refuse(", and either of two axes may be the channels; " + give(std::to_string(before)) + ", or " +
             std::to_string(after));
    }
    if (!candidates.empty()) return candidates.front();
    if (bits && !options_.in_file && !has_binary_ids(options_.legend) && holds_only_bits(array_, axes_)) {
      refuse(", and they hold only 0 and 1 but are not one-hot; if an axis is channels, " + give("AXIS") +
             "; if not, reshape them to (N, H, W)");
    }
    if (!options_.in_file && array_.loaded > 0 && !is_empty(array_) && is_grey(array_, axes_)) {
      refuse(
          ", and the last axis may be each id in three channels; if it is, keep one, as in levels[..., 0]; "
          "if not, reshape them to (N, H, W)");
    }
    return no_axis;
  }

  const ArrayView& array_;
  const std::vector<Axis>& axes_;
  const AxisOptions& options_;
};

}  // namespace

ArrayLevels find_levels(const ArrayView& array, const AxisOptions& options) {
  return AxisFinder(array, options).find();
}

std::optional<OneLevel> as_one_level(const ArrayView& array, const Legend* legend) {
  const std::vector<Axis>& axes = array.axes;
  if (is_empty(array) || axes[0].size > max_side) return std::nullopt;
  if (axes[2].size == 1 && axes[0].size * axes[1].size > 1) return OneLevel{"(H, W, 1) level", -1};
  if (array.loaded < axes[0].size || array.alphabet != Alphabet::ids) return std::nullopt;
  if (axes[0].size > 1 && axes[1].size <= max_side && is_grey(array, axes) && varies_down(array))
    return OneLevel{"level with its ids in three channels", std::nullopt};
  if (!begins_with_a_bit(array)) return std::nullopt;
  if (heat_along(array, axes, 2) == Heat::one_hot) return OneLevel{"one-hot (H, W, C) level", -1};
  if (heat_along(array, axes, 0) == Heat::one_hot) return OneLevel{"one-hot (C, H, W) level", 0};
  // If the legend has ids other than 0 and 1, a batch with only those two is unlikely, so less evidence will
  // do.
  if (has_binary_ids(legend) || !holds_only_bits(array, axes)) return std::nullopt;
  const auto has_gaps = [&](std::size_t axis) {
    return axes[axis].size > 2 && heat_along(array, axes, axis) == Heat::with_gaps;
  };
  if (axes[0].size > 1 && (has_gaps(2) || is_nearly_hot(array, 2))) return OneLevel{"(H, W, C) level", -1};
  if (has_gaps(0) ||
      (legend != nullptr && axes[0].size == legend->spec().ids.size() && is_nearly_hot(array, 0)))
    return OneLevel{"(C, H, W) level", 0};
  return std::nullopt;
}

bool may_be_one_level(const ArrayView& array, const Legend& legend) {
  if (array.axes.size() != 3 || array.axes[0].size > max_side || array.loaded == 0 || is_empty(array))
    return false;
  std::vector<Axis> loaded = array.axes;
  loaded[0].size = std::min(loaded[0].size, array.loaded);
  if (is_grey(array, loaded)) return true;
  if (!begins_with_a_bit(array)) return false;
  if (!has_binary_ids(&legend)) return holds_only_bits(array, loaded);
  return heat_along(array, loaded, 2) >= Heat::one_channel ||
         (array.axes[0].size <= most_hot_channels && heat_along(array, loaded, 0) != Heat::other);
}

}  // namespace softlock::io
