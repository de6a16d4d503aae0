// The cells and comments in a line of CSV.
#pragma once

#include <string_view>
#include <utility>

#include "host/io/formats/strings.hpp"
#include "softlock/legend.hpp"

namespace softlock::io {

inline constexpr char no_separator = '\n';

/// The commonest of the separators outside quotes, or else the space.
char separator_of(std::string_view line);

/// As take_cell(), for a cell of any length.
std::string_view take_long_cell(std::string_view& line, char separator);

/// Removes a line's first cell, and returns it without its quotes and the blanks around it.
inline std::string_view take_cell(std::string_view& line, char separator) {
  if (line.size() > 1 && line[1] == separator && line[0] != separator && line[0] > '"') {
    return std::exchange(line, line.substr(2)).substr(0, 1);
  }
  return take_long_cell(line, separator);
}

bool has_a_word(std::string_view text);

/// Whether a line is a title after `;`, or what np.savetxt writes for a header or a footer.
bool is_comment(std::string_view line, const Legend& legend);

}  // namespace softlock::io
