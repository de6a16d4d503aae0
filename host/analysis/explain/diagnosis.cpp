#include "host/analysis/explain/diagnosis.hpp"

#include <bit>

#include "host/analysis/explain/blame.hpp"
#include "host/analysis/explain/dead_end.hpp"
#include "host/analysis/explain/walker.hpp"
#include "host/analysis/zones.hpp"

namespace softlock::detail {
namespace {

/// The deadly tile that parts a target from the start, or no_tile if walls do. `drawn` has not been laid out.
u32 deadly_tile_before(const Level& drawn, u32 target) {
  const u32 start = drawn.start().value();
  for (const u32 traits : {u32{trait::stateful}, u32{trait::stateful | trait::irreversible}}) {
    const auto eased = [&](bool harmless) {
      return drawn.rewritten([&](TileCode code) {
        const Role role = drawn.legend.tiles[code].role;
        return is_one_way(code) || has_trait(role, traits) || (harmless && role == Role::deadly) ? code::floor
                                                                                                 : code;
      });
    };
    const Level harmless = eased(true);
    Wave across(harmless);
    const auto seek = [&](u32 place, u32) { return place == target ? Onward::finish : Onward::pass; };
    if (across.spread(start, seek) == no_place) continue;
    const Level harmful = eased(false);
    Wave around(harmful);
    around.spread(start, seek);
    u32 found = no_tile;
    for (const u32 place : across.way_to(target)) {
      if (harmless.is_point(place)) continue;
      if (around.entered(place)) found = no_tile;
      if (found == no_tile && drawn.role(place) == Role::deadly) found = place;
    }
    return found;
  }
  return no_tile;
}

class Diagnosis {
 public:
  Diagnosis(Validator& validator, const Batch& batch, Level level)
      : validator_(validator),
        batch_(batch),
        explorer_(validator, std::move(level)),
        level_(explorer_.level()) {}

  /// Fills in all that does not depend on the faults. After this, find_faults() keeps a witness.
  void describe(Rules rules, Explanation& result) {
    wants_witness_ = true;
    result.zones = level_.steps ? label_zones(level_) : validator_.label(batch_);
    result.graph = zone_graph(level_, result.zones);
    result.metrics.zones = result.zones.count;
    result.metrics.regions = regions().count;
    if (explorer_.start()) result.start = position_of(level_, level_.spot_of(*explorer_.start()));
    find_win(rules, result);
    if (result.start && result.verdict.broken != 0) result.reached = list_reached();
  }

  std::vector<Diagnosed> find_faults(Rules broken) {
    std::vector<Diagnosed> faults;
    for_each_bit(broken, [&](u32 index) {
      Diagnosed found = {Rules{1} << index, find_fault(Rules{1} << index), {}};
      blame_deadly_tiles(found.fault);
      if (!std::has_single_bit(broken)) find_culprits(found, faults);
      faults.push_back(std::move(found));
    });
    return faults;
  }

  /// The witness of a fault that find_faults() found.
  std::optional<DeadEnd> take_dead_end() { return std::move(dead_end_); }

 private:
  /// It takes as long to make as several verdicts, and some faults need none.
  Chart& chart() { return chart_ ? *chart_ : chart_.emplace(level_, validator_); }
  Blame blame() { return {chart(), explorer_.wave(), validator_}; }

  const ZoneLabels& regions() {
    if (regions_) return *regions_;
    if (level_.steps) return regions_.emplace(label_regions(level_));
    const Level ground = level_.rewritten([](TileCode code) { return lesser(code, code::floor); });
    return regions_.emplace(validator_.label(ground.batch()));
  }

  void find_win(Rules rules, Explanation& result) {
    std::vector<u32> way = explorer_.measure(result.metrics);
    const Rules kept = rules & ~(result.verdict.broken | result.verdict.undecided);
    if ((result.metrics.undecided & metric::steps) != 0) {
      const SearchTrace trace = (kept & rule::unwinnable) != 0
                                    ? SearchTrace::until_found(chart(), Quest::win)
                                    : SearchTrace(chart(), Quest::win, chart().budget());
      Walker walker(chart(), explorer_.wave(), true);
      if (trace.to_win) walker.win(trace);
      way = walker.way();
    }
    if (way.size() < 2) return;
    Play play = play_along(level_, way);
    result.win = std::move(play.moves);
    result.win_path = std::move(play.path);
  }

  std::vector<Place> list_reached() {
    const Wave& wave = explorer_.possibly_entered();
    if (level_.area() == 0) return list_entered(level_, wave);
    std::vector<Place> reached;
    for (u32 tile = 0; tile < level_.area(); ++tile) {
      if (wave.entered(tile)) reached.push_back(position_of(level_, tile));
    }
    return reached;
  }

  /// A plain walk has turned deadly tiles into wall, so they are read from the batch again.
  void blame_deadly_tiles(Fault& fault) {
    auto* parts = std::get_if<fault::SeparateRegions>(&fault);
    auto* unentered = std::get_if<fault::Unentered>(&fault);
    auto* route = std::get_if<fault::NoRoute>(unentered != nullptr && unentered->barrier
                                                  ? &*unentered->barrier
                                                  : std::get_if<fault::Barrier>(&fault));
    const bool blames_walls =
        parts != nullptr || (route != nullptr && level_.codes[route->obstacle] == code::start);
    if (!blames_walls || level_.area() == 0 || validator_.legend().find({Role::deadly}) == unknown_tile)
      return;
    const Level drawn = Level::decode(validator_, batch_);
    if (drawn.find(Role::deadly).empty()) return;
    if (parts != nullptr) parts->has_deadly = true;
    if (route != nullptr) route->deadly = deadly_tile_before(drawn, route->target);
  }

