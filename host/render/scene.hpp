// What the terminal's map and the SVG have in common.
#pragma once

#include "host/render/layout.hpp"
#include "host/render/symbols.hpp"
#include "host/render/words.hpp"

namespace softlock::draw {

inline constexpr char flip_move = move_letters[detail::direction_count];
inline constexpr char link_move = move_letters[detail::direction_count + 1];

/// A play from the start, or none.
struct Route {
  std::string moves{};
  std::vector<Place> path{};  ///< The start, and the tile after each move.

  [[nodiscard]] bool empty() const { return path.empty(); }
};

/// Whether to show where the player can get. If a level can be won, that matters only where something is out
/// of reach.
template <class Explained>
bool reach_is_shown(const Explained& level) {
  constexpr Rules about_reach = rule::downstream | rule::unreachable | rule::disconnected | rule::house;
  return !level.reached.empty() &&
         (!level.win || ((level.verdict.broken & about_reach) != 0 && level.metrics.progress < 1));
}

/// An explanation's marks, by tile.
struct Scene {
  explicit Scene(const Explanation& subject);

  /// As much of the level as fits, around the fatal step or the first tile that a cause names.
  [[nodiscard]] Window window(u32 rows, u32 columns) const;
  [[nodiscard]] Window window(u32 side) const { return window(side, side); }
  /// At least `least` rows and columns, and up to `most` if that takes in all the tiles that are named.
  [[nodiscard]] Window window_on_named(u32 least, u32 most) const;
  [[nodiscard]] Window whole() const { return {0, 0, level.height, level.width}; }
  [[nodiscard]] u32 index(Place place) const { return place.row * level.width + place.column; }
  [[nodiscard]] TileCode code(Place place) const { return level.tiles[index(place)]; }
  /// A tile's own letter, if it has one that can be drawn, and otherwise its role's.
  [[nodiscard]] std::string glyph(Place place) const;
  /// Whether it is floor with a letter that means something to the game, such as an enemy's.
  [[nodiscard]] bool is_dressed_floor(Place place) const;
  [[nodiscard]] Role role(Place place) const { return level.legend.tiles()[code(place)].role; }
  [[nodiscard]] bool is_fatal(Place place) const { return !losing.empty() && place == losing.path.back(); }
  /// Whether the causes name a tile other than that of the fatal step.
  [[nodiscard]] bool names_more() const {
    return !std::ranges::all_of(named, [&](Place place) { return is_fatal(place); });
  }

  const Explanation& level;
  Layout layout;
  Symbols symbols;
  Route winning;
  Route losing;
  std::vector<Place> named;   ///< By the causes that are told.
  std::vector<bool> trapped;  ///< In a dead end.
  std::vector<bool> reached;  ///< From the start. All false unless `shades_reach`.
  bool shades_reach;
  char32_t plain_floor = 0;  ///< The commonest letter of floor, which a mark may hide.
  Place focus{};
};

/// In the order of the caption's positions: "5x15 tiles" for rows and columns, and "15 tiles wide, 5 high"
/// for x and y.
std::string size_of(const Caption& caption, std::size_t height, std::size_t width);

/// "levels.txt: level 3, 5x15 tiles".
std::string heading(const Caption& caption, u32 height, u32 width);

/// "Breaks dead-end; undecided on missable.", or "Breaks no rule."
std::string outcome(const Explanation& explanation);

/// "1 region, 3 zones, 14 steps to win, progress 92%."
std::string scores(const Metrics& metrics);

}  // namespace softlock::draw
