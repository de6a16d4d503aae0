// What the terminal's map and the SVG have in common.
#pragma once

#include <array>

#include "host/render/words.hpp"

namespace softlock::draw {

using detail::u32;

struct Colour {
  const char* name;
  const char* rgb;
  int terminal;  ///< Of the 256.
};

/// A character for each tile code, and a colour for each key and lock. The built-in legend keeps its own
/// characters. A door takes the colour of its first key and, if that is free, its letter in upper case.
struct Symbols {
  explicit Symbols(const Legend& legend);

  std::array<char, 256> glyph{};
  std::array<const Colour*, 256> colour{};
};

/// A rectangle of tiles.
struct Window {
  u32 top = 0;
  u32 left = 0;
  u32 height = 0;
  u32 width = 0;

  [[nodiscard]] bool holds(Place place) const {
    return place.row - top < height && place.column - left < width;
  }
};

/// An explanation's marks, by tile.
struct Scene {
  explicit Scene(const Explanation& subject);

  /// As much of the level as fits, around the fatal step or the first tile that a cause names.
  [[nodiscard]] Window window(u32 side) const;
  [[nodiscard]] Window whole() const { return {0, 0, level.height, level.width}; }
  [[nodiscard]] u32 index(Place place) const { return place.row * level.width + place.column; }
  [[nodiscard]] TileCode code(Place place) const { return level.tiles[index(place)]; }
  [[nodiscard]] Role role(Place place) const { return level.legend.tiles()[code(place)].role; }

  const Explanation& level;
  Symbols symbols;
  std::vector<Place> winning;  ///< From the start. Either may be empty.
  std::vector<Place> losing;
  std::vector<Place> named;  ///< By the causes.
  std::vector<bool> trapped;
  Place focus{};
};

/// "levels.txt: level 3, 5x15 tiles".
std::string heading(const Caption& caption, u32 height, u32 width);

/// "breaks dead-end; undecided on missable", or that it breaks no rule.
std::string outcome(const Explanation& explanation);

/// "1 region, 3 zones, 14 steps to win, 92% entered".
std::string scores(const Metrics& metrics);

/// Lines of at most `width` characters, broken at spaces where there are any.
std::vector<std::string> wrap(std::string_view text, std::size_t width);

}  // namespace softlock::draw
