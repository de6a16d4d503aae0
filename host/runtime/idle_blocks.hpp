// Finds the blocks that change no verdict, whether raised or lowered, such as one in the middle of a room.
#pragma once

#include "host/runtime/zone_merger.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Closes the gaps that the sites with a bit in `dropped` leave. Returns the new end.
template <class Label>
SOFTLOCK_INLINE Site<Label>* without_sites(Site<Label>* sites, u32 count, u64 dropped) {
  Site<Label>* end = sites;
  for (u32 i = 0; i < count; ++i) {
    *end = sites[i];
    end += ~dropped >> i & 1;
  }
  return end;
}

/// A block is *idle* if it leads only from one zone to what that zone touches anyway, or to empty zones that
/// nothing else leads to. No switch is in those, so the way back stays open.
template <class Label>
class IdleBlocks {
 public:
  /// For square levels whose ice is as good as floor. Sites must have their new labels. `roles` is by tile
  /// code.
  SOFTLOCK_INLINE IdleBlocks(StripLayout layout, const Packed& packed, const u16* roles,
                             ZoneMerger<Label>& zones)
      : layout_(layout), layer_(packed.sites), roles_(roles), zones_(zones) {}

  /// Gives a wall's code to each of a group's blocks that stands alone in one zone. Returns a bit for each
  /// level that has others.
  SOFTLOCK_INLINE u64 wall_up_lone_ones(Site<Label>* site, const Site<Label>* end) const {
    u64 levels = 0;
    for (; site < end; site += lesser<size_t>(64, end - site)) {
      for (u64 rest = blocks_among(site, lesser<size_t>(64, end - site)); rest != 0; rest &= rest - 1) {
        Site<Label>& block = site[lowest_bit(rest)];
        const u32 stays = u32{!lies_in_one_zone(block)} | u32{may_touch_a_site(block)};
        block.code = static_cast<u16>(block.code * stays);
        levels |= u64{stays} << block.level;
      }
    }
    return levels;
  }

  /// Takes the idle blocks and the walls from the sites of the level that the merger has begun. Returns
  /// whether any blocks may be left.
  SOFTLOCK_INLINE bool drop(Site<Label>* sites, const Site<Label>* end) {
    sites_ = sites;
    count_ = 0;
    for (const Site<Label>* site = sites; site != end; ++site) {
      const Site<Label> own = *site;
      sites[count_] = own;
      count_ += own.code != code::wall ? 1 : 0;
    }
    if (count_ > 64) return true;
    const u64 blocks = blocks_among(sites, count_);
    idle_ = 0;
    for (u64 rest = blocks; rest != 0; rest &= rest - 1)
      idle_ |= u64{is_idle(lowest_bit(rest))} << lowest_bit(rest);
    if (idle_ != 0) count_ = static_cast<u32>(without_sites(sites_, count_, idle_) - sites_);
    return blocks != idle_;
  }

  [[nodiscard]] SOFTLOCK_INLINE Site<Label>* end() const { return sites_ + count_; }

 private:
  [[nodiscard]] SOFTLOCK_INLINE u64 blocks_among(const Site<Label>* sites, size_t count) const {
    u64 blocks = 0;
    while (count-- > 0) blocks = 2 * blocks + ((roles_[sites[count].code] & census_places) != 0 ? 1 : 0);
    return blocks;
  }

  SOFTLOCK_INLINE static u32 highest_zone(const Site<Label>& site) {
    return greater(greater(site.side[0], site.side[1]), greater(site.side[2], site.side[3]));
  }

  SOFTLOCK_INLINE static bool lies_in_one_zone(const Site<Label>& site) {
    bool alone = true;
    for (const Label side : site.side) alone &= (side == highest_zone(site)) | (side == 0);
    return alone;
  }

  SOFTLOCK_INLINE static bool touches(const Site<Label>& site, u32 zone) {
    return (site.side[0] == zone) | (site.side[1] == zone) | (site.side[2] == zone) | (site.side[3] == zone);
  }

  /// True for any on the level's edge.
  [[nodiscard]] SOFTLOCK_INLINE bool may_touch_a_site(const Site<Label>& site) const {
    const u32 width = layout_.width;
    if (site.x == 0 || site.y == 0 || site.x + 1U == width || site.y + 1U == layout_.height) return true;
    const u32 tile = site.level * layout_.area() + site.y * width + site.x;
    const auto at = [&](u32 other) SOFTLOCK_LAMBDA { return layer_[other / 64] >> other % 64; };
    return ((at(tile - width) | at(tile - 1) | at(tile + 1) | at(tile + width)) & 1) != 0;
  }

  /// Whether a mark is in a zone, or a site but the `ignored` ones is beside it.
  SOFTLOCK_INLINE bool is_shared(u32 zone, u64 ignored) {
    u64 beside = 0;
    for (u32 i = 0; i < count_; ++i) beside |= u64{touches(sites_[i], zone)} << i;
    if ((beside & ~ignored) != 0) return true;
    for (u32 i = 0; i < zones_.mark_count(); ++i) {
      if (zones_.zone_of_mark(i) == zone) return true;
    }
    return false;
  }

  /// In the level without the blocks that are known to be idle.
  SOFTLOCK_INLINE bool is_idle(u32 index) {
    const Site<Label>& block = sites_[index];
    u32 home = highest_zone(block);
    if (!lies_in_one_zone(block)) {
      home = 0;
      for (const Label side : block.side) {
        if (side == 0 || side == home || !is_shared(side, idle_ | bit(index))) continue;
        if (home != 0) return false;
        home = side;
      }
    }
    constexpr u32 row = 1U << 16;
    const auto place = load_as<u32>(&block.x);
    u64 beside = 0;
    for (u32 i = 0; i < count_; ++i) {
      const auto other = load_as<u32>(&sites_[i].x);
      const u32 distance = greater(place, other) - lesser(place, other);
      beside |= (u64{distance == 1} | u64{distance == row}) << i;
    }
    for (beside &= ~idle_; beside != 0; beside &= beside - 1) {
      const Site<Label>& other = sites_[lowest_bit(beside)];
      if (home == 0 || (roles_[other.code] & census_one_sided) != 0 || !touches(other, home)) return false;
    }
    return true;
  }

  StripLayout layout_;
  const u64* layer_;  ///< Of the sites.
  const u16* roles_;
  ZoneMerger<Label>& zones_;
  Site<Label>* sites_ = nullptr;
  u32 count_ = 0;
  u64 idle_ = 0;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
