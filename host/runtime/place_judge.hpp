// Judges, one at a time, the levels whose graph must be built from places and not from sites.
#pragma once

#include "host/graph/places/place_graph.hpp"
#include "host/graph/places/regions.hpp"
#include "host/graph/places/side_flood.hpp"
#include "host/runtime/pipeline.hpp"

namespace softlock::detail {

/// One thread's judge.
class PlaceJudge {
 public:
  explicit PlaceJudge(const Pipeline& pipeline) : pipeline_(pipeline) {}

  /// The job's batch must be of one level.
  Verdict judge_tiles(const Job& job, Scratch& scratch);
  u32 count_zones(const Job& job, Scratch& scratch);

  /// `routes()` gives the places on which `downstream` is judged, if it comes to that. The job's batch is not
  /// used.
  template <class Routes>
  Verdict judge(const Places& places, Routes routes, const Job& job, Scratch& scratch) {
    Finding finding = judge_census(places.census(), job.rules);
    const Rules pending = finding.pending;
    const Places* const for_downstream = (pending & rule::downstream) != 0 ? &routes() : &places;
    const Rules apart = for_downstream != &places ? rule::downstream : 0;
    settle(places, pending & zone_rules & ~apart, job, scratch, finding);
    settle(*for_downstream, apart, job, scratch, finding);
    if ((pending & rule::disconnected) != 0) {
      regions_.find(places, *places.open, true);
      if (regions_.count() > 1) finding.broken |= rule::disconnected;
    }
    return {finding.broken, finding.undecided};
  }

 private:
  std::optional<Verdict> flood(const Job& job, Scratch& scratch);
  void decode(const Job& job, Scratch& scratch);

  /// Without their ice and blocks, most levels take the fast path. If this one does, it takes `downstream`
  /// from the job's rules, and returns it if it is broken.
  Rules settle_downstream_by_sites(Job& job, Scratch& scratch);

  void settle(const Places& places, Rules rules, const Job& job, Scratch& scratch, Finding& finding);

  const Pipeline& pipeline_;
  Places places_;
  Places routes_;
  std::vector<TileCode> route_codes_;
  PlaceGraph graph_;
  Regions regions_;
  std::optional<side::Flooder> flooder_;
  std::vector<TileCode> codes_;  ///< For it.
};

}  // namespace softlock::detail
