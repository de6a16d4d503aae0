// Bit algebra on the runs of floor in a bitboard row. `Word` is a 64-bit word or a vector of them.
#pragma once

#include "kernels/base.hpp"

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
template <class Word>
struct Runs {
  Word anchor;
  Word before;
  Word fresh;
  Word merges;
};

/// A word may hold several strips, which no run crosses. `firsts` and `lasts` are their outer columns.
template <class Word>
SOFTLOCK_INLINE Runs<Word> find_runs(Word row, Word above, Word firsts, Word lasts) {
  const auto beginnings = [&](Word bits) { return bits & (~(bits << 1) | firsts); };
  const Word starts = beginnings(row);
  const Word ends = row & (~(row >> 1) | lasts);
  const Word contact = beginnings(row & above);
  // A carry from each start clears its run up to the first contact, and stops there or at the strip's edge.
  const Word rest = row & ~contact;
  const Word carried = ((rest & ~lasts) + (starts & ~lasts)) ^ ((rest ^ starts) & lasts);
  const Word cleared = rest & ~carried;
  const Word fresh = cleared & ends;
  return {(carried & contact) | fresh, cleared & ~ends, fresh, contact & ~carried};
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
