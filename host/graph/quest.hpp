// What a search is asked, and what it answers.
#pragma once

#include "kernels/base.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// What a search looks for. The first two take the same path, and differ only in when they stop.
enum class Quest : u8 {
  win,       ///< A thorough player's win.
  dead_end,  ///< A win, and a position from which no play wins.
  trap,      ///< Such a position alone, in a level that is known to have a win.
  careless,  ///< The same for a player who may walk past keys.
  coverage,  ///< A way into every key, door and goal.
};

struct Outcome {
  bool won = false;       ///< For coverage: everything was entered.
  bool stuck = false;     ///< A position from which no play wins was reached.
  bool complete = false;  ///< What was not found does not exist.
  bool out_of_storage = false;
  u32 cost = 0;  ///< Its charge against the budget.
};

/// What a search tells of its course, for an explanation to retrace. A verdict needs none of it.
struct NoLog {
  SOFTLOCK_INLINE void begin() const {}

  /// The state being expanded can walk to these nodes, from which no move is left.
  template <class Set>
  SOFTLOCK_INLINE void strand(const Set& /*nodes*/) const {}

  /// A move has been followed up. If it led to a new state, that is the last of `states`.
  template <class Move>
  SOFTLOCK_INLINE void expanded(Move /*move*/, u32 /*states*/, bool /*won*/, bool /*stuck*/) const {}
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
