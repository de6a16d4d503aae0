#pragma once

#include <filesystem>
#include <string>

#include "host/io/formats/strings.hpp"

namespace softlock::io {

/// The path that some text names. On Windows the text is UTF-8, which a path's own constructor does not
/// assume.
inline std::filesystem::path path_of(const std::string& text) {
#ifdef _WIN32
  const std::string valid = valid_utf8(text);
  return std::u8string(valid.begin(), valid.end());
#else
  return text;
#endif
}

/// With its dot, in lower case.
inline std::string extension_of(const std::string& path) {
  return lowered(path_of(path).extension().string());
}

}  // namespace softlock::io
