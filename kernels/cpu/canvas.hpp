// The layout in which a group of levels is labelled.
//
// Levels are cut into strips of 16 columns, one to a vector lane, and stand side by side. Every four strips
// form a panel, whose rows are consecutive 64-bit words:
//
//     panel 0                                       panel 1
//     | level 0   level 0 | level 1   level 1 |     | level 2   level 2 | ...      (levels 17 to 32 wide)
//
// A tile's *position* is its bit index there. Its *cell* is its index in the label image.
#pragma once

#include "kernels/cpu/buffer.hpp"
#include "kernels/cpu/simd.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

inline constexpr u32 strip_width = 16;

struct Canvas {
  static constexpr u32 first_cell = 64;  ///< Cell 0 is a wall, for all that lies outside a level.

  u32 height;
  u32 width;
  u32 strips;  ///< Of one level.
  u32 levels;

  [[nodiscard]] SOFTLOCK_INLINE u32 area() const { return height * width; }
  [[nodiscard]] SOFTLOCK_INLINE u32 panels() const { return (levels * strips + 3) / 4; }
  [[nodiscard]] SOFTLOCK_INLINE u32 words() const { return panels() * height; }
  [[nodiscard]] SOFTLOCK_INLINE u32 positions() const { return words() * 64; }

  /// How much further than 1 it is from a panel's last column to the next panel's first.
  [[nodiscard]] SOFTLOCK_INLINE u32 panel_gap() const { return (height - 1) * 64; }

  [[nodiscard]] SOFTLOCK_INLINE u32 position(u32 level, u32 y, u32 x) const {
    const u32 column = level * strips * strip_width + x;
    return (column / 64 * height + y) * 64 + column % 64;
  }

  /// Interleaving works within lanes, so store_joined() leaves a vector's labels in 16-byte pieces, ordered
  /// first by their place in the lane and then by lane.
  template <class Label>
  SOFTLOCK_INLINE static constexpr u32 cell(u32 position) {
    constexpr u32 piece = 16 / sizeof(Label);
    const u32 lane = position % vector_bytes / 16;
    const u32 pieces_before = position % 16 / piece * (vector_bytes / 16) + lane;
    return first_cell + position / vector_bytes * vector_bytes + pieces_before * piece + position % piece;
  }

  /// The first columns of the panel's strips that continue a level from the left.
  [[nodiscard]] SOFTLOCK_INLINE u64 seams(u32 panel) const {
    if (strips == 1) return 0;
    u64 columns = 0;
    for (u32 i = 0, strip = panel * 4 % strips; i < 4; ++i, strip = strip + 1 == strips ? 0 : strip + 1) {
      columns |= u64{strip != 0} << i * strip_width;
    }
    return columns;
  }
};

SOFTLOCK_INLINE u32 padded_height(Canvas canvas) { return (canvas.height + 7) / 8 * 8; }
SOFTLOCK_INLINE u32 first_label(Canvas canvas, u32 panel) { return 512 + panel * padded_height(canvas) * 32; }
SOFTLOCK_INLINE u32 label_count(Canvas canvas) { return first_label(canvas, canvas.panels()); }

/// Moves rows that are whole `Piece`s from a stream to the canvas. Rows go eight at a time; what that writes
/// past a panel's end is written again for the next panel.
template <class Piece>
SOFTLOCK_INLINE void lay_out_pieces(Canvas canvas, const u8* stream, u8* board, size_t row_bytes) {
  constexpr u32 per_word = 8 / sizeof(Piece);
  size_t slot = 0;
  for (size_t level = 0; level < canvas.levels; ++level) {
    for (size_t x = 0; x < row_bytes; x += sizeof(Piece), ++slot) {
      u8* to = board + slot / per_word * canvas.height * 8 + slot % per_word * sizeof(Piece);
      const u8* from = stream + level * canvas.height * row_bytes + x;
      for (const u8* end = to + size_t{canvas.height} * 8; to < end; to += 64, from += 8 * row_bytes) {
        SOFTLOCK_UNROLL
        for (size_t y = 0; y < 8; ++y)
          store_as(to + y * 8, load_as<Piece>(from + y * row_bytes)), keep_loop();
      }
    }
  }
  if (const size_t filled = slot % per_word * sizeof(Piece); filled != 0) {
    u64* const panel = reinterpret_cast<u64*>(board) + slot / per_word * canvas.height;
    for (u32 y = 0; y < canvas.height; ++y) panel[y] &= low_bits(8 * filled);
  }
}

/// Moves rows of any width, up to three strips at a time: as many as a word read at any bit is sure to hold.
SOFTLOCK_INLINE void lay_out_bits(Canvas canvas, const u8* stream, u64* board) {
  const size_t width = canvas.width;
  u32 shift = 0;
  for (size_t level = 0; level < canvas.levels; ++level) {
    for (size_t x = 0; x < width;) {
      const u32 columns = lesser<size_t>(lesser(3 * strip_width, 64 - shift), width - x);
      const u64 mask = low_bits(columns);
      const auto move = [&](auto put) __attribute__((always_inline)) {
        size_t at = level * canvas.area() + x;
        for (u64 *word = board, *end = board + canvas.height; word != end; ++word, at += width)
          put(*word, load_as<u64>(stream + at / 8) >> at % 8 & mask), keep_loop();
      };
      if (shift == 0) {
        move([](u64& word, u64 bits) { word = bits; });
      } else {
        move([=](u64& word, u64 bits) { word |= bits << shift; });
      }
      x += columns;
      shift = (shift + ceil_div(columns, strip_width) * strip_width) % 64;
      board += shift == 0 ? canvas.height : 0;
    }
  }
}

/// How many words must follow a layer, for lay_out() to read past its end.
SOFTLOCK_INLINE u32 spare_words(Canvas canvas) { return canvas.width / 8 + 2; }

/// Lays out a packed layer. The board that it returns may be read 8 words beyond either end.
inline const u64* lay_out(Canvas canvas, const u64* layer, Buffer& buffer) {
  u64* board = buffer.reserve<u64>(canvas.words() + 16) + 8;
  const u8* from = reinterpret_cast<const u8*>(layer);
  u8* to = reinterpret_cast<u8*>(board);
  const size_t width = canvas.width;
  if (width == 16) {
    lay_out_pieces<u16>(canvas, from, to, 2);
  } else if (width % 64 == 0) {
    lay_out_pieces<u64>(canvas, from, to, width / 8);
  } else if (width % 32 == 0) {
    lay_out_pieces<u32>(canvas, from, to, width / 8);
  } else if (width % 16 == 0) {
    lay_out_pieces<u16>(canvas, from, to, width / 8);
  } else {
    lay_out_bits(canvas, from, board);
  }
  return board;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
