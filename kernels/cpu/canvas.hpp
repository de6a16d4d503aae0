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

/// Moves rows from a stream to the canvas a `Piece` at a time. `read(tile, y, x)` gives the piece `y` rows
/// under `tile`, whose column is `x`. Rows go eight at a time; what that writes past a panel's end is written
/// again for the next panel.
template <class Piece, class Read>
SOFTLOCK_INLINE void lay_out_pieces(Canvas canvas, u8* board, Read read) {
  constexpr u32 per_word = 8 / sizeof(Piece);
  const size_t width = canvas.width;
  size_t slot = 0;
  for (size_t level = 0; level < canvas.levels; ++level) {
    for (size_t x = 0; x < width; x += 8 * sizeof(Piece), ++slot) {
      u8* to = board + slot / per_word * canvas.height * 8 + slot % per_word * sizeof(Piece);
      size_t tile = level * canvas.area() + x;
      for (const u8* end = to + size_t{canvas.height} * 8; to < end; to += 64, tile += 8 * width) {
        SOFTLOCK_UNROLL
        for (size_t y = 0; y < 8; ++y) store_as<Piece>(to + y * 8, read(tile, y, x)), keep_loop();
      }
    }
  }
}

template <class Piece>
SOFTLOCK_INLINE void lay_out_whole_pieces(Canvas canvas, const u8* stream, u8* board, size_t row_bytes) {
  lay_out_pieces<Piece>(canvas, board, [=](size_t tile, size_t y, size_t) {
    return load_as<Piece>(stream + tile / 8 + y * row_bytes);
  });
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
    lay_out_whole_pieces<u16>(canvas, from, to, 2);
  } else if (width % 64 == 0) {
    lay_out_whole_pieces<u64>(canvas, from, to, width / 8);
  } else if (width % 32 == 0) {
    lay_out_whole_pieces<u32>(canvas, from, to, width / 8);
  } else {
    lay_out_pieces<u16>(canvas, to, [=](size_t tile, size_t y, size_t x) {
      const size_t at = tile + y * width;
      return static_cast<u16>(load_as<u32>(from + at / 8) >> at % 8 &
                              low_bits(lesser<size_t>(strip_width, width - x)));
    });
  }
  if (const u32 strips = canvas.levels * canvas.strips % 4; strips != 0) {
    for (u32 word = canvas.words() - canvas.height; word < canvas.words(); ++word)
      board[word] &= low_bits(strips * strip_width);
  }
  return board;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
