// Takes groups of packed levels to their verdicts.
#pragma once

#include "host/runtime/mechanics.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

class Checker {
 public:
  SOFTLOCK_INLINE Checker(const Job& job, StripLayout layout, Scratch& scratch, Verdict* verdicts)
      : job_(job),
        route_job_(job),
        scratch_(scratch),
        verdicts_(verdicts),
        has_marks_((job.legend->flat.census & (census_link | census_places)) != 0),
        has_mechanics_(has_marks_ || !job.legend->square_walk),
        mark_finder_(*job.legend),
        judge_(job, 0, layout, scratch, scratch.waiting, verdicts),
        // Without marks it gets no levels, and needs no memory of its own.
        route_judge_(route_job_, ~rule::downstream, layout, scratch,
                     has_marks_ ? scratch.waiting_routes : scratch.waiting, verdicts) {
    route_job_.rules = rule::downstream;
  }

  /// The group begins at level `first` of the batch.
  template <class Label>
  void add(StripLayout layout, const Staged& staged, size_t first) {
    Marked marked;
    const Packed packed = SOFTLOCK_RARELY(has_marks_) ? mark_finder_.pack(layout, staged, scratch_, marked)
                                                      : pack<Packing::cut_at_sites>(layout, staged, scratch_);
    const SiteFinder finder(layout, packed, scratch_);
    auto* const sites = scratch_.group_sites.reserve<Site<Label>>(finder.room() + 1);
    u32 ends[most_group_levels + 1];
    finder.describe(staged, sites, ends);
    GroupSites<Label> group = {sites, ends, layout.levels, first, job_.legend->flat.census};
    if ((job_.rules & rule::disconnected) != 0) find_regions(layout, staged, packed, marked.marks, group);
    const bool needs_zones = (job_.rules & zone_rules) != 0;
    Simplified simplified;
    if (SOFTLOCK_RARELY(has_mechanics_) && needs_zones) {
      simplified =
          Mechanics<Label>(job_, layout, staged, packed, marked, finder, group, scratch_, verdicts_ + first)
              .simplify();
      group.roles = simplified.roles;
      if (simplified.routed != 0) add_routes(group, simplified.routed);
    }
    const u64 every = low_bits(layout.levels);
    judge_.add(group, every & ~simplified.played, simplified.misfits, [&](u64 settled) SOFTLOCK_LAMBDA {
      if (simplified.labelled || !needs_zones || settled == every) return;
      const Labelling<Label> labelling(layout, packed.open, scratch_);
      for (u32 level = 0; level < layout.levels;) {
        const u32 end = settled >> level == 0 ? layout.levels : level + lowest_bit(settled >> level);
        finder.look_around(labelling, sites, ends[level], ends[end]);
        level = end + 1;
      }
    });
  }

  /// Judges the levels that are waiting.
  SOFTLOCK_INLINE void flush() {
    judge_.flush();
    if (SOFTLOCK_RARELY(has_marks_)) route_judge_.flush();
  }

 private:
  template <class Label>
  SOFTLOCK_OUTLINE void add_routes(GroupSites<Label> group, u64 levels) {
    route_judge_.add(group, levels, 0, [](u64 /*settled*/) {});
  }

  /// Leaves `disconnected` in the verdicts, for the judges to keep.
  template <class Label>
  SOFTLOCK_OUTLINE void find_regions(StripLayout layout, const Staged& staged, const Packed& packed,
                                     Indices marks, GroupSites<Label> group) const {
    for (u32 word = 0; word < packed.words; ++word) packed.open[word] |= packed.sites[word];
    u32 regions[most_group_levels];
    const Labelling<Label> labelling(layout, packed.open, scratch_);
    labelling.count(regions);
    if (has_mechanics_) {
      ZoneMerger<Label> zones(job_, layout, staged, marks, labelling, scratch_);
      for (u32 level = 0; level < layout.levels; ++level) {
        if (regions[level] <= 1) continue;
        zones.begin(level);
        zones.join_teleports(group.begin(level), group.end(level));
        regions[level] -= zones.merge_count();
      }
    }
    for (u32 level = 0; level < layout.levels; ++level)
      verdicts_[group.first + level].broken = regions[level] > 1 ? rule::disconnected : 0;
    for (u32 word = 0; word < packed.words; ++word) packed.open[word] &= ~packed.sites[word];
  }

  const Job& job_;
  Job route_job_;
  Scratch& scratch_;
  Verdict* verdicts_;
  bool has_marks_;      ///< Whether the legend has links, ice or switches.
  bool has_mechanics_;  ///< Or another grid.
  MarkFinder mark_finder_;
  SiteJudge judge_;
  SiteJudge route_judge_;  ///< For the levels that Mechanics has played.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
