#include "host/analysis/explain/diagnosis.hpp"

#include <bit>

#include "host/analysis/explain/blame.hpp"
#include "host/analysis/explain/dead_end.hpp"
#include "host/analysis/explain/walker.hpp"
#include "host/analysis/zones.hpp"

namespace softlock::detail {
namespace {

class Diagnosis {
 public:
  Diagnosis(Validator& validator, Rules rules, const Batch& batch, Level level, Explanation& result)
      : validator_(validator),
        rules_(rules),
        batch_(batch),
        result_(result),
        explorer_(validator, std::move(level)),
        level_(explorer_.level()),
        chart_(level_, validator) {}

  std::vector<Fault> run() {
    result_.zones = level_.steps ? label_zones(level_) : validator_.label(batch_);
    result_.graph = zone_graph(level_, result_.zones);
    regions_ = find_regions();
    result_.metrics.zones = result_.zones.count;
    result_.metrics.regions = regions_.count;
    if (explorer_.start()) result_.start = position_of(level_, level_.spot_of(*explorer_.start()));
    find_win();
    if (level_.is_side_view() && (result_.verdict.broken & rule::unwinnable) != 0) list_reached();
    std::vector<Fault> faults;
    for_each_bit(result_.verdict.broken, [&](u32 index) { faults.push_back(find_fault(Rules{1} << index)); });
    return faults;
  }

 private:
  ZoneLabels find_regions() {
    if (level_.steps) return label_regions(level_);
    const Level ground = level_.rewritten([](TileCode code) { return lesser(code, code::floor); });
    return validator_.label(ground.batch());
  }

  void find_win() {
    std::vector<u32> way = explorer_.measure(result_.metrics);
    const Rules kept = rules_ & ~(result_.verdict.broken | result_.verdict.undecided);
    if ((result_.metrics.undecided & metric::steps) != 0) {
      const SearchTrace trace = (kept & rule::unwinnable) != 0
                                    ? SearchTrace::until_found(chart_, Quest::win)
                                    : SearchTrace(chart_, Quest::win, chart_.budget());
      Walker walker(chart_, explorer_.wave(), true);
      if (trace.to_win) walker.win(trace);
      way = walker.way();
    }
    if (way.size() < 2) return;
    Play play = play_along(level_, way);
    result_.win = std::move(play.moves);
    result_.win_path = std::move(play.path);
  }

  void list_reached() {
    const Wave& wave = explorer_.possibly_entered();
    for (u32 tile = 0; tile < level_.area(); ++tile) {
      if (wave.entered(tile)) result_.reached.push_back(position_of(level_, tile));
    }
  }

  Fault find_fault(Rules rule) {
    Blame blame(chart_, explorer_.wave(), validator_);
    switch (rule) {
      case rule::start: return fault::WrongStarts{level_.find(Role::start)};
      case rule::goal: return fault::NoGoal{};
      case rule::downstream: return level_.steps ? downstream_by_routes() : blame.downstream();
      case rule::unwinnable: return blame.unwinnable();
      case rule::dead_end: return dead_end(Quest::dead_end);
      case rule::missable: return dead_end(Quest::careless);
      case rule::unreachable: return blame.unreachable();
      case rule::disconnected: return separate_regions();
      default: return house_rule(rule);
    }
  }

  Fault downstream_by_routes() {
    const Level routes = level_.routes();
    Chart chart(routes, validator_);
    Wave wave(routes);
    return Blame(chart, wave, validator_).downstream();
  }

  Fault dead_end(Quest quest) {
    return trace_dead_end(chart_, explorer_.wave(), SearchTrace::until_found(chart_, quest),
                          quest == Quest::dead_end, result_.dead_end.emplace());
  }

  [[nodiscard]] Fault separate_regions() const {
    std::vector<u32> sizes(regions_.count);
    std::vector<u32> firsts(regions_.count);
    for (u32 spot = 0; spot < regions_.labels.size(); ++spot) {
      if (const u32 label = regions_.labels[spot]; label != 0 && sizes[label - 1]++ == 0)
        firsts[label - 1] = spot;
    }
    const auto start = explorer_.start();
    firsts.erase(firsts.begin() + (start ? regions_.labels[level_.spot_of(*start)] - 1
                                         : std::ranges::max_element(sizes) - sizes.begin()));
    return fault::SeparateRegions{regions_.count, start.has_value(), std::move(firsts)};
  }

  Fault house_rule(Rules bit) {
    const auto index = static_cast<u32>(std::countr_zero(bit));
    return fault::HouseRuleBroken{&validator_.legend().spec().house_rules[index - rule_names.size()],
                                  HouseJudge(validator_, bit).examine(batch_, index)};
  }

  Validator& validator_;
  Rules rules_;
  const Batch& batch_;
  Explanation& result_;
  Explorer explorer_;
  const Level& level_;
  Chart chart_;
  ZoneLabels regions_;
};

}  // namespace

std::vector<Fault> diagnose(Validator& validator, Rules rules, const Batch& batch, Level level,
                            Explanation& result) {
  return Diagnosis(validator, rules, batch, std::move(level), result).run();
}

}  // namespace softlock::detail
