#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/io/formats/strings.hpp"

namespace softlock::io {

/// Lines of at most `width` characters, broken at spaces where there are any.
inline std::vector<std::string> wrap(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  while (text.size() > width) {
    std::size_t end = text.rfind(' ', width);
    if (end == std::string_view::npos) end = clipped(text, width).size();
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(text[end] == ' ' ? end + 1 : end);
  }
  lines.emplace_back(text);
  return lines;
}

}  // namespace softlock::io
