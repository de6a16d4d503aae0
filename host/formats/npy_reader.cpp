#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "host/formats/npy_header.hpp"
#include "host/formats/readers.hpp"
#include "host/formats/strings.hpp"

namespace softlock::io {
namespace {

struct Element {
  TileType type = TileType::uint8;
  Alphabet alphabet = Alphabet::ids;
  bool swapped = false;
};

Element element_of(const Input& input, std::string_view dtype) {
  const bool swapped = dtype.starts_with(std::endian::native == std::endian::little ? '>' : '<');
  const std::string_view code = dtype.substr(std::min(dtype.find_first_not_of("<>|="), dtype.size()));
  if (code == "b1") return {};
  if (code == "S1") return {TileType::uint8, Alphabet::characters};
  if (code == "U1") return {TileType::uint32, Alphabet::characters, swapped};
  constexpr std::array<std::string_view, 8> integers = {"u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8"};
  const auto* found = std::ranges::find(integers, code);
  if (code.starts_with('U') || code.starts_with('S')) {
    input.refuse("it holds strings of dtype " + in_quotes(dtype) +
                 ", but a tile is one character; save a character an element, as dtype 'U1'");
  }
  if (found == integers.end()) {
    const std::string kind = code.starts_with('f')   ? "floating-point numbers"
                             : code.starts_with('O') ? "Python objects"
                                                     : "elements";
    input.refuse("it holds " + kind + " of dtype " + in_quotes(dtype) +
                 ", but tiles are integers; save the array with astype(int)");
  }
  const auto type = static_cast<TileType>(found - integers.begin());
  return {type, Alphabet::ids, swapped && size_of(type) > 1};
}

Shape shape_of(const Input& input, const NpyHeader& header) {
  const std::vector<std::uint64_t>& lengths = header.shape;
  const std::string its_shape = "its shape is " + format_npy_shape(lengths);
  if (lengths.size() != 2 && lengths.size() != 3)
    input.refuse(its_shape + ", but levels are (N, H, W) or (H, W)");
  const Shape shape{lengths.size() == 3 ? lengths.front() : 1, lengths[lengths.size() - 2], lengths.back()};
  if (shape.count == 0) input.refuse("it holds no levels: " + its_shape);
  if (std::min(shape.height, shape.width) < 1 || std::max(shape.height, shape.width) > max_side) {
    input.refuse(its_shape + ", but each side of a level is 1 to " + std::to_string(max_side));
  }
  return shape;
}

/// Calls `use` with an unsigned integer of that size.
template <class Use>
void with_word(std::size_t size, Use use) {
  switch (size) {
    case 1: return use(std::uint8_t{});
    case 2: return use(std::uint16_t{});
    case 4: return use(std::uint32_t{});
    default: return use(std::uint64_t{});
  }
}

template <class Word>
void swap_bytes(const char* from, std::size_t size, char* to) {
  for (std::size_t at = 0; at < size; at += sizeof(Word)) {
    Word word = 0;
    std::memcpy(&word, from + at, sizeof word);
    word = static_cast<Word>(__builtin_bswap64(word) >> (64 - 8 * sizeof word));
    std::memcpy(to + at, &word, sizeof word);
  }
}

/// A Fortran-ordered file holds one tile of every level, then the next tile of every level, and so on, column
/// by column. This keeps a window of as many levels as memory allows, so that the reads are few.
class FortranWindow {
 public:
  FortranWindow(Shape shape, std::size_t element_size, std::uint64_t origin)
      : shape_(shape), element_size_(element_size), origin_(origin) {}

  /// Writes up to `count` levels from `first` on in C order, and returns how many.
  std::size_t gather(Input& input, std::size_t first, std::size_t count, char* levels) {
    if (first == first_ + count_) load(input, first);
    count = std::min(count, first_ + count_ - first);
    with_word(element_size_, [&](auto word) { transpose<decltype(word)>(first - first_, count, levels); });
    return count;
  }

 private:
  static constexpr std::size_t window_bytes = std::size_t{64} << 20;
  static constexpr std::size_t skip_worth_a_read = 4096;

  void load(Input& input, std::size_t first) {
    first_ = first;
    count_ = std::clamp<std::size_t>(window_bytes / (shape_.area() * element_size_), 1, shape_.count - first);
    const std::size_t pitch = shape_.count * element_size_;
    const std::size_t run = count_ * element_size_;
    const std::size_t tiles_a_read = pitch <= skip_worth_a_read ? 64 * skip_worth_a_read / pitch : 1;
    char* window = make_room(window_, shape_.area() * run);
    std::vector<char> piece;
    for (std::size_t tile = 0; tile < shape_.area(); tile += tiles_a_read) {
      const std::size_t tiles = std::min(tiles_a_read, shape_.area() - tile);
      const std::size_t size = (tiles - 1) * pitch + run;
      const bool gapless = size == tiles * run;
      input.read_at(origin_ + tile * pitch + first * element_size_,
                    {gapless ? window + tile * run : make_room(piece, size), size});
      for (std::size_t i = 0; !gapless && i < tiles; ++i)
        std::memcpy(window + (tile + i) * run, &piece[i * pitch], run);
    }
  }