  void find_culprits(Diagnosed& found, std::span<const Diagnosed> earlier) {
    std::vector<u32>& culprits = found.culprits;
    culprits = culprits_of(found.fault);
    if (found.rule == rule::unwinnable) culprits.push_back(no_win_culprit);
    // With walls in the way, a route names the start as its obstacle.
    const auto* route = std::get_if<fault::NoRoute>(barrier_of(found.fault));
    if (route != nullptr && level_.codes[route->obstacle] == code::start) {
      std::erase(culprits, route->obstacle);
      culprits.push_back(region_at(route->target));
    }
    const auto* stopped = std::get_if<fault::Stopped>(barrier_of(found.fault));
    if (stopped != nullptr && stopped->seal != no_tile) culprits.push_back(region_at(stopped->target));
    const auto* parts = std::get_if<fault::SeparateRegions>(&found.fault);
    if (parts != nullptr && parts->count == 2) culprits.push_back(region_at(parts->others.front()));

    const auto* unentered = std::get_if<fault::Unentered>(&found.fault);
    if (unentered == nullptr || unentered->barrier) return;
    if (level_.role(place_at(unentered->thing)) == Role::goal) culprits.push_back(no_win_culprit);
    for (const Diagnosed& other : earlier) {
      if (lies_behind(unentered->thing, other.culprits))
        culprits.insert(culprits.end(), other.culprits.begin(), other.culprits.end());
    }
  }

  [[nodiscard]] u32 place_at(u32 spot) const {
    return level_.steps ? level_.steps->places.place_at(spot) : spot;
  }
  u32 region_at(u32 spot) { return region_culprit + 1 + regions().labels[spot]; }

  /// Whether every route to a thing leads through a lock that is among the culprits.
  [[nodiscard]] bool lies_behind(u32 thing, std::span<const u32> culprits) {
    const auto& board = chart().board();
    Nodes shut = chart().none();
    for (const u32 spot : culprits) {
      if (spot < region_culprit && level_.is_locked(place_at(spot)))
        shut.add(chart().node_of(place_at(spot)));
    }
    board.add_twins(shut);
    const Nodes open = chart().ahead(board.only(board.start), chart().every() - shut);
    return shut && !(open & board.with_twins(board.only(chart().node_of(place_at(thing)))));
  }

  Fault find_fault(Rules rule) {
    switch (rule) {
      case rule::start: return fault::WrongStarts{level_.find(Role::start)};
      case rule::goal: return fault::NoGoal{};
      case rule::downstream: return level_.steps ? downstream_by_routes() : blame().downstream();
      case rule::unwinnable: return blame().unwinnable();
      case rule::dead_end: return dead_end(Quest::dead_end);
      case rule::missable: return dead_end(Quest::careless);
      case rule::unreachable: return blame().unreachable();
      case rule::disconnected: return separate_regions();
      default: return house_rule(rule);
    }
  }

  Fault downstream_by_routes() {
    const Level routes = level_.routes();
    Chart of_routes(routes, validator_);
    Wave wave(routes);
    return Blame(of_routes, wave, validator_).downstream();
  }

  Fault dead_end(Quest quest) {
    return trace_dead_end(chart(), explorer_.wave(), SearchTrace::until_found(chart(), quest),
                          quest == Quest::dead_end, wants_witness_ ? &dead_end_.emplace() : nullptr);
  }

  Fault separate_regions() {
    const ZoneLabels& parts = regions();
    std::vector<u32> sizes(parts.count);
    std::vector<u32> firsts(parts.count);
    for (u32 spot = 0; spot < parts.labels.size(); ++spot) {
      if (const u32 label = parts.labels[spot]; label != 0 && sizes[label - 1]++ == 0)
        firsts[label - 1] = spot;
    }
    const auto start = explorer_.start();
    firsts.erase(firsts.begin() + (start ? parts.labels[level_.spot_of(*start)] - 1
                                         : std::ranges::max_element(sizes) - sizes.begin()));
    return fault::SeparateRegions{parts.count, start.has_value(), std::move(firsts)};
  }

  Fault house_rule(Rules bit) {
    const auto index = static_cast<u32>(std::countr_zero(bit));
    return fault::HouseRuleBroken{&validator_.legend().spec().house_rules[index - rule_names.size()],
                                  HouseJudge(validator_, bit).examine(batch_, index)};
  }

  Validator& validator_;
  const Batch& batch_;
  Explorer explorer_;
  const Level& level_;
  std::optional<Chart> chart_;
  bool wants_witness_ = false;
  std::optional<ZoneLabels> regions_;
  std::optional<DeadEnd> dead_end_;
};

}  // namespace

std::vector<Diagnosed> diagnose(Validator& validator, Rules rules, const Batch& batch, Level level,
                                Explanation& result) {
  Diagnosis diagnosis(validator, batch, std::move(level));
  diagnosis.describe(rules, result);
  std::vector<Diagnosed> faults = diagnosis.find_faults(result.verdict.broken);
  result.dead_end = diagnosis.take_dead_end();
  return faults;
}

std::vector<Diagnosed> find_faults(Validator& validator, Rules broken, const Batch& batch, Level level) {
  return Diagnosis(validator, batch, std::move(level)).find_faults(broken);
}

}  // namespace softlock::detail
