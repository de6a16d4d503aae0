// Takes groups of levels to their verdicts. Levels with few sites wait until they fill the lanes, and the
// rest go to the general judge at once.
#pragma once

#include "host/runtime/bundle.hpp"
#include "host/runtime/general_judge.hpp"
#include "host/runtime/simplifier.hpp"
#include "kernels/cpu/gate_list.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

class Checker {
 public:
  SOFTLOCK_INLINE Checker(const Job& job, StripLayout layout, Scratch& scratch, Verdict* verdicts)
      : job_(job),
        legend_(job.legend->flat),
        scratch_(scratch),
        lister_(layout, scratch),
        verdicts_(verdicts),
        roles_(job.legend->table(Alphabet::codes).small.roles),
        unlike_squares_(!job.legend->square_walk || (legend_.census & census_link) != 0),
        lane_limit_(job.lanes && suits_lanes(legend_) ? most_lane_gates + 1 : 0),
        waiting_sites_(scratch.waiting.reserve<Site<u16>>((room + 1) * most_lane_gates)) {}

  /// The group begins at level `first` of the batch.
  template <class Label>
  void add(StripLayout layout, const Staged& staged, const Packed& packed, size_t first) {
    const SiteFinder finder(layout, packed, scratch_);
    auto* const sites = scratch_.group_sites.reserve<Site<Label>>(finder.room() + 1);
    u32 ends[most_group_levels + 1];
    finder.describe(staged, sites, ends);
    if ((job_.rules & rule::disconnected) != 0)
      find_regions(layout, staged, packed, sites, ends, verdicts_ + first);
    u64 misfits = 0;
    const bool simplified = SOFTLOCK_RARELY(unlike_squares_) && (job_.rules & zone_rules) != 0 &&
                            simplify(layout, staged, packed, finder, sites, ends, misfits);

    // A crowded level often has no start or several, and then its sites need no looking at.
    Finding findings[most_group_levels];
    u64 crowded = misfits;
    u64 settled = 0;
    for (u32 level = 0; level < layout.levels; ++level)
      crowded |= u64{ends[level + 1] - ends[level] >= lane_limit_} << level;
    if (SOFTLOCK_RARELY((legend_.census & census_no_lanes) != 0)) {
      for (const Site<Label>* site = sites; site != sites + ends[layout.levels]; ++site)
        crowded |= u64{(roles_[site->code] & census_no_lanes) != 0} << site->level;
    }
    for (u64 rest = crowded; rest != 0; rest &= rest - 1) {
      const u32 level = lowest_bit(rest);
      const Census census = take_census(sites + ends[level], sites + ends[level + 1]);
      const bool invalid = (census.roles & census_unknown) != 0;
      const bool deferred = (census.roles & census_places) != 0 || (misfits >> level & 1) != 0;
      findings[level] = judge_census(census, invalid || deferred ? 0 : job_.rules);
      verdicts_[first + level].status = invalid    ? Status::invalid
                                        : deferred ? Status::deferred
                                                   : Status::judged;
      settled |= u64{(findings[level].pending & zone_rules) == 0} << level;
    }
    if (!simplified && (job_.rules & zone_rules) != 0 && settled != low_bits(layout.levels)) {
      const Labelling<Label> labelling(layout, packed.open, scratch_);
      for (u32 level = 0; level < layout.levels;) {
        const u32 end = settled >> level == 0 ? layout.levels : level + lowest_bit(settled >> level);
        finder.look_around(labelling, sites, ends[level], ends[end]);
        level = end + 1;
      }
    }

    for (u64 rest = crowded; rest != 0; rest &= rest - 1) {
      const u32 level = lowest_bit(rest);
      finish(sites + ends[level], ends[level + 1] - ends[level], findings[level], verdicts_[first + level]);
    }
    if (waiting_ + layout.levels > room) flush();
    enqueue(sites, ends, low_bits(layout.levels) & ~crowded, first);
    if (waiting_ % Lanes::count == 0) flush();
  }

  /// Judges the levels that are waiting.
  void flush() {
    if (waiting_ == 1 && settle_alone()) waiting_ = 0;
    for (u32 lane = waiting_; lane % Lanes::count != 0; ++lane) firsts_[lane] = counts_[lane] = 0;
    for (u32 first = 0; first < waiting_; first += Lanes::count) judge_bundle(first);
    waiting_ = 0;
    sites_used_ = 0;
  }

