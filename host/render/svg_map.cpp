// The map, drawn in units of one tile.
#include "host/render/svg.hpp"

namespace softlock::draw {
namespace {

constexpr std::array tints = {"#dbeafe", "#fef3c7", "#dcfce7", "#ede9fe", "#cffafe", "#e7e5e4", "#ecfccb"};
constexpr double least_symbol_pixels = 7;
constexpr u32 most_drawn_side = 1024;  // A larger level is sampled.
constexpr double top_margin = 16;

class MapPainter {
 public:
  MapPainter(Markup& svg, const Scene& scene, Window window, double cell)
      : svg_(svg),
        scene_(scene),
        window_(window),
        pixel_(1 / cell),
        detailed_(cell >= least_symbol_pixels),
        stride_(static_cast<u32>(detail::ceil_div(std::max(window.height, window.width), most_drawn_side))) {}

  void paint(Window outlined) {
    paint_ground();
    fill(paint::trapped, [&](Place place) { return scene_.trapped[scene_.index(place)]; });
    paint_route(scene_.winning, paint::winning, scene_.losing.empty() ? 1 : 0.5,
                scene_.losing.empty() ? 0 : 0.2);
    paint_route(scene_.losing, paint::losing, 1, 0);
    paint_features();
    for (const Place place : std::set(scene_.named.begin(), scene_.named.end())) {
      if (scene_.losing.empty() || place != scene_.losing.back()) ring(place, 1, true);
    }
    if (!scene_.losing.empty()) ring(scene_.losing.back(), 1.6, false);
    if (outlined.width != 0) {
      rectangle(outlined) << R"( fill="none" stroke="#2563eb" stroke-width=")" << 2 * pixel_ << "\"/>";
    }
  }

 private:
  Markup& rectangle(Window area) {
    return svg_ << "<rect x=\"" << area.left << "\" y=\"" << area.top << "\" width=\"" << area.width
                << "\" height=\"" << area.height << "\"";
  }

  /// One path for all the tiles that are `inside`, a run of a row at a time.
  template <class Inside>
  void fill(const char* colour, Inside inside) {
    Markup runs;
    const u32 right = window_.left + window_.width;
    for (u32 y = window_.top; y < window_.top + window_.height; y += stride_) {
      for (u32 x = window_.left; x < right; x += stride_) {
        const u32 first = x;
        while (x < right && inside(Place{y, x})) x += stride_;
        if (x != first)
          runs << "M" << first << " " << y << "h" << x - first << "v" << stride_ << "H" << first << "z";
      }
    }
    if (runs.text().empty()) return;
    svg_ << "<path fill=\"" << colour << "\"" << (detailed_ ? R"( shape-rendering="crispEdges")" : "")
         << " d=\"" << runs.text() << "\"/>";
  }

  void paint_ground() {
    const std::vector<u32>& labels = scene_.level.zones.labels;
    const auto zone = [&](Place place) { return labels.empty() ? 0 : labels[scene_.index(place)]; };
    rectangle(window_) << " fill=\"" << paint::wall << "\"/>";
    fill("#fff", [&](Place place) { return zone(place) == 0 && scene_.code(place) != detail::code::wall; });
    for (const char* tint : tints)
      fill(tint, [&](Place place) { return zone(place) != 0 && zone_tint(zone(place)) == tint; });
  }

  void paint_route(const std::vector<Place>& way, const char* colour, double weight, double shift) {
    Markup path;
    bool drawing = false;
    for (std::size_t i = 1; i < way.size(); ++i) {
      const bool visible = window_.holds(way[i - 1]) || window_.holds(way[i]);
      if (visible && !drawing) path << "M" << way[i - 1].column << " " << way[i - 1].row;
      drawing = visible;
      const bool straight = i + 1 < way.size() && window_.holds(way[i]) &&
                            way[i - 1].row + way[i + 1].row == 2 * way[i].row &&
                            way[i - 1].column + way[i + 1].column == 2 * way[i].column;
      if (visible && !straight) path << "L" << way[i].column << " " << way[i].row;
    }
    if (path.text().empty()) return;
    svg_ << "<path transform=\"translate(" << 0.5 + shift << " " << 0.5 + shift
         << ")\" fill=\"none\" stroke=\"" << colour << "\" stroke-width=\""
         << std::max(0.16 * weight, 1.5 * pixel_) << R"(" stroke-linejoin="round" stroke-linecap="round" d=")"
         << path.text() << "\"/>";
  }

