// Verdicts and metrics of room graphs.
#include "softlock/rooms.hpp"

#include "host/analysis/explorer.hpp"
#include "host/analysis/rooms/room_level.hpp"
#include "host/runtime/backends.hpp"
#include "host/runtime/place_judge.hpp"

namespace softlock {
namespace detail {
namespace {

class RoomJudge {
 public:
  explicit RoomJudge(const Validator& validator)
      : legend_(validator.legend()),
        options_(for_one_level(validator.options(), validator.options().rules)),
        names_(legend_),
        judge_(*choose_backend(options_.backend).pipeline) {
    for_each_house_rule([](const HouseRule& rule, Rules) {
      if (!rule.names_tiles()) return;
      throw Error(ErrorCode::bad_option, "the house rule '" + rule.name +
                                             "' is about tiles, and a room graph has none; leave it out of "
                                             "the rules, as with default,-" +
                                             rule.name);
    });
  }

  Verdict judge(const RoomGraph& graph) {
    const RoomPlan plan(graph, names_);
    if (!plan.fault.empty()) return {.status = Status::invalid};
    Verdict verdict = judge(plan, RoomLayout::compact, options_.rules & rule::all);
    if (((verdict.broken | verdict.undecided) & rule::missable) != 0 &&
        has_keys_beside_paid_doors(plan, legend_.compiled().flat)) {
      const Verdict exact = judge(plan, RoomLayout::exact, rule::missable);
      verdict.broken = (verdict.broken & ~rule::missable) | exact.broken;
      verdict.undecided = (verdict.undecided & ~rule::missable) | exact.undecided;
    }
    if ((options_.rules & rule::house) != 0) judge_house_rules(plan, verdict);
    return verdict;
  }

 private:
  template <class Visit>
  void for_each_house_rule(Visit visit) const {
    for_each_bit(options_.rules & rule::house, [&](u32 index) {
      visit(legend_.spec().house_rules[index - rule_names.size()], Rules{1} << index);
    });
  }

  Verdict judge(const RoomPlan& plan, RoomLayout layout, Rules rules) {
    const CompiledLegend& compiled = legend_.compiled();
    lay_out_rooms(plan, compiled.flat, layout, places_);
    const auto routes = [&]() -> const Places& {
      lay_out_rooms(plan, compiled.flat, RoomLayout::routes, routes_);
      return routes_;
    };
    return judge_.judge(places_, routes, {{}, &compiled, rules, options_.budget}, scratch_);
  }

  void judge_house_rules(const RoomPlan& plan, Verdict& verdict) {
    if (!helper_) helper_.emplace(legend_, for_one_level(options_, rule::all));
    Explorer explorer(*helper_, RoomLevel(plan, legend_, RoomLayout::compact).level);
    for_each_house_rule([&](const HouseRule& rule, Rules bit) {
      const Shortest win = explorer.shortest_win(rule.least_steps);
      if (!win.way.empty()) verdict.broken |= bit;
      if (!win.decided) verdict.undecided |= bit;
    });
  }

  const Legend& legend_;
  Options options_;
  NameCodes names_;
  PlaceJudge judge_;
  Scratch scratch_;
  Places places_;
  Places routes_;
  std::optional<Validator> helper_;
};

}  // namespace
}  // namespace detail

std::vector<Verdict> check_rooms(const Validator& validator, std::span<const RoomGraph> graphs) {
  detail::RoomJudge judge(validator);
  std::vector<Verdict> verdicts;
  verdicts.reserve(graphs.size());
  for (const RoomGraph& graph : graphs) verdicts.push_back(judge.judge(graph));
  return verdicts;
}

std::vector<Metrics> measure_rooms(Validator& validator, std::span<const RoomGraph> graphs, MetricSet asked) {
  if (const auto others = each_metric(asked & ~metric::defaults, validator.legend()); !others.empty()) {
    throw Error(ErrorCode::bad_batch,
                "the metric '" + std::string(others[0].name) + "' is about tiles, and a room graph has none");
  }
  const detail::NameCodes names(validator.legend());
  std::vector<Metrics> metrics(graphs.size());
  for (std::size_t i = 0; i < graphs.size(); ++i) {
    const detail::RoomPlan plan(graphs[i], names);
    if (!plan.fault.empty()) continue;
    detail::RoomLevel rooms(plan, validator.legend(), detail::RoomLayout::compact);
    detail::Explorer(validator, std::move(rooms.level)).measure(metrics[i], asked);
    if ((asked & metric::zones) != 0) metrics[i].zones = plan.count_zones();
  }
  return metrics;
}

std::string why_invalid(const RoomGraph& graph, const Legend& legend) {
  return detail::RoomPlan(graph, detail::NameCodes(legend)).fault;
}

}  // namespace softlock