 private:
  static constexpr u32 room = 4 * most_group_levels;

  template <class Label>
  SOFTLOCK_INLINE Census take_census(const Site<Label>* site, const Site<Label>* end) const {
    Census census = {};
    for (; site != end; ++site) {
      census.starts += site->code == code::start ? 1 : 0;
      census.roles |= roles_[site->code];
    }
    return census;
  }

  /// If any level needs it, labels the group and rewrites its sites as those of plain square levels. One that
  /// does not fit is left with none, and gets a bit in `misfits`.
  template <class Label>
  SOFTLOCK_OUTLINE bool simplify(StripLayout layout, const Staged& staged, const Packed& packed,
                                 const SiteFinder& finder, Site<Label>* sites, u32* ends,
                                 u64& misfits) const {
    u32 roles[most_group_levels];
    u64 todo = 0;
    for (u32 level = 0; level < layout.levels; ++level) {
      u32 all = 0;
      for (const Site<Label>* site = sites + ends[level]; site != sites + ends[level + 1]; ++site) {
        const u32 tile = level * layout.area() + site->y * layout.width + site->x;
        all |= roles_[site->code];
        if (is_floor_link(roles_[site->code])) packed.open[tile / 64] |= bit(tile % 64);
      }
      roles[level] = all;
      const bool plain = job_.legend->square_walk && (all & census_link) == 0;
      todo |= u64{!plain && (all & (census_unknown | census_places)) == 0} << level;
    }
    if (todo == 0) return false;
    const Labelling<Label> labelling(layout, packed.open, scratch_);
    finder.look_around(labelling, sites, 0, ends[layout.levels]);
    Simplifier<Label> simplifier(job_, layout, staged, labelling, scratch_);
    const Site<Label>* first = sites;
    for (u32 level = 0; level < layout.levels; ++level) {
      const Site<Label>* const end = sites + ends[level + 1];
      Site<Label>* to = sites + ends[level];
      if ((todo >> level & 1) != 0) {
        to = simplifier.simplify(level, roles[level], first, end, to);
      } else {
        while (first != end) *to++ = *first++;
      }
      misfits |= u64{to == nullptr} << level;
      ends[level + 1] = to == nullptr ? ends[level] : static_cast<u32>(to - sites);
      first = end;
    }
    return true;
  }

  /// Leaves `disconnected` in the verdicts, for conclude() to keep.
  template <class Label>
  SOFTLOCK_OUTLINE void find_regions(StripLayout layout, const Staged& staged, const Packed& packed,
                                     const Site<Label>* sites, const u32* ends, Verdict* verdicts) const {
    for (u32 word = 0; word < packed.words; ++word) packed.open[word] |= packed.sites[word];
    u32 regions[most_group_levels];
    const Labelling<Label> labelling(layout, packed.open, scratch_);
    labelling.count(regions);
    for (u32 level = 0; level < layout.levels; ++level) {
      if (unlike_squares_ && regions[level] > 1) {
        regions[level] -= Simplifier<Label>(job_, layout, staged, labelling, scratch_)
                              .count_merges(level, sites + ends[level], sites + ends[level + 1]);
      }
      verdicts[level].broken = regions[level] > 1 ? rule::disconnected : 0;
    }
    for (u32 word = 0; word < packed.words; ++word) packed.open[word] &= ~packed.sites[word];
  }

  SOFTLOCK_INLINE static void conclude(const Finding& finding, Verdict& verdict) {
    verdict.broken = finding.broken | (verdict.broken & finding.pending);
    verdict.undecided = finding.undecided;
  }

  template <class Label>
  void finish(const Site<Label>* sites, u32 count, Finding finding, Verdict& verdict) const {
    if ((finding.pending & zone_rules) != 0)
      SOFTLOCK_JUDGE(lister_.list(sites, count), job_, scratch_.judge, finding);
    conclude(finding, verdict);
  }

