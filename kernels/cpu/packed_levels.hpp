#pragma once

#include "kernels/model/sites.hpp"

namespace softlock::detail {

/// A few levels of a batch, as bitboards and lists of sites. Tiles are numbered through all of them.
struct PackedLevels {
  size_t first;  ///< The index of the first in its batch.
  u32 count;
  u32 height;
  u32 width;
  const u64* walkable;    ///< A bit for each tile that is not solid.
  const u32* sites;       ///< In rising order.
  const u32* first_site;  ///< For each level and for the end, an index into `sites`.
  const u16* census;      ///< For each level, as in Census::roles.
  const u8* values;
  const TileCode* codes;  ///< By value.
  const u32* regions;     ///< Each level's count, on a square grid, if it was asked for. So is the next.
  const u32* zones;

  [[nodiscard]] SOFTLOCK_INLINE u32 area() const { return height * width; }
  [[nodiscard]] SOFTLOCK_INLINE TileCode code(u32 tile) const { return codes[values[tile]]; }

  [[nodiscard]] SOFTLOCK_INLINE bool is_valid(u32 level) const {
    return (census[level] & census_unknown) == 0;
  }

  /// Whether a level is valid, and has no tile that moves the player in another way.
  [[nodiscard]] SOFTLOCK_INLINE bool is_plain_walk(u32 level) const {
    return (census[level] & (census_unknown | census_places | census_link)) == 0;
  }
};

struct Ends {
  bool has_source = false;
  bool has_target = false;
  bool meet = false;  ///< Some tile is both.
};

/// Calls `visit(tile, is_source, is_target)` for a marked level's sites. If `first`, only one counts as each.
template <class Visit>
SOFTLOCK_INLINE Ends for_each_end(const PackedLevels& levels, u32 level, bool first, Visit visit) {
  Ends ends;
  for (u32 i = levels.first_site[level]; i < levels.first_site[level + 1]; ++i) {
    const TileCode mark = levels.code(levels.sites[i]);
    const bool both = mark == code::source_and_target;
    const bool source = (both | (mark == code::source)) & !(first & ends.has_source);
    const bool target = (both | (mark == code::target)) & !(first & ends.has_target);
    visit(levels.sites[i] - level * levels.area(), source, target);
    ends = {ends.has_source || source, ends.has_target || target, ends.meet || (source && target)};
  }
  return ends;
}

}  // namespace softlock::detail
