// When a lock is met. The callers count keys, each in its own way.
#pragma once

#include "kernels/model/flat_legend.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// How many of the level's keys a term asks for, if the level has `supply` of its kind.
SOFTLOCK_INLINE u64 keys_needed(const LockTerm& term, u64 supply) {
  return term.count == all_keys ? supply : term.count;
}

/// Whether `enough(term)` holds for every term of one of a lock's alternatives. A tile with no lock is met.
/// If `for_free`, an alternative that uses up keys does not count. It asks about every other term, in order.
template <class Enough>
SOFTLOCK_INLINE bool is_met(const LockTerm* terms, const FlatTile& lock, bool for_free, Enough enough) {
  bool any = lock.first_term == lock.end_term;
  bool all = true;
  for (u32 i = lock.first_term; i != lock.end_term; ++i) {
    all &= !(for_free && terms[i].spent) && enough(terms[i]);
    any |= all & terms[i].last;
    all |= terms[i].last;
  }
  return any;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
