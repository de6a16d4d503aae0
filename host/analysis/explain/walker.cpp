#include "host/analysis/explain/walker.hpp"

#include <stdexcept>

namespace softlock::detail {
namespace {

[[noreturn]] void lose_the_way() {
  throw std::logic_error("a witness could not follow the search that found it");
}

}  // namespace

Walker::Walker(Chart& chart, Wave& wave, bool thorough)
    : chart_(chart),
      board_(chart.board()),
      level_(chart.level()),
      wave_(wave),
      thorough_(thorough),
      way_{level_.start().value()},
      used_(chart.none()) {}

void Walker::win(const SearchTrace& trace) {
  for (const SearchTrace::Move& move : trace.to_win.value()) make(move);
  if (level_.role(here()) == Role::goal) return;
  fetch_keys();
  const Access<WideGraph> access = access_with(board_, used_);
  go_to((access.open | access.payable) & board_.goals(), ground(access));
}

void Walker::get_stuck(const SearchTrace& trace) {
  for (const SearchTrace::Move& move : trace.to_trap.value()) make(move);
  Nodes stranded = chart_.none();
  for (const u32 node : trace.stranded) stranded.add(node);
  if (!stranded) return;
  fetch_keys();
  if (!stranded.has(chart_.node_of(here()))) go_to(stranded, quiet_ground());
}

Nodes Walker::used_after(size_t steps) const {
  Nodes used = chart_.none();
  for (const size_t step : steps_onto_things_) {
    if (step <= steps) use(way_[step], used);
  }
  return used;
}

Nodes Walker::ground(const Access<WideGraph>& access) const {
  return ((chart_.every() - board_.doors()) | access.open) - board_.goals() - board_.collapsing();
}

Nodes Walker::home(u32 place, const Nodes& used) const {
  const Nodes self = board_.only(chart_.node_of(place));
  return chart_.behind(self, chart_.ahead(self, ground(access_with(board_, used))));
}

Nodes Walker::quiet_ground() const {
  Access<WideGraph> access = access_with(board_, used_);
  waive_costs(board_, !thorough_, access);
  const Nodes open = ground(access);
  if (!thorough_) return open - access.wanted;
  const Nodes loose = chart_.ahead(board_.only(chart_.node_of(here())), open) & access.wanted;
  return open - (chart_.ahead(loose, open) - board_.forks());
}

template <class IsTarget>
std::vector<u32> Walker::find_way(const Nodes& ground, IsTarget is_target) {
  const u32 end = wave_.spread(here(), [&](u32 place, u32) {
    return is_target(place)                    ? Onward::finish
           : ground.has(chart_.node_of(place)) ? Onward::pass
                                               : Onward::refuse;
  });
  return end == no_place ? std::vector<u32>() : wave_.way_to(end);
}

void Walker::make(const SearchTrace::Move& move) {
  if (level_.code(here()) == code::collapsing) return cross(0, move.to);
  fetch_keys();
  if (move.bridge != 0) return cross(move.bridge, move.to);
  if (board_.collapsing().has(move.to)) return step_on_for_good(move.to);
  go_to(board_.only(move.to), quiet_ground());
}

void Walker::step_on_for_good(u32 bridge) {
  const auto toggle_ways_back = [&] {
    for (u32 side = 0; side < board_.sides; ++side) {
      if (board_.to(bridge)[side] != 0) wave_.toggle_entrance(chart_.place_of(bridge), side);
    }
  };
  toggle_ways_back();
  const std::vector<u32> way =
      find_way(quiet_ground(), [&](u32 next) { return next == chart_.place_of(bridge); });
  if (way.empty()) lose_the_way();
  follow(way);
  toggle_ways_back();
}

void Walker::go_to(const Nodes& targets, const Nodes& ground) {
  const std::vector<u32> way =
      find_way(ground, [&](u32 place) { return targets.has(chart_.node_of(place)); });
  if (way.empty()) lose_the_way();
  follow(way);
}

/// Walks over a collapsing tile to the node `to`. A `bridge` of 0 is the one that the player stands on.
void Walker::cross(u32 bridge, u32 to) {
  const u32 place = bridge == 0 ? here() : chart_.place_of(bridge);
  for (u32 side = 0; side < board_.sides; ++side) {
    if (board_.to(chart_.node_of(place))[side] != to) continue;
    if (bridge != 0) {
      wave_.toggle_entrance(place, side);
      const std::vector<u32> way = find_way(quiet_ground(), [&](u32 next) { return next == place; });
      follow(way);
      wave_.toggle_entrance(place, side);
      if (way.empty()) continue;
    }
    return step(level_.step(place, side));
  }
  lose_the_way();
}

// Each time that the way enters another component, more keys may become free. A thorough player fetches them
// at once, even if no lock wants them, and rejoins the way where it leaves that component.
void Walker::follow(const std::vector<u32>& way) {
  Nodes around = chart_.none();
  for (size_t i = 0; i < way.size(); ++i) {
    step(way[i]);
    const bool new_component =
        (level_.steps || level_.code(here()) > code::start) && !around.has(chart_.node_of(here()));
    if (board_.forks().has(chart_.node_of(here()))) continue;
    if (!thorough_ || !new_component || i + 1 == way.size() || !(board_.keys() - used_)) continue;
    around = home(here(), used_);
    if (!((around & board_.keys()) - used_)) continue;
    fetch_keys();
    do ++i;
    while (i + 1 < way.size() && around.has(chart_.node_of(way[i])));
    // The new keys may have opened doors, and the last one may lie behind them.
    const std::vector<u32> back = find_way(home(here(), used_), [&](u32 place) { return place == way[i]; });
    if (back.empty()) lose_the_way();
    for (const u32 place : std::span(back).first(back.size() - 1)) step(place);
    --i;
  }
}

void Walker::fetch_keys() {
  while (thorough_) {
    const Nodes around = home(here(), used_);
    if (!((around & board_.keys()) - used_)) return;
    for (;;) {
      const std::vector<u32> way = find_way(around, [&](u32 place) {
        return level_.role(place) == Role::key && around.has(chart_.node_of(place)) &&
               !used_.has(chart_.node_of(place));
      });
      if (way.empty()) lose_the_way();
      for (const u32 place : way) step(place);
      if (!((around & board_.keys()) - used_)) break;
    }
  }
}

void Walker::step(u32 place) {
  way_.push_back(place);
  if (!is_thing(level_.meaning(place))) return;
  steps_onto_things_.push_back(way_.size() - 1);
  use(place, used_);
}

void Walker::use(u32 place, Nodes& used) const {
  const FlatTile& meaning = level_.meaning(place);
  if (meaning.role == Role::goal) return;
  if (board_.entangled) {
    pass(board_, chart_.node_of(place), used);
  } else if (meaning.role != Role::door || meaning.spent) {
    used.add(chart_.node_of(place));
  }
}

}  // namespace softlock::detail
