#include "tests/reference/game.hpp"

#include <algorithm>

namespace softlock::reference {

Game::Game(const Level& level)
    : level_(level), places_(find_places(level)), worlds_{{.held = level.legend().holds}} {
  world_numbers_[{}] = 0;
}

Position Game::start() { return {.world = enter(0, places_.tiles.at(0)).value()}; }

bool Game::is_used(int world, int at) const { return std::ranges::binary_search(worlds_[world].used, at); }

// Kept keys are never lost, so only a door that was paid for needs to remember that it is open.
bool Game::opens_for_nothing(int world, int at) const {
  const Lock& lock = level_.tile(at).lock;
  return lock.empty() || is_used(world, level_.whole(at)) ||
         std::ranges::any_of(lock, [&](const KeyCounts& needs) {
           return !level_.spends(needs) && level_.meets(worlds_[world].held, needs);
         });
}

/// Those on a tile, or in a room.
void Game::add_keys_left(int world, int at, std::vector<int>& keys) const {
  const auto add = [&](int key) {
    if (level_.role(key) == Role::key && !is_used(world, key)) keys.push_back(key);
  };
  add(at);
  for (const int item : level_.contents(at)) add(item);
}

int Game::use(int world, const std::vector<int>& tiles) {
  if (tiles.empty()) return world;
  std::vector<int> used = worlds_[world].used;
  used.insert(used.end(), tiles.begin(), tiles.end());
  std::ranges::sort(used);
  const auto [entry, is_new] = world_numbers_.try_emplace(used, static_cast<int>(worlds_.size()));
  if (is_new) {
    KeyCounts held = worlds_[world].held;
    for (const int at : tiles) {
      const Tile& tile = level_.tile(at);
      if (tile.role == Role::key) held[tile.kind] += tile.count;
      if (tile.role != Role::door) continue;
      const auto price =
          std::ranges::find_if(tile.lock, [&](const auto& needs) { return level_.spends(needs); });
      for (const auto& [kind, count] : *price) held[kind] -= count;
    }
    worlds_.push_back({std::move(used), std::move(held), {}});
  }
  return entry->second;
}

/// The world once a tile is entered, or nothing if it cannot be.
std::optional<int> Game::enter(int world, int at) {
  const Tile& tile = level_.tile(at);
  if (tile.role == Role::floor && level_.is_grid()) return world;
  if (tile.role == Role::collapsing && is_used(world, at)) return std::nullopt;
  if (!opens_for_nothing(world, at)) {
    if (!level_.meets(worlds_[world].held, tile.lock)) return std::nullopt;
    return tile.role == Role::door ? use(world, {level_.whole(at)}) : world;
  }
  std::vector<int> keys;
  add_keys_left(world, at, keys);
  return use(world, keys);
}

std::optional<Position> Game::take(const Position& from, const Step& step) {
  if (step.needs != nullptr && !level_.meets(worlds_[from.world].held, *step.needs)) return std::nullopt;
  std::optional<int> world = from.world;
  if (step.passage != nullptr) {
    for (const int part : step.passage->parts) {
      world = enter(*world, part);
      if (!world) return std::nullopt;
      if (level_.role(part) == Role::collapsing) world = use(*world, {part});
    }
  }
  const int to = places_.tiles[step.to];
  world = enter(*world, to);
  if (!world) return std::nullopt;
  Position next{step.to, north, *world};
  if (level_.role(to) == Role::collapsing) {
    next.way_back = opposite(static_cast<Direction>(direction_letters.find(step.move)));
  }
  if (level_.role(tile(from)) == Role::collapsing && step.move != direction_letters[from.way_back]) {
    next.world = use(next.world, {tile(from)});
  }
  return next;
}

/// Whether a step can be part of the walk to a free key.
bool Game::is_free(int world, const Step& step) const {
  const auto is_free_to_enter = [&](int at) {
    return level_.role(at) != Role::collapsing && level_.role(at) != Role::goal &&
           opens_for_nothing(world, at);
  };
  return is_free_to_enter(places_.tiles[step.to]) &&
         (step.needs == nullptr || level_.meets(worlds_[world].held, *step.needs)) &&
         (step.passage == nullptr || std::ranges::all_of(step.passage->parts, is_free_to_enter));
}

// A key is free from the places that it both leads to and is led to from, and so is any other key among
// those.
std::vector<int> Game::find_free_keys(int world) {
  std::vector<int> after(places_.count(), world);
  std::vector<int> keys;
  for (int place = 0; place < places_.count(); ++place) {
    keys.clear();
    add_keys_left(world, places_.tiles[place], keys);
    if (keys.empty() || after[place] != world) continue;

    std::vector<char> seen(places_.count());
    std::vector<int> ahead = {place};
    seen[place] = 1;
    Pairs back;
    for (std::size_t i = 0; i < ahead.size(); ++i) {
      for (const Step& step : places_.steps[ahead[i]]) {
        if (!is_free(world, step)) continue;
        back.emplace_back(step.to, ahead[i]);
        if (seen[step.to] == 0) ahead.push_back(step.to);
        seen[step.to] = 1;
      }
    }
    std::ranges::fill(seen, 0);
    const std::vector<int> both = flood(Lists(places_.count(), back), {place}, seen);

    for (const int other : both) add_keys_left(world, places_.tiles[other], keys);
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    const int richer = use(world, keys);
    for (const int other : both) after[other] = richer;
  }
  return after;
}

Position Game::collect_free_keys(Position position) {
  for (;;) {
    if (worlds_[position.world].after_free_keys.empty()) {
      std::vector<int> after = find_free_keys(position.world);  // This may move the worlds.
      worlds_[position.world].after_free_keys = std::move(after);
    }
    const int world = worlds_[position.world].after_free_keys[position.place];
    if (world == position.world) return position;
    position.world = world;
  }
}

}  // namespace softlock::reference
