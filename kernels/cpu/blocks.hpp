// Bit algebra on 2x2 blocks of a bitboard, a vector of strips at a time. What holds for a block is kept in
// the bit of its west column, and columns go from the lowest bit.
//
// A block's floor is connected, unless it is two tiles on a diagonal. Then the upper one is *dropped*: it is
// no part of the block, and only joins its two neighbours outside it.
#pragma once

#include "kernels/cpu/strip_layout.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

SOFTLOCK_INLINE Strips west_columns() { return repeat_strip(0x55555555); }

/// Gives a block's bit to both of its columns.
SOFTLOCK_INLINE Strips widened(Strips blocks) { return blocks | (blocks + blocks); }

/// The blocks that have either of their columns in `tiles`.
SOFTLOCK_INLINE Strips blocks_of(Strips tiles) { return (tiles | (tiles >> 1)) & west_columns(); }

template <class Bits>
SOFTLOCK_INLINE Bits dropped_tiles(Bits top, Bits bottom, Bits blocks) {
  const Bits diagonals = (top ^ (top >> 1)) & (bottom ^ (bottom >> 1)) & (top ^ bottom) & blocks;
  return top & (diagonals | (diagonals + diagonals));
}

/// Where each run of linked blocks gets its label. One column here is a block:
///
///     link      # # # # . # . .    to the next block
///     contact   . # . . # . . .    with the block above
///     anchor    . # . . . . # #    a run's first contact, or else its last block
///     before    # . . . . # . .    the rest of the run, west of its anchor
///     merges    . . . . # . . .    later contacts, which need a union
///
/// An anchor with a contact takes the label above it, and one without starts a new label.
struct Runs {
  /// Two bits a block: the first for a step east to the anchor, the second for a step west. An anchor has
  /// both if it takes the label above it, as an empty block does too, and otherwise neither.
  Strips steps;
  Strips merges;
};

SOFTLOCK_INLINE Runs find_runs(Strips floor, Strips link, Strips contact, Strips link_above) {
  // A carry from the start of each run stops at its anchor.
  const Strips passed = without(link, contact);
  const Strips sum = widened(passed) + without(west_columns(), link << 2);
  const Strips anchor = without(sum, widened(passed));
  const Strips before = without(passed, sum);
  const Strips fresh = without(anchor & floor, contact);
  const Strips east = before | (anchor ^ fresh);
  const Strips west = west_columns() ^ before ^ fresh;
  // Two runs that have met stay joined for as long as both go on.
  const Strips both = widened(link & link_above);
  const Strips met = (both + (contact & both)) ^ both ^ (contact & both);
  return {east | (west + west), without(contact, anchor | met)};
}

/// A bitboard that lay_out() has made.
struct LaidOut {
  const u64* board;
};

/// Writes the columns that are not the first of a slot, and one word more.
SOFTLOCK_INLINE void mark_slots(StripLayout layout, u64* inner) {
  for (u32 word = 0; word <= layout.pitch; ++word) inner[word] = ~u64{0}, keep_loop();
  if (layout.slot == 16) {
    for (u32 word = 0; word <= layout.pitch; ++word) inner[word] = 0xFFFEFFFEFFFEFFFE, keep_loop();
    return;
  }
  for (u32 column = 0; column <= layout.pitch * 64; column += layout.slot)
    inner[column / 64] ^= bit(column % 64);
  inner[layout.pitch] = 0;
}

/// A bit for each level that has any of some `columns`, which are those of the vector at `word`.
SOFTLOCK_INLINE u64 levels_with(StripLayout layout, size_t word, Strips columns) {
  u64 levels = 0;
  for (u64 rest = ~equal_bytes(as_bytes(columns), repeat_byte(0)) & low_bits(vector_bytes); rest != 0;
       rest &= rest - 1)
    levels |= bit((static_cast<u32>(word) * 64 + lowest_bit(rest) * 8) / layout.slot);
  return levels;
}

/// A row of strips that can be shifted by a tile, across strips but not across levels.
class RowReader {
 public:
  /// `inner` is from mark_slots().
  SOFTLOCK_INLINE explicit RowReader(const u64* inner)
      : has_west_(load_strips(inner)), has_east_(eastward(inner)) {}

  /// For each tile, the bit of the tile west of it.
  [[nodiscard]] SOFTLOCK_INLINE Strips west_of(const u64* row) const {
    return ((load_strips(row) << 1) | (load_strips(reinterpret_cast<const u8*>(row) - 4) >> 31)) & has_west_;
  }
  [[nodiscard]] SOFTLOCK_INLINE Strips east_of(const u64* row) const { return eastward(row) & has_east_; }

  /// The blocks that are linked to the next one in their strip.
  [[nodiscard]] SOFTLOCK_INLINE Strips links(Strips top, Strips bottom) const {
    return (((top & (top + top)) | (bottom & (bottom + bottom))) & has_west_ & west_columns()) >> 2;
  }

 private:
  SOFTLOCK_INLINE static Strips eastward(const u64* row) {
    return (load_strips(row) >> 1) | (load_strips(reinterpret_cast<const u8*>(row) + 4) << 31);
  }

  Strips has_west_;
  Strips has_east_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
