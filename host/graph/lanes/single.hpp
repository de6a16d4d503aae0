// The lane judge for one level, as one GPU thread runs it:
//
//     Finding finding = judge_census(census, rules);
//     judge_in_a_lane(sites, legend, finding);
//     if ((finding.pending & zone_rules) != 0) judge_zones(sites, legend, budget, arena, finding);
//
// It settles just what a lane of a vector does.
#pragma once

#include "host/graph/lanes/judge.hpp"
#include "host/graph/lanes/single_graph.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Sorts a level's sites by zone. Its two arrays are the caller's, since as members they would push the rest
/// out of a GPU thread's registers.
template <class Side>
class LaneDrafter {
 public:
  /// The wall is at 0 and zone `i` of the sites at `i`, and then come the edges. In both arrays, the last
  /// entry takes what does not fit.
  using Listed = LaneZone[1 + 4 * most_lane_gates + most_lane_zones + 1];
  using Kept = LaneZone[most_lane_zones + 1];

  SOFTLOCK_INLINE LaneDrafter(const Sites<Side>& sites, const FlatLegend& legend, LaneZone* listed,
                              LaneZone* kept)
      : sites_(sites), legend_(legend), listed_(listed), kept_(kept) {}

  /// Returns false if the level does not fit. No loop here ends early, or a warp's threads would stay apart.
  [[nodiscard]] SOFTLOCK_INLINE bool run() {
    if (sites_.gate_count > most_lane_gates) return false;
    SOFTLOCK_REJOIN;
    list_gates();
    keep_zones();
    const bool fits = next_bridge_ <= 1U << most_lane_bridges && draft.zone_count <= most_lane_zones &&
                      !has_other_mechanics();
    SOFTLOCK_ROLLED
    for (u32 rest = fits ? joins_ : 0; rest != 0; rest &= rest - 1)
      join(draft.zone_count - 1 - lowest_bit(rest));
    order_zones(fits ? draft.zone_count : 0);
    return fits;
  }

  LaneDraft draft;

 private:
  [[nodiscard]] SOFTLOCK_INLINE bool has_other_mechanics() const {
    u32 census = 0;
    SOFTLOCK_ROLLED
    for (u32 g = 0; (legend_.census & census_no_lanes) != 0 && g < sites_.gate_count; ++g)
      census |= legend_.tiles[sites_.gates[g].code].census;
    return (census & census_no_lanes) != 0;
  }

  SOFTLOCK_INLINE void list_gates() {
    SOFTLOCK_ROLLED
    for (u32 zone = 0; zone <= sites_.zone_count; ++zone) listed_[zone] = {Lane(0), Lane(0)};
    Lane self(lane_zone_bits + 1);
    SOFTLOCK_ROLLED
    for (u32 g = 0; g < sites_.gate_count; ++g, self = self + self) add_gate(sites_.gates[g], self);
  }

  SOFTLOCK_INLINE void add_gate(Gate<Side> gate, Lane self) {
    int places[4] = {gate.side[0], gate.side[1], gate.side[2], gate.side[3]};
    if (SOFTLOCK_RARELY((places[0] | places[1] | places[2] | places[3]) < 0)) number_edges(gate.code, places);
    SOFTLOCK_UNROLL
    for (u32 plane = 0; plane < 8; ++plane) add_if(Lane(gate.code & 1U << plane), draft.planes[plane], self);

    // A zone's low bits are free for now. Bit `i` says that it meets collapsing tile `i` a second time.
    const u32 bridge = gate.code == code::collapsing ? next_bridge_ : 0;
    next_bridge_ = lesser(next_bridge_ + bridge, 2U << most_lane_bridges);
    const Lane back = is_one_way(gate.code) ? Lane(0) : self;
    SOFTLOCK_UNROLL
    for (u32 way = 0; way < 4; ++way) {
      const bool is_exit = gate.code == code::one_way + way;
      LaneZone zone = listed_[places[way]];
      add_if(zone.onward & self, zone.inward, Lane(bridge));
      listed_[places[way]] = {zone.onward | (is_exit ? Lane(0) : self),
                              zone.inward | (is_exit ? self : back)};
    }
  }

  /// Replaces the gates among a gate's sides by the edges to them. Edges southward are met again from the
  /// south in the order in which they were made.
  SOFTLOCK_INLINE void number_edges(TileCode tile, int (&places)[4]) {
    const auto meet = [&](int& place, u32 edge) SOFTLOCK_LAMBDA {
      if (is_small_door(tile) && sites_.gates[~place].code == tile) joins_ |= 1U << edge;
      place = static_cast<int>(sites_.zone_count + 1 + edge);
    };
    const auto make = [&](int& place) SOFTLOCK_LAMBDA {
      const u32 edge = lesser(edge_count_, most_lane_zones);
      edge_count_ = edge + 1;
      place = static_cast<int>(sites_.zone_count + 1 + edge);
      listed_[place] = {Lane(0), Lane(0)};
      return edge;
    };
    if (places[0] < 0) {
      meet(places[0], lowest_bit(southward_ | 1U << most_lane_zones));
      southward_ &= southward_ - 1;
    }
    if (places[3] < 0) meet(places[3], eastward_);
    if (places[1] < 0) eastward_ = make(places[1]);
    if (places[2] < 0) southward_ |= 1U << make(places[2]);
  }

