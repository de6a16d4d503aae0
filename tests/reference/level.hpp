// A level before any play: its tiles, and which lies next to which. It takes plain types from the library,
// and no code.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "softlock/legend.hpp"
#include "tests/reference/lists.hpp"

namespace softlock::reference {

/// One level's values, row by row.
struct Grid {
  int height = 0;
  int width = 0;
  std::vector<std::int64_t> values{};

  [[nodiscard]] int area() const { return height * width; }
  [[nodiscard]] std::int64_t at(int row, int column) const { return values[row * width + column]; }
  std::int64_t& at(int row, int column) { return values[row * width + column]; }
};

/// What a value means in a legend's ids (or in its characters, if it has no ids), or null if nothing.
const Tile* meaning(const LegendSpec& legend, std::int64_t value);

/// Rooms and edges, each with the meanings of its names in the order written.
struct RoomGraph {
  struct Edge {
    int from = 0;
    int to = 0;
    std::vector<Tile> tiles{};
  };

  std::vector<std::vector<Tile>> rooms{};
  std::vector<Edge> edges{};
  bool directed = false;
};

enum Direction : std::uint8_t { north, east, south, west, north_east, south_east, south_west, north_west };

/// Those of the square grid.
inline constexpr std::array<Direction, 4> directions = {north, east, south, west};

/// By direction, with y growing downward.
inline constexpr std::array<Movement::Offset, 8> compass = {
    {{0, -1}, {1, 0}, {0, 1}, {-1, 0}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}}};

constexpr Direction opposite(Direction direction) {
  return static_cast<Direction>(direction / 4 * 4 + (direction + 2) % 4);
}

/// Whether tiles of a role are ever entered.
constexpr bool is_open(Role role) { return role != Role::wall && role != Role::deadly; }

/// One way through an edge of a room graph, or from a room to its goal.
struct Passage {
  int from = 0;
  int to = 0;
  std::vector<int> parts{};  ///< Its doors and collapsing tiles, in the order met.
};

/// A grid's tiles are numbered in row-major order, and the air above an open top has the negative numbers.
/// A room graph's tiles are its rooms, which are floor, and then a tile for each start, goal, key, door and
/// collapsing part. A level points into its legend and its room graph, which must outlive it.
class Level {
 public:
  /// Empty if the level is invalid.
  static std::optional<Level> read(const LegendSpec& legend, const Grid& grid);
  static Level of_rooms(const LegendSpec& legend, const RoomGraph& graph);

  [[nodiscard]] const LegendSpec& legend() const { return *legend_; }
  [[nodiscard]] bool is_grid() const { return width_ != 0; }
  [[nodiscard]] int area() const { return static_cast<int>(tiles_.size()); }
  [[nodiscard]] const Tile& tile(int at) const { return at < 0 ? floor : *tiles_[at]; }
  [[nodiscard]] Role role(int at) const { return tile(at).role; }
  [[nodiscard]] std::vector<int> find(Role role) const;

  /// The directions of the grid's steps. A room graph has none.
  [[nodiscard]] const std::vector<Direction>& ways() const { return ways_; }

  /// The tile that lies in a direction, or nowhere. It may be in the air, or over a wrap be `at` itself.
  [[nodiscard]] int beside(int at, Direction side) const;

  /// The same, but only another tile of the level itself.
  [[nodiscard]] int neighbour(int at, Direction side) const;

  /// Where a step on the grid leads if walls, deadly tiles, arrows and teleports allow it, or else nowhere.
  [[nodiscard]] int route_step(int from, Direction direction) const;

  /// Where a route leads other than over the grid: along stairs, teleports and passages.
  [[nodiscard]] std::span<const int> links(int from) const { return links_[from]; }

  [[nodiscard]] const std::vector<Passage>& passages() const { return passages_; }

  /// The starts and keys in a room. Empty for any other tile.
  [[nodiscard]] std::span<const int> contents(int at) const {
    return at >= 0 && at < contents_.size() ? contents_[at] : std::span<const int>();
  }

  /// The first tile of the door or goal that a tile is part of. Any other tile stands for itself.
  [[nodiscard]] int whole(int at) const { return wholes_[at]; }

  /// Whether these keys would open a lock, or meet one of its alternatives.
  [[nodiscard]] bool meets(const KeyCounts& keys, const Lock& lock) const;
  [[nodiscard]] bool meets(const KeyCounts& keys, const KeyCounts& needs) const;
  [[nodiscard]] bool spends(const KeyCounts& needs) const;

  /// All of the level's keys, with those held at the start.
  [[nodiscard]] const KeyCounts& keys() const { return keys_; }

 private:
  static const Tile floor;

  explicit Level(const LegendSpec& legend) : legend_(&legend), keys_(legend.holds) {}
  int add(const Tile& tile);
  void find_links();
  void join_doors_and_goals();

  const LegendSpec* legend_;
  KeyCounts keys_;
  int height_ = 0;
  int width_ = 0;
  std::vector<Direction> ways_;
  std::vector<const Tile*> tiles_;
  std::vector<int> wholes_;
  Lists<int> links_;
  Lists<int> contents_;
  std::vector<Passage> passages_;
};

/// Whether two tiles mean the same, whatever the order of their locks' alternatives.
bool same_role_and_lock(const Tile& a, const Tile& b);

}  // namespace softlock::reference