  void paint_features() {
    std::map<std::string_view, Markup> dots;
    for (u32 y = window_.top; y < window_.top + window_.height; ++y) {
      for (u32 x = window_.left; x < window_.left + window_.width; ++x) {
        const TileCode code = scene_.code({y, x});
        if (code <= detail::code::floor) continue;
        if (detailed_) {
          draw_symbol(svg_, scene_, code, x, y);
        } else if (const Colour* colour = scene_.symbols.colour[code];
                   colour != nullptr || code <= detail::code::goal) {
          dots[colour != nullptr ? colour->rgb : paint::winning] << "M" << x << " " << y << "h.1";
        }
      }
    }
    for (const auto& [colour, path] : dots) {
      svg_ << R"svg(<path transform="translate(.45 .5)" stroke-linecap="round" stroke=")svg" << colour
           << "\" stroke-width=\"" << std::max(1.0, 4 * pixel_) << "\" d=\"" << path.text() << "\"/>";
    }
  }

  void ring(Place place, double weight, bool dashed) {
    if (!window_.holds(place)) return;
    const double width = std::max(0.07, 1.6 * pixel_) * weight;
    for (const bool halo : {true, false}) {
      svg_ << "<circle cx=\"" << place.column + 0.5 << "\" cy=\"" << place.row + 0.5 << "\" r=\""
           << std::max(0.68, 8 * pixel_) << R"(" fill="none" stroke=")" << (halo ? "#fff" : paint::fault)
           << "\" stroke-width=\"" << (halo ? width + 2 * pixel_ : width);
      if (dashed && !halo) svg_ << "\" stroke-dasharray=\"" << 2.5 * width << " " << width;
      svg_ << "\"/>";
    }
  }

  Markup& svg_;
  const Scene& scene_;
  Window window_;
  double pixel_;  ///< In tiles.
  bool detailed_;
  u32 stride_;
};

void draw_letter(Markup& svg, char letter, double x, double y, double size) {
  // Browsers misplace glyphs of under a pixel, so the text is set large and scaled down.
  svg << "<text transform=\"translate(" << x << " " << y << ")scale(.05)\" y=\"" << size * 7
      << "\" font-size=\"" << size * 20 << R"(" font-weight="bold" text-anchor="middle" fill="#fff">)"
      << letter << "</text>";
}

/// Numbers every so many rows and columns.
void draw_rulers(Markup& svg, Window window, Position origin, double cell, double left_margin) {
  std::int64_t every = 1;
  for (int i = 0; static_cast<double>(every) * cell < 30; ++i) every = i % 3 == 1 ? every / 2 * 5 : every * 2;
  svg << R"(<g font-size="10" fill=")" << paint::faint << "\">";
  for (u32 x = 0; x < window.width; ++x) {
    const std::int64_t column = detail::coordinates({0, window.left + x}, origin)[1];
    if (column % every == 0)
      svg << "<text x=\"" << left_margin + (x + 0.5) * cell << R"(" y="11" text-anchor="middle">)" << column
          << "</text>";
  }
  for (u32 y = 0; y < window.height; ++y) {
    const std::int64_t row = detail::coordinates({window.top + y, 0}, origin)[0];
    if (row % every == 0)
      svg << "<text x=\"" << left_margin - 4 << "\" y=\"" << top_margin + (y + 0.5) * cell + 3.5
          << R"(" text-anchor="end">)" << row << "</text>";
  }
  svg << "</g>";
}

}  // namespace

