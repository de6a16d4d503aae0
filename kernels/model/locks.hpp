// When a lock is met. The callers count keys, each in its own way.
#pragma once

#include "kernels/model/flat_legend.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// How many of the level's keys a term asks for, if the level has `supply` of its kind.
SOFTLOCK_INLINE u64 keys_needed(const LockTerm& term, u64 supply) {
  return term.count == all_keys ? supply : term.count;
}

/// Whether `enough(term)` holds for every term of one of a lock's alternatives. It asks about each term, in
/// order. A tile with no lock is met.
template <class Enough>
SOFTLOCK_INLINE bool is_met(const LockTerm* terms, const FlatTile& lock, Enough enough) {
  bool any = lock.first_term == lock.end_term;
  bool all = true;
  for (u32 i = lock.first_term; i != lock.end_term; ++i) {
    all &= enough(terms[i]);
    any |= all & terms[i].last;
    all |= terms[i].last;
  }
  return any;
}

/// As is_met(), by an alternative that uses up no keys.
template <class Enough>
SOFTLOCK_INLINE bool is_met_for_free(const LockTerm* terms, const FlatTile& lock, Enough enough) {
  return is_met(terms, lock,
                [&](const LockTerm& term) SOFTLOCK_LAMBDA { return !term.spent && enough(term); });
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
