// The parts of an explanation's picture. They use no ids and no style sheet, so many can share a page.
#pragma once

#include <bitset>
#include <span>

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
inline constexpr const char* reached = "#fde68a";
inline constexpr const char* fault = "#dc2626";
inline constexpr const char* edit = "#0369a1";
inline constexpr const char* ice = "#7dd3fc";
inline constexpr const char* deadly = "#7f1d1d";
inline constexpr const char* wrap = "#06b6d4";
}  // namespace paint

/// The most rows and columns in a close-up. A thumbnail may have twice as many.
inline constexpr u32 close_up_side = 32;

inline constexpr const char* svg_font = "font-family=\"'DejaVu Sans',Verdana,sans-serif\"";

inline Markup& operator<<(Markup& svg, Point point) { return svg << point.x << " " << point.y; }

/// A picture, and its size in pixels.
struct Panel {
  std::string svg{};
  double width = 0;
  double height = 0;
};

/// Which routes take a sort of step.
struct ByRoutes {
  bool winning = false;
  bool losing = false;
};

/// What some pictures hold, and so what their key must explain.
struct Contents {
  void add(const Scene& scene, Window window);

  std::bitset<256> codes{};
  LinkNames link_names{};  ///< With "..." where levels differ.
  bool win = false;
  bool loss = false;
  bool reach = false;
  bool named = false;
  bool edit = false;
  ByRoutes link{};
  ByRoutes flip{};
};

const char* zone_tint(u32 zone);

/// Whether a tile's icon is ground, which a route runs over rather than under.
bool is_ground(const Legend& legend, TileCode code);

/// Draws a tile's icon, one unit wide, around each of these points.
void draw_icons(Markup& svg, const Legend& legend, const Symbols& symbols, TileCode code,
                std::span<const Point> centres);

/// Draws one, `size` units wide.
void draw_icon(Markup& svg, const Legend& legend, const Symbols& symbols, TileCode code, Point centre,
               double size);

/// A filled arrowhead as a path: `along` runs from the middle of its base to its tip.
void add_arrowhead(Markup& path, Point tip, Point along);

/// How a route is drawn, in units of one tile.
struct Pen {
  const char* colour;
  double width;
  double offset;  ///< To the right of the tiles' centres, so that the way back lies beside the way there.
  double pixel;
};

void draw_route(Markup& svg, const Layout& layout, const Route& route, Window window, const Pen& pen);

/// The edits of the suggested fix, over a map in units of one tile. `pixel` is in tiles.
void draw_fix(Markup& svg, const Scene& scene, double pixel);

/// A window of the map, `cell` pixels to a tile, with rulers. `outlined` is framed if it is not empty.
Panel map_panel(const Scene& scene, Window window, double cell, Window outlined = {});

/// The zone graph, from the start down.
Panel graph_panel(const Scene& scene);

/// The key to marks and icons, in lines of up to `width` pixels.
Panel key_panel(const Legend& legend, const Contents& contents, double width);

/// A panel as a picture of its own.
std::string document(const Panel& panel, std::string_view title);

struct Thumbnail {
  std::string svg{};
  bool is_wide = false;  ///< It has more columns than a close-up.
  bool is_part = false;
};

/// A picture of the map alone, or of the part that the causes name, whose size does not grow with the
/// level's.
Thumbnail thumbnail(const Explanation& explanation, Contents& contents);

}  // namespace softlock::draw