  template <class Label>
  SOFTLOCK_INLINE void enqueue(const Site<Label>* sites, const u32* ends, u64 levels, size_t first) {
    // Each run of neighbouring levels is copied at once.
    for (u64 rest = levels; rest != 0; rest &= rest + (rest & (0 - rest))) {
      const u32 begin = lowest_bit(rest);
      const u32 end = ~rest >> begin == 0 ? 64 : begin + lowest_bit(~rest >> begin);
      for (u32 level = begin; level != end; ++level, ++waiting_) {
        levels_[waiting_] = first + level;
        firsts_[waiting_] = sites_used_ + ends[level] - ends[begin];
        counts_[waiting_] = static_cast<u16>(ends[level + 1] - ends[level]);
        if constexpr (sizeof(Label) != 2)
          narrow(sites + ends[level], counts_[waiting_], waiting_sites_ + firsts_[waiting_]);
      }
      if constexpr (sizeof(Label) == 2)
        __builtin_memcpy(waiting_sites_ + sites_used_, sites + ends[begin],
                         (ends[end] - ends[begin]) * sizeof *sites);
      sites_used_ += ends[end] - ends[begin];
    }
  }

  /// Zones' numbers serve as 16-bit labels.
  void narrow(const Site<u32>* sites, u32 count, Site<u16>* to) const {
    const Gate<int>* const gates =
        (job_.rules & zone_rules) != 0 ? lister_.list(sites, count).gates : nullptr;
    for (u32 i = 0; i < count; ++i) {
      to[i] = {{}, sites[i].x, sites[i].y, sites[i].code, 0};
      for (u32 side = 0; gates != nullptr && side < 4; ++side)
        to[i].side[side] = static_cast<u16>(greater(gates[i].side[side], 0));
    }
  }

  /// For one level, a short general search is quicker than the lanes. If it settles every rule, its verdict
  /// is the same.
  [[nodiscard]] SOFTLOCK_OUTLINE bool settle_alone() const {
    const Census census = take_census(waiting_sites_, waiting_sites_ + counts_[0]);
    if ((census.roles & census_unknown) != 0) return false;
    Finding finding = judge_census(census, job_.rules);
    Job brief = job_;
    brief.budget = lesser(job_.budget, 32U);
    if ((finding.pending & zone_rules) != 0)
      SOFTLOCK_JUDGE(lister_.list(waiting_sites_, counts_[0]), brief, scratch_.judge, finding);
    if (finding.undecided != 0) return false;
    verdicts_[levels_[0]].status = Status::judged;
    conclude(finding, verdicts_[levels_[0]]);
    return true;
  }

  SOFTLOCK_OUTLINE void judge_bundle(u32 first) const {
    Bundle bundle(waiting_sites_, firsts_ + first, counts_ + first);
    LaneGraph<Lanes> graph = bundle.gates(legend_);
    LaneFindings<Lanes> findings = judge_lane_census(graph, job_.rules);
    if (any(findings.pending & Lanes(play_rules | rule::downstream))) {
      bundle.link(graph);
      judge_lanes(graph, job_.rules, findings);
    }
    u16 broken[Lanes::count];
    u16 pending[Lanes::count];
    u16 unknown[Lanes::count];
    store_as(broken, findings.broken);
    store_as(pending, findings.pending);
    store_as(unknown, graph.unknown);
    for (u32 lane = 0, end = lesser(Lanes::count, waiting_ - first); lane < end; ++lane) {
      Verdict& verdict = verdicts_[levels_[first + lane]];
      verdict.status = unknown[lane] != 0 ? Status::invalid : Status::judged;
      const Finding finding = {broken[lane], 0, pending[lane]};
      if (SOFTLOCK_RARELY((finding.pending & zone_rules) != 0)) {
        finish(waiting_sites_ + firsts_[first + lane], counts_[first + lane], finding, verdict);
      } else {
        conclude(finding, verdict);
      }
    }
  }

  const Job& job_;
  const FlatLegend& legend_;
  Scratch& scratch_;
  GateLister lister_;
  Verdict* verdicts_;
  const u16* roles_;     ///< By tile code.
  bool unlike_squares_;  ///< Whether the legend has links, or another grid.
  u32 lane_limit_;       ///< The lanes take levels with fewer sites than this.

  // The levels that wait for the lanes.
  Site<u16>* waiting_sites_;
  u32 waiting_ = 0;
  u32 sites_used_ = 0;
  size_t levels_[room];
  u32 firsts_[room];
  u16 counts_[room];
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
