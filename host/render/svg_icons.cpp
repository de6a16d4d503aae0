// An icon for each role, in a square of one unit. Shape alone tells the roles apart.
#include "host/render/svg.hpp"

namespace softlock::draw {
namespace {

constexpr const char* own = "own";  ///< The colour of the tile's kind.
constexpr const char* white = "#fff";
constexpr const char* none = "none";
constexpr const char* whole_tile = "";

constexpr const char* disc = "m.04 .5a.46 .46 0 0 0 .92 0a.46 .46 0 0 0-.92 0";
constexpr const char* square = "m.04 .04h.92v.92h-.92z";
constexpr const char* inner_square = "m.1 .1h.8v.8h-.8z";

struct Shape {
  const char* path;  ///< From the square's corner.
  const char* fill;
  const char* stroke = nullptr;
  double width = 0.06;
  const char* more = "";
};

struct Letter {
  const char* colour = nullptr;
  double size = 0.64;
  Point at = {0.5, 0.5};
};

struct Icon {
  std::vector<Shape> shapes{};
  Letter letter{};
};

Icon icon_of(const Legend& legend, TileCode code) {
  if (code == unknown_tile) return {{{square, paint::fault}}, {white}};
  switch (legend.tiles()[code].role) {
    case Role::wall:
    case Role::floor: break;
    case Role::start: return {{{disc, paint::ink}}, {white}};
    case Role::goal:
      if (legend.tiles()[code].lock.empty()) return {{{disc, paint::winning}}, {white}};
      return {{{whole_tile, own}, {"m.1 .5a.4 .4 0 0 0 .8 0a.4 .4 0 0 0-.8 0", paint::winning, white}},
              {white, 0.58}};
    case Role::one_way_north: return {{{"m.5 .1l.4 .75-.4-.18-.4 .18z", paint::ink}}};
    case Role::one_way_east: return {{{"m.9 .5l-.75 .4 .18-.4-.18-.4z", paint::ink}}};
    case Role::one_way_south: return {{{"m.5 .9l.4-.75-.4 .18-.4-.18z", paint::ink}}};
    case Role::one_way_west: return {{{"m.1 .5l.75 .4-.18-.4 .18-.4z", paint::ink}}};
    case Role::collapsing:
      return {{{whole_tile, "#d6b48a"},
               {"m.4 .04l.16 .26-.2 .2 .22 .2-.08 .26m-.14-.46l-.32 .06m.52-.26l.4 .08", none, "#713f12"}}};
    case Role::key:
      return {
          {{"m-.04 .5a.37 .37 0 0 1 .73-.09h.35v.4h-.12v-.22h-.06v.16h-.11v-.16h-.06a.37 .37 0 0 1-.73-.09",
            own, white, 0.03}},
          {white, 0.58, {0.33, 0.47}}};
    case Role::door: return {{{"m.05 .98v-.51a.45 .45 0 0 1 .9 0v.51z", own}}, {white, 0.64, {0.5, 0.56}}};
    case Role::stairs: return {{{"m.02 .98v-.32h.2v-.32h.2v-.32h.56v.96z", own}}, {white, 0.6, {0.66, 0.6}}};
    case Role::teleport: return {{{"m.5-.06l.56 .56-.56 .56-.56-.56z", own, white, 0.03}}, {white, 0.56}};
    case Role::arrival: return {{{"m.5 0l.5 .5-.5 .5-.5-.5z", white, own, 0.1}}, {own, 0.56}};
    case Role::ice:
      return {{{whole_tile, paint::ice, nullptr, 0, R"( fill-opacity=".6")"},
               {"m.22 .52l.3-.3m-.06 .56l.32-.32", none, "#0284c7", 0.04}}};
    case Role::block_switch:
      return {{{"m.02 .98l.12-.62h.72l.12 .62z", own},
               {"m.46 .4l.24-.26m0 0a.05 .05 0 1 1 .01 .01", none, own, 0.12}},
              {white, 0.56, {0.5, 0.66}}};
    case Role::raised:
      return {{{square, own},
               {"m.04 .96h.92v-.92l-.13 .13v.66h-.66z", "#000", nullptr, 0, R"( fill-opacity=".4")"}},
              {white, 0.6, {0.45, 0.45}}};
    case Role::lowered:
      return {{{inner_square, white, own, 0.1, R"( stroke-dasharray=".2 .12")"}}, {own, 0.6}};
    case Role::deadly:
      return {{{whole_tile, paint::deadly}, {"m.27 .27l.46 .46m0-.46l-.46 .46", none, "#fdba74", 0.12}}};
    case Role::ladder: return {{{"m.25 0v1m.5-1v1m-.5-.75h.5m-.5 .5h.5", none, "#92400e", 0.1}}};
    case Role::rope: return {{{"m0 .2q.25 .14 .5 0t.5 0", none, "#92400e", 0.1}}};
    case Role::platform: return {{{"h1v.24h-1z", paint::wall}}};
  }
  return {};
}

}  // namespace

bool is_ground(const Legend& legend, TileCode code) {
  return !detail::is_one_way(code) && icon_of(legend, code).letter.colour == nullptr;
}

void draw_icons(Markup& svg, const Legend& legend, const Symbols& symbols, TileCode code,
                std::span<const Point> centres) {
  const Icon icon = icon_of(legend, code);
  const auto colour = [&](std::string_view wanted) {
    return wanted == own ? symbols.colour[code]->rgb : wanted;
  };
  for (const Shape& shape : icon.shapes) {
    const char* path = *shape.path == '\0' ? Layout(legend.spec().movement).outline() : shape.path;
    svg << "<path fill=\"" << colour(shape.fill) << "\"" << shape.more;
    if (shape.stroke != nullptr)
      svg << " stroke=\"" << colour(shape.stroke) << "\" stroke-width=\"" << shape.width << "\"";
    svg << " d=\"";
    for (const Point centre : centres) svg << "M" << centre - Point{0.5, 0.5} << path;
    svg << "\"/>";
  }
  const Letter& letter = icon.letter;
  if (letter.colour == nullptr) return;
  // Browsers misplace glyphs of under a pixel, so the text is set large and scaled down.
  svg << R"svg(<g transform="scale(.05)" font-weight="bold" text-anchor="middle" font-size=")svg"
      << letter.size * 20 << "\" fill=\"" << colour(letter.colour) << "\">";
  for (const Point centre : centres) {
    const Point at = (centre - Point{0.5, 0.5} + letter.at + Point{0, letter.size * 0.35}) * 20;
    svg << "<text x=\"" << at.x << "\" y=\"" << at.y << "\">" << Escaped{symbols.glyph[code]} << "</text>";
  }
  svg << "</g>";
}

void draw_icon(Markup& svg, const Legend& legend, const Symbols& symbols, TileCode code, Point centre,
               double size) {
  svg << "<g transform=\"translate(" << centre << ")scale(" << size << ")\">";
  draw_icons(svg, legend, symbols, code, std::array{Point{}});
  svg << "</g>";
}

}  // namespace softlock::draw
