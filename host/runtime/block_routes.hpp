// What a level's routes alone say of its blocks: that they may as well be floor, or that they break a rule.
#pragma once

#include "host/graph/board.hpp"
#include "host/graph/word_graph.hpp"
#include "host/runtime/idle_blocks.hpp"
#include "kernels/cpu/gate_list.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Blocks are *lowerable* if they are all alike, and either begin lowered or have a switch on every way to
/// them from the start. A player can then do all that they could if those were floor.
enum class BlockEffect : u8 {
  unknown,
  /// They are lowerable, and every way from a switch to one can be walked back. Whoever meets one raised can
  /// go back.
  harmless,
  /// They are lowerable, and every win passes their one switch, then a point of no return, and then a block.
  /// Whoever could win could also leave them raised, and be stuck.
  trapping,
  /// Every way from the start to a switch or goal passes a raised one.
  fatal,
};

template <class Label>
class BlockRoutes {
 public:
  /// As for IdleBlocks.
  SOFTLOCK_INLINE BlockRoutes(const FlatLegend& legend, GateLister lister, ZoneMerger<Label>& zones,
                              Site<Label>* sites, u32 count)
      : legend_(legend), lister_(lister), zones_(zones), sites_(sites), count_(count) {}

  SOFTLOCK_OUTLINE BlockEffect effect() {
    if (count_ >= WordGraph::max_nodes) return BlockEffect::unknown;
    u32 roles = 0;
    u64 raised = 0;
    u64 goals = 0;
    for (u32 i = count_; i-- > 0;) {
      const FlatTile& tile = legend_.tiles[sites_[i].code];
      blocks_ = 2 * blocks_ + ((tile.census & census_places) != 0 ? 1 : 0);
      raised = 2 * raised + (tile.role == Role::raised ? 1 : 0);
      goals = 2 * goals + (tile.role == Role::goal ? 1 : 0);
      roles |= tile.census;
    }
    if ((roles & census_teleport) != 0) return BlockEffect::unknown;
    const Sites<int> level = lister_.list(sites_, count_);
    const u32 first = level.zone_count + 1;
    if (first + count_ > WordGraph::max_nodes) return BlockEffect::unknown;
    Arena arena(storage_, sizeof storage_);
    graph_.reset(arena, first + count_, 0, 0);
    link_routes(level, first);
    const u32 code = sites_[lowest_bit(blocks_)].code;
    find_switches(level, legend_.tiles[code].count);

    const Set blocks = {blocks_ << first};
    Flood<WordGraph> unflipped(graph_, starts_);
    unflipped.grow(graph_, WordGraph::every() - Set{raised << first} - switches_);
    const bool needs_switch = !(unflipped.rim & Set{goals << first});
    if (needs_switch && !(unflipped.rim & switches_)) return BlockEffect::fatal;
    bool plain = !(unflipped.rim & Set{raised << first}) && !has_other_switches_;
    for (u64 rest = blocks_; rest != 0; rest &= rest - 1) {
      const Gate<int>& block = level.gates[lowest_bit(rest)];
      plain &= (block.code == code) & ((block.side[0] | block.side[1] | block.side[2] | block.side[3]) >= 0);
    }
    if (!plain) return BlockEffect::unknown;
    Flood<WordGraph> near(graph_, switches_);
    near.grow(graph_, WordGraph::every() - arrows_ - bridges_);
    const Set beyond = past_no_return(near);
    if (!(beyond & blocks)) return BlockEffect::harmless;
    const bool traps =
        needs_switch && switches_.count() == 1 && !(near.inside & blocks) && !(beyond & switches_) &&
        !(reach<forward>(graph_, switches_, WordGraph::every() - blocks) & Set{goals << first});
    return traps ? BlockEffect::trapping : BlockEffect::unknown;
  }

  /// Leaves the sites of a plain level with the same verdict, for blocks that are harmless or else
  /// `trapping`. They become floor, and a trap becomes a drop from the switch into a wall. Returns the sites'
  /// new end.
  SOFTLOCK_INLINE Site<Label>* make_plain(bool trapping) {
    for (u64 rest = blocks_; rest != 0; rest &= rest - 1) join_sides(sites_[lowest_bit(rest)]);
    if (!trapping) return without_sites(sites_, count_, blocks_);
    Site<Label>& drop = sites_[lowest_bit(blocks_)];
    drop = {{0, 0, static_cast<Label>(switch_label_), 0}, drop.x, drop.y, code::one_way, drop.level};
    return without_sites(sites_, count_, blocks_ & (blocks_ - 1));
  }

 private:
  using Set = WordSet;

  /// The nodes that a player can come to by leaving those `near` a switch in a way that cannot be walked
  /// back.
  [[nodiscard]] SOFTLOCK_INLINE Set past_no_return(const Flood<WordGraph>& near) const {
    Set beyond = reach<forward>(graph_, near.rim & arrows_, WordGraph::every());
    (near.rim & bridges_).for_each([&](u32 bridge) SOFTLOCK_LAMBDA {
      Set sides = {};
      graph_.for_each_next(bridge, forward, [&](u32 side) SOFTLOCK_LAMBDA { sides.add(side); });
      // To cross back to the one node that it was entered from only wastes it.
      if ((sides & near.inside).count() == 1) sides -= near.inside;
      beyond |= reach<forward>(graph_, sides, WordGraph::every() - Set{bit(bridge)});
    });
    return beyond;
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

  SOFTLOCK_INLINE void find_switches(const Sites<int>& level, u32 colour) {
    for (u32 mark = 0; mark < zones_.mark_count(); ++mark) {
      const FlatTile& tile = legend_.tiles[zones_.code_of_mark(mark)];
      if (tile.role != Role::block_switch) continue;
      has_other_switches_ |= tile.count != colour;
      const u32 label = zones_.zone_of_mark(mark);
      u32 zone = 0;
      for (u32 i = 0; i < count_; ++i) {
        for (u32 side = 0; side < 4; ++side)
          zone |= pick<u32>(sites_[i].side[side] == label, level.gates[i].side[side], 0);
      }
      switches_.add(zone);
      switch_label_ = pick(zone != 0, label, switch_label_);
    }
    switches_.remove(0);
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
  u64 blocks_ = 0;  ///< A bit for each site that is one.
  WordGraph graph_;
  u64 storage_[2 * WordGraph::max_nodes];
  Set switches_ = {};                ///< The zones with one, of any colour.
  u32 switch_label_ = 0;             ///< That of one of those.
  bool has_other_switches_ = false;  ///< Whether any has another colour than the first block.
  Set starts_ = {};
  Set arrows_ = {};
  Set bridges_ = {};
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
