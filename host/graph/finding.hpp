// A verdict in the making, and what a level's tiles alone say of it.
#pragma once

#include "kernels/model/sites.hpp"
#include "softlock/verdict.hpp"

namespace softlock::detail {

/// A level goes through these steps, each of which settles some pending rules:
///
///     judge_census   from its tiles alone
///     judge_lanes    from its sites, if they are few
///     judge_zones    from its sites, if any of zone_rules is still pending
///
/// `disconnected` is left pending for the labeller.
struct Finding {
  Rules broken;
  Rules undecided;
  Rules pending;
};

inline constexpr Rules play_rules = rule::unwinnable | rule::dead_end | rule::missable;
inline constexpr Rules zone_rules = play_rules | rule::downstream | rule::unreachable;

/// Pending beside `missable`, once it is known that a thorough player always wins.
inline constexpr Rules thorough_is_safe = rule::all + 1;

inline namespace SOFTLOCK_ISA {

// As for a lane type, in lanes/lane.hpp.
SOFTLOCK_INLINE u32 if_any(u32 test, u32 value) { return pick(test != 0, value, 0U); }
SOFTLOCK_INLINE u32 if_none(u32 test, u32 value) { return pick(test == 0, value, 0U); }
SOFTLOCK_INLINE u32 without(u32 set, u32 others) { return set & ~others; }

/// A Finding with nothing undecided, for one level or for each lane.
template <class V>
struct Findings {
  V broken;
  V pending;
};

/// The first three arguments are truth values: not 0 in the lanes where they hold.
template <class V>
SOFTLOCK_INLINE Findings<V> judge_counts(V lacks_start, V has_goal, V can_lose_key, V asked) {
  const V broken = if_any(lacks_start, V(rule::start)) | if_none(has_goal, V(rule::goal));
  const V moot = V(rule::start | rule::goal) | if_any(lacks_start, V(play_rules | rule::unreachable)) |
                 if_none(has_goal, V(play_rules)) | if_none(can_lose_key, V(rule::downstream));
  return {asked & broken, without(asked, moot)};
}

/// The level must have no unknown tile.
SOFTLOCK_INLINE Finding judge_census(Census census, Rules asked) {
  constexpr u32 irreversible = role_bit(Role::one_way_north) | role_bit(Role::one_way_east) |
                               role_bit(Role::one_way_south) | role_bit(Role::one_way_west) |
                               role_bit(Role::collapsing) | census_teleport;
  const Findings<u32> found =
      judge_counts(census.starts ^ 1, census.roles & role_bit(Role::goal),
                   if_any(census.roles & irreversible, census.roles & role_bit(Role::key)), asked);
  return {found.broken, 0, found.pending};
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
