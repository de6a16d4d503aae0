#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "host/io/formats/array_axes.hpp"
#include "host/io/formats/npy_order.hpp"
#include "host/io/formats/readers.hpp"

namespace softlock::io {
namespace {

constexpr std::size_t max_level_bytes = std::size_t{256} << 20;

struct Element {
  ElementType type = TileType::uint8;
  Alphabet alphabet = Alphabet::ids;
  bool swapped = false;
};

Element element_of(const Input& input, const NpyHeader& header) {
  const std::string& dtype = header.dtype;
  if (header.has_fields) input.refuse("it holds records with named fields, but tiles are integers");
  const bool swapped = dtype.starts_with(std::endian::native == std::endian::little ? '>' : '<');
  const std::string_view code = header.type_code();
  if (code == "b1") return {};
  if (code == "S1") return {TileType::uint8, Alphabet::characters};
  if (code == "U1") return {TileType::uint32, Alphabet::characters, swapped};
  if (code == "f2") return {ScoreType::float16, Alphabet::ids, swapped};
  if (code == "f4") return {ScoreType::float32, Alphabet::ids, swapped};
  if (code == "f8") return {ScoreType::float64, Alphabet::ids, swapped};
  constexpr std::array<std::string_view, 8> integers = {"u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8"};
  const auto* found = std::ranges::find(integers, code);
  if (code.starts_with('U') || code.starts_with('S')) {
    input.refuse("it holds strings of dtype " + in_quotes(dtype) +
                 ", but a tile is one character; save a character an element, as dtype 'U1'");
  }
  if (found == integers.end()) {
    input.refuse(std::string("it holds ") + (code.starts_with('O') ? "Python objects" : "elements") +
                 " of dtype " + in_quotes(dtype) +
                 ", but tiles are integers; save the array with astype(int)");
  }
  const auto type = static_cast<TileType>(found - integers.begin());
  return {type, Alphabet::ids, swapped && size_of(type) > 1};
}

class NpyReader final : public LevelReader {
 public:
  NpyReader(Input input, const NpyHeader& header, Legend legend, std::optional<std::ptrdiff_t> channel_axis)
      : input_(std::move(input)),
        element_(element_of(input_, header)),
        legend_(std::move(legend)),
        channel_axis_(channel_axis),
        array_{nullptr, element_.type, element_.alphabet, std::vector<Axis>(header.shape.size()), 0},
        origin_(input_.position()) {
    if (element_.alphabet == Alphabet::characters && legend_.spec().tiles.empty())
      input_.refuse(std::string("it ") + characters_without_tiles);
    std::span<const std::uint64_t> sides = header.shape;
    std::ranges::transform(sides, array_.axes.begin(), [](std::uint64_t size) { return Axis{size}; });
    batched_ = sides.size() > (channel_axis ? 3 : 2);
    // Which of four axes is the channels may depend on the first level. All else is refused here.
    if (sides.size() != 4 || channel_axis) find_axes();
    if (batched_) count_ = sides.front();
    sides = sides.subspan(batched_ ? 1 : 0);
    set_strides();
    source_ = std::make_shared<Source>(Source{input_.name(),
                                              FileFormat::npy,
                                              header.dtype,
                                              {},
                                              !input_.size(),
                                              {},
                                              {sides.begin(), sides.end()},
                                              batched_});
    if (header.fortran_order) {
      input_.make_seekable();
      fortran_.emplace(count_, sides, element_size(element_.type), origin_);
    }
    if (const auto size = input_.size()) require_length(std::max(*size, origin_) - origin_);
  }

 private:
  void find_axes() {
    try {
      levels_ = find_levels(array_, {.channel_axis = channel_axis_, .in_file = true, .legend = &legend_});
    } catch (const Fault& fault) {
      input_.refuse(fault.what());
    }
  }

  /// Sets the strides of C order. A chunk holds its levels in that order, whatever the file's.
  void set_strides() {
    level_bytes_ = element_size(element_.type);
    for (std::size_t axis = array_.axes.size(); axis-- > 0;) {
      array_.axes[axis].stride = static_cast<std::ptrdiff_t>(level_bytes_);
      if (axis == 0 && batched_) break;
      const std::size_t size = array_.axes[axis].size;
      if (size == 0 || size > max_level_bytes / level_bytes_)
        input_.refuse("its shape is " + array_.shape() + ", but one level takes from 1 byte to 256 MB");
      level_bytes_ *= size;
    }
  }

