// The lane judge for one level, as one GPU thread runs it:
//
//     Finding finding = judge_census(census, rules);
//     judge_in_a_lane(sites, legend, finding);
//     if ((finding.pending & zone_rules) != 0) judge_zones(sites, legend, budget, arena, finding);
#pragma once

#include "host/graph/lanes/judge.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// A lane type with one lane.
struct Lane {
  u32 bits;

  Lane() = default;
  SOFTLOCK_INLINE explicit Lane(u32 value) : bits(value & 0xFFFF) {}

  SOFTLOCK_INLINE static Lane of(u32 value) {
    Lane lane;
    lane.bits = value;
    return lane;
  }

  SOFTLOCK_INLINE Lane operator&(Lane other) const { return of(bits & other.bits); }
  SOFTLOCK_INLINE Lane operator|(Lane other) const { return of(bits | other.bits); }
  SOFTLOCK_INLINE Lane operator^(Lane other) const { return of(bits ^ other.bits); }
  SOFTLOCK_INLINE Lane operator+(Lane other) const { return of(bits + other.bits); }
  SOFTLOCK_INLINE Lane operator-(Lane other) const { return of(bits - other.bits); }
  SOFTLOCK_INLINE Lane operator*(Lane other) const { return of(bits * other.bits); }
};

SOFTLOCK_INLINE Lane without(Lane a, Lane b) { return Lane::of(a.bits & ~b.bits); }
SOFTLOCK_INLINE Lane if_any(Lane test, Lane value) { return Lane::of(test.bits != 0 ? value.bits : 0); }
SOFTLOCK_INLINE Lane if_none(Lane test, Lane value) { return Lane::of(test.bits == 0 ? value.bits : 0); }
SOFTLOCK_INLINE Lane if_less(Lane a, Lane b, Lane value) {
  return Lane::of(a.bits < b.bits ? value.bits : 0);
}
#ifdef __CUDA_ARCH__
/// Left to itself, nvcc would take three instructions for this rather than two.
SOFTLOCK_INLINE void add_if(Lane test, Lane& set, Lane more) {
  asm("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p or.b32 %0, %0, %2; }"
      : "+r"(set.bits)
      : "r"(test.bits), "r"(more.bits));
}
#endif
SOFTLOCK_INLINE Lane choose(Lane test, Lane yes, Lane no) { return test.bits != 0 ? yes : no; }
SOFTLOCK_INLINE Lane count_bits(Lane set) { return Lane::of(count_bits(u64{set.bits})); }
SOFTLOCK_INLINE bool any(Lane set) { return set.bits != 0; }

/// Settles what the lanes can of a level's pending rules. The level must have no unknown tile.
template <class Place>
SOFTLOCK_INLINE void judge_in_a_lane(const Sites<Place>& sites, const FlatLegend& legend, Finding& finding) {
  if (sites.gate_count > most_lane_gates || !suits_lanes(legend) || (finding.pending & zone_rules) == 0)
    return;
  const Gate<Place>* const gates = sites.gates;
  u64 seen = 0;
  u64 shared = 0;  // Bit `z - 1` for each zone `z` that touches two gates.
  u32 onward = 0;  // Two bits a gate, for the gates east and south of it.
  SOFTLOCK_ROLLED
  for (u32 g = 0; g < sites.gate_count; ++g) {
    u64 own = 0;
    SOFTLOCK_UNROLL
    for (const Place side : gates[g].side) own |= side > 0 ? bit(side - 1) : 0;
    shared |= seen & own;
    seen |= own;
    onward |= (u32{gates[g].side[1] < 0} | u32{gates[g].side[2] < 0} << 1) << 2 * g;
  }
  const u32 zone_count = count_bits(shared);
  const u32 edge_count = count_bits(u64{onward});
  if (zone_count + edge_count >= most_lane_gates) return;

  // A loop over the gates then looks for its end only at every fourth. The spare ones are walls.
  const u32 padded = (sites.gate_count + 3) & ~3U;
  Lane codes[most_lane_gates];
  count_up<most_lane_gates>(padded, [&](size_t g) SOFTLOCK_LAMBDA {
    codes[g] = Lane(g < sites.gate_count ? gates[g].code : code::wall);
  });
  LaneGraph<Lane> graph(legend, padded, [&](size_t g) SOFTLOCK_LAMBDA { return codes[g]; });
  const auto sides_of = [&](size_t g) SOFTLOCK_LAMBDA {
    if (g >= sites.gate_count) return LaneSides<Lane>();
    const Gate<Place> gate = gates[g];
    u32 places[4];
    SOFTLOCK_UNROLL
    for (u32 direction = 0; direction < 4; ++direction) {
      const int side = gate.side[direction];
      const u64 through = shared << (-side & 63);  // The zone's own bit is at the top.
      const u32 zone = pick(through >> 63 != 0, first_zone_bit / 2 << count_bits(through), pit_bit);
      places[direction] = pick(side > 0, zone, 0U);
    }
    if (SOFTLOCK_RARELY((gate.side[0] | gate.side[1] | gate.side[2] | gate.side[3]) < 0)) {
      SOFTLOCK_UNROLL
      for (u32 direction = 0; direction < 4; ++direction) {
        const int side = gate.side[direction];
        const u32 edge = 2 * (direction % 3 == 0 ? ~side : g) + (direction + 1) % 2;
        if (side < 0) places[direction] = first_edge_bit >> count_bits(u64{onward & ((1U << edge) - 1)});
      }
    }
    const Lane arrow(is_one_way(gate.code) ? 1U << gate.code % 4 : 0);
    LaneSides<Lane> sides;
    u32 earlier = 0;
    SOFTLOCK_UNROLL
    for (u32 direction = 0; direction < 4; ++direction) {
      const u32 place = places[direction];
      sides.add(Lane::of(place), Lane(1U << direction), arrow);
      sides.twice.bits |= earlier & place;
      earlier |= place;
    }
    return sides;
  };
  graph.link(sides_of, Lane(~(0xFFFFU >> edge_count)), Lane(0));
  LaneFindings<Lane> findings = {Lane(finding.broken), Lane(finding.pending)};
  judge_lanes(graph, finding.pending, findings);
  finding.broken = findings.broken.bits;
  finding.pending = findings.pending.bits;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
