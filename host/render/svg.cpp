// Puts an explanation's picture together.
#include "host/render/svg.hpp"

#include <cmath>

#include "host/render/fix.hpp"
#include "host/render/sheet.hpp"

namespace softlock {
namespace draw {
namespace {

constexpr double largest_cell = 36;
constexpr double legible_cell = 18;  // The least at which an icon's letter is easy to read.
constexpr double usual_map = 720;
constexpr double largest_picture = 64 * legible_cell;
constexpr double widest_sheet = 1700;

/// Whole pixels where it can be, so that tiles have sharp edges.
double cell_size(Window window, double pixels) {
  const double cell = std::min(largest_cell, pixels / std::max(window.height, window.width));
  return cell < 7 ? cell : std::floor(cell);
}

}  // namespace

std::string document(const Panel& panel, std::string_view title) {
  Markup svg;
  const double width = std::ceil(panel.width);
  const double height = std::ceil(panel.height);
  svg << R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width=")" << width << "\" height=\"" << height
      << "\" viewBox=\"0 0 " << width << " " << height << "\" " << svg_font << R"( font-size="13" fill=")"
      << paint::ink << "\"><title>" << Escaped{title}
      << R"(</title><rect width="100%" height="100%" fill="#fff"/>)"
      << "\n"
      << panel.svg << "</svg>\n";
  return svg.text();
}

Thumbnail thumbnail(const Explanation& explanation, Contents& contents) {
  const Scene scene(explanation);
  const Window window = scene.window_on_named(close_up_side, 2 * close_up_side);
  contents.add(scene, window);
  constexpr double least_cell = 16;
  const double cell = std::max(least_cell, cell_size(window, least_cell * close_up_side));
  return {document(map_panel(scene, window, cell), explanation.caption.title), window.width > close_up_side,
          window.height < explanation.height || window.width < explanation.width};
}

}  // namespace draw

std::string to_svg(const Explanation& explanation) {
  using namespace draw;
  const Scene scene(explanation);
  const double cell = std::max(cell_size(scene.whole(), usual_map),
                               std::min(legible_cell, cell_size(scene.whole(), largest_picture)));
  const bool too_fine = cell < legible_cell;
  const Window part = too_fine ? scene.window(close_up_side) : Window{};
  const Panel map = map_panel(scene, scene.whole(), cell, part);
  const Panel close_up = too_fine ? map_panel(scene, part, legible_cell) : Panel{};
  const Panel graph = graph_panel(scene);
  Contents contents;
  contents.add(scene, scene.whole());
  const Panel key = key_panel(explanation.legend, contents, std::max({map.width, close_up.width, 560.0}));
  const std::string title = heading(explanation.caption, explanation.height, explanation.width);

  const bool abreast = key.width + graph.width <= widest_sheet;
  Sheet sheet(abreast ? key.width + graph.width : std::max(key.width, graph.width));
  const bool judged = explanation.verdict.status == Status::judged;
  sheet.write_summary(title, outcome(explanation) + (judged ? " " + scores(explanation.metrics) : ""),
                      explanation);
  if (abreast) sheet.put(graph, key.width);
  for (const Panel* panel : {&map, &key, &close_up}) sheet.append(*panel);
  if (!abreast) sheet.append(graph);
  if (const std::string fix = fix_heading(explanation); !fix.empty()) {
    sheet.clear();
    sheet.write(fix, std::string(R"( font-weight="bold" fill=")") + paint::edit + "\"");
    for (const std::string& line : fix_lines(explanation)) sheet.write(line);
  }
  return document(sheet.finish(), title);
}

}  // namespace softlock
