// Where a player can be, and every step between those places. Every kind of movement but a plain walk on a
// square grid is written in this one form, which the judge, the metrics and the explanations read.
//
// A *plane* is a copy of the grid for one state of the switches and one slide or jump that the player may be
// in. A *move* takes some tiles of one plane a step in one direction, into another. A *point* is a place off
// the grid, such as a room, and *links* are single steps between any two places.
//
//     place = plane * area + tile, and then the points
//
// A plane's area includes the *sky*, if there is air above the level. That is floor, but is in no region.
// Plane 0 is the one that play begins in. No step depends on the keys held: a lock is a place like any other.
#pragma once

#include <optional>

#include "host/graph/places/shifts.hpp"
#include "host/graph/places/things.hpp"

namespace softlock::detail {

struct CompiledLegend;

inline constexpr u32 no_place = no_tile;

class Places {
  std::optional<Shifts> shifts_;  // It lends the sets below, so it comes first.

 public:
  struct Plane {
    TileSet places;
    TileSet ground;  ///< No thing or start is on it, and steps lead both ways between its tiles in a row.
    TileSet forced;  ///< Places that are no thing, and that have at most one step.
  };

  struct Move {
    u32 from;  ///< A plane, as is the next.
    u32 to;
    u32 direction;
    TileSet tiles;  ///< Those that it can be made from.
    bool two_way;   ///< Whether it can be taken back, where it leads from ground to ground.
  };

  struct Point {
    u32 thing;              ///< The first point that stands for the same thing, or itself.
    u32 onward = no_place;  ///< As in NodeList.
    bool passing = false;   ///< It is only passed through: leaving it is no step.
    bool fork = false;      ///< See NodeGroup.
  };

  struct Link {
    u32 from;
    u32 to;
    u32 direction = 0;  ///< It matters only beside a collapsing place, and from a take-off.
  };

  FlatLegend legend{};
  std::vector<TileCode> codes;  ///< Of the tiles, and then of the points. An index into it is a *spot*.
  std::vector<Plane> planes;
  std::vector<Move> moves;
  std::vector<Point> points;
  std::vector<Link> links;

  // Only when seen from the side.
  std::vector<u32> take_offs;  ///< The tile of each of the last points, which begin jumps that need keys.
  std::vector<Link> joints;    ///< The links of stairs and teleports, with those that nobody can take.
  std::optional<TileSet> footholds;  ///< The tiles on which a player is held up.

  // Of the tiles, from scan().
  std::vector<u32> sites;          ///< Those that are neither plain wall nor plain floor.
  std::optional<TileSet> open;     ///< Those that are not solid.
  std::optional<TileSet> special;  ///< Things and starts.

  /// Forgets all but its memory. Fill in the tiles' `codes` next, and then call scan().
  void reset(const Grid& grid, const FlatLegend& flat, Air air = {});

  /// Returns false if a tile is unknown.
  bool scan();

  /// Returns its place. Every plane must have been added.
  u32 add_point(TileCode code, bool passing);

  /// Adds the steps of stairs and teleports in one plane. Every plane must have been added.
  void add_tile_links(u32 plane);

  [[nodiscard]] const Shifts& shifts() const { return *shifts_; }
  [[nodiscard]] const Grid& grid() const { return shifts_->grid(); }
  [[nodiscard]] u32 area() const { return shifts_->area(); }
  [[nodiscard]] u32 first_point() const { return static_cast<u32>(planes.size()) * area(); }
  [[nodiscard]] size_t count() const { return first_point() + points.size(); }

  [[nodiscard]] u32 spot_of(u32 place) const {
    return place < first_point() ? place % area() : place - first_point() + area();
  }

  [[nodiscard]] bool is_fork(u32 place) const {
    return place >= first_point() && points[place - first_point()].fork;
  }

  [[nodiscard]] bool is_sky(u32 spot) const { return spot >= grid().area() && spot < area(); }
  [[nodiscard]] bool is_take_off(u32 spot) const { return spot >= codes.size() - take_offs.size(); }

  /// The level's own tile that is nearest to a spot in the sky, or to a take-off. Any other spot as it is.
  [[nodiscard]] u32 grounded(u32 spot) const {
    if (is_take_off(spot)) spot = take_offs[spot + take_offs.size() - codes.size()];
    return is_sky(spot) ? spot % grid().width : spot;
  }

  /// Its place in plane 0, or its point.
  [[nodiscard]] u32 place_at(u32 spot) const { return spot < area() ? spot : spot - area() + first_point(); }

  /// The first spot of the thing at a spot.
  [[nodiscard]] u32 thing_at(u32 spot) const {
    return spot < area() ? things_.first_tile(spot) : spot_of(points[spot - area()].thing);
  }

  [[nodiscard]] Census census() const;

  /// The tiles of every zone.
  [[nodiscard]] TileSet zone_tiles() const;

 private:
  Things things_;
};

/// Adds the planes, moves and links of a scanned level, by the rules of docs/movement.md.
void lay_out_top_view(Places& places);

/// Likewise by the rules of docs/platformers.md. The places must have been reset with air_of() the movement.
void lay_out_side_view(Places& places, const CompiledLegend& legend);
Air air_of(const Movement& movement);

/// To a route, ice, switches and blocks are floor.
inline TileCode route_code(const FlatLegend& legend, TileCode code) {
  return has_trait(legend.tiles[code].role, trait::stateful) ? code::floor : code;
}

/// Makes `routes` the places on which `downstream` is judged.
void lay_out_routes(const Places& places, Places& routes);

}  // namespace softlock::detail
