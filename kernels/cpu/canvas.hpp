// The layout in which a group of levels is labelled.
//
// Levels are cut into strips of 16 columns, one to a vector lane, and stand side by side. Every four strips
// form a panel, whose rows are consecutive 64-bit words:
//
//     panel 0                                       panel 1
//     | level 0   level 0 | level 1   level 1 |     | level 2   level 2 | ...      (levels 17 to 32 wide)
//
// A tile's *position* is its bit index there. Labels are positions too.
#pragma once

#include "kernels/cpu/buffer.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

inline constexpr u32 strip_width = 16;
inline constexpr u64 strip_firsts = 0x0001000100010001;
inline constexpr u64 strip_lasts = 0x8000800080008000;

struct Canvas {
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

/// Moves rows from a stream to the canvas, where each row is a whole number of `Piece`s.
template <class Piece>
SOFTLOCK_INLINE void lay_out_pieces(Canvas canvas, const u8* stream, u8* board) {
  constexpr u32 per_word = 8 / sizeof(Piece);
  const u32 pieces = canvas.width / 8 / sizeof(Piece);
  u32 slot = 0;
  for (u32 level = 0; level < canvas.levels; ++level) {
    for (u32 piece = 0; piece < pieces; ++piece, ++slot) {
      const u8* from = stream + size_t{level} * canvas.area() / 8 + piece * sizeof(Piece);
      u8* to = board + size_t{slot / per_word} * canvas.height * 8 + slot % per_word * sizeof(Piece);
      SOFTLOCK_UNROLL
      for (size_t y = 0; y < canvas.height; ++y)
        store_as(to + y * 8, load_as<Piece>(from + y * pieces * sizeof(Piece)));
    }
  }
}

SOFTLOCK_INLINE void lay_out_strips(Canvas canvas, const u8* stream, u8* board) {
  u32 slot = 0;
  for (u32 level = 0; level < canvas.levels; ++level) {
    for (u32 x = 0; x < canvas.width; x += strip_width, ++slot) {
      const auto columns = static_cast<u16>(low_bits(lesser(strip_width, canvas.width - x)));
      u8* to = board + size_t{slot / 4} * canvas.height * 8 + size_t{slot % 4} * 2;
      u32 tile = level * canvas.area() + x;
      for (size_t y = 0; y < canvas.height; ++y, tile += canvas.width) {
        store_as(to + y * 8, static_cast<u16>(load_as<u32>(stream + tile / 8) >> tile % 8 & columns));
      }
    }
  }
}

/// Lays out a packed layer. The board that it returns may be read from 1 word before it to 8 after.
inline const u64* lay_out(Canvas canvas, const u64* layer, Buffer& buffer) {
  u64* board = buffer.reserve<u64>(canvas.words() + 16) + 8;
  if (canvas.levels * canvas.strips % 4 != 0) {
    for (u32 word = canvas.words() - canvas.height; word < canvas.words(); ++word) board[word] = 0;
  }
  const u8* from = reinterpret_cast<const u8*>(layer);
  u8* to = reinterpret_cast<u8*>(board);
  if (canvas.width % 64 == 0) {
    lay_out_pieces<u64>(canvas, from, to);
  } else if (canvas.width % 32 == 0) {
    lay_out_pieces<u32>(canvas, from, to);
  } else if (canvas.width % 16 == 0) {
    lay_out_pieces<u16>(canvas, from, to);
  } else {
    lay_out_strips(canvas, from, to);
  }
  return board;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
