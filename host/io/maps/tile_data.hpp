#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "host/io/maps/document.hpp"

namespace softlock::maps {

/// Exactly `count` values from a JSON list or an XML element: as numbers with commas between, as <tile>
/// elements, or in base64, which may be compressed with zlib, gzip or zstd. Throws a Fault.
std::vector<std::uint32_t> decode_tiles(const Node& data, std::size_t count,
                                        std::string_view encoding = "csv", std::string_view compression = {});

}  // namespace softlock::maps
