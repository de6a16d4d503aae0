// The parts of an explanation's picture. They use no ids and no style sheet, so many can share a page.
#pragma once

#include "host/render/markup.hpp"
#include "host/render/scene.hpp"

namespace softlock::draw {

namespace paint {
inline constexpr const char* ink = "#1f2937";
inline constexpr const char* faint = "#6b7280";
inline constexpr const char* wall = "#374151";
inline constexpr const char* winning = "#15803d";
inline constexpr const char* losing = "#ea580c";
inline constexpr const char* trapped = "#fbb6b6";
inline constexpr const char* fault = "#dc2626";
}  // namespace paint

/// The most rows and columns in a close-up or a thumbnail.
inline constexpr u32 close_up_side = 32;

inline constexpr const char* svg_font = "font-family=\"'DejaVu Sans',Verdana,sans-serif\"";

/// A picture, and its size in pixels.
struct Panel {
  std::string svg{};
  double width = 0;
  double height = 0;
};

const char* zone_tint(u32 zone);

/// Draws a tile's symbol in the square of one unit at x, y.
void draw_symbol(Markup& svg, const Scene& scene, TileCode code, double x, double y);

/// A window of the map, `cell` pixels to a tile, with rulers. `outlined` is framed if it is not empty.
Panel map_panel(const Scene& scene, Window window, double cell, Window outlined = {});

/// The zone graph, or the part of it around the scene's focus.
Panel graph_panel(const Scene& scene);

/// A picture of the map alone, or of the part around the focus, whose size does not grow with the level's.
std::string thumbnail(const Explanation& explanation);

}  // namespace softlock::draw
