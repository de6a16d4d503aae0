// Makes plain square levels of a group's levels with links, ice, switches or another grid.
//
// Where ice or blocks matter, no plain level has the same plays. Those are then judged here, on a StateGraph,
// and the plain level that is left has only the same routes.
#pragma once

#include "host/runtime/block_routes.hpp"
#include "host/runtime/idle_blocks.hpp"
#include "host/runtime/simplifier.hpp"
#include "host/runtime/site_judge.hpp"
#include "host/runtime/state_graph.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Each set has a bit for each level.
struct Simplified {
  bool labelled = false;  ///< If not, every level was plain as it stood.
  u64 misfits = 0;        ///< They take a PlaceJudge.
  u64 played = 0;         ///< They have their verdicts, but for `downstream`.
  u64 routed = 0;         ///< Those of them for which that is pending.
  u32 roles = 0;          ///< Of all the sites that are left, as in a census.
};

template <class Label>
class Mechanics {
 public:
  /// `verdicts` are the group's, and must hold `disconnected` if that is asked for.
  SOFTLOCK_INLINE Mechanics(const Job& job, StripLayout layout, const Staged& staged, const Packed& packed,
                            const Marked& marked, const SiteFinder& finder, GroupSites<Label> group,
                            Scratch& scratch, Verdict* verdicts)
      : job_(job),
        layout_(layout),
        staged_(staged),
        packed_(packed),
        marked_(marked),
        finder_(finder),
        group_(group),
        scratch_(scratch),
        verdicts_(verdicts),
        roles_(job.legend->table(Alphabet::codes).small.roles) {}

  /// Rewrites the group's sites, and gives them their sides.
  SOFTLOCK_OUTLINE Simplified simplify() {
    const bool square = job_.legend->square_walk;
    const u32 all = result_.roles = roles_of_all();
    if (marked_.ice != nullptr) play_on_ice();
    if (square && result_.played == 0 && marked_.marks.count == 0 &&
        (all & (census_teleport | census_places)) == 0)
      return result_;
    result_.labelled = true;
    const Labelling<Label> labelling(layout_, packed_.open, scratch_);
    finder_.look_around(labelling, group_.sites, 0, group_.ends[group_.levels]);
    ZoneMerger<Label> zones(job_, layout_, staged_, marked_.marks, labelling, scratch_);
    zones.relabel(group_.sites, group_.begin(group_.levels));
    const u64 unknown = levels_with(all, census_unknown);
    const u64 with_teleports = levels_with(all, census_teleport);
    if (square && (all & census_places) != 0) drop_blocks(zones, unknown);
    if (!square || with_teleports != 0) {
      result_.misfits |=
          Simplifier<Label>(job_, packed_, zones)
              .simplify(group_.sites, group_.ends[group_.levels],
                        unknown | (square ? 0 : levels_with(all, census_places)), with_teleports);
    }
    result_.played &= ~result_.misfits;
    result_.routed &= result_.played;
    return result_;
  }

 private:
  [[nodiscard]] SOFTLOCK_INLINE u32 roles_of_all() const {
    return take_census(roles_, group_.sites, group_.begin(group_.levels)).roles;
  }

  /// A bit for each level that has a site with one of `roles`. `all` is from roles_of_all().
  [[nodiscard]] SOFTLOCK_INLINE u64 levels_with(u32 all, u32 roles) const {
    u64 levels = 0;
    const Site<Label>* const end = (all & roles) != 0 ? group_.begin(group_.levels) : group_.sites;
    for (const Site<Label>* site = group_.sites; site != end; ++site)
      levels |= u64{(roles_[site->code] & roles) != 0} << site->level;
    return levels;
  }

  SOFTLOCK_INLINE LaidOut lay_out_one_sided() {
    // Nothing is labelled yet, so the label image is free.
    u64* const board = layout_.board_in(scratch_.image);
    layout_.clear(board, layout_.height);
    for (const Site<Label>* site = group_.sites; site != group_.begin(group_.levels); ++site) {
      const size_t column = site->level * layout_.slot + site->x;
      board[size_t{site->y} * layout_.pitch + column / 64] |=
          u64{(roles_[site->code] & census_one_sided) != 0} << column % 64;
    }
    return {board};
  }

