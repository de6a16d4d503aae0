#include "host/io/formats/npy_order.hpp"

#include <algorithm>
#include <cstring>

#include "host/io/formats/readers.hpp"

namespace softlock::io {
namespace {

constexpr std::size_t window_bytes = std::size_t{64} << 20;
constexpr std::size_t skip_worth_a_read = 4096;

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

}  // namespace

void swap_bytes(std::span<const char> from, std::size_t element_size, char* to) {
  with_word(element_size, [=](auto word) {
    for (std::size_t at = 0; at < from.size(); at += sizeof word) {
      std::memcpy(&word, &from[at], sizeof word);
      word = static_cast<decltype(word)>(__builtin_bswap64(word) >> (64 - 8 * sizeof word));
      std::memcpy(to + at, &word, sizeof word);
    }
  });
}

FortranWindow::FortranWindow(std::size_t levels, std::span<const std::uint64_t> sides,
                             std::size_t element_size, std::uint64_t origin)
    : levels_(levels), element_size_(element_size), origin_(origin) {
  std::ranges::copy_backward(sides, sides_.end());
  area_ = sides_[0] * sides_[1] * sides_[2];
}

void FortranWindow::load(Input& input, std::size_t first) {
  first_ = first;
  count_ = std::clamp<std::size_t>(window_bytes / (area_ * element_size_), 1, levels_ - first);
  const std::size_t pitch = levels_ * element_size_;
  const std::size_t run = count_ * element_size_;
  const std::size_t tiles_a_read = pitch <= skip_worth_a_read ? 64 * skip_worth_a_read / pitch : 1;
  char* window = make_room(window_, area_ * run);
  std::vector<char> piece;
  for (std::size_t tile = 0; tile < area_; tile += tiles_a_read) {
    const std::size_t tiles = std::min(tiles_a_read, area_ - tile);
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
void FortranWindow::transpose(std::size_t first, std::size_t count, char* levels) const {
  constexpr std::size_t side = 64;
  std::array<std::array<Word, side>, side> by_tile{};
  std::array<Word, side> of_one_level{};
  std::array<std::size_t, side> places{};
  for (std::size_t tile = 0, z = 0, y = 0, x = 0; tile < area_; tile += side) {
    const std::size_t tiles = std::min(side, area_ - tile);
    for (std::size_t i = 0; i < tiles; ++i) {
      places[i] = ((x * sides_[1] + y) * sides_[0] + z) * count_ + first;
      if (++x == sides_[2]) x = 0, ++y;
      if (y == sides_[1]) y = 0, ++z;
    }
    for (std::size_t level = 0; level < count; level += side) {
      const std::size_t depth = std::min(side, count - level);
      for (std::size_t i = 0; i < tiles; ++i)
        std::memcpy(by_tile[i].data(), &window_[(places[i] + level) * sizeof(Word)], depth * sizeof(Word));
      for (std::size_t n = 0; n < depth; ++n) {
        for (std::size_t i = 0; i < side; ++i) of_one_level[i] = by_tile[i][n];
        std::memcpy(levels + ((level + n) * area_ + tile) * sizeof(Word), of_one_level.data(),
                    tiles * sizeof(Word));
      }
    }
  }
}

std::size_t FortranWindow::gather(Input& input, std::size_t first, std::size_t count, char* levels) {
  if (first == first_ + count_) load(input, first);
  count = std::min(count, first_ + count_ - first);
  with_word(element_size_, [&](auto word) { transpose<decltype(word)>(first - first_, count, levels); });
  return count;
}

}  // namespace softlock::io
