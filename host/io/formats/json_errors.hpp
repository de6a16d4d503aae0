#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "host/io/formats/strings.hpp"

namespace softlock::io {

/// The cause in a parse error of nlohmann's, without its code, its place or the token, which may be long.
inline std::string json_cause(const std::exception& error) {
  std::string_view text = error.what();
  const std::size_t dash = text.find(" - ");
  text.remove_prefix(dash != std::string_view::npos ? dash + 3 : text.find("] ") + 2);
  return "not valid JSON: " + printable(text.substr(0, std::min(text.find("; last read"), std::size_t{120})));
}

}  // namespace softlock::io
