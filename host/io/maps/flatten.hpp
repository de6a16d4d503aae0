#pragma once

#include "host/io/maps/roles.hpp"

namespace softlock::maps {

/// Paints a scene's layers and objects into one grid of ids, and returns the editor's position of its top
/// left cell. Throws a Fault for what the rules cannot model.
Position flatten(const Scene& scene, const Roles& roles, Allowance& work, io::Grid& grid);

}  // namespace softlock::maps
