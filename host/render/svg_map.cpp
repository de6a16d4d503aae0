// The map, drawn in units of one tile.
#include "host/io/formats/floors.hpp"
#include "host/render/svg.hpp"

namespace softlock::draw {
namespace {

constexpr std::array tints = {"#dbeafe", "#fae8ff", "#dcfce7", "#ede9fe", "#cffafe", "#e7e5e4", "#ecfccb"};
constexpr double least_symbol_pixels = 7;
constexpr u32 most_drawn_side = 1024;  // A larger level is sampled.
constexpr double top_margin = 16;

class MapPainter {
 public:
  MapPainter(Markup& svg, const Scene& scene, Window window, double cell)
      : svg_(svg),
        scene_(scene),
        layout_(scene.layout),
        window_(window),
        pixel_(1 / cell),
        detailed_(cell >= least_symbol_pixels),
        stride_(static_cast<u32>(detail::ceil_div(std::max(window.height, window.width), most_drawn_side))) {}

  void paint(Window outlined) {
    paint_ground();
    fill(paint::reached,
         [&](Place place) { return scene_.reached[scene_.index(place)] && !is_shown_as_ice(place); });
    const std::map<TileCode, std::vector<Point>> features = list_features();
    paint_features(features, true);
    svg_ << R"(<g opacity=".85">)";  // Ice and cracks show through.
    fill(paint::trapped, [&](Place place) { return scene_.trapped[scene_.index(place)]; });
    svg_ << "</g>";
    paint_wraps();
    const double width = std::max(0.12, 2 * pixel_);
    const double offset = detailed_ ? 0.13 : 0;
    draw_route(svg_, layout_, scene_.winning, window_,
               scene_.losing.empty() ? Pen{paint::winning, width, offset, pixel_}
                                     : Pen{paint::winning, width * 0.6, 0.34, pixel_});
    draw_route(svg_, layout_, scene_.losing, window_, {paint::losing, width, offset, pixel_});
    paint_features(features, false);
    if (detailed_) paint_floor_letters();
    for (const Place place : std::set(scene_.named.begin(), scene_.named.end())) {
      if (!scene_.is_fatal(place)) ring(place, 1, true);
    }
    if (!scene_.losing.empty()) ring(scene_.losing.path.back(), 1.6, false);
    draw_fix(svg_, scene_, pixel_);
    if (outlined.width != 0) {
      rectangle(outlined) << R"( fill="none" stroke="#2563eb" stroke-width=")" << 2 * pixel_ << "\"/>";
    }
  }

 private:
  Markup& rectangle(Window area) {
    const Box box = layout_.box(area);
    return svg_ << "<rect x=\"" << box.corner.x << "\" y=\"" << box.corner.y << "\" width=\"" << box.size.x
                << "\" height=\"" << box.size.y << "\"";
  }

  template <class Visit>
  void for_each_place(Visit visit) const {
    for (u32 y = window_.top; y < window_.top + window_.height; ++y) {
      for (u32 x = window_.left; x < window_.left + window_.width; ++x) visit(Place{y, x});
    }
  }

  /// Hexes that are too small to make out are drawn as rectangles.
  [[nodiscard]] bool draws_hexes() const { return detailed_ && layout_.is_hex(); }

  /// One path for all the tiles that are `inside`.
  template <class Inside>
  void fill(const char* colour, Inside inside) {
    const Markup tiles = draws_hexes() ? hexes(inside) : runs(inside);
    if (tiles.text().empty()) return;
    svg_ << "<path fill=\"" << colour << "\"";
    if (draws_hexes()) {
      svg_ << R"( stroke="#9ca3af" stroke-width=")" << 0.5 * pixel_ << "\"";
    } else if (layout_.is_hex()) {
      svg_ << " transform=\"scale(" << (layout_.has_hex_rows() ? "1 .86603" : ".86603 1") << ")\"";
    } else if (detailed_) {
      svg_ << R"( shape-rendering="crispEdges")";
    }
    svg_ << " d=\"" << tiles.text() << "\"/>";
  }

  template <class Inside>
  [[nodiscard]] Markup hexes(Inside inside) const {
    Markup path;
    for_each_place([&](Place place) {
      if (inside(place)) path << "M" << layout_.centre(place) - Point{0.5, 0.5} << layout_.outline();
    });
    return path;
  }

  template <class Inside>
  [[nodiscard]] Markup runs(Inside inside) const {
    Markup path;
    const u32 right = window_.left + window_.width;
    for (u32 y = window_.top; y < window_.top + window_.height; y += stride_) {
      for (u32 x = window_.left; x < right; x += stride_) {
        const u32 first = x;
        while (x < right && inside(Place{y, x})) x += stride_;
        if (x != first)
          path << "M" << first << " " << y << "h" << x - first << "v" << stride_ << "H" << first << "z";
      }
    }
    return path;
  }

