// The suggested fix on the map. Each edit has a frame, a key that moves has an arrow, and several edits have
// numbers.
#include "host/render/fix.hpp"
#include "host/render/svg.hpp"

namespace softlock::draw {
namespace {

void draw_square(Markup& svg, Point centre, double side, const char* fill, const char* stroke, double width) {
  svg << "<path d=\"M" << centre - Point{side, side} * 0.5 << "h" << side << "v" << side << "h" << -side
      << "z\" fill=\"" << fill << "\" stroke=\"" << stroke << "\" stroke-width=\"" << width << "\"/>";
}

/// It bows, so that it hides no straight corridor.
void draw_move(Markup& svg, Point from, Point to, double side, double width) {
  const Point bend = (from + to) * 0.5 + (to - from).turned_right() * 0.12;
  const Point way = (to - bend).unit();
  const Point tip = to - way * (side / 2);
  Markup path;
  path << "M" << from + (bend - from).unit() * 0.4 << "Q" << bend << " " << tip - way * (2 * width);
  svg << R"(<path fill="none" stroke="#fff" stroke-opacity=".7" stroke-width=")" << 1.8 * width << "\" d=\""
      << path.text() << R"("/><path fill="none" stroke=")" << paint::edit << "\" stroke-width=\"" << width
      << "\" stroke-dasharray=\"" << 2 * width << " " << width << "\" d=\"" << path.text()
      << "\"/><path fill=\"" << paint::edit << "\" d=\"";
  add_arrowhead(svg, tip, way * (4 * width));
  svg << "\"/>";
}

/// The new tile replaces wall or floor. Anything else is what the causes speak of, so it stays in sight: it
/// is struck out, or has the new tile in its corner.
void draw_change(Markup& svg, const Scene& scene, const Edit& edit, double side, double width) {
  const auto draw_new = [&](Point at, double size) {
    draw_square(svg, at, size, edit.new_tile == detail::code::wall ? paint::wall : "#fff", "#fff", 2 * width);
    draw_icon(svg, scene.level.legend, scene.symbols, edit.new_tile, at, 0.8 * size);
    draw_square(svg, at, size, "none", paint::edit, width);
  };
  const Point centre = scene.layout.centre(target_of(edit));
  if (edit.old_tile <= detail::code::floor) return draw_new(centre, side);
  const Point corner = Point{side, side} * 0.5;
  draw_square(svg, centre, side, "none", paint::edit, width);
  if (edit.new_tile != detail::code::floor) return draw_new(centre + corner, 0.7 * side);
  svg << "<path d=\"M" << centre - corner << "L" << centre + corner << "\" stroke=\"" << paint::edit
      << "\" stroke-width=\"" << width << "\"/>";
}

}  // namespace

void draw_fix(Markup& svg, const Scene& scene, double pixel) {
  const std::span<const Edit> edits = edits_of(scene.level);
  const double side = std::max(1.0, 14 * pixel);
  const double width = std::max(0.09, 2.2 * pixel);
  for (const Edit& edit : edits) {
    const Point centre = scene.layout.centre(target_of(edit));
    if (edit.kind == EditKind::move_key)
      draw_move(svg, scene.layout.centre(source_of(edit)), centre, side, width);
    draw_change(svg, scene, edit, side, width);
  }
  for (std::size_t i = 0; edits.size() > 1 && i < std::min(edits.size(), most_edits_listed); ++i) {
    const Point centre = scene.layout.centre(target_of(edits[i]));
    svg << "<g transform=\"translate(" << centre + Point{0.5, -0.5} * side << ")scale(" << side / 20
        << ")\"><circle r=\"6.5\" fill=\"" << paint::edit
        << R"("/><text y="3.3" font-size="9.5" font-weight="bold" text-anchor="middle" fill="#fff">)" << i + 1
        << "</text></g>";
  }
}

}  // namespace softlock::draw
