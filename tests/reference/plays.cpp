#include "tests/reference/plays.hpp"

#include <algorithm>
#include <unordered_set>

namespace softlock::reference {

std::optional<Future> explore(Game& game, const Position& from, std::size_t max_positions) {
  std::unordered_set<std::uint64_t> seen;
  const auto is_new = [&](const Position& position) {
    return seen
        .insert(static_cast<std::uint64_t>(position.world) << 32 | position.tile << 2 | position.entered_by)
        .second;
  };
  is_new(from);
  Future future;
  std::vector<Position> layer = {from};
  for (int steps = 0; !layer.empty(); ++steps) {
    if (seen.size() > max_positions) return std::nullopt;
    std::vector<Position> next_layer;
    for (const Position& position : layer) {
      future.entered.insert(position.tile);
      if (game.won(position) && !future.steps) future.steps = steps;
      for (const Direction direction : directions) {
        const std::optional<Position> next = game.step(position, direction);
        if (next && is_new(*next)) next_layer.push_back(*next);
      }
    }
    layer = std::move(next_layer);
  }
  return future;
}

std::optional<std::vector<Position>> replay(Game& game, std::string_view moves) {
  std::vector<Position> positions = {game.start()};
  for (const char move : moves) {
    const std::optional<Position> next =
        game.step(positions.back(), directions.at(std::string_view("NESW").find(move)));
    if (!next) return std::nullopt;
    positions.push_back(*next);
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