const char* zone_tint(u32 zone) { return tints[(zone - 1) % tints.size()]; }

void draw_symbol(Markup& svg, const Scene& scene, TileCode code, double x, double y) {
  const auto shape = [&](const char* outline, const char* colour) -> Markup& {
    return svg << "<path d=\"M" << x << " " << y << outline << "\" fill=\"" << colour << "\"";
  };
  constexpr const char* disc = "m.1 .5a.4 .4 0 0 0 .8 0a.4 .4 0 0 0-.8 0";
  constexpr const char* square = "m.04 .04h.92v.92h-.92z";
  constexpr std::array arrows = {"m.5 .15l.35 .65-.35-.16-.35 .16z", "m.85 .5l-.65 .35 .16-.35-.16-.35z",
                                 "m.5 .85l.35-.65-.35 .16-.35-.16z", "m.15 .5l.65 .35-.16-.35 .16-.35z"};
  const Colour* colour = scene.symbols.colour[code];
  const char glyph = scene.symbols.glyph[code];
  if (code == unknown_tile) {
    shape(square, paint::fault) << "/>";
    return draw_letter(svg, glyph, x + 0.5, y + 0.5, 0.7);
  }
  switch (scene.level.legend.tiles()[code].role) {
    case Role::start: shape(disc, paint::ink) << "/>"; return draw_letter(svg, glyph, x + 0.5, y + 0.5, 0.55);
    case Role::goal:
      if (colour != nullptr) shape(square, colour->rgb) << "/>";
      shape(disc, paint::winning) << R"( stroke="#fff" stroke-width=".05"/>)";
      return draw_letter(svg, glyph, x + 0.5, y + 0.5, 0.55);
    case Role::key:
      shape("m.02 .5a.3 .3 0 0 1 .59-.07h.37v.32h-.1v-.18h-.07v.14h-.1v-.14h-.1a.3 .3 0 0 1-.59-.07",
            colour->rgb)
          << R"( stroke="#fff" stroke-width=".03"/>)";
      return draw_letter(svg, glyph, x + 0.32, y + 0.47, 0.44);
    case Role::door:
      shape("m.08 .96v-.5a.42 .42 0 0 1 .84 0v.5z", colour->rgb) << "/>";
      return draw_letter(svg, glyph, x + 0.5, y + 0.56, 0.58);
    case Role::collapsing:
      shape(square, "#d6b48a") << "/>";
      shape("m.4 .04l.16 .26-.2 .2 .22 .2-.08 .26m-.14-.46l-.32 .06m.52-.26l.4 .08", "none")
          << R"( stroke="#713f12" stroke-width=".06"/>)";
      return;
    default: shape(arrows[code - detail::code::one_way], paint::ink) << "/>";
  }
}

Panel map_panel(const Scene& scene, Window window, double cell, Window outlined) {
  const Position origin = scene.level.caption.origin;
  const auto digits = [&](u32 row) {
    return std::to_string(detail::coordinates({row, 0}, origin)[0]).size();
  };
  const double left_margin =
      6 + 6.5 * static_cast<double>(std::max(digits(window.top), digits(window.top + window.height - 1)));
  Markup svg;
  draw_rulers(svg, window, origin, cell, left_margin);
  svg << "<svg x=\"" << left_margin << "\" y=\"" << top_margin << "\" width=\"" << window.width * cell
      << "\" height=\"" << window.height * cell << "\" viewBox=\"" << window.left << " " << window.top << " "
      << window.width << " " << window.height << R"(" preserveAspectRatio="none">)";
  MapPainter(svg, scene, window, cell).paint(outlined);
  svg << "</svg>";
  return {svg.text(), left_margin + window.width * cell + 8, top_margin + window.height * cell + 4};
}

}  // namespace softlock::draw
