// Tells from the first bytes of JSON whether it is one level or a list of them.
#pragma once

#include <string_view>

#include "softlock/legend.hpp"

namespace softlock::io {

struct JsonAxes {
  /// 2 for a level and 3 for a list of levels. It is what most of the tiles say, so that a bad one spoils
  /// only its level.
  std::size_t count = 0;
  bool unanimous = true;
  bool closed = false;  ///< Whether the first value has ended.

  bool may_be_channels = false;  ///< Whether an array of these lists would be taken for one level.
  bool is_a_batch = false;       ///< Whether they are several levels, whatever follows.
};

/// Of the first value in some text, which may be cut short.
JsonAxes axes_of_json(std::string_view head, const Legend& legend);

/// Whether a string has a line break with something on both sides, so that it is a level and no row.
bool has_several_lines(std::string_view text);

}  // namespace softlock::io
