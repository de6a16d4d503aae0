#include "host/analysis/explain/stopped.hpp"

namespace softlock::detail {
namespace {

constexpr u32 north = 0;
constexpr u32 east = 1;
constexpr u32 west = 3;

/// A tile that a search came to, and where its source lies as seen from there.
struct Nearest {
  u32 tile = no_tile;
  u32 source = no_tile;
  int east = 0;
  int south = 0;
};

/// The tile that is the fewest rows and columns from any of the sources, through walls, of those that `fit`.
template <class Fits>
Nearest find_nearest(const Grid& grid, std::span<const u32> sources, Fits fits) {
  std::vector<Nearest> queue;
  std::vector<bool> seen(grid.area());
  for (const u32 source : sources) {
    queue.push_back({source, source});
    seen[source] = true;
  }
  for (size_t done = 0; done < queue.size(); ++done) {
    const Nearest here = queue[done];
    if (fits(here.tile)) return here;
    for (u32 direction = 0; direction < 4; ++direction) {
      const u32 next = grid.neighbour(here.tile, direction);
      if (next == no_tile || seen[next]) continue;
      seen[next] = true;
      queue.push_back(
          {next, here.source, here.east - eastward[direction], here.south - southward[direction]});
    }
  }
  return {};
}

class Obstacle {
 public:
  Obstacle(const Level& level, const Wave& wave, fault::Stopped& fault)
      : level_(level), grid_(level.grid), wave_(wave), fault_(fault) {}

  /// Each fills in the fault, if that is what lies beside its last foothold.
  bool is_wall(u32 direction) {
    u32 tile = grid_.neighbour(fault_.last, direction);
    u32 height = 0;
    for (; tile != no_tile && level_.code(tile) == code::wall && height < grid_.height; ++height)
      tile = grid_.neighbour(tile, north);
    return height != 0 && name(fault::Stopped::wall, height, no_tile);
  }

  bool is_gap(u32 direction) {
    u32 tile = fault_.last;
    for (u32 width = 0; (tile = grid_.neighbour(tile, direction)) != no_tile && width < grid_.width;
         ++width) {
      if (const u32 beyond = landing_near(tile); beyond != no_tile)
        return width != 0 && !wave_.entered(beyond) && name(fault::Stopped::gap, width, beyond);
    }
    return false;
  }

  bool is_height() {
    const u32 row = fault_.last / grid_.width;
    const u32 above = find_nearest(grid_, std::span(&fault_.last, 1), [&](u32 tile) {
                        return tile / grid_.width < row && is_landing(tile) && !wave_.entered(tile);
                      }).tile;
    return above != no_tile && name(fault::Stopped::height, row - above / grid_.width, above);
  }

 private:
  [[nodiscard]] bool is_landing(u32 tile) const {
    return level_.steps->places.footholds->has(tile) || level_.role(tile) == Role::goal;
  }

  /// The landing in a tile's column that is nearest to it, or no_tile.
  [[nodiscard]] u32 landing_near(u32 tile) const {
    for (u32 apart = 0; apart < grid_.area(); apart += grid_.width) {
      for (const u32 other : {tile + apart, tile - apart}) {
        if (other < grid_.area() && is_landing(other)) return other;
      }
    }
    return no_tile;
  }

  bool name(fault::Stopped::By by, u32 size, u32 beyond) {
    fault_.by = by;
    fault_.size = size;
    fault_.beyond = beyond;
    return true;
  }

  const Level& level_;
  const Grid& grid_;
  const Wave& wave_;
  fault::Stopped& fault_;
};

}  // namespace

fault::Stopped find_what_stops(const Level& level, Wave& wave, std::span<const u32> targets) {
  const u32 start = level.start().value();
  wave.spread(
      start, [&](u32 place, u32) { return level.role(place) == Role::goal ? Onward::refuse : Onward::pass; });
  const Nearest last = find_nearest(level.grid, targets, [&](u32 tile) {
    return wave.entered(tile) && level.steps->places.footholds->has(tile);
  });
  if (last.tile == no_tile)
    return {.target = targets.front(), .last = start, .by = fault::Stopped::no_landing};

  fault::Stopped fault = {.target = last.source, .last = last.tile};
  Obstacle obstacle(level, wave, fault);
  const u32 ahead = last.east > 0 ? east : west;
  const bool mostly_up = -last.south > std::abs(last.east);
  if (!mostly_up && last.east != 0 && (obstacle.is_wall(ahead) || obstacle.is_gap(ahead))) return fault;
  if (last.south < 0) obstacle.is_height();
  return fault;
}

}  // namespace softlock::detail
