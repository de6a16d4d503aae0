#pragma once

#include <functional>

#include "softlock/legend.hpp"

namespace softlock::detail {

/// "tile 'x'", or "tile U+00E9".
std::string describe_tile(char32_t character);

/// Whether a name can go into lists, records and command lines as it is.
bool is_plain_name(std::string_view name);

/// Calls `visit(name, tile)` for the tiles that a setting names. Throws bad_legend for one that the legend
/// lacks, in a message that calls the setting `subject`.
void check_named_tiles(const LegendSpec& spec, const std::string& subject, const HouseRule& named,
                       const std::function<void(const std::string&, const Tile&)>& visit);

/// Throws bad_legend for a house rule that is misnamed, asks nothing or could never hold, or for too many.
void check_house_rules(const LegendSpec& spec);

/// Throws bad_legend for a weight that is out of range, or a frozen tile that the legend lacks.
void check_repair_settings(const LegendSpec& spec);

/// A legend that is good only for decoding. It gives each listed value the code beside it, and any other 0.
Legend decoding_legend(const std::map<std::int64_t, TileCode>& characters,
                       const std::map<std::int64_t, TileCode>& ids);

}  // namespace softlock::detail