  /// Goes through a small square of tiles by levels, so that each cache line on either side is touched once.
  template <class Word>
  void transpose(std::size_t first, std::size_t count, char* levels) const {
    constexpr std::size_t side = 64;
    const std::size_t area = shape_.area();
    std::array<std::array<Word, side>, side> by_tile{};
    std::array<Word, side> of_one_level{};
    for (std::size_t tile = 0; tile < area; tile += side) {
      const std::size_t tiles = std::min(side, area - tile);
      for (std::size_t level = 0; level < count; level += side) {
        const std::size_t depth = std::min(side, count - level);
        for (std::size_t i = 0, y = tile / shape_.width, x = tile % shape_.width; i < tiles; ++i) {
          const std::size_t from = (x * shape_.height + y) * count_ + first + level;
          std::memcpy(by_tile[i].data(), &window_[from * sizeof(Word)], depth * sizeof(Word));
          if (++x == shape_.width) x = 0, ++y;
        }
        for (std::size_t n = 0; n < depth; ++n) {
          for (std::size_t i = 0; i < side; ++i) of_one_level[i] = by_tile[i][n];
          std::memcpy(levels + ((level + n) * area + tile) * sizeof(Word), of_one_level.data(),
                      tiles * sizeof(Word));
        }
      }
    }
  }

  Shape shape_;
  std::size_t element_size_;
  std::uint64_t origin_;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
  std::vector<char> window_;
};

class NpyReader final : public LevelReader {
 public:
  NpyReader(Input input, const NpyHeader& header)
      : input_(std::move(input)),
        source_(std::make_shared<Source>(
            Source{input_.name(), FileFormat::npy, header.dtype, {}, !input_.size()})),
        element_(element_of(input_, header.dtype)),
        shape_(shape_of(input_, header)),
        level_bytes_(shape_.area() * size_of(element_.type)),
        origin_(input_.position()) {
    if (header.fortran_order) {
      input_.make_seekable();
      fortran_.emplace(shape_, size_of(element_.type), origin_);
    }
    if (const auto size = input_.size()) require_length(std::max(*size, origin_) - origin_);
  }

 private:
  void require_length(std::uint64_t bytes) const {
    const std::uint64_t levels = bytes / level_bytes_;
    if (levels < shape_.count) {
      input_.refuse("it is truncated: its header promises " + counted(shape_.count, "level") +
                    ", but it has the bytes of only " + with_commas(levels));
    }
    if (bytes != shape_.count * level_bytes_) {
      input_.refuse("it has more data after the " + counted(shape_.count, "level") +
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

  bool fill(Chunk& chunk, ChunkLimit limit) override {
    if (next_ == shape_.count) {
      char extra = 0;
      if (!input_.size() && input_.read({&extra, 1}) != 0) require_length(input_.position() - origin_);
      return false;
    }
    // A pipe's header may promise any length, so memory is not set aside on its word.
    const std::size_t bytes = input_.size() ? limit.bytes : std::min(limit.bytes, std::size_t{64} << 20);
    std::size_t count =
        std::clamp<std::size_t>(std::min(bytes / level_bytes_, limit.levels), 1, shape_.count - next_);
    char* tiles = make_room(chunk.stored, count * level_bytes_);
    count = fortran_ ? fortran_->gather(input_, next_, count, tiles) : read_in_order(count, tiles);
    const std::size_t element_size = size_of(element_.type);
    if (element_.swapped) {
      tiles = make_room(chunk.decoded, count * level_bytes_);
      with_word(element_size, [&](auto word) {
        swap_bytes<decltype(word)>(chunk.stored.data(), count * level_bytes_, tiles);
      });
    }
    const Shape shape{count, shape_.height, shape_.width};
    chunk.batches.emplace_back(
        TileBatch{tiles, element_.type, shape, Strides::dense(shape, element_size), element_.alphabet});
    chunk.array_bytes = level_bytes_;
    chunk.source = source_;
    chunk.first = next_;
    chunk.count = count;
    next_ += count;
    chunk.progress = static_cast<double>(next_) / static_cast<double>(shape_.count);
    return true;
  }

  Input input_;
  std::shared_ptr<const Source> source_;
  Element element_;
  Shape shape_;
  std::size_t level_bytes_;
  std::uint64_t origin_;  ///< Of the first element.
  std::optional<FortranWindow> fortran_;
  std::size_t next_ = 0;
};

}  // namespace

std::unique_ptr<LevelReader> read_npy(Input input, const NpyHeader& header) {
  return std::make_unique<NpyReader>(std::move(input), header);
}

}  // namespace softlock::io
