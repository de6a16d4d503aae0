#include "host/analysis/explain/stopped.hpp"

#include "host/analysis/zones.hpp"

namespace softlock::detail {
namespace {

/// A tile that a search came to, and where its source lies as seen from there.
struct Nearest {
  u32 tile = no_tile;
  u32 source = no_tile;
  int east = 0;
  int south = 0;
  int first_east = 0;   ///< Of the first step sideways on the way from there to the source.
  int first_south = 0;  ///< Of the first step up or down.
};

/// The tile that is the fewest rows and columns from any of the sources, of those that `fit`. The search
/// passes through walls, unless `walled` gives the level whose walls stop it.
template <class Fits>
Nearest find_nearest(const Grid& grid, std::span<const u32> sources, Fits fits,
                     const Level* walled = nullptr) {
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
      if (next == no_tile || seen[next] || (walled != nullptr && walled->code(next) == code::wall)) continue;
      seen[next] = true;
      const int dx = -eastward[direction];
      const int dy = -southward[direction];
      queue.push_back({next, here.source, here.east + dx, here.south + dy, dx != 0 ? dx : here.first_east,
                       dy != 0 ? dy : here.first_south});
    }
  }
  return {};
}

bool is_landing(const Level& level, u32 tile) {
  return level.steps->places.footholds->has(tile) || level.role(tile) == Role::goal;
}

class Obstacle {
 public:
  Obstacle(const Level& level, const Wave& wave, fault::Stopped& fault)
      : level_(level), grid_(level.grid), wave_(wave), fault_(fault) {}

