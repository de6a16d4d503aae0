// Turns the sites of some small levels into a graph with a level in each lane.
#pragma once

#include "host/graph/lanes/judge.hpp"
#include "kernels/cpu/extract.hpp"
#include "kernels/cpu/lanes.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

class Bundle {
 public:
  /// Lane `i` has `counts[i]` sites from `sites[firsts[i]]`, after which most_lane_gates may be read.
  SOFTLOCK_INLINE Bundle(const Site<u16>* sites, const u32* firsts, const u16* counts) {
    u16 most = 0;
    for (u32 lane = 0; lane < Lanes::count; ++lane) most = greater(most, counts[lane]);
    gate_count_ = most;
    const auto count = load_as<Lanes>(counts);
    Lanes number(0);
    for (size_t g = 0; g < gate_count_; ++g, number = number + Lanes(1)) {
      Lanes fields[8];
      transpose(sites + g, firsts, fields);
      const Lanes present = if_less(number, count, Lanes(0xFFFF));
      Slot& slot = slots_[g];
      for (u32 side = 0; side < 4; ++side) slot.sides[side] = fields[side] & present;
      slot.x = choose(present, fields[4], Lanes(0x8000) + number + number);  // Then it touches no other.
      slot.y = fields[5];
      slot.code = fields[6] & present;
    }
  }

  [[nodiscard]] SOFTLOCK_INLINE LaneGraph<Lanes> gates(const FlatLegend& legend) const {
    return {legend, gate_count_, [&](size_t g) SOFTLOCK_LAMBDA { return slots_[g].code; }};
  }

  SOFTLOCK_INLINE void link(LaneGraph<Lanes>& graph) {
    list_mentions();
    const Lanes zones = number_zones();
    const Lanes edges = number_edges();
    const auto sides_of = [&](size_t g) SOFTLOCK_LAMBDA {
      const Slot& slot = slots_[g];
      Lanes arrow(0);
      for (u32 side = 0; side < 4; ++side)
        arrow = arrow | if_equal(slot.code, Lanes(code::one_way + side), Lanes(1U << side));
      LaneSides<Lanes> sides;
      for (size_t i = ends_[g]; i != ends_[g + 1]; ++i)
        sides.add(zones_[i] | if_none(zones_[i], Lanes(pit_bit)), directions_[i], arrow);
      if (any(edges)) {
        for (u32 side = 0; side < 4; ++side) sides.add(slot.sides[side], Lanes(1U << side), arrow);
      }
      return sides;
    };
    graph.link(sides_of, edges, zones & (edges | Lanes(pit_bit)));
  }

 private:
  struct Slot {
    Lanes sides[4];  ///< Labels at first, and edges in the end.
    Lanes x;
    Lanes y;
    Lanes code;
  };

  /// Each 16-byte lane transposes the eight fields of eight sites.
  SOFTLOCK_INLINE static void transpose(const Site<u16>* sites, const u32* firsts, Lanes (&fields)[8]) {
    Vector<u16> rows[8];
    SOFTLOCK_UNROLL
    for (u32 row = 0; row < 8; ++row) {
      const Bytes bytes =
          join_lanes([&](u32 lane) SOFTLOCK_LAMBDA { return sites + firsts[8 * lane + row]; });
      rows[row] = load_as<Vector<u16>>(&bytes);
    }
    SOFTLOCK_UNROLL
    for (u32 round = 0; round < 3; ++round) {
      Vector<u16> zipped[8];
      SOFTLOCK_UNROLL
      for (u32 i = 0; i < 4; ++i) {
        zipped[2 * i] = zip_in_lanes<u16, 0>(rows[i], rows[i + 4]);
        zipped[2 * i + 1] = zip_in_lanes<u16, 1>(rows[i], rows[i + 4]);
      }
      SOFTLOCK_UNROLL
      for (u32 i = 0; i < 8; ++i) rows[i] = zipped[i];
    }
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < 8; ++i) fields[i] = load_as<Lanes>(&rows[i]);
  }

  /// A mention is one of a gate's different labels, with the sides that have it. Most gates have only two.
  SOFTLOCK_INLINE void list_mentions() {
    size_t count = ends_[0] = 0;
    for (size_t g = 0; g < gate_count_; ++g) {
      Lanes left[4] = {slots_[g].sides[0], slots_[g].sides[1], slots_[g].sides[2], slots_[g].sides[3]};
      SOFTLOCK_UNROLL
      for (u32 first = 0; first < 4; ++first) {
        Lanes label = left[3];
        for (u32 side = 3; side-- > first;) label = left[side] | if_none(left[side], label);
        if (first >= 2 && !any(label)) break;
        Lanes directions(0);
        for (u32 side = first; side < 4; ++side) {
          directions = directions | if_equal(left[side], label, Lanes(1U << side));
          left[side] = left[side] ^ if_equal(left[side], label, label);
        }
        labels_[count] = label;
        directions_[count] = if_any(label, directions);
        zones_[count++] = Lanes(0);
      }
      ends_[g + 1] = count;
    }
  }

  /// Gives a bit to each label that two gates mention. Returns those bits, with the pit's if they ran out.
  SOFTLOCK_INLINE Lanes number_zones() {
    Lanes all(0);
    Lanes next(first_zone_bit);
    const size_t count = ends_[gate_count_];
    for (size_t i = 0; i < ends_[gate_count_ - 1]; ++i) {
      const Lanes label = labels_[i];
      const Lanes fresh = if_none(zones_[i], if_any(label, next));
      Lanes taken(0);
      for (size_t later = i + 1; later != count; ++later) {
        const Lanes same = if_equal(labels_[later], label, fresh);
        zones_[later] = zones_[later] | same;
        taken = taken | same;
      }
      zones_[i] = zones_[i] | taken;
      all = all | taken;
      next = next + taken;
      next = next | if_none(next, Lanes(pit_bit));
    }
    return all;
  }

  /// Gives a bit to each edge between two gates, and returns them.
  SOFTLOCK_INLINE Lanes number_edges() {
    for (size_t g = 0; g < gate_count_; ++g) {
      for (Lanes& side : slots_[g].sides) side = Lanes(0);
    }
    Lanes all(0);
    Lanes next(first_edge_bit);
    const auto take = [&](Lanes edge) SOFTLOCK_LAMBDA {
      all = all | edge;
      next = next - (edge >> 1);
    };
    for (size_t g = 0; g + 1 < gate_count_; ++g) {
      Slot& own = slots_[g];
      const Lanes east = if_equal(own.x + Lanes(1), slots_[g + 1].x, if_equal(own.y, slots_[g + 1].y, next));
      take(own.sides[1] = slots_[g + 1].sides[3] = east);
      const Lanes x = own.x;
      const Lanes y = own.y + Lanes(1);
      Lanes south(0);
      for (size_t later = g + 1; later < gate_count_; ++later) {
        const Lanes edge = if_equal(slots_[later].x, x, if_equal(slots_[later].y, y, next));
        slots_[later].sides[0] = slots_[later].sides[0] | edge;
        south = south | edge;
      }
      take(own.sides[2] = south);
    }
    return all;
  }

  u32 gate_count_;
  Slot slots_[most_lane_gates];
  size_t ends_[most_lane_gates + 1];  ///< Gate `g` has the mentions from `ends_[g]`.
  Lanes labels_[4 * most_lane_gates];
  Lanes directions_[4 * most_lane_gates];
  Lanes zones_[4 * most_lane_gates];
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