  void paint_ground() {
    const std::vector<u32>& labels = scene_.level.zones.labels;
    const auto zone = [&](Place place) { return labels.empty() ? 0 : labels[scene_.index(place)]; };
    const auto is = [&](Role role) {
      return [this, wanted = scene_.level.legend.find({role})](Place place) {
        return wanted != unknown_tile && scene_.code(place) == wanted;
      };
    };
    if (draws_hexes()) {
      fill(paint::wall, is(Role::wall));
    } else {
      rectangle(window_) << " fill=\"" << paint::wall << "\"/>";
    }
    fill("#fff", [&](Place place) { return zone(place) == 0 && scene_.code(place) != detail::code::wall; });
    for (const char* tint : tints)
      fill(tint, [&](Place place) { return zone(place) != 0 && zone_tint(zone(place)) == tint; });
    if (detailed_) return;
    fill(paint::ice, is(Role::ice));
    fill(paint::deadly, is(Role::deadly));
  }

  [[nodiscard]] bool is_shown_as_ice(Place place) const {
    return !detailed_ && scene_.role(place) == Role::ice;
  }

  void paint_floor_letters() {
    Markup letters;
    for_each_place([&](Place place) {
      if (!scene_.is_dressed_floor(place)) return;
      const Point at = (layout_.centre(place) + Point{0, 0.2}) * 20;
      letters << "<text x=\"" << at.x << "\" y=\"" << at.y << "\">" << Escaped{scene_.glyph(place)}
              << "</text>";
    });
    if (letters.text().empty()) return;
    svg_ << R"svg(<g transform="scale(.05)" text-anchor="middle" font-size="12" fill=")svg" << paint::faint
         << "\">" << letters.text() << "</g>";
  }

  void paint_wraps() {
    const Movement& movement = scene_.level.legend.spec().movement;
    if (movement.wrap == Movement::Wrap::none) return;
    const u32 height = scene_.level.height;
    const u32 width = scene_.level.width;
    svg_ << "<path stroke=\"" << paint::wrap << "\" stroke-width=\"" << 6 * pixel_ << "\" d=\"";
    if (movement.wraps_x()) svg_ << "M0 0V" << height << "M" << width << " 0V" << height;
    if (movement.wraps_y()) svg_ << "M0 0H" << width << "M0 " << height << "H" << width;
    svg_ << "\"/>";
  }

  /// Where tiles are too small for icons, only keys, locks, links, switches, blocks, starts and goals count.
  [[nodiscard]] std::map<TileCode, std::vector<Point>> list_features() const {
    std::map<TileCode, std::vector<Point>> features;
    for_each_place([&](Place place) {
      const TileCode code = scene_.code(place);
      if (code <= detail::code::floor) return;
      if (detailed_ || code <= detail::code::goal || scene_.symbols.colour[code] != nullptr)
        features[code].push_back(layout_.centre(place));
    });
    return features;
  }

  void paint_features(const std::map<TileCode, std::vector<Point>>& features, bool ground) {
    for (const auto& [code, centres] : features) {
      if (is_ground(scene_.level.legend, code) != ground) continue;
      if (detailed_) {
        draw_icons(svg_, scene_.level.legend, scene_.symbols, code, centres);
        continue;
      }
      const Colour* colour = scene_.symbols.colour[code];
      svg_ << R"(<path stroke-linecap="round" stroke=")" << (colour != nullptr ? colour->rgb : paint::winning)
           << "\" stroke-width=\"" << std::max(1.0, 5 * pixel_) << "\" d=\"";
      for (const Point centre : centres) svg_ << "M" << centre << "h.01";
      svg_ << "\"/>";
    }
  }

  void ring(Place place, double weight, bool dashed) {
    if (!window_.holds(place)) return;
    const double width = std::max(0.07, 1.6 * pixel_) * weight;
    for (const bool halo : {true, false}) {
      svg_ << "<circle cx=\"" << layout_.centre(place).x << "\" cy=\"" << layout_.centre(place).y << "\" r=\""
           << std::max(0.76, 8 * pixel_) << R"(" fill="none" stroke=")" << (halo ? "#fff" : paint::fault)
           << "\" stroke-width=\"" << (halo ? width + 2 * pixel_ : width);
      if (dashed && !halo) svg_ << "\" stroke-dasharray=\"" << 2.5 * width << " " << width;
      svg_ << "\"/>";
    }
  }

  Markup& svg_;
  const Scene& scene_;
  const Layout& layout_;
  Window window_;
  double pixel_;  ///< In tiles.
  bool detailed_;
  u32 stride_;
};

