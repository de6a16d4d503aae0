#include "host/analysis/explain/room_diagnosis.hpp"

#include "host/analysis/explain/blame.hpp"
#include "host/analysis/explain/diagnosis.hpp"

namespace softlock::detail {
namespace {

using Passage = RoomPlan::Passage;

/// position_of() puts a point's spot in the column.
std::vector<u32> spots_of(const std::vector<Place>& places) {
  std::vector<u32> spots;
  spots.reserve(places.size());
  for (const Place place : places) spots.push_back(place.column);
  return spots;
}

class RoomDiagnosis {
 public:
  RoomDiagnosis(Validator& validator, const RoomPlan& plan, RoomExplanation& result)
      : validator_(validator),
        plan_(plan),
        result_(result),
        rooms_(
            lay_out((result.verdict.broken & rule::missable) != 0 ? RoomLayout::exact : RoomLayout::compact)),
        level_(rooms_->level),
        owners_(rooms_->owners) {
    for (const Passage& passage : plan.passages) {
      if (passage.plain()) plain_.emplace(std::minmax(passage.from, passage.to), &passage);
    }
  }

  std::vector<RoomFault> run(Rules rules) {
    constexpr Rules shared_with_tiles = rule::all & ~rule::downstream;
    Explanation points{.legend = result_.legend, .verdict = result_.verdict};
    points.verdict.broken &= shared_with_tiles;
    std::vector<Diagnosed> found = diagnose(validator_, rules, TileBatch{}, level_, points);
    take_plays(points);

    std::vector<RoomFault> faults;
    auto next = found.begin();
    for_each_bit(result_.verdict.broken, [&](u32 index) {
      if ((shared_with_tiles >> index & 1) != 0) {
        std::visit([&](auto& fault) { adapt(fault); }, next->fault);
        faults.push_back({std::move(*next++), rooms_});
      } else {
        faults.push_back(index < rule_names.size() ? downstream() : too_few_steps(index));
      }
      name_culprits(faults.back());
    });
    return faults;
  }

 private:
  static void name_culprits(RoomFault& fault) {
    for (u32& culprit : fault.diagnosed.culprits) {
      if (culprit >= region_culprit) continue;
      const RoomOwner owner = fault.rooms->owners[culprit];
      culprit = 2 * owner.index + (owner.is_passage ? 1 : 0);
    }
  }

  [[nodiscard]] std::shared_ptr<const RoomLevel> lay_out(RoomLayout layout) const {
    return std::make_shared<RoomLevel>(plan_, result_.legend, layout);
  }

  void take_plays(const Explanation& points) {
    result_.metrics = points.metrics;
    result_.metrics.zones = plan_.count_zones();
    if (points.start) result_.start = owners_[points.start->column].index;
    result_.reached = spots_of(points.reached);
    if (points.win) result_.win = play_through(spots_of(points.win_path));
    if (const auto& lost = points.dead_end)
      result_.dead_end = {play_through(spots_of(lost->path)), spots_of(lost->trapped), lost->exact};
  }

  /// The rooms and passages of a way. A passage that the way enters counts as taken to its far room, even if
  /// the way ends there, or pays for its door and turns back.
  [[nodiscard]] RoomPlay play_through(std::span<const u32> way) const {
    RoomPlay play{{owners_[way.front()].index}, {}};
    const auto take = [&](const Passage& passage) {
      play.passages.push_back(passage.edge_from(play.rooms.back()));
      play.rooms.push_back(passage.beyond(play.rooms.back()));
    };
    for (size_t i = 1; i < way.size(); ++i) {
      const RoomOwner from = owners_[way[i - 1]];
      const RoomOwner to = owners_[way[i]];
      if (to.is_passage) {
        if (!from.is_passage) take(plan_.passages[to.index]);
      } else if (to.index != play.rooms.back()) {
        take(from.is_passage ? plan_.passages[from.index] : *plain_.at(std::minmax(from.index, to.index)));
      }
    }
    return play;
  }

