#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "softlock/files.hpp"

namespace softlock::io {

/// The format that a path's extension promises, if any.
std::optional<FileFormat> format_of_path(const std::string& path);

/// The only line of an empty batch of text or CSV. A file of no bytes is what a generator leaves when it
/// fails.
inline constexpr std::string_view no_levels_title = "; no levels";

inline std::string_view format_name(FileFormat format) {
  constexpr std::array names = {".npy",       "text",     ".npz",  "CSV", "JSON",
                                "JSON Lines", "MovingAI", "Tiled", "LDtk"};
  return names[static_cast<std::size_t>(format)];
}

}  // namespace softlock::io
