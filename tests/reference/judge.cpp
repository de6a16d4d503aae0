#include "tests/reference/judge.hpp"

#include <algorithm>
#include <set>

namespace softlock::reference {
namespace {

/// Whether a route leads from `from` to each tile without passing over `avoid`.
std::vector<char> routes(const Level& level, int from, int avoid = nowhere) {
  std::vector<char> seen(level.area());
  flood(from, seen, [&](int at, Direction direction) {
    const int to = level.route_step(at, direction);
    return to == avoid ? nowhere : to;
  });
  return seen;
}

/// Whether a route leads from each tile to `to`.
std::vector<char> routes_to(const Level& level, int to) {
  std::vector<char> seen(level.area());
  flood(to, seen, [&](int at, Direction side) { return level.route_step_back(at, side); });
  return seen;
}

/// For each key, the tiles that it has a way back to: one that needs no collapsing tile that the way to the
/// key needed too.
std::map<int, std::vector<char>> ways_back(const Level& level) {
  std::map<int, std::vector<char>> back;
  for (const int key : level.find(Role::key)) back[key] = routes(level, key);
  const std::vector<int> starts = level.find(Role::start);
  if (starts.size() != 1 || back.empty()) return back;
  const std::vector<char> from_start = routes(level, starts[0]);
  for (const int bridge : level.find(Role::collapsing)) {
    if (from_start[bridge] == 0) continue;
    const std::vector<char> without_bridge = routes(level, starts[0], bridge);
    for (auto& [key, tiles] : back) {
      if (from_start[key] == 0 || without_bridge[key] != 0) continue;
      const std::vector<char> left = routes(level, key, bridge);
      for (int at = 0; at < level.area(); ++at) tiles[at] = std::min(tiles[at], left[at]);
    }
  }
  return back;
}

bool has_downstream_key(const Level& level) {
  std::map<int, KeyCounts> downstream;  // By the tile of a door or locked goal.
  for (const auto& [key, back] : ways_back(level)) {
    const std::vector<char> leads_to_key = routes_to(level, key);
    for (int at = 0; at < level.area(); ++at) {
      if (level.tile(at).lock.empty() || leads_to_key[at] == 0 || back[at] != 0) continue;
      ++downstream[at][level.tile(key).kind];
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

/// Numbers positions in the order that they are met.
class Positions {
 public:
  explicit Positions(const Level& level) {
    for (int at = 0; at < level.area(); ++at) {
      places_.push_back(place_count_);
      place_count_ += level.role(at) == Role::collapsing ? 4 : 1;
    }
  }

  int number(const Position& position) {
    if (position.world >= std::ssize(numbers_)) numbers_.resize(position.world + 1);
    std::vector<int>& numbers = numbers_[position.world];
    numbers.resize(place_count_, nowhere);
    int& number = numbers[places_[position.tile] + position.entered_by];
    if (number == nowhere) {
      number = static_cast<int>(all_.size());
      all_.push_back(position);
    }
    return number;
  }

  [[nodiscard]] const std::vector<Position>& all() const { return all_; }

 private:
  std::vector<int> places_;
  int place_count_ = 0;
  std::vector<std::vector<int>> numbers_;  ///< By world and place.
  std::vector<Position> all_;
};

struct Plays {
  bool some_win = false;
  bool some_stuck = false;  ///< In a position from which none wins.
  std::set<int> entered{};  ///< The keys, and the first tiles of the doors and goals.
};

enum class Player { thorough, any };

std::optional<Plays> play_out(const Level& level, Player player, std::size_t max_positions) {
  Game game(level);
  Positions positions(level);
  const auto arrive = [&](const Position& position) {
    return positions.number(player == Player::thorough ? game.collect_free_keys(position) : position);
  };
  arrive(game.start());

  // A position can be led to from very many others, so those are kept as linked lists of steps.
  struct Step {
    int from;
    int next;
  };
  std::vector<Step> steps;
  std::vector<int> last_step_into = {nowhere};
  std::vector<int> winning;
  Plays plays;
  for (int from = 0; from < std::ssize(positions.all()); ++from) {
    const std::size_t worlds_cost = game.world_count() * (8 + level.area() / 8);
    if (positions.all().size() + worlds_cost > max_positions) return std::nullopt;
    const Position position = positions.all()[from];
    const Role role = level.role(position.tile);
    if (role == Role::key || role == Role::door || role == Role::goal) {
      plays.entered.insert(level.whole(position.tile));
    }
    if (game.won(position)) winning.push_back(from);
    for (const Direction direction : directions) {
      const std::optional<Position> next = game.step(position, direction);
      if (!next) continue;
      const int to = arrive(*next);
      last_step_into.resize(positions.all().size(), nowhere);
      steps.push_back({from, last_step_into[to]});
      last_step_into[to] = static_cast<int>(steps.size()) - 1;
    }
  }

  std::vector<char> wins(positions.all().size());
  for (const int won : winning) wins[won] = 1;
  for (std::size_t i = 0; i < winning.size(); ++i) {
    for (int step = last_step_into[winning[i]]; step != nowhere; step = steps[step].next) {
      if (wins[steps[step].from] == 0) winning.push_back(steps[step].from);
      wins[steps[step].from] = 1;
    }
  }
  plays.some_win = !winning.empty();
  plays.some_stuck = winning.size() < wins.size();
  return plays;
}

// Holding a key never hurts, so the thorough player wins, and enters a tile, whenever any player could.
void judge_plays(const Level& level, std::size_t max_positions, Answer& answer) {
  const bool has_goal = (answer.broken & rule::goal) == 0;
  const std::optional<Plays> thorough = play_out(level, Player::thorough, max_positions);
  if (!thorough) {
    answer.too_big = rule::unreachable | (has_goal ? rule::unwinnable | rule::dead_end | rule::missable : 0);
    return;
  }
  for (const Role role : {Role::key, Role::door, Role::goal}) {
    for (const int at : level.find(role)) {
      if (!thorough->entered.contains(level.whole(at))) answer.broken |= rule::unreachable;
    }
  }
  if (!has_goal) return;
  if (!thorough->some_win) {
    answer.broken |= rule::unwinnable;
  } else if (thorough->some_stuck) {
    answer.broken |= rule::dead_end;
  } else if (const std::optional<Plays> any = play_out(level, Player::any, max_positions); !any) {
    answer.too_big = rule::missable;
  } else if (any->some_stuck) {
    answer.broken |= rule::missable;
  }
}

}  // namespace

std::vector<std::uint32_t> label_regions(const Level& level, bool (*inside)(Role)) {
  std::vector<std::uint32_t> labels(level.area());
  std::vector<char> seen(level.area());
  std::uint32_t count = 0;
  const auto next = [&](int at, Direction side) {
    const int to = level.neighbour(at, side);
    return to != nowhere && inside(level.role(to)) ? to : nowhere;
  };
  for (int first = 0; first < level.area(); ++first) {
    if (seen[first] != 0 || !inside(level.role(first))) continue;
    ++count;
    for (const int at : flood(first, seen, next)) labels[at] = count;
  }
  return labels;
}

Answer judge(const LegendSpec& legend, const Grid& grid, std::size_t max_positions) {
  const std::optional<Level> level = Level::read(legend, grid);
  if (!level) return {.valid = false};
  Answer answer;
  if (level->find(Role::start).size() != 1) answer.broken |= rule::start;
  if (level->find(Role::goal).empty()) answer.broken |= rule::goal;
  if (has_downstream_key(*level)) answer.broken |= rule::downstream;
  if (std::ranges::max(label_regions(*level, [](Role role) { return role != Role::wall; })) > 1) {
    answer.broken |= rule::disconnected;
  }
  if ((answer.broken & rule::start) == 0) judge_plays(*level, max_positions, answer);
  return answer;
}

}  // namespace softlock::reference
