#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// How a player gets from tile to tile. docs/movement.md has the rules.

namespace softlock {

/// As a count in a lock: every key of that kind that the level has, which may be none.
inline constexpr std::uint32_t all_keys = UINT32_MAX;

/// How many keys of each kind are needed together.
using KeyCounts = std::map<std::string, std::uint32_t>;

/// Alternatives, any one of which opens the lock.
using Lock = std::vector<KeyCounts>;

struct Movement {
  /// In `hex_odd_rows`, rows 1, 3, 5... sit half a tile to the east. In `hex_odd_columns`, columns 1, 3, 5...
  /// sit half a tile to the south.
  enum class Grid : std::uint8_t {
    square,
    diagonal,
    hex_odd_rows,
    hex_even_rows,
    hex_odd_columns,
    hex_even_columns
  };
  enum class Wrap : std::uint8_t { none, x, y, both };
  enum class View : std::uint8_t { top, side };
  enum class Edge : std::uint8_t { north, east, south, west };

  /// `y` grows downward.
  struct Offset {
    std::int32_t x = 0;
    std::int32_t y = 0;
    friend auto operator<=>(const Offset&, const Offset&) = default;
  };

  /// Each arc lists the tiles that the player passes, from the take-off. Its mirror image is an arc too.
  struct Jump {
    std::vector<std::vector<Offset>> arcs{};
    Lock needs{};
  };

  Grid grid = Grid::square;
  Wrap wrap = Wrap::none;  ///< Which opposite edges meet.
  View view = View::top;

  // For the side view.
  bool drift = true;          ///< A falling player can steer.
  bool solid_bottom = false;  ///< The player stands on the level's lower edge, which is otherwise a pit.
  bool open_top = false;      ///< There is air above the level.
  std::vector<Jump> jumps{};

  // For levels that draw no start or no goal.
  std::optional<Offset> start{};
  std::optional<Edge> goal{};

  [[nodiscard]] constexpr bool is_hex() const { return grid > Grid::diagonal; }
  [[nodiscard]] constexpr bool wraps_x() const { return wrap == Wrap::x || wrap == Wrap::both; }
  [[nodiscard]] constexpr bool wraps_y() const { return wrap == Wrap::y || wrap == Wrap::both; }
};

}  // namespace softlock