  [[nodiscard]] SOFTLOCK_INLINE bool is_small_door(TileCode tile) const {
    return tile >= legend_.first_door && is_paid_once(legend_.tiles[tile]);
  }

  /// Keeps the zones that touch two gates, and then the edges from the last to the first, as a vector does.
  SOFTLOCK_INLINE void keep_zones() {
    SOFTLOCK_ROLLED
    for (u32 i = 1; i <= sites_.zone_count; ++i) {
      const LaneZone zone = listed_[i];
      const Lane inward = without(zone.inward, Lane(lane_zone_bits));
      if (any(but_lowest(zone.onward | inward))) {
        keep(zone);
      } else {
        draft.falls = draft.falls | inward;
      }
    }
    SOFTLOCK_ROLLED
    for (u32 i = edge_count_; i != 0; --i) draft.edges |= keep(listed_[sites_.zone_count + i]);
    draft.blocked = listed_[0].inward;
  }

  /// Returns the zone's bit.
  SOFTLOCK_INLINE u32 keep(LaneZone zone) {
    const u32 index = lesser(draft.zone_count++, most_lane_zones);
    const u32 self = 2U << index;
    kept_[index] = {zone.onward | Lane(self), without(zone.inward, Lane(lane_zone_bits)) | Lane(self)};
    if (any(zone.inward & Lane(lane_zone_bits))) {
      SOFTLOCK_UNROLL
      for (u32 i = 0; i < most_lane_bridges; ++i)
        draft.twice[i] |= any(zone.inward & Lane(1U << i)) ? self : 0;
    }
    return self;
  }

  /// Gives the first tile of a door, of the two at an edge, the sides of the other.
  SOFTLOCK_INLINE void join(u32 edge) {
    const Lane pair = without(kept_[edge].onward, Lane(lane_zone_bits));
    const auto joined = [&](Lane gates) SOFTLOCK_LAMBDA {
      return without(gates, pair) | if_any(gates & pair, lowest(pair));
    };
    SOFTLOCK_ROLLED
    for (u32 z = 0; z < draft.zone_count; ++z) kept_[z] = {joined(kept_[z].onward), joined(kept_[z].inward)};
  }

  /// Puts the zones in the order in which a flood from the start finds them. Within the tree that it makes, a
  /// pass down and a pass up then lead from any zone to any other.
  SOFTLOCK_INLINE void order_zones(u32 count) {
    const Lane(&planes)[8] = draft.planes;
    static_assert(code::start == 2);
    Lane found =
        without(planes[1], planes[0] | planes[2] | planes[3] | planes[4] | planes[5] | planes[6] | planes[7]);
    u32 placed = 0;
    SOFTLOCK_ROLLED
    for (u32 at = 0, in_vain = 0; placed + greater(in_vain, 1U) < count;) {
      const LaneZone zone = kept_[at];
      ++in_vain;
      if (any((zone.onward | zone.inward) & found)) {
        found = found | zone.onward | zone.inward;
        kept_[at] = kept_[placed];
        kept_[placed++] = zone;
        in_vain = 0;
      }
      at = at + 1 == count ? placed : at + 1;
    }
  }

  const Sites<Side>& sites_;
  const FlatLegend& legend_;
  LaneZone* listed_;
  LaneZone* kept_;
  u32 next_bridge_ = 1;  ///< The bit of the next collapsing tile.
  u32 edge_count_ = 0;
  u32 eastward_ = 0;   ///< The latest edge of that direction.
  u32 southward_ = 0;  ///< A bit for each such edge whose second gate is yet to come.
  u32 joins_ = 0;      ///< A bit for each edge within a door that is paid for once.
};

/// Settles what a lane can of a level's pending rules. The level must have no unknown tile.
template <class Side>
SOFTLOCK_INLINE void judge_in_a_lane(const Sites<Side>& sites, const FlatLegend& legend, Finding& finding) {
  if (!suits_lanes(legend) || (finding.pending & (play_rules | rule::downstream)) == 0) return;
  typename LaneDrafter<Side>::Listed listed;
  typename LaneDrafter<Side>::Kept kept;
  LaneDrafter<Side> drafter(sites, legend, listed, kept);
  if (!drafter.run()) return;
  const LaneGraph<Lane> graph(legend, drafter.draft, kept);
  LaneFindings<Lane> findings = {Lane(finding.broken), Lane(finding.pending)};
  judge_lanes(graph, finding.pending, findings);
  finding.broken = findings.broken.bits;
  finding.pending = findings.pending.bits;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
