#include "tests/reference/judge.hpp"

#include <algorithm>

#include "tests/reference/plays.hpp"

namespace softlock::reference {
namespace {

Pairs route_steps(const Level& level) {
  Pairs steps;
  for (int at = 0; at < level.area(); ++at) {
    for (const Direction direction : level.ways()) {
      if (const int to = level.route_step(at, direction); to != nowhere) steps.emplace_back(at, to);
    }
    for (const int to : level.links(at)) steps.emplace_back(at, to);
  }
  return steps;
}

/// For each key, the tiles that it has a way back to: one that needs no collapsing tile that the way to the
/// key needed too.
std::map<int, std::vector<char>> ways_back(const Level& level, const Lists<int>& routes) {
  std::map<int, std::vector<char>> back;
  for (const int key : level.find(Role::key)) back[key] = reach(routes, {key});
  const std::vector<int> starts = level.find(Role::start);
  if (starts.size() != 1 || back.empty()) return back;
  const std::vector<char> from_start = reach(routes, starts);
  for (const int bridge : level.find(Role::collapsing)) {
    if (from_start[bridge] == 0) continue;
    const std::vector<char> without_bridge = reach(routes, starts, bridge);
    for (auto& [key, tiles] : back) {
      if (from_start[key] == 0 || without_bridge[key] != 0) continue;
      const std::vector<char> left = reach(routes, {key}, bridge);
      for (int at = 0; at < level.area(); ++at) tiles[at] = std::min(tiles[at], left[at]);
    }
  }
  return back;
}

bool has_downstream_key(const Level& level) {
  if (level.is_grid() && level.legend().movement.view == Movement::View::side) return false;
  const Pairs steps = route_steps(level);
  const Lists backward(level.area(), reversed(steps));
  std::map<int, KeyCounts> downstream;  // By the tile of a door or locked goal.
  for (const auto& [key, back] : ways_back(level, Lists(level.area(), steps))) {
    const std::vector<char> leads_to_key = reach(backward, {key});
    for (int at = 0; at < level.area(); ++at) {
      if (level.tile(at).lock.empty() || leads_to_key[at] == 0 || back[at] != 0) continue;
      downstream[at][level.tile(key).kind] += level.tile(key).count;
    }
  }
  for (const auto& [at, lost] : downstream) {
    KeyCounts rest = level.keys();
    for (const auto& [kind, count] : lost) rest[kind] -= count;
    const Lock& lock = level.tile(at).lock;
    if (level.meets(level.keys(), lock) && !level.meets(rest, lock)) return true;
  }
  return false;
}

/// As label_regions, where `contacts` join tiles too.
std::vector<std::uint32_t> label(const Level& level, bool (*inside)(Role), Pairs contacts) {
  for (int at = 0; at < level.area(); ++at) {
    if (!inside(level.role(at))) continue;
    for (const Direction side : level.ways()) {
      const int to = level.neighbour(at, side);
      if (to != nowhere && inside(level.role(to))) contacts.emplace_back(at, to);
    }
  }
  const Lists graph(level.area(), contacts);
  std::vector<std::uint32_t> labels(level.area());
  std::vector<char> seen(level.area());
  std::uint32_t count = 0;
  for (int first = 0; first < level.area(); ++first) {
    if (seen[first] != 0 || !inside(level.role(first))) continue;
    ++count;
    for (const int at : flood(graph, {first}, seen)) labels[at] = count;
  }
  return labels;
}

std::uint32_t count_regions(const Level& level) {
  Pairs links;
  for (int at = 0; at < level.area(); ++at) {
    for (const int to : level.links(at)) links.insert(links.end(), {{at, to}, {to, at}});
  }
  return level.area() == 0 ? 0 : std::ranges::max(label(level, is_open, std::move(links)));
}

// Holding a key never hurts, so the thorough player wins, and enters a tile, whenever any player could.
void judge_plays(const Level& level, std::size_t max_positions, Answer& answer) {
  const bool has_goal = (answer.broken & rule::goal) == 0;
  Game game(level);
  const std::optional<Future> thorough = explore(game, game.start(), max_positions, Player::thorough);
  if (!thorough) {
    answer.too_big = rule::unreachable | (has_goal ? rule::unwinnable | rule::dead_end | rule::missable : 0);
    return;
  }
  std::vector<char> entered(level.area());
  for (const int at : thorough->entered) entered[level.whole(at)] = 1;
  for (const Role role : {Role::key, Role::door, Role::goal}) {
    for (const int at : level.find(role)) {
      if (entered[level.whole(at)] == 0) answer.broken |= rule::unreachable;
    }
  }
  if (!has_goal) return;
  if (!thorough->steps) {
    answer.broken |= rule::unwinnable;
  } else if (thorough->some_stuck) {
    answer.broken |= rule::dead_end;
  } else if (const std::optional<Future> any = explore(game, game.start(), max_positions); !any) {
    answer.too_big = rule::missable;
  } else if (any->some_stuck) {
    answer.broken |= rule::missable;
  }
}

}  // namespace

std::vector<std::uint32_t> label_regions(const Level& level, bool (*inside)(Role)) {
  return label(level, inside, {});
}

Answer judge(const Level& level, std::size_t max_positions) {
  Answer answer;
  if (level.find(Role::start).size() != 1) answer.broken |= rule::start;
  if (level.find(Role::goal).empty()) answer.broken |= rule::goal;
  if (has_downstream_key(level)) answer.broken |= rule::downstream;
  if (count_regions(level) > 1) answer.broken |= rule::disconnected;
  if ((answer.broken & rule::start) == 0) judge_plays(level, max_positions, answer);
  return answer;
}

Answer judge(const LegendSpec& legend, const Grid& grid, std::size_t max_positions) {
  const std::optional<Level> level = Level::read(legend, grid);
  return level ? judge(*level, max_positions) : Answer{.valid = false};
}

std::optional<Measures> measure(const Level& level, std::size_t max_positions) {
  Measures measures{count_regions(level)};
  if (level.find(Role::start).size() != 1) return measures;
  Game game(level);
  const std::optional<Future> future = explore(game, game.start(), max_positions);
  if (!future) return std::nullopt;
  const auto counts = [&](int at) {
    return level.is_grid() ? is_open(level.role(at)) : level.role(at) == Role::floor;
  };
  int all = 0;
  for (int at = 0; at < level.area(); ++at) all += counts(at) ? 1 : 0;
  measures.steps = future->steps;
  measures.progress = static_cast<double>(std::ranges::count_if(future->entered, counts)) / all;
  return measures;
}

}  // namespace softlock::reference
