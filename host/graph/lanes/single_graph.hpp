// One small level's graph, in the registers of a GPU thread. Each zone has the sets of the gates beside it: a
// level has fewer zones than gates, and one thread can sort its sites by zone, which a vector cannot.
//
// Zones take the low 16 bits of a word and gates the rest, so that a flood keeps both in one.
#pragma once

#include "host/graph/lanes/gates.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

inline constexpr u32 most_lane_zones = 15;
inline constexpr u32 lane_zone_bits = 0xFFFF;

/// The gates that can be entered from a zone, and those that can be left for it.
struct alignas(8) LaneZone {
  Lane onward;
  Lane inward;
};

/// What a graph is made from, beside its zones.
struct LaneDraft {
  Lane planes[8] = {};                ///< For each bit of a tile code, the gates that have it.
  Lane falls{0};                      ///< The gates that can be left for a zone that touches no other.
  Lane blocked{0};                    ///< Those that have a wall on a side by which they could be left.
  u32 twice[most_lane_bridges] = {};  ///< For each collapsing tile, the zones on more than one of its sides.
  u32 edges = 0;
  u32 zone_count = 0;
};

template <>
class LaneGraph<Lane> : public LaneGates<Lane> {
 public:
  /// The zones may be in any order, but floods are shortest if each touches an earlier one.
  SOFTLOCK_INLINE LaneGraph(const FlatLegend& flat, const LaneDraft& draft, const LaneZone* zones)
      : LaneGates<Lane>(flat, [&](size_t plane) SOFTLOCK_LAMBDA { return draft.planes[plane]; }),
        falls_((draft.falls & (arrows | collapsing)) | (draft.blocked & arrows)),
        slots_(draft.zone_count) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    slots_ = __reduce_max_sync(__activemask(), slots_);  // The warp's threads then take the same branches.
#endif
    count_up<most_lane_zones>(most_lane_zones, [&](size_t z) SOFTLOCK_LAMBDA {
      zones_[z] = z < draft.zone_count ? zones[z] : LaneZone{Lane(0), Lane(0)};
    });
    Lane seen(0);
    each_zone([&](const LaneZone& zone) SOFTLOCK_LAMBDA {
      const Lane shared = (zone.onward | zone.inward) & seen;
      add_if(but_lowest(shared), loops_, shared);
      seen = seen | zone.onward | zone.inward;
    });
    edges = Lane(draft.edges);
    unfit = Lane(0);
    origin = entries_of(starts);
    bridge_count = count_bits(u64{collapsing.bits});
    Lane rest = collapsing;
    count_up<most_lane_bridges>(most_lane_bridges, [&](size_t i) SOFTLOCK_LAMBDA {
      if (!any(rest)) return;
      bridges[i] = {lowest(rest), exits_of(lowest(rest)), Lane(draft.twice[i])};
      rest = but_lowest(rest);
    });
  }

  // These are as in vector_graph.hpp.

  [[nodiscard]] SOFTLOCK_INLINE Lane entries_of(Lane gates) const {
    return gather(&LaneZone::onward, gates) & Lane(lane_zone_bits);
  }

  [[nodiscard]] SOFTLOCK_INLINE Lane exits_of(Lane gates) const {
    return (gather(&LaneZone::inward, gates) & Lane(lane_zone_bits)) | if_any(falls_ & gates, Lane(pit_bit));
  }

  [[nodiscard]] SOFTLOCK_INLINE Lane entered_from(Lane zones) const {
    return without(gather(&LaneZone::onward, zones), Lane(lane_zone_bits));
  }

  [[nodiscard]] SOFTLOCK_INLINE LaneView<Lane> view_from(Lane home) const {
    const Lane abroad = home ^ Lane(lane_zone_bits);
    Lane near(0);
    Lane away = falls_;
    each_zone([&](const LaneZone& zone) SOFTLOCK_LAMBDA {
      add_if(zone.onward & home, near, zone.onward);
      add_if(zone.inward & abroad, away, zone.inward);
    });
    const Lane dropping = near & away & arrows;
    return {without(near, Lane(lane_zone_bits)), without(away, Lane(lane_zone_bits)),
            any(dropping) ? without(exits_of(dropping), home) : Lane(0)};
  }

  /// The zones are taken down and then up. One that is first entered on the way up is entered from an earlier
  /// zone, and can lead back to one only by a second gate. So unless that finds one of `loops_`, it is all.
  SOFTLOCK_INLINE void flood(Lane passable, Lane& ahead, Lane& behind) const {
    const Lane open = passable | Lane(lane_zone_bits);
    const auto visit = [&](const LaneZone& zone) SOFTLOCK_LAMBDA {
      add_if(ahead & zone.inward, ahead, zone.onward, open);
      add_if(behind & zone.onward, behind, zone.inward, open);
    };
    with_slots([&](u32 slots) SOFTLOCK_LAMBDA {
      for (Lane found = Lane(1); any(found);) {
        count_up<most_lane_zones>(slots, [&](size_t i) SOFTLOCK_LAMBDA { visit(zones_[slots - 1 - i]); });
        const Lane before[2] = {ahead, behind};
        count_up<most_lane_zones>(slots, [&](size_t i) SOFTLOCK_LAMBDA {
          if (i != 0) visit(zones_[i]);
        });
        found = ((ahead ^ before[0]) | (behind ^ before[1])) & loops_;
      }
    });
    ahead = ahead & Lane(lane_zone_bits);
    behind = behind & Lane(lane_zone_bits);
  }

 private:
  /// Calls `work` with a number of zones that is enough. On a GPU it is a constant, so loops have no branch.
  template <class Work>
  SOFTLOCK_INLINE void with_slots(Work work) const {
#ifdef __CUDA_ARCH__
    if (slots_ <= 6) return slots_ <= 4 ? work(4U) : work(6U);
    if (slots_ <= 8) return work(8U);
    return slots_ <= 11 ? work(11U) : work(most_lane_zones);
#else
    work(slots_);
#endif
  }

  template <class Visit>
  SOFTLOCK_INLINE void each_zone(Visit visit) const {
    with_slots([&](u32 slots) SOFTLOCK_LAMBDA {
      count_up<most_lane_zones>(slots, [&](size_t z) SOFTLOCK_LAMBDA { visit(zones_[z]); });
    });
  }

  /// The union of a field over the zones in which it has some of `members`.
  [[nodiscard]] SOFTLOCK_INLINE Lane gather(Lane LaneZone::*field, Lane members) const {
    Lane all(0);
    each_zone([&](const LaneZone& zone) SOFTLOCK_LAMBDA { add_if(zone.*field & members, all, zone.*field); });
    return all;
  }

  LaneZone zones_[most_lane_zones];  ///< Both sets of each also hold the zone itself.
  Lane falls_;                       ///< The gates that lead to the pit.
  Lane loops_{0};  ///< The gates that a zone shares with earlier ones, if it shares several.
  u32 slots_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