  /// Plays the levels in which some ice does not thaw.
  SOFTLOCK_OUTLINE void play_on_ice() {
    const Thaw thaw(layout_, packed_, marked_.ice, lay_out_one_sided(), scratch_);
    if (thaw.frozen() == 0) return;
    const Labelling<Label> labelling(layout_, thaw.floor(), scratch_);
    ZoneMerger<Label> zones(job_, layout_, staged_, marked_.marks, labelling, scratch_);
    StateGraph<Label> graph(job_, layout_, zones, &thaw, scratch_);
    for (u64 rest = thaw.frozen(); rest != 0; rest &= rest - 1) {
      const u32 level = lowest_bit(rest);
      if ((take_census(roles_, group_.begin(level), group_.end(level)).roles & census_unknown) != 0) continue;
      finder_.look_around(labelling, group_.sites, group_.ends[level], group_.ends[level + 1]);
      zones.begin(level);
      zones.relabel(group_.begin(level), group_.end(level));
      play(graph, level, group_.begin(level), group_.end(level));
    }
  }

  /// Leaves all levels but the `skipped` without blocks.
  SOFTLOCK_OUTLINE void drop_blocks(ZoneMerger<Label>& zones, u64 skipped) {
    StateGraph<Label> graph(job_, layout_, zones, nullptr, scratch_);
    IdleBlocks<Label> idle(layout_, packed_, roles_, zones);
    const Site<Label>* const last = group_.begin(group_.levels);
    for (u64 rest = idle.wall_up_lone_ones(group_.sites, last) & ~skipped; rest != 0; rest &= rest - 1) {
      const u32 level = lowest_bit(rest);
      zones.begin(level);
      const bool any_left = idle.drop(group_.begin(level), group_.end(level));
      Site<Label>* end = any_left ? settle_blocks(zones, graph, group_.begin(level), idle.end()) : idle.end();
      for (; end != group_.end(level); ++end) end->code = code::wall;
    }
    drop_walls();
  }

  SOFTLOCK_INLINE void drop_walls() {
    Site<Label>* const sites = group_.sites;
    u32* const ends = group_.ends;
    u32 kept = 0;
    u32 roles = 0;
    const u32 count = ends[group_.levels];
    for (u32 level = 0; level < group_.levels; ++level) ends[level + 1] = 0;
    for (u32 i = 0; i < count; ++i) {
      const Site<Label> site = sites[i];
      sites[kept] = site;
      ends[site.level + 1] = kept += site.code != code::wall ? 1 : 0;
      roles |= roles_[site.code];
    }
    for (u32 level = 0; level < group_.levels; ++level)
      ends[level + 1] = greater(ends[level], ends[level + 1]);
    result_.roles = roles;
  }

  /// Plays the level first, unless its blocks can be made plain. Returns the new end of its sites.
  SOFTLOCK_INLINE Site<Label>* settle_blocks(ZoneMerger<Label>& zones, StateGraph<Label>& graph,
                                             Site<Label>* first, Site<Label>* end) {
    if ((result_.played >> zones.level() & 1) == 0) {
      BlockRoutes<Label> routes(job_.legend->flat, GateLister(layout_, scratch_), zones, first,
                                static_cast<u32>(end - first));
      const BlockEffect effect = routes.effect();
      if (effect == BlockEffect::harmless || effect == BlockEffect::trapping)
        return routes.make_plain(effect == BlockEffect::trapping);
      play(graph, zones.level(), first, end, effect == BlockEffect::fatal);
    }
    // To a route, a goal with no lock is floor.
    for (; first != end; ++first)
      first->code = pick<u16>((roles_[first->code] & census_places) != 0, code::goal, first->code);
    return end;
  }

  void play(StateGraph<Label>& graph, u32 level, const Site<Label>* first, const Site<Label>* end,
            bool is_lost = false) {
    Finding finding = judge_census(take_census(roles_, first, end), job_.rules);
    const Rules pending = finding.pending;
    result_.played |= bit(level);
    result_.routed |= u64{(pending & rule::downstream) != 0} << level;
    finding.broken |= if_any(is_lost, pending & rule::unwinnable);
    finding.pending &= is_lost ? rule::unreachable : zone_rules & ~rule::downstream;
    if (finding.pending != 0) {
      if (graph.build(first, static_cast<u32>(end - first))) {
        SOFTLOCK_JUDGE(graph.list(), job_, scratch_.judge, finding);
      } else {
        result_.misfits |= bit(level);
      }
    }
    Verdict& verdict = verdicts_[level];
    verdict = {finding.broken | (verdict.broken & pending & rule::disconnected), finding.undecided};
  }

  const Job& job_;
  StripLayout layout_;
  const Staged& staged_;
  const Packed& packed_;
  const Marked& marked_;
  const SiteFinder& finder_;
  GroupSites<Label> group_;
  Scratch& scratch_;
  Verdict* verdicts_;
  const u16* roles_;  ///< By tile code.
  Simplified result_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
