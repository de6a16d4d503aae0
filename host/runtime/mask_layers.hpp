// Plain layers as a list, in the order in which they are stacked.
#pragma once

#include <array>

#include "kernels/mask_ids.hpp"
#include "softlock/masks.hpp"

namespace softlock::detail {

struct MaskLayer {
  const char* name;
  const TileBatch* tiles;  ///< Null if it was not given.
  std::uint8_t bit;        ///< 0 for the directions, which must come after the traps.
};

inline std::array<MaskLayer, 7> layers_of(const Masks& masks) {
  const auto given = [](const std::optional<TileBatch>& layer) { return layer ? &*layer : nullptr; };
  return {{{"base", &masks.base, mask_id::base},
           {"trap", &masks.trap, mask_id::trap},
           {"key", &masks.key, mask_id::key},
           {"door", &masks.door, mask_id::door},
           {"start", given(masks.start), mask_id::start},
           {"goal", given(masks.goal), mask_id::goal},
           {"direction", given(masks.direction), 0}}};
}

}  // namespace softlock::detail
