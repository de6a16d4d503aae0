// The character and the colour that stand for each tile code.
#pragma once

#include <array>
#include <string>

#include "softlock/legend.hpp"

namespace softlock::draw {

struct Colour {
  const char* name;
  const char* rgb;
  int terminal;  ///< Of the 256.
};

/// Whether it is printable ASCII, a Latin, Greek or Cyrillic letter, an arrow, a box or a shape.
bool fills_one_column(char32_t character);

/// Wall is `#` and floor is `.`, unless the legend gives those another role. Any other tile keeps the
/// legend's own character if it has one that fills a single column. Things that belong together share a
/// colour: a key and its doors, the ends of a link, a switch and its blocks.
struct Symbols {
  explicit Symbols(const Legend& legend);

  std::array<std::string, 256> glyph{};
  std::array<const Colour*, 256> colour{};

  // The marks of a terminal's map, which no tile has.
  std::string route;
  std::string trapped;
};

}  // namespace softlock::draw
