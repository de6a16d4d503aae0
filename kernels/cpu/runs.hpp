// Bit algebra on the runs of floor in bitboard rows, a vector of 16-column strips at a time.
#pragma once

#include "kernels/cpu/simd.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Where each run of a row gets its label. Columns go left to right, from the lowest bit:
///
///     above    . # # . # . . . .
///     row      # # # # # . # # .
///     contact  . # . . # . . . .    where an overlap begins
///     anchor   . # . . . . . # .    a run's first contact, or else its last tile
///     before   # . . . . . # . .    the rest of the run, left of its anchor
///     fresh    . . . . . . . # .    anchors with nothing above: these runs need new labels
///     merges   . . . . # . . . .    later contacts: the only unions
struct Runs {
  Strips anchor;
  Strips before;
  Strips fresh;
  Strips merges;
};

SOFTLOCK_INLINE Runs find_runs(Strips row, Strips above) {
  const auto beginnings = [](Strips bits) { return without(bits, bits + bits); };
  const Strips contact = beginnings(row & above);
  // A carry from each start clears its run up to the first contact, and stops there.
  const Strips rest = row ^ contact;
  const Strips carried = rest + beginnings(row);
  const Strips cleared = without(rest, carried);
  const Strips before = cleared & (row >> 1);
  const Strips fresh = cleared ^ before;
  return {(carried & contact) | fresh, before, fresh, without(contact, carried)};
}

/// The number of bits in each strip, where no two touch.
SOFTLOCK_INLINE Strips count_apart(Strips bits) {
  bits = (bits | (bits >> 1)) & repeat_strip(0x5555);
  bits = (bits + (bits >> 2)) & repeat_strip(0x3333);
  bits = bits + (bits >> 4);
  return (bits + (bits >> 8)) & repeat_strip(0x000F);
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
