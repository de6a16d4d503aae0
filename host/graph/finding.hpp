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

/// The level must have no unknown tile.
SOFTLOCK_INLINE Finding judge_census(Census census, Rules asked) {
  constexpr u32 irreversible = role_bit(Role::one_way_north) | role_bit(Role::one_way_east) |
                               role_bit(Role::one_way_south) | role_bit(Role::one_way_west) |
                               role_bit(Role::collapsing) | census_teleport;
  const bool has_start = census.starts == 1;
  const bool has_goal = (census.roles & role_bit(Role::goal)) != 0;
  const bool can_lose_key =
      ((census.roles & irreversible) != 0) & ((census.roles & role_bit(Role::key)) != 0);
  const Rules broken = pick<Rules>(has_start, 0, rule::start) | pick<Rules>(has_goal, 0, rule::goal);
  const Rules moot = rule::start | rule::goal | pick<Rules>(has_start, 0, play_rules | rule::unreachable) |
                     pick<Rules>(has_goal, 0, play_rules) | pick<Rules>(can_lose_key, 0, rule::downstream);
  return {broken & asked, 0, asked & ~moot};
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
