#pragma once

#include "softlock/legend.hpp"

namespace softlock::detail {

/// "tile 'x'", or "tile U+00E9".
std::string describe_tile(char32_t character);

/// Throws bad_legend for a house rule that is misnamed, asks nothing or could never hold, or for too many.
void check_house_rules(const LegendSpec& spec);

}  // namespace softlock::detail