/// Numbers every so many rows and columns, as the floor at the window's top or left edge has them.
void draw_rulers(Markup& svg, const Scene& scene, Window window, double cell, double left_margin) {
  const Caption& caption = scene.level.caption;
  const auto pixel_of = [&](u32 y, u32 x) {
    return (scene.layout.centre({window.top + y, window.left + x}) - scene.layout.box(window).corner) * cell;
  };
  const auto numbers_at = [&](Place place) -> std::optional<std::array<std::int64_t, 2>> {
    if (caption.floors.empty()) return detail::coordinates(place, caption.origin);
    const Floor* floor = io::floor_at(caption.floors, place.row, place.column);
    return floor == nullptr ? std::nullopt : std::optional(detail::coordinates(place, origin_for(*floor)));
  };
  std::int64_t every = 1;
  for (int i = 0; static_cast<double>(every) * cell < 30; ++i) every = i % 3 == 1 ? every / 2 * 5 : every * 2;
  svg << R"(<g font-size="10" fill=")" << paint::faint << "\">";
  for (u32 x = 0; x < window.width; ++x) {
    const auto numbers = numbers_at({window.top, window.left + x});
    if (numbers && (*numbers)[1] % every == 0)
      svg << "<text x=\"" << left_margin + pixel_of(0, x).x << R"(" y="11" text-anchor="middle">)"
          << (*numbers)[1] << "</text>";
  }
  for (u32 y = 0; y < window.height; ++y) {
    const auto numbers = numbers_at({window.top + y, window.left});
    if (numbers && (*numbers)[0] % every == 0)
      svg << "<text x=\"" << left_margin - 4 << "\" y=\"" << top_margin + pixel_of(y, 0).y + 3.5
          << R"(" text-anchor="end">)" << (*numbers)[0] << "</text>";
  }
  svg << "</g>";
}

/// A floor's part of a window, in pixels from that window's corner.
Box floor_box(const Scene& scene, Window window, Window part, double cell) {
  const Box box = scene.layout.box(part);
  return {(box.corner - scene.layout.box(window).corner) * cell, box.size * cell};
}

/// Writes the end of each floor's title, as far as there is room, over a line as wide as the floor. Floors
/// that lie one below another have their titles so too. Returns the height of them all.
double draw_floor_titles(Markup& svg, const Scene& scene, Window window, double cell, double left_margin) {
  constexpr double letter_width = 6;
  constexpr double line_height = 15;
  std::multimap<u32, const Floor*> by_row;
  for (const Floor& floor : scene.level.caption.floors) by_row.emplace(floor.row, &floor);
  std::vector<double> taken(window.width);  // By column: how far down its titles go.
  double height = 0;
  for (const auto& [row, floor] : by_row) {
    const Window part = window.on(*floor);
    if (part.width == 0) continue;
    const Box box = floor_box(scene, window, part, cell);
    const std::u32string title = io::code_points(io::printable(floor->title));
    const std::size_t letters = std::min(title.size(), static_cast<std::size_t>(box.size.x / letter_width));
    if (letters == 0 || box.size.y < line_height) continue;
    std::string shown;
    for (const char32_t letter : title.substr(title.size() - letters)) shown += io::utf8_of(letter);
    const auto columns = std::span(taken).subspan(part.left - window.left, part.width);
    const double bottom = std::ranges::max(columns) + line_height;
    std::ranges::fill(columns, bottom);
    height = std::max(height, bottom);
    const Point at = {left_margin + box.corner.x + 1, bottom - 1.5};
    svg << "<text x=\"" << at.x << "\" y=\"" << at.y - 3 << R"(" font-size="10">)" << Escaped{shown}
        << "</text><path stroke=\"" << paint::faint << "\" d=\"M" << at << "h" << box.size.x - 2 << "\"/>";
  }
  return height;
}

void draw_floor_frames(Markup& svg, const Scene& scene, Window window, double cell, double left_margin) {
  for (const Floor& floor : scene.level.caption.floors) {
    const Window part = window.on(floor);
    if (part.width == 0) continue;
    const Box box = floor_box(scene, window, part, cell);
    svg << "<rect x=\"" << left_margin + box.corner.x << "\" y=\"" << top_margin + box.corner.y
        << "\" width=\"" << box.size.x << "\" height=\"" << box.size.y
        << R"(" fill="none" stroke="#fff" stroke-dasharray="3 3"/>)";
  }
}

}  // namespace

const char* zone_tint(u32 zone) { return tints[(zone - 1) % tints.size()]; }

Panel map_panel(const Scene& scene, Window window, double cell, Window outlined) {
  const Position origin = scene.level.caption.origin;
  const auto digits = [&](u32 row) {
    return std::to_string(detail::coordinates({row, 0}, origin)[0]).size();
  };
  const double left_margin =
      6 + 6.5 * static_cast<double>(std::max(digits(window.top), digits(window.top + window.height - 1)));
  Markup svg;
  const double titles = draw_floor_titles(svg, scene, window, cell, left_margin);
  if (titles > 0) svg << "<g transform=\"translate(0 " << titles << ")\">";
  draw_rulers(svg, scene, window, cell, left_margin);
  const Box box = scene.layout.box(window);
  const Point size = box.size * cell;
  svg << "<svg x=\"" << left_margin << "\" y=\"" << top_margin << "\" width=\"" << size.x << "\" height=\""
      << size.y << "\" viewBox=\"" << box.corner << " " << box.size << R"(" preserveAspectRatio="none">)";
  MapPainter(svg, scene, window, cell).paint(outlined);
  svg << "</svg>";
  draw_floor_frames(svg, scene, window, cell, left_margin);
  if (titles > 0) svg << "</g>";
  return {svg.text(), left_margin + size.x + 8, titles + top_margin + size.y + 4};
}

}  // namespace softlock::draw
