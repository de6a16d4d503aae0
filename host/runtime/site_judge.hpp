// Takes the sites of plain square levels to their verdicts. Levels with few sites wait until they fill the
// lanes, and the rest go to the general judge at once.
#pragma once

#include "host/runtime/bundle.hpp"
#include "host/runtime/general_judge.hpp"
#include "kernels/cpu/gate_list.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// `roles` is by tile code.
template <class Label>
SOFTLOCK_INLINE Census take_census(const u16* roles, const Site<Label>* site, const Site<Label>* end) {
  Census census = {};
  for (; site != end; ++site) {
    census.starts += site->code == code::start ? 1 : 0;
    census.roles |= roles[site->code];
  }
  return census;
}

/// Level `i` of the group is level `first + i` of the batch, and has the sites from `ends[i]` to the next.
template <class Label>
struct GroupSites {
  Site<Label>* sites;
  u32* ends;
  u32 levels;
  size_t first;
  u32 roles;  ///< At least those of all its sites, as in a census.

  [[nodiscard]] SOFTLOCK_INLINE Site<Label>* begin(u32 level) const { return sites + ends[level]; }
  [[nodiscard]] SOFTLOCK_INLINE Site<Label>* end(u32 level) const { return sites + ends[level + 1]; }
};

class SiteJudge {
 public:
  /// A verdict's rules that are `kept` stay as they are. So does `disconnected`, if the job asks for it.
  SOFTLOCK_INLINE SiteJudge(const Job& job, Rules kept, StripLayout layout, Scratch& scratch, Buffer& waiting,
                            Verdict* verdicts)
      : job_(job),
        legend_(job.legend->flat),
        scratch_(scratch),
        lister_(layout, scratch),
        verdicts_(verdicts),
        roles_(job.legend->table(Alphabet::codes).small.roles),
        kept_(kept),
        lane_limit_(job.lanes && suits_lanes(legend_) ? most_lane_gates + 1 : 0),
        waiting_sites_(waiting.reserve<Site<u16>>((room + 1) * most_lane_gates)) {}

  /// Takes the levels with a bit in `chosen`, and defers those of them that are `misfits`. Before it reads
  /// any sides it calls `label(settled)`, with a bit for each level that needs none.
  template <class Label, class FindSides>
  SOFTLOCK_INLINE void add(const GroupSites<Label> group, u64 chosen, u64 misfits, FindSides label) {
    const u32* const ends = group.ends;
    // A crowded level often has no start or several, and then its sites need no looking at.
    Finding findings[most_group_levels];
    u64 crowded = misfits;
    u64 settled = 0;
    for (u32 level = 0; level < group.levels; ++level)
      crowded |= u64{ends[level + 1] - ends[level] >= lane_limit_} << level;
    if (SOFTLOCK_RARELY((group.roles & census_no_lanes) != 0)) {
      for (const Site<Label>* site = group.sites; site != group.begin(group.levels); ++site)
        crowded |= u64{(roles_[site->code] & census_no_lanes) != 0} << site->level;
    }
    crowded &= chosen;
    for (u64 rest = crowded; rest != 0; rest &= rest - 1) {
      const u32 level = lowest_bit(rest);
      const Census census = take_census(roles_, group.begin(level), group.end(level));
      const bool invalid = (census.roles & census_unknown) != 0;
      const bool deferred = (census.roles & census_places) != 0 || (misfits >> level & 1) != 0;
      findings[level] = judge_census(census, invalid || deferred ? 0 : job_.rules);
      verdicts_[group.first + level].status = invalid    ? Status::invalid
                                              : deferred ? Status::deferred
                                                         : Status::judged;
      settled |= u64{(findings[level].pending & zone_rules) == 0} << level;
    }
    label(settled);

    for (u64 rest = crowded; rest != 0; rest &= rest - 1) {
      const u32 level = lowest_bit(rest);
      finish(group.begin(level), ends[level + 1] - ends[level], findings[level],
             verdicts_[group.first + level]);
    }
    if (waiting_ + group.levels > room) flush();
    enqueue(group.sites, ends, chosen & ~crowded, group.first);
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

  SOFTLOCK_INLINE void conclude(const Finding& finding, Verdict& verdict) const {
    verdict.broken = finding.broken | (verdict.broken & (finding.pending | kept_));
    verdict.undecided = finding.undecided | (verdict.undecided & kept_);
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
    const Census census = take_census(roles_, waiting_sites_, waiting_sites_ + counts_[0]);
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

  SOFTLOCK_OUTLINE void judge_bundle(u32 first) {
    Bundle bundle(waiting_sites_, firsts_ + first, counts_ + first);
    LaneGraph<Lanes> graph = bundle.gates(legend_);
    LaneFindings<Lanes> findings = judge_lane_census(graph, job_.rules);
    if (any(findings.pending & Lanes(play_rules | rule::downstream))) {
      bundle.link(graph);
      judge_lanes(graph, job_.rules, findings, had_missable_);
      had_missable_ = any(findings.broken & Lanes(rule::missable));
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
  const u16* roles_;  ///< By tile code.
  Rules kept_;
  u32 lane_limit_;             ///< The lanes take levels with fewer sites than this.
  bool had_missable_ = false;  ///< Whether the last bundle had such a level.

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
