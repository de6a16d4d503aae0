#include "host/runtime/place_judge.hpp"

#include "host/graph/places/placed_ends.hpp"

namespace softlock::detail {

void PlaceJudge::decode(const Job& job, Scratch& scratch) {
  places_.reset(job.grid, job.legend->flat, air_of(job.legend->spec.movement));
  pipeline_.decode(job, scratch, places_.codes.data());
  place_ends(*job.legend, places_.grid().width, std::span(places_.codes).first(places_.grid().area()));
}

std::optional<Verdict> PlaceJudge::flood(const Job& job, Scratch& scratch) {
  if ((job.rules & (rule::unreachable | rule::disconnected)) != 0) return std::nullopt;
  const Grid& grid = job.grid;
  if (!flooder_) flooder_.emplace(*job.legend);
  codes_.resize(grid.area() + 64);
  pipeline_.decode(job, scratch, codes_.data());
  place_ends(*job.legend, grid.width, std::span(codes_).first(grid.area()));
  const std::optional<Finding> finding = flooder_->judge(grid, codes_.data(), job.rules);
  return finding ? std::optional(Verdict{finding->broken}) : std::nullopt;
}

u32 PlaceJudge::count_zones(const Job& job, Scratch& scratch) {
  decode(job, scratch);
  std::ranges::replace(places_.codes, unknown_tile, code::wall);
  places_.scan();
  regions_.find(places_, places_.zone_tiles(), false);
  return regions_.count();
}

Verdict PlaceJudge::judge_tiles(const Job& job, Scratch& scratch) {
  const bool from_the_side = job.legend->spec.movement.view == Movement::View::side;
  if (const std::optional<Verdict> verdict = from_the_side ? flood(job, scratch) : std::nullopt)
    return *verdict;
  decode(job, scratch);
  if (!places_.scan()) return {.status = Status::invalid};
  from_the_side ? lay_out_side_view(places_, *job.legend) : lay_out_top_view(places_);
  const auto routes = [&]() -> const Places& {
    if ((places_.census().roles & census_places) == 0) return places_;
    lay_out_routes(places_, routes_);
    return routes_;
  };
  Job rest = job;
  const Rules broken = settle_downstream_by_sites(rest, scratch);
  Verdict verdict = judge(places_, routes, rest, scratch);
  verdict.broken |= broken;
  return verdict;
}

Rules PlaceJudge::settle_downstream_by_sites(Job& job, Scratch& scratch) {
  const Census census = places_.census();
  if ((census.roles & census_places) == 0 ||
      (judge_census(census, job.rules).pending & rule::downstream) == 0)
    return 0;
  route_codes_ = places_.codes;
  for (const u32 tile : places_.sites) route_codes_[tile] = route_code(places_.legend, route_codes_[tile]);
  const TileBatch routes = TileBatch::of(route_codes_.data(), job.source.shape, Alphabet::codes);
  Verdict verdict;
  pipeline_.check(
      {{&routes, nullptr, nullptr, routes.shape}, job.legend, rule::downstream, job.budget, job.grid},
      scratch, &verdict);
  if (verdict.status != Status::judged) return 0;
  job.rules &= ~rule::downstream;
  return verdict.broken;
}

void PlaceJudge::settle(const Places& places, Rules rules, const Job& job, Scratch& scratch,
                        Finding& finding) {
  if (rules == 0) return;
  graph_.build(places, places.codes);
  finding.pending = rules;
  pipeline_.judge_nodes(graph_.list(), job, scratch.judge, finding);
}

}  // namespace softlock::detail
