// Makes floor of blocks that a player can always lower, such as those in the room of their switch.
#pragma once

#include "host/graph/board.hpp"
#include "host/graph/word_graph.hpp"
#include "host/runtime/zone_merger.hpp"
#include "kernels/cpu/gate_list.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// A level's blocks are *harmless* if they are all alike, and every way from one of their switches to one of
/// them can be walked back. If they begin raised, every way to them from the start must also pass a switch.
/// Whoever meets one raised can then go back and lower it.
template <class Label>
class HarmlessBlocks {
 public:
  /// As for IdleBlocks.
  SOFTLOCK_INLINE HarmlessBlocks(const FlatLegend& legend, GateLister lister, ZoneMerger<Label>& zones,
                                 Site<Label>* sites, u32 count)
      : legend_(legend), lister_(lister), zones_(zones), sites_(sites), count_(count) {}

  /// Takes all the blocks from the sites, and joins the zones beside each. Returns false, and changes
  /// nothing, if they may not be harmless.
  SOFTLOCK_OUTLINE bool drop() {
    if (count_ >= WordGraph::max_nodes) return false;
    u64 blocks = 0;
    u32 roles = 0;
    for (u32 i = 0; i < count_; ++i) {
      const u32 own = legend_.tiles[sites_[i].code].census;
      blocks |= u64{(own & census_places) != 0} << i;
      roles |= own;
    }
    if ((roles & census_teleport) != 0 || !are_harmless(blocks)) return false;
    for (u64 rest = blocks; rest != 0; rest &= rest - 1) join_sides(sites_[lowest_bit(rest)]);
    u32 kept = 0;
    for (u32 i = 0; i < count_; ++i) {
      sites_[kept] = sites_[i];
      kept += ~blocks >> i & 1;
    }
    count_ = kept;
    return true;
  }

  [[nodiscard]] SOFTLOCK_INLINE Site<Label>* end() const { return sites_ + count_; }

 private:
  using Set = WordSet;

  SOFTLOCK_INLINE bool are_harmless(u64 blocks) {
    const u32 code = sites_[lowest_bit(blocks)].code;
    for (u64 rest = blocks; rest != 0; rest &= rest - 1) {
      if (sites_[lowest_bit(rest)].code != code) return false;
    }
    const Sites<int> level = lister_.list(sites_, count_);
    const u32 first = level.zone_count + 1;
    if (first + count_ > WordGraph::max_nodes) return false;
    for (u64 rest = blocks; rest != 0; rest &= rest - 1) {
      const int* const sides = level.gates[lowest_bit(rest)].side;
      if ((sides[0] | sides[1] | sides[2] | sides[3]) < 0) return false;
    }
    alignas(64) u64 storage[2 * WordGraph::max_nodes + 32];
    Arena arena(storage, sizeof storage);
    graph_.reset(arena, first + count_, 0, 0);
    link_routes(level, first);

    const Set targets = {blocks << first};
    const Set switches = zones_with_switch(level, legend_.tiles[code].count);
    if (legend_.tiles[code].role == Role::raised &&
        (reach<forward>(graph_, starts_, WordGraph::every() - switches) & targets))
      return false;
    Flood<WordGraph> near(graph_, switches);
    near.grow(graph_, WordGraph::every() - arrows_ - bridges_);
    Set beyond = reach<forward>(graph_, near.rim & arrows_, WordGraph::every());
    (near.rim & bridges_).for_each([&](u32 bridge) SOFTLOCK_LAMBDA {
      Set sides = {};
      graph_.for_each_next(bridge, forward, [&](u32 side) SOFTLOCK_LAMBDA { sides.add(side); });
      // To cross back to the one node that it was entered from only wastes it.
      if ((sides & near.inside).count() == 1) sides -= near.inside;
      beyond |= reach<forward>(graph_, sides, WordGraph::every() - Set{bit(bridge)});
    });
    return !(beyond & targets);
  }

  /// Zones keep their numbers, and gate `i` is node `first + i`.
  SOFTLOCK_INLINE void link_routes(const Sites<int>& level, u32 first) {
    for (u32 i = 0; i < count_; ++i) {
      const Gate<int>& gate = level.gates[i];
      const bool arrow = is_one_way(gate.code);
      u32 entries[4];
      for (u32 side = 0; side < 4; ++side)
        entries[side] = if_any(ways_in(gate.code) >> side & 1, static_cast<u32>(greater(gate.side[side], 0)));
      graph_.add_hub(first + i, entries, !arrow);
      graph_.link(first + i, greater(gate.side[gate.code % 4], 0), true, false);
      arrows_.bits |= u64{arrow} << (first + i);
      bridges_.bits |= u64{gate.code == code::collapsing} << (first + i);
      starts_.bits |= u64{gate.code == code::start} << (first + i);
    }
    for (u32 i = 0; level.touching && i < count_; ++i) {
      for (u32 side = 0; side < 4; ++side) {
        const int other = ~level.gates[i].side[side];
        if (other >= 0 && can_step(level.gates[i].code, level.gates[other].code, side))
          graph_.link(first + i, first + other, true, false);
      }
    }
    graph_.finish(first + count_);
  }

  SOFTLOCK_INLINE Set zones_with_switch(const Sites<int>& level, u32 colour) {
    Set found = {};
    for (u32 mark = 0; mark < zones_.mark_count(); ++mark) {
      const FlatTile& tile = legend_.tiles[zones_.code_of_mark(mark)];
      if (tile.role != Role::block_switch || tile.count != colour) continue;
      const u32 label = zones_.zone_of_mark(mark);
      u32 zone = 0;
      for (u32 i = 0; i < count_; ++i) {
        for (u32 side = 0; side < 4; ++side)
          zone |= pick<u32>(sites_[i].side[side] == label, level.gates[i].side[side], 0);
      }
      found.add(zone);
    }
    return found & WordGraph::every();
  }

  SOFTLOCK_INLINE void join_sides(const Site<Label>& block) {
    const Label sides[4] = {block.side[0], block.side[1], block.side[2], block.side[3]};
    const Label kept = greater(greater(sides[0], sides[1]), greater(sides[2], sides[3]));
    for (u32 i = 0; i < count_; ++i) {
      for (Label& side : sites_[i].side) {
        const bool joined =
            (side != 0) & ((side == sides[0]) | (side == sides[1]) | (side == sides[2]) | (side == sides[3]));
        side = pick(joined, kept, side);
      }
    }
  }

  const FlatLegend& legend_;
  GateLister lister_;
  ZoneMerger<Label>& zones_;
  Site<Label>* sites_;
  u32 count_;
  WordGraph graph_;  ///< Of the routes.
  Set starts_ = {};
  Set arrows_ = {};
  Set bridges_ = {};
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
