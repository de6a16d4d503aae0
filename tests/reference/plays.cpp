#include "tests/reference/plays.hpp"

#include <algorithm>

namespace softlock::reference {
namespace {

/// Numbers positions in the order that they are met.
class Positions {
 public:
  explicit Positions(const Game& game) {
    for (const int at : game.places().tiles) {
      slots_.push_back(slot_count_);
      slot_count_ += game.level().role(at) == Role::collapsing ? std::ssize(compass) : 1;
    }
  }

  int number(const Position& position) {
    if (position.world >= std::ssize(numbers_)) numbers_.resize(position.world + 1);
    std::vector<int>& numbers = numbers_[position.world];
    if (numbers.empty()) {
      numbers.resize(slot_count_, nowhere);
      worlds_cost_ += 8 + slots_.size() / 8;
    }
    int& number = numbers[slots_[position.place] + position.way_back];
    if (number == nowhere) {
      number = count();
      all_.push_back(position);
    }
    return number;
  }

  Position operator[](int number) const { return all_[number]; }
  [[nodiscard]] int count() const { return static_cast<int>(all_.size()); }

  /// The count, and more for the memory of each world.
  [[nodiscard]] std::size_t cost() const { return all_.size() + worlds_cost_; }

 private:
  std::vector<int> slots_;  ///< By place.
  int slot_count_ = 0;
  std::vector<std::vector<int>> numbers_;  ///< By world and slot.
  std::vector<Position> all_;
  std::size_t worlds_cost_ = 0;
};

}  // namespace

std::optional<Future> explore(Game& game, const Position& from, std::size_t max_positions, Player player) {
  const Level& level = game.level();
  Positions positions(game);
  const auto arrive = [&](const Position& position) {
    return positions.number(player == Player::thorough ? game.collect_free_keys(position) : position);
  };
  arrive(from);

  Future future;
  std::vector<int> distances = {0};
  std::vector<char> entered(level.area());
  std::vector<int> won;
  Pairs back;
  for (int number = 0; number < positions.count(); ++number) {
    if (positions.cost() > max_positions) return std::nullopt;
    const Position position = positions[number];
    const int at = game.tile(position);
    if (at >= 0) entered[at] = 1;
    for (const int item : level.contents(at)) entered[item] = 1;
    if (game.won(position)) won.push_back(number);
    for (const Step& step : game.steps(position)) {
      const std::optional<Position> next = game.take(position, step);
      if (!next) continue;
      back.emplace_back(arrive(*next), number);
      if (positions.count() > std::ssize(distances)) distances.push_back(distances[number] + 1);
      if (step.passage == nullptr) continue;
      for (const int part : step.passage->parts) entered[part] = 1;
    }
  }

  if (!won.empty()) future.steps = distances[won.front()];
  future.some_stuck = won.empty() || std::ranges::count(reach(Lists(positions.count(), back), won), 0) != 0;
  for (int at = 0; at < level.area(); ++at) {
    if (entered[at] != 0) future.entered.push_back(at);
  }
  return future;
}

std::optional<std::vector<std::vector<Position>>> replay(Game& game, std::string_view moves,
                                                         const std::vector<int>& path, Player player) {
  std::vector<std::vector<Position>> positions = {{game.start()}};
  if (!path.empty() && (path.size() != moves.size() + 1 || path[0] != game.tile(positions[0][0]))) {
    return std::nullopt;
  }
  for (const char move : moves) {
    std::vector<Position> after;
    for (const Position& last : positions.back()) {
      const Position from = player == Player::thorough ? game.collect_free_keys(last) : last;
      for (const Step& step : game.steps(from)) {
        const std::optional<Position> next = step.move == move ? game.take(from, step) : std::nullopt;
        if (!next || (!path.empty() && game.tile(*next) != path[positions.size()])) continue;
        if (std::ranges::count(after, *next) == 0) after.push_back(*next);
      }
    }
    if (after.empty()) return std::nullopt;
    positions.push_back(std::move(after));
  }
  return positions;
}

bool breaks(const HouseRule& rule, const Grid& grid, const Level& level,
            const std::optional<Future>& future) {
  std::vector<int> tiles;
  for (int at = 0; at < grid.area(); ++at) {
    if (rule.tiles.contains(static_cast<char32_t>(grid.values[at]))) tiles.push_back(at);
  }
  if (tiles.size() < rule.least_count || tiles.size() > rule.most_count) return true;
  for (const int a : tiles) {
    for (const int b : tiles) {
      const int apart = std::abs(a / grid.width - b / grid.width) + std::abs(a % grid.width - b % grid.width);
      if (a != b && apart < static_cast<int>(rule.least_spacing)) return true;
    }
    const auto is_part = [&](int at) { return level.whole(at) == level.whole(a); };
    if (rule.reachable && future && std::ranges::none_of(future->entered, is_part)) return true;
  }
  return future && future->steps && *future->steps < static_cast<int>(rule.least_steps);
}

}  // namespace softlock::reference
