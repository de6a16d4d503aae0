#include "host/analysis/explain/walker.hpp"

#include <stdexcept>

namespace softlock::detail {
namespace {

[[noreturn]] void lose_the_way() {
  throw std::logic_error("a witness could not follow the search that found it");
}

bool gets_used(const Level& level, u32 tile) {
  const Role role = level.role(tile);
  return role == Role::key || role == Role::collapsing || (role == Role::door && level.meaning(tile).spent);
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

void Walker::win(const Journal& journal) {
  for (const Journal::Move& move : journal.to_win.value()) make(move);
  if (level_.role(here()) == Role::goal) return;
  fetch_keys();
  const Access<WideGraph> access = access_with(board_, used_);
  go_to((access.open | access.payable) & board_.goals(), ground(access));
}

void Walker::get_stuck(const Journal& journal) {
  for (const Journal::Move& move : journal.to_trap.value()) make(move);
  Nodes stranded = chart_.none();
  for (const u32 node : journal.stranded) stranded.add(node);
  if (!stranded) return;
  fetch_keys();
  if (!stranded.has(chart_.node_of(here()))) go_to(stranded, quiet_ground());
}

Nodes Walker::used_after(size_t steps) const {
  Nodes used = chart_.none();
  for (const u32 tile : std::span(way_).first(steps + 1)) {
    if (gets_used(level_, tile)) used.add(chart_.node_of(tile));
  }
  return used;
}

Nodes Walker::ground(const Access<WideGraph>& access) const {
  return ((chart_.every() - board_.doors()) | access.open) - board_.goals() - board_.collapsing();
}

Nodes Walker::home(u32 tile, const Nodes& used) const {
  const Nodes self = board_.only(chart_.node_of(tile));
  return chart_.behind(self, chart_.ahead(self, ground(access_with(board_, used))));
}

Nodes Walker::quiet_ground() const {
  const Access<WideGraph> access = access_with(board_, used_);
  const Nodes open = ground(access);
  if (!thorough_) return open - access.wanted;
  const Nodes loose = chart_.ahead(board_.only(chart_.node_of(here())), open) & access.wanted;
  return open - chart_.ahead(loose, open);
}

template <class IsTarget>
std::vector<u32> Walker::find_way(const Nodes& ground, IsTarget is_target) {
  const u32 end = wave_.spread(here(), [&](u32 tile, u32) {
    return is_target(tile)                    ? Onward::finish
           : ground.has(chart_.node_of(tile)) ? Onward::pass
                                              : Onward::refuse;
  });
  return end == no_tile ? std::vector<u32>() : wave_.way_to(end);
}

void Walker::make(const Journal::Move& move) {
  if (level_.codes[here()] == code::collapsing) return cross(0, move.to);
  fetch_keys();
  if (move.bridge != 0) return cross(move.bridge, move.to);
  go_to(board_.only(move.to), quiet_ground());
}

void Walker::go_to(const Nodes& targets, const Nodes& ground) {
  const std::vector<u32> way = find_way(ground, [&](u32 tile) { return targets.has(chart_.node_of(tile)); });
  if (way.empty()) lose_the_way();
  follow(way);
}

/// With no bridge, steps off the one that the player is on.
void Walker::cross(u32 bridge, u32 to) {
  const u32 tile = bridge == 0 ? here() : chart_.tile_of(bridge);
  for (u32 side = 0; side < 4; ++side) {
    if (board_.bridges[chart_.node_of(tile)].to[side] != to) continue;
    if (bridge != 0) {
      wave_.toggle_entrance(tile, side);
      const std::vector<u32> way = find_way(quiet_ground(), [&](u32 next) { return next == tile; });
      follow(way);
      wave_.toggle_entrance(tile, side);
      if (way.empty()) continue;
    }
    return step(level_.neighbour(tile, side));
  }
  lose_the_way();
}

// Keys that change nothing may still become free along the way, each time that it enters another component.
// They are fetched at once, and the way is joined again at the gate by which it leaves.
void Walker::follow(const std::vector<u32>& way) {
  Nodes around = chart_.none();
  for (size_t i = 0; i < way.size(); ++i) {
    step(way[i]);
    const bool new_component = level_.codes[here()] > code::start && !around.has(chart_.node_of(here()));
    if (!thorough_ || !new_component || i + 1 == way.size() || !(board_.keys() - used_)) continue;
    around = home(here(), used_);
    if (!((around & board_.keys()) - used_)) continue;
    fetch_keys();
    do ++i;
    while (i + 1 < way.size() && around.has(chart_.node_of(way[i])));
    // The new keys may have opened doors, and the last one may lie behind them.
    const std::vector<u32> back = find_way(home(here(), used_), [&](u32 tile) { return tile == way[i]; });
    if (back.empty()) lose_the_way();
    for (const u32 tile : std::span(back).first(back.size() - 1)) step(tile);
    --i;
  }
}

void Walker::fetch_keys() {
  while (thorough_) {
    const Nodes around = home(here(), used_);
    if (!((around & board_.keys()) - used_)) return;
    for (;;) {
      const std::vector<u32> way = find_way(around, [&](u32 tile) {
        return level_.role(tile) == Role::key && around.has(chart_.node_of(tile)) &&
               !used_.has(chart_.node_of(tile));
      });
      if (way.empty()) lose_the_way();
      for (const u32 tile : way) step(tile);
      if (!((around & board_.keys()) - used_)) break;
    }
  }
}

void Walker::step(u32 tile) {
  way_.push_back(tile);
  if (gets_used(level_, tile)) used_.add(chart_.node_of(tile));
}

}  // namespace softlock::detail
