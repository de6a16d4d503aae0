#include "host/runtime/place_judge.hpp"

namespace softlock::detail {

void PlaceJudge::decode(const Job& job, Scratch& scratch) {
  places_.reset(job.grid, job.legend->flat);
  pipeline_.decode(job, scratch, places_.codes.data());
}

u32 PlaceJudge::count_zones(const Job& job, Scratch& scratch) {
  decode(job, scratch);
  std::ranges::replace(places_.codes, unknown_tile, code::wall);
  places_.scan();
  regions_.find(places_, places_.zone_tiles(), false);
  return regions_.count();
}

Verdict PlaceJudge::judge_tiles(const Job& job, Scratch& scratch) {
  decode(job, scratch);
  if (!places_.scan()) return {.status = Status::invalid};
  lay_out_top_view(places_);
  const auto routes = [&]() -> const Places& {
    if ((places_.census().roles & census_places) == 0) return places_;
    lay_out_routes(places_, routes_);
    return routes_;
  };
  return judge(places_, routes, job, scratch);
}

void PlaceJudge::settle(const Places& places, Rules rules, const Job& job, Scratch& scratch,
                        Finding& finding) {
  if (rules == 0) return;
  graph_.build(places, places.codes);
  finding.pending = rules;
  pipeline_.judge_nodes(graph_.list(), job, scratch.judge, finding);
}

}  // namespace softlock::detail