  void require_length(std::uint64_t bytes) const {
    const std::uint64_t levels = bytes / level_bytes_;
    if (levels < count_) {
      input_.refuse("it is truncated: its header promises " + counted(count_, "level") +
                    ", but it has the bytes of only " + with_commas(levels));
    }
    if (bytes != count_ * level_bytes_) {
      input_.refuse("it has more data after the " + counted(count_, "level") +
                    " that its header promises; save one array a file");
    }
  }

  /// Reads up to `count` levels, and returns how many.
  std::size_t read_in_order(std::size_t count, char* levels) {
    const std::span<char> wanted(levels, count * level_bytes_);
    std::size_t filled = 0;
    do {
      const std::size_t size = input_.read_some(wanted.subspan(filled));
      if (size == 0) require_length(input_.position() - origin_);
      filled += size;
    } while (filled < wanted.size() && !(filled % level_bytes_ == 0 && input_.stalled()));
    return filled / level_bytes_;
  }

  /// Adds up to `count` levels to the chunk's storage, and at least one.
  void load(Chunk& chunk, std::size_t count) {
    const std::size_t used = chunk.count * level_bytes_;
    char* levels = make_room(chunk.stored, used + count * level_bytes_) + used;
    count = fortran_ ? fortran_->gather(input_, next_, count, levels) : read_in_order(count, levels);
    if (element_.swapped) {
      swap_bytes({levels, count * level_bytes_}, element_size(element_.type),
                 make_room(chunk.decoded, used + count * level_bytes_) + used);
    }
    next_ += count;
    chunk.count += count;
    array_.data = (element_.swapped ? chunk.decoded : chunk.stored).data();
  }

  /// Adds levels to the first chunk, past its limit if need be, until it is clear what the axes are.
  void settle_axes(Chunk& chunk) {
    array_.loaded = batched_ ? chunk.count : SIZE_MAX;
    while (next_ < count_ && next_ * level_bytes_ <= max_level_bytes / 2 &&
           may_be_one_level(array_, legend_)) {
      const std::size_t doubled = std::min(2 * next_, count_);
      while (next_ < doubled) load(chunk, doubled - next_);
      array_.loaded = next_;
    }
    find_axes();
  }

  bool fill(Chunk& chunk, ChunkLimit limit) override {
    chunk.source = source_;
    if (next_ == count_) {
      char extra = 0;
      if (!input_.size() && input_.read({&extra, 1}) != 0) require_length(input_.position() - origin_);
      return false;
    }
    // A pipe's header may promise any length, so memory is not set aside on its word.
    const std::size_t bytes = input_.size() ? limit.bytes : std::min(limit.bytes, std::size_t{64} << 20);
    chunk.first = next_;
    load(chunk, std::clamp<std::size_t>(std::min(bytes / level_bytes_, limit.levels), 1, count_ - next_));
    if (chunk.first == 0) settle_axes(chunk);
    levels_.data = array_.data;
    levels_.levels.size = chunk.count;
    if (const auto view = levels_.scores ? std::nullopt : levels_.view()) {
      chunk.batches.push_back(*view);
    } else {
      for (std::size_t level = 0; level < chunk.count; ++level) levels_.convert(level, grid_, converted_);
      converted_.finish(chunk);
    }
    chunk.array_bytes = level_bytes_;
    chunk.progress = static_cast<double>(next_) / static_cast<double>(count_);
    return true;
  }

  Input input_;
  Element element_;
  Legend legend_;
  std::optional<std::ptrdiff_t> channel_axis_;
  ArrayView array_;
  std::uint64_t origin_;  ///< Of the first element.
  std::shared_ptr<const Source> source_;
  bool batched_ = false;  ///< Whether the first axis counts levels.
  std::size_t count_ = 1;
  std::size_t level_bytes_ = 0;
  std::optional<FortranWindow> fortran_;
  ArrayLevels levels_;
  Grid grid_;
  BatchBuilder converted_;
  std::size_t next_ = 0;
};

}  // namespace

std::unique_ptr<LevelReader> read_npy(Input input, const NpyHeader& header, const Legend& legend,
                                      std::optional<std::ptrdiff_t> channel_axis) {
  return std::make_unique<NpyReader>(std::move(input), header, legend, channel_axis);
}

}  // namespace softlock::io
