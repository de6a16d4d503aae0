#pragma once

#include "softlock/legend.hpp"

namespace softlock::detail {

/// "tile 'x'", or "tile U+00E9".
std::string describe_tile(char32_t character);

/// Throws bad_legend for a house rule that is misnamed, asks nothing or could never hold, or for too many.
void check_house_rules(const LegendSpec& spec);

/// Throws bad_legend for a weight that is out of range, or a frozen tile that the legend lacks.
void check_repair_settings(const LegendSpec& spec);

/// A legend that is good only for decoding. It gives each listed value the code beside it, and any other 0.
Legend decoding_legend(const std::map<std::int64_t, TileCode>& characters,
                       const std::map<std::int64_t, TileCode>& ids);

}  // namespace softlock::detail
