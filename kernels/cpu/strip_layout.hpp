// The layout in which a group of levels is labelled: side by side in one bitboard, each in a slot of 16
// columns or a multiple of 32.
//
//     row 0   | level 0 ...... | level 1 ...... | level 2 ...... |       `pitch` words of 64 columns
//     row 1   | level 0 ...... | level 1 ...... | level 2 ...... |
//
// Tiles are labelled in *blocks* of 2x2. A block's *cell* is its index in the label image.
#pragma once

#include "kernels/cpu/buffer.hpp"
#include "kernels/cpu/simd.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// The columns whose blocks fill a 16-byte lane, within which every instruction set can shuffle bytes.
inline constexpr u32 strip_width = 32;

inline constexpr u32 most_group_levels = 64;

struct StripLayout {
  static constexpr u32 first_cell = 64;  ///< Cell 0 stands for all that is in no zone.

  u32 height;
  u32 width;
  u32 slot;
  u32 pitch;  ///< A whole number of vectors.
  u32 levels;

  /// For as many of `count` levels as fill whole vectors, and stay in the first-level cache if they can.
  SOFTLOCK_INLINE static StripLayout of(u32 height, u32 width, size_t count) {
    constexpr u32 group_tiles = 16384;
    const auto slot = static_cast<u32>(width <= 16 ? 16 : ceil_div(width, strip_width) * strip_width);
    const auto most = static_cast<u32>(lesser<size_t>(count, most_group_levels));
    const u32 wanted = greater(1U, lesser(most, group_tiles / (slot * height)));
    const auto pitch = static_cast<u32>(ceil_div(wanted * slot, 64 * vector_words) * vector_words);
    return {height, width, slot, pitch, lesser(most, pitch * 64 / slot)};
  }

  [[nodiscard]] SOFTLOCK_INLINE u32 area() const { return height * width; }
  [[nodiscard]] SOFTLOCK_INLINE u32 block_rows() const { return (height + 1) / 2; }
  [[nodiscard]] SOFTLOCK_INLINE u32 row_cells() const { return pitch * 32; }
  [[nodiscard]] SOFTLOCK_INLINE u32 cells() const { return first_cell + block_rows() * row_cells(); }

  [[nodiscard]] SOFTLOCK_INLINE u32 cell(u32 y, u32 column) const {
    return first_cell + y / 2 * row_cells() + column / 2;
  }

  /// Added to a cell, it gives a number that is no cell of the same level.
  [[nodiscard]] SOFTLOCK_INLINE u32 cell_to_spare() const {
    return pitch * 64 >= 2 * slot ? slot / 2 : cells();
  }
  [[nodiscard]] SOFTLOCK_INLINE u32 label_count() const { return cells() + cell_to_spare(); }

  /// Room for a bitboard. It has an empty row above and below, and room for two more rows after those.
  SOFTLOCK_INLINE u64* board_in(Buffer& buffer) const {
    u64* const board = buffer.reserve<u64>((height + 4) * pitch + 16) + 8 + pitch;
    clear(board - pitch, 1);
    clear(board + size_t{height} * pitch, 1);
    return board;
  }

  SOFTLOCK_INLINE void clear(u64* rows, size_t count) const {
    for (size_t word = 0; word < count * pitch; word += vector_words)
      store_strips(rows + word, repeat_strip(0)), keep_loop();
  }
};

/// Moves rows that are whole `Piece`s from a stream to the layout.
template <class Piece>
SOFTLOCK_INLINE void lay_out_pieces(StripLayout layout, const u8* stream, u8* board) {
  const size_t row_bytes = layout.width / 8;
  const size_t level_bytes = row_bytes * layout.height;
  const size_t pitch = size_t{layout.pitch} * 8;
  const auto move = [](u8* to, const u8* from)
                        SOFTLOCK_LAMBDA { store_as(to, load_as<Piece>(from)), keep_loop(); };
  if (row_bytes == sizeof(Piece)) {
    // Rows go four at a time. The layout has room for any that overshoot.
    for (size_t level = 0; level < layout.levels; ++level, stream += level_bytes, board += sizeof(Piece)) {
      u8* to = board;
      for (const u8* from = stream; from < stream + level_bytes; from += 4 * sizeof(Piece), to += 4 * pitch) {
        SOFTLOCK_UNROLL
        for (size_t y = 0; y < 4; ++y) move(to + y * pitch, from + y * sizeof(Piece));
      }
    }
    return layout.clear(reinterpret_cast<u64*>(board - layout.levels * sizeof(Piece) + layout.height * pitch),
                        1);
  }
  for (size_t level = 0; level < layout.levels; ++level, board += row_bytes) {
    for (size_t y = 0; y < layout.height; ++y, stream += row_bytes) {
      for (size_t x = 0; x < row_bytes; x += sizeof(Piece)) move(board + y * pitch + x, stream + x);
    }
  }
}

/// Moves rows of any width, a `Piece` at a time.
template <class Piece>
SOFTLOCK_INLINE void lay_out_bits(StripLayout layout, const u8* stream, u8* board) {
  constexpr u32 columns = 8 * sizeof(Piece);
  const size_t width = layout.width;
  const size_t pitch = size_t{layout.pitch} * 8;
  const size_t area = layout.area();
  const size_t slot = layout.slot / 8;
  const auto move = [stream](u8* to, size_t at, u64 mask) SOFTLOCK_LAMBDA {
    store_as(to, static_cast<Piece>(load_as<u64>(stream + at / 8) >> at % 8 & mask)), keep_loop();
  };
  for (size_t x = 0; x < width; x += columns, board += sizeof(Piece)) {
    const u64 mask = low_bits(width - x);
    // The longer loop goes inside.
    const bool many = layout.levels > layout.height;
    const size_t counts[2] = {layout.levels, layout.height};
    const size_t steps[2] = {area, width};
    const size_t strides[2] = {slot, pitch};
    const size_t step = steps[!many];
    const size_t stride = strides[!many];
    for (size_t outer = 0; outer < counts[many]; ++outer) {
      u8* to = board + outer * strides[many];
      size_t at = x + outer * steps[many];
      SOFTLOCK_UNROLL
      for (size_t left = counts[!many]; left != 0; --left, to += stride, at += step) move(to, at, mask);
    }
  }
}

inline constexpr u32 spare_words = 3 * vector_words + 1;

/// Lays out a packed layer, which must be followed by spare_words.
inline u64* lay_out(StripLayout layout, const u64* layer, Buffer& buffer) {
  u64* const board = layout.board_in(buffer);
  if (layout.levels * layout.slot != layout.pitch * 64) layout.clear(board, layout.height);
  const u8* from = reinterpret_cast<const u8*>(layer);
  u8* to = reinterpret_cast<u8*>(board);
  if (layout.width != layout.slot) {
    layout.slot == 16 ? lay_out_bits<u16>(layout, from, to) : lay_out_bits<u32>(layout, from, to);
  } else if (layout.width == 16) {
    lay_out_pieces<u16>(layout, from, to);
  } else if (layout.width % (8 * vector_bytes) == 0) {
    lay_out_pieces<Vector<u64>>(layout, from, to);
  } else if (layout.width % 64 == 0) {
    lay_out_pieces<u64>(layout, from, to);
  } else {
    lay_out_pieces<u32>(layout, from, to);
  }
  return board;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
