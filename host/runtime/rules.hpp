// The rules that do not apply to a legend's game.
#pragma once

#include "softlock/validator.hpp"

namespace softlock::detail {

/// Whether the game is seen from the side, has no goal, and has house rules that ask for tiles to be reached.
bool only_collects(const Legend& legend);

/// For whoever places goals in levels. Throws bad_option if the game only collects.
void require_goals_to_count(const Legend& legend);

/// Those that `default` and `all` leave out. From the side that is `downstream`, and in a game that only
/// collects, the rules about winning too.
Rules idle_rules(const Legend& legend);

/// For rules that are given as bits. Throws bad_option if they are just `downstream`, and that is idle.
Rules without_idle_rules(Rules rules, const Legend& legend);

}  // namespace softlock::detail