  /// If such an obstacle lies beside the player's last foothold, each of these notes it in the fault and
  /// returns true.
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
    const u32 above =
        find_nearest(
            grid_, std::span(&fault_.last, 1),
            [&](u32 tile) {
              return tile / grid_.width < row && is_landing(level_, tile) && !wave_.entered(tile);
            },
            &level_)
            .tile;
    return above != no_tile && name(fault::Stopped::height, row - above / grid_.width, above);
  }

  bool is_platform() {
    const u32 below = grid_.neighbour(fault_.last, south);
    if (below == no_tile || level_.role(below) != Role::platform) return false;
    fault_.underfoot = below;
    return name(fault::Stopped::platform, 0, no_tile);
  }

 private:
  /// The landing in a tile's column that is nearest to it, or no_tile.
  [[nodiscard]] u32 landing_near(u32 tile) const {
    for (u32 apart = 0; apart < grid_.area(); apart += grid_.width) {
      for (const u32 other : {tile + apart, tile - apart}) {
        if (other < grid_.area() && is_landing(level_, other)) return other;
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

/// The columns around the player's last foothold, as they would be with nothing overhead: no wall that hangs
/// above that row, and no closed top.
class Roofless {
 public:
  Roofless(const Level& level, u32 last, u32 direction)
      : level_(level),
        row_(last / level.grid.width),
        column_(last % level.grid.width),
        direction_(direction) {
    const Movement& movement = level.compiled->spec.movement;
    u32 span = 1;
    for (const Movement::Jump& jump : movement.jumps) {
      for (const auto& arc : jump.arcs) {
        for (const Movement::Offset point : arc) {
          span = std::max(span, static_cast<u32>(std::abs(point.x)));
          if (!movement.open_top) sky_ = std::max(sky_, static_cast<u32>(std::max(0, -point.y)));
        }
      }
    }
    span += std::min(level.grid.height + sky_, most_drift);
    left_ = column_ - std::min(column_, span);
    const u32 width = std::min(column_ + span + 1, level.grid.width) - left_;
    open_ = {level.compiled, level.legend, Grid::of(level.grid.height + sky_, width, movement)};
    open_.codes.resize(open_.area());
    for (u32 x = 0; x < width; ++x) copy_column(x);
    open_.lay_out();
  }

  /// Fills in the fault, if a jump through what was overhead lands further on, where the player never `got`.
  bool blame(const Wave& got, fault::Stopped& fault) const {
    Wave wave(open_);
    const u32 seed = (row_ + sky_) * open_.grid.width + column_ - left_;
    const u32 end = wave.spread(seed, [&](u32 place, u32) {
      const u32 spot = open_.spot_of(place);
      const u32 tile = original(spot);
      const bool is_new = tile != no_tile && is_ahead(tile) && !got.entered(tile);
      return is_new && is_landing(open_, spot) && is_landing(level_, tile) ? Onward::finish : Onward::pass;
    });
    if (end == no_place) return false;
    u32 before = seed;
    for (const u32 place : wave.way_to(end)) {
      const u32 spot = open_.spot_of(place);
      if (spot >= open_.area()) continue;
      const u32 tile = original(spot);
      if (tile != no_tile && level_.codes[tile] != code::wall) {
        before = spot;
        continue;
      }
      if (before / open_.grid.width < spot / open_.grid.width) return false;  // From above, it is a floor.
      fault.by = fault::Stopped::ceiling;
      fault.beyond = original(open_.spot_of(end));
      fault.overhead = tile;
      return true;
    }
    return false;
  }

 private:
  static constexpr u32 most_drift = 32;  // The columns of a fall that are looked at.

  /// A wall that rises from the foothold's row stays, and if it touches the top it goes on up.
  void copy_column(u32 x) {
    bool rising = true;
    for (u32 y = open_.grid.height; y-- > 0;) {
      const u32 spot = y * open_.grid.width + x;
      const TileCode own = y < sky_ ? code::wall : level_.codes[original(spot)];
      if (y <= row_ + sky_) rising = rising && own == code::wall;
      open_.codes[spot] = own == code::wall && !rising ? code::floor : own;
    }
  }

  /// The level's own tile at a spot, or no_tile.
  [[nodiscard]] u32 original(u32 spot) const {
    const u32 row = spot / open_.grid.width;
    if (spot >= open_.area() || row < sky_) return no_tile;
    return (row - sky_) * level_.grid.width + left_ + spot % open_.grid.width;
  }

  [[nodiscard]] bool is_ahead(u32 tile) const {
    const u32 column = tile % level_.grid.width;
    return direction_ == east ? column > column_ : column < column_;
  }

  const Level& level_;
  u32 row_;
  u32 column_;
  u32 direction_;
  u32 sky_ = 0;  ///< The rows that are added on top.
  u32 left_ = 0;
  Level open_;
};

/// What lies ahead of a foothold. `sideways` is positive if the way on leads east, and negative for west.
fault::Stopped stopped_at(const Level& level, const Wave& wave, const Nearest& last, int sideways,
                          bool upward) {
  fault::Stopped fault = {.target = last.source, .last = last.tile};
  Obstacle obstacle(level, wave, fault);
  if (sideways != 0) {
    const u32 ahead = sideways > 0 ? east : west;
    const bool wraps = level.compiled->spec.movement.wrap != Movement::Wrap::none;
    if (!wraps && Roofless(level, last.tile, ahead).blame(wave, fault)) return fault;
    if (obstacle.is_wall(ahead) || obstacle.is_gap(ahead)) return fault;
  }
  if (upward && obstacle.is_height()) return fault;
  if (last.south > 0) obstacle.is_platform();
  return fault;
}

/// If no target is in the player's region, the tile at which a direct way to the nearest leaves that region.
u32 tile_that_seals(const Level& level, std::span<const u32> targets, Nearest last) {
  const std::vector<u32> regions = label_regions(level).labels;
  const auto is_inside = [&](u32 tile) { return regions[tile] == regions[last.tile]; };
  if (std::ranges::any_of(targets, is_inside)) return no_tile;
  u32 found = no_tile;
  for (u32 tile = last.tile; tile != last.source;) {
    const u32 direction = last.south != 0 ? (last.south > 0 ? south : north) : last.east > 0 ? east : west;
    last.south -= southward[direction];
    last.east -= eastward[direction];
    const u32 next = level.grid.neighbour(tile, direction);
    if (is_inside(tile) && !is_inside(next)) found = next;
    tile = next;
  }
  return found;
}

}  // namespace

fault::Stopped find_what_stops(const Level& level, Wave& wave, std::span<const u32> targets) {
  const u32 start = level.start().value();
  wave.spread(
      start, [&](u32 place, u32) { return level.role(place) == Role::goal ? Onward::refuse : Onward::pass; });
  const auto stands_on = [&](u32 tile) {
    return wave.entered(tile) && level.steps->places.footholds->has(tile);
  };
  const Nearest last = find_nearest(level.grid, targets, stands_on);
  if (last.tile == no_tile)
    return {.target = targets.front(), .last = start, .by = fault::Stopped::no_landing};

  const bool mostly_up = -last.south > std::abs(last.east);
  fault::Stopped fault = stopped_at(level, wave, last, mostly_up ? 0 : last.east, last.south < 0);
  if (fault.by == fault::Stopped::wall || fault.by == fault::Stopped::ceiling) return fault;
  fault.seal = tile_that_seals(level, targets, last);
  if (fault.seal != no_tile || fault.by != fault::Stopped::something) return fault;

  // The way there may first lead away from the target, round a floor or a ceiling.
  const Nearest round = find_nearest(level.grid, targets, stands_on, &level);
  if (round.tile == no_tile) return fault;
  const fault::Stopped other = stopped_at(level, wave, round, round.first_east, round.first_south < 0);
  return other.by != fault::Stopped::something ? other : fault;
}

}  // namespace softlock::detail
