// The rules that do not apply to a legend's game.
#pragma once

#include "softlock/validator.hpp"

namespace softlock::detail {

/// Those that `default` and `all` leave out. From the side that is `downstream`. If such a legend has no goal
/// and its house rules ask for tiles to be reached, it is also the rules about winning.
Rules idle_rules(const Legend& legend);

/// For rules that are given as bits. Throws bad_option if they are just `downstream`, and that is idle.
Rules without_idle_rules(Rules rules, const Legend& legend);

}  // namespace softlock::detail
