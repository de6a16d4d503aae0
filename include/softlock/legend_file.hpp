#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "softlock/error.hpp"
#include "softlock/files.hpp"
#include "softlock/legend.hpp"

// Part of softlock::io. docs/legends.md describes the format.

namespace softlock {

/// What a legend file calls each Role.
inline constexpr std::array<std::string_view, 22> role_names = {
    "wall",          "floor",        "start",      "goal",    "one-way-north", "one-way-east",
    "one-way-south", "one-way-west", "collapsing", "key",     "door",          "stairs",
    "teleport",      "arrival",      "ice",        "switch",  "raised",        "lowered",
    "deadly",        "ladder",       "rope",       "platform"};

/// What it calls each Movement::Grid, Movement::Wrap and Movement::View.
inline constexpr std::array<std::string_view, 6> grid_names = {
    "square", "diagonal", "hex-odd-rows", "hex-even-rows", "hex-odd-columns", "hex-even-columns"};
inline constexpr std::array<std::string_view, 4> wrap_names = {"none", "x", "y", "both"};
inline constexpr std::array<std::string_view, 2> view_names = {"top", "side"};

/// A legend that is compiled into the library.
struct Preset {
  std::string_view name;
  std::string_view toml;
};

/// "builtin" first. docs/legends.md lists them.
std::vector<Preset> presets();

/// Reads a legend from TOML text. Throws bad_legend, with `name`, the line and the cause.
Legend parse_legend(std::string_view toml, const std::string& name = "legend");

/// The TOML of the preset of that name, or else of that file, to keep or send elsewhere. Throws bad_legend.
std::string legend_text(const std::string& preset_or_path);

/// The preset of that name, or else the legend in that file. Throws bad_legend.
///
///     softlock::Validator validator(softlock::load_legend("pcgrl-zelda"));
Legend load_legend(const std::string& preset_or_path);

/// A legend file for a user to finish. It lists every tile, class, entity and layer in these level files,
/// as a question with a suggestion, or with a role where a name leaves little doubt.
///
/// A file or level that cannot be read becomes a note in the legend, which `on_note` is given too. Throws
/// bad_file if no file can be read.
std::string starter_legend(const std::vector<std::string>& paths, const ReadOptions& options = {},
                           const std::function<void(std::string_view)>& on_note = {});

}  // namespace softlock
