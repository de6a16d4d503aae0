#include "host/io/formats/array_levels.hpp"

#include <array>
#include <cmath>

namespace softlock::io {
namespace {

[[noreturn]] void refuse_tile(std::size_t row, std::size_t column, const std::string& cause) {
  throw Fault("row " + std::to_string(row) + ", column " + std::to_string(column) + ": " + cause);
}

std::string spelled(double number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

void read_whole_numbers(const ArrayLevels& array, const char* level, std::int64_t* ids) {
  std::vector<double> numbers(array.columns.size);
  for (std::size_t y = 0; y < array.rows.size; ++y) {
    load_numbers(array.type, array.rows.at(level, y), array.columns, numbers.data());
    for (std::size_t x = 0; x < numbers.size(); ++x) {
      const auto id = whole_number(numbers[x]);
      if (!id) refuse_tile(y, x, spelled(numbers[x]) + " is not a whole number, so it is no tile id");
      *ids++ = *id;
    }
  }
}

void read_best_channels(const ArrayLevels& array, const char* level, std::int64_t* ids) {
  std::vector<double> numbers(array.channels.size);
  for (std::size_t y = 0; y < array.rows.size; ++y) {
    for (std::size_t x = 0; x < array.columns.size; ++x) {
      load_numbers(array.type, array.columns.at(array.rows.at(level, y), x), array.channels, numbers.data());
      if (std::ranges::any_of(numbers, [](double number) { return std::isnan(number); }))
        refuse_tile(y, x, "a score is NaN");
      const auto best = std::ranges::max_element(numbers);
      if (!array.scores && std::ranges::count(numbers, *best) > 1)
        refuse_tile(y, x, *best == 0 ? "no channel is set" : "several channels tie for the highest value");
      *ids++ = best - numbers.begin();
    }
  }
}

}  // namespace

std::optional<Batch> ArrayLevels::view() const {
  const Strides strides{levels.stride, rows.stride, columns.stride};
  if (scores)
    return ScoreBatch{data, std::get<ScoreType>(type), shape(), channels.size, strides, channels.stride};
  if (is_float(type) || channels.size > 1) return std::nullopt;
  return TileBatch{data, std::get<TileType>(type), shape(), strides, alphabet};
}

void ArrayLevels::convert(std::size_t level, Grid& scratch, BatchBuilder& builder) const {
  scratch.height = rows.size;
  scratch.width = columns.size;
  scratch.alphabet = Alphabet::ids;
  scratch.values.resize(shape().area());
  try {
    (channels.size > 1 ? read_best_channels : read_whole_numbers)(*this, levels.at(data, level),
                                                                  scratch.values.data());
    builder.add(scratch);
  } catch (const Fault& fault) {
    builder.add_malformed(fault.what(), {1, rows.size, columns.size});
  }
}

bool ArrayLevels::look_like_scores() const {
  constexpr std::size_t most_sampled = 16;
  if (!is_float(type) || channels.size > 1) return false;
  std::vector<double> numbers(columns.size);
  const auto has_no_fraction = [&](const char* row) {
    load_numbers(type, row, columns, numbers.data());
    return std::ranges::none_of(numbers, [](double number) { return number > std::floor(number); });
  };
  std::vector<Axis> batch = outer;
  batch.push_back(levels);
  std::size_t sampled = 0;
  std::size_t with_fraction = 0;
  for_each_index(data, batch, [&](const char* level) {
    with_fraction += for_each_index(level, {&rows, 1}, has_no_fraction) ? 0 : 1;
    return ++sampled < most_sampled;
  });
  return 2 * with_fraction > sampled;
}

bool ArrayLevels::for_each_part(const std::function<bool(const ArrayLevels&)>& visit) const {
  std::span<const Axis> rest = outer;
  ArrayLevels part = *this;
  part.outer.clear();
  // Axes that continue the next one in memory, as those of a C-ordered array do, make one long batch.
  while (!rest.empty() &&
         rest.back().stride == part.levels.stride * static_cast<std::ptrdiff_t>(part.levels.size)) {
    part.levels.size *= rest.back().size;
    rest = rest.first(rest.size() - 1);
  }
  return for_each_index(data, rest, [&](const char* first) {
    part.data = first;
    return visit(part);
  });
}

}  // namespace softlock::io
