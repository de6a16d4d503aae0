// How waves keep a square grid, and the step that they all take.
//
// Colour the grid like a chessboard. Every step changes colour, so a front needs bits for only one. Each
// column of a pair of rows has one tile of each colour, so the pair makes one dark *line* and one light one:
//
//     row 0   a B c D        line 0, dark    a f c h
//     row 1   E f G h        line 1, light   E B G D
//
// Three of a tile's neighbours lie in the other line of its pair: in its own column, and in the two beside
// it. The fourth is in its own column, in the pair above for a tile of the upper row, and else in that below.
#pragma once

#include "kernels/cpu/simd.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// The line that holds a tile. Its lowest bit is the tile's colour.
SOFTLOCK_INLINE u32 line_of(u32 y, u32 x) { return y ^ (x & 1); }

/// The columns in which a line has tiles of the upper row.
template <class Row>
SOFTLOCK_INLINE Row upper_columns(u32 colour) {
  return static_cast<Row>(u64{0x5555555555555555} << colour);
}

/// The 64 bits of a stream from any one on. It reads 9 bytes.
SOFTLOCK_INLINE u64 bits_from(const u64* stream, size_t first) {
  const u8* const bytes = reinterpret_cast<const u8*>(stream) + first / 8;
  return load_as<u64>(bytes) >> first % 8 | load_as<u64>(bytes + 1) << (8 - first % 8);
}

template <class Bits>
SOFTLOCK_INLINE Bits blend(Bits mask, Bits yes, Bits no) {
  return no ^ ((yes ^ no) & mask);
}

/// Turns a pair of rows into its lines, or back. `even` has the even columns.
template <class Bits>
SOFTLOCK_INLINE void swap_odd_columns(Bits& first, Bits& second, Bits even) {
  const Bits old = first;
  first = blend(even, first, second);
  second = blend(even, second, old);
}

/// The ways to step onto a tile: going east, going west, from its own pair of rows, and from another.
enum Entry : u8 { going_east, going_west, within_pair, across_pairs, entry_count };

/// The entry of a step in a direction (north 0, east 1, south 2, west 3) onto row `y`.
SOFTLOCK_INLINE Entry entry_of(u32 direction, u32 y) {
  return static_cast<Entry>(direction % 2 == 1 ? direction / 2 : within_pair + (direction / 2 + y) % 2);
}

/// The tiles of a line that are one step from a front. `beside` is the front's line in the same pair, and
/// `upper` is upper_columns() of the line itself. If `Directed`, `allowed(entry)` has the tiles that may be
/// entered in that way. `Bits` may hold many lines side by side.
template <bool Directed, class Bits, class Allowed>
SOFTLOCK_INLINE Bits step_onto(Bits above, Bits beside, Bits below, Bits upper, Allowed allowed) {
  const Bits across = blend(upper, above, below);
  if constexpr (Directed) {
    const Bits upright = with_both(beside & allowed(within_pair), across, allowed(across_pairs));
    return with_both(with_both(upright, beside + beside, allowed(going_east)), beside >> 1,
                     allowed(going_west));
  } else {
    return (beside | (beside + beside) | (beside >> 1)) | across;
  }
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
