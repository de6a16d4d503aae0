#pragma once

#include "host/io/maps/links.hpp"

namespace softlock::maps {

/// Paints a scene's layers and objects into one grid of ids, and adds to `ends` what connect_links needs to
/// know. Throws a Fault for what the rules cannot model.
io::Sheet flatten(const Scene& scene, const Roles& roles, Allowance& work, std::vector<LinkEnd>& ends);

}  // namespace softlock::maps