  template <class Other>
  void adapt(Other& /*fault*/) {}

  void adapt(fault::Unentered& fault) {
    if (fault.barrier) adapt(*fault.barrier);
  }

  /// Blames the one-way passage, if there is one, by which the target's side leads into the start's.
  void adapt(fault::Barrier& barrier) {
    auto* route = std::get_if<fault::NoRoute>(&barrier);
    if (route == nullptr) return;
    Wave wave(level_);
    wave.spread(level_.start().value(), [](u32, u32) { return Onward::pass; });
    std::vector<bool> seen(owners_.size());
    std::vector<u32> queue = {route->target};
    const auto visit = [&](u32 place, u32) {
      if (!seen[place] && !wave.entered(place)) queue.push_back(place);
      seen[place] = true;
    };
    for (size_t done = 0; done < queue.size(); ++done) {
      const u32 place = queue[done];
      if (level_.code(place) == arrow_code && wave.entered(plan_.passages[owners_[place].index].to)) {
        route->obstacle = place;
        return;
      }
      level_.steps->for_each<false>(place, visit);
      level_.steps->for_each<true>(place, visit);
    }
  }

  /// In a room graph the fatal step is a whole passage. This points the fault at the door, arrow or collapse
  /// in it that is to blame.
  void adapt(fault::PointOfNoReturn& fault) {
    const RoomPlay& play = result_.dead_end.value().play;
    fault.step = play.passages.size();
    if (!fault.pays && level_.code(fault.from) == code::collapsing) {
      fault.to = play.rooms.back();
      return;
    }
    const auto is_to_blame = [&](u32 spot) {
      const FlatTile& meaning = level_.meaning(spot);
      return fault.pays ? meaning.spent && !meaning.master : level_.code(spot) == arrow_code;
    };
    const u32 passage = owners_[fault.to].index;
    u32 spot = fault.to;
    for (; spot < owners_.size() && owners_[spot].index == passage && !is_to_blame(spot); ++spot) {
      if (fault.pays && level_.meaning(spot).spent) fault.to = spot;
    }
    if (spot < owners_.size() && owners_[spot].index == passage) fault.to = spot;
  }

  RoomFault downstream() {
    const auto routes = lay_out(RoomLayout::routes);
    Chart chart(routes->level, validator_);
    Wave wave(routes->level);
    const Fault fault = Blame(chart, wave, validator_).downstream();
    return {{rule::downstream, fault, culprits_of(fault)}, routes};
  }

  RoomFault too_few_steps(u32 index) {
    const HouseRule& rule = result_.legend.spec().house_rules[index - rule_names.size()];
    const auto compact = lay_out(RoomLayout::compact);
    const std::vector<u32> way = Explorer(validator_, compact->level).shortest_win(rule.least_steps).way;
    Ruling ruling{Ruling::steps};
    std::ranges::copy_if(way, std::back_inserter(ruling.tiles),
                         [&](u32 place) { return !compact->level.is_passing(place); });
    ruling.tiles.erase(ruling.tiles.begin());
    ruling.tiles.push_back(way.back());
    return {{Rules{1} << index, fault::HouseRuleBroken{&rule, std::move(ruling)}, {}}, compact};
  }

  Validator& validator_;
  const RoomPlan& plan_;
  RoomExplanation& result_;
  std::shared_ptr<const RoomLevel> rooms_;
  const Level& level_;
  const std::vector<RoomOwner>& owners_;
  std::map<std::pair<u32, u32>, const Passage*> plain_;  ///< By their rooms. They have no points.
};

}  // namespace

std::vector<RoomFault> diagnose_rooms(Validator& validator, Rules rules, const RoomPlan& plan,
                                      RoomExplanation& result) {
  return RoomDiagnosis(validator, plan, result).run(rules);
}

}  // namespace softlock::detail
