#include "host/analysis/required.hpp"

#include "host/analysis/chart.hpp"

namespace softlock::detail {
namespace {

std::vector<std::vector<u32>> groups_of(const Level& level, const std::vector<u32>& tiles) {
  std::vector<std::vector<u32>> groups;
  std::vector<bool> taken(tiles.size());
  for (size_t first = 0; first < tiles.size(); ++first) {
    if (taken[first]) continue;
    taken[first] = true;
    std::vector<u32>& group = groups.emplace_back(1, tiles[first]);
    const TileCode code = level.codes[tiles[first]];
    for (size_t i = 0; i < group.size() && !level.legend.tiles[code].each; ++i) {
      for_each_bit(level.grid.edge_directions(), [&](u32 direction) {
        const u32 next = index_in(tiles, level.grid.neighbour(group[i], direction));
        if (next == no_tile || taken[next] || level.codes[tiles[next]] != code) return;
        taken[next] = true;
        group.push_back(tiles[next]);
      });
    }
    std::ranges::sort(group);
  }
  return groups;
}

/// The level without the steps to and from some tiles. Wall in their place would also stop a slide, hold a
/// player up, or take a key from those that "all" counts.
Level with_no_steps_at(Level level, const std::vector<u32>& tiles) {
  auto steps = std::make_shared<Steps>();
  Places& places = steps->places;
  places.reset(level.grid, level.legend, air_of(level.compiled->spec.movement));
  std::ranges::copy(level.codes, places.codes.begin());
  places.scan();
  level.is_side_view() ? lay_out_side_view(places, *level.compiled) : lay_out_top_view(places);

  TileSet shut = places.shifts().none();
  for (const u32 tile : tiles) shut.add(tile);
  for (Places::Plane& plane : places.planes) plane.ground -= shut;
  for (Places::Move& move : places.moves) move.tiles -= shut | places.shifts().facing(move.direction, shut);
  const auto is_shut = [&](u32 place) {
    return place < places.first_point() && shut.has(places.spot_of(place));
  };
  std::erase_if(places.links,
                [&](const Places::Link& link) { return is_shut(link.from) || is_shut(link.to); });
  steps->index();
  level.codes = places.codes;
  level.steps = std::move(steps);
  return level;
}

}  // namespace

Avoidance find_avoidable(Validator& validator, const Level& level, const std::vector<u32>& tiles) {
  Avoidance found;
  if (!level.start()) return found;
  for (std::vector<u32>& group : groups_of(level, tiles)) {
    if (level.codes[group.front()] == code::start) continue;
    const Level without = with_no_steps_at(level, group);
    const std::optional<bool> wins = Chart(without, validator).can_win();
    if (wins == true) return {std::move(group)};
    found.undecided = found.undecided || !wins;
  }
  return found;
}

}  // namespace softlock::detail
