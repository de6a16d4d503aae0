// Puts an explanation's picture together.
#include "host/render/svg.hpp"

#include <cmath>

namespace softlock {
namespace draw {
namespace {

constexpr double margin = 16;
constexpr double map_pixels = 720;
constexpr double largest_cell = 36;
constexpr double letter_width = 7.3;  // On average, at 13 pixels.

/// Whole pixels where it can be, so that tiles have sharp edges.
double cell_size(Window window, double pixels) {
  const double cell = std::min(largest_cell, pixels / std::max(window.height, window.width));
  return cell < 7 ? cell : std::floor(cell);
}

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

/// Lays things out from the top down.
class Sheet {
 public:
  explicit Sheet(double width) : width_(width) {}

  void skip(double pixels) { y_ += pixels; }

  void write(std::string_view text, std::string_view attributes = "", double scale = 1) {
    for (const std::string& line : wrap(text, static_cast<std::size_t>(width_ / letter_width / scale))) {
      y_ += 18;
      svg_ << "<text x=\"" << margin << "\" y=\"" << y_ - 4 << "\"" << attributes << ">" << Escaped{line}
           << "</text>\n";
    }
  }

  void put(const Panel& panel, double x) {
    svg_ << "<g transform=\"translate(" << margin + x << " " << y_ << ")\">" << panel.svg << "</g>\n";
  }

  /// An entry in the key to the marks: `sample` is drawn around the origin.
  void note(const std::string& sample, std::string_view text) {
    const double width = 40 + static_cast<double>(text.size()) * 6.3;
    if (x_ == 0 || x_ + width > width_) x_ = 0, y_ += 22;
    svg_ << "<g transform=\"translate(" << margin + x_ + 10 << " " << y_ - 10 << ")\">" << sample
         << R"(<text x="16" y="4" font-size="11">)" << Escaped{text} << "</text></g>\n";
    x_ += width;
  }

  [[nodiscard]] Panel finish() const { return {svg_.text(), width_ + 2 * margin, y_ + margin}; }

 private:
  Markup svg_;
  double width_;
  double x_ = 0;
  double y_ = margin;
};

void add_key(Sheet& sheet, const Scene& scene) {
  constexpr std::size_t most_entries = 16;
  const auto sample = [](const char* shape, const char* colour) {
    return std::string(shape).append(colour).append("\"/>");
  };
  constexpr const char* line = R"(<path d="M-9 0h18" stroke-width="4" stroke=")";
  if (!scene.winning.empty()) sheet.note(sample(line, paint::winning), "a win");
  if (!scene.losing.empty()) {
    sheet.note(sample(line, paint::losing), "the losing route");
    sheet.note(sample(R"(<circle r="7" fill="none" stroke-width="3" stroke=")", paint::fault),
               "point of no return");
    sheet.note(sample(R"(<path d="M-8-8h16v16h-16z" fill=")", paint::trapped), "trapped");
  }
  if (std::ranges::any_of(scene.named,
                          [&](Place place) { return scene.losing.empty() || place != scene.focus; })) {
    sheet.note(
        sample(R"(<circle r="7" fill="none" stroke-width="2" stroke-dasharray="4 2" stroke=")", paint::fault),
        "named in a cause");
  }
  std::array<bool, 256> present{};
  for (const TileCode code : scene.level.tiles)
    present[detail::is_one_way(code) ? detail::code::one_way + 1
                                     : scene.level.legend.compiled().usual_code(code)] = true;
  for (std::size_t code = detail::code::start, entries = 0; code < present.size() && entries < most_entries;
       ++code) {
    if (!present[code]) continue;
    Markup symbol;
    draw_symbol(symbol << "<g transform=\"scale(18)\">", scene, static_cast<TileCode>(code), -0.5, -0.5);
    const std::string meaning = detail::is_one_way(static_cast<TileCode>(code))
                                    ? "one-way tile"
                                    : detail::describe(scene.level.legend, static_cast<TileCode>(code));
    const std::vector<std::string> lines = wrap(meaning, 70);
    sheet.note(symbol.text() + "</g>", lines.front() + (lines.size() > 1 ? " ..." : ""));
    ++entries;
  }
}

}  // namespace

std::string thumbnail(const Explanation& explanation) {
  const Scene scene(explanation);
  const Window window = scene.window(close_up_side);
  return document(map_panel(scene, window, cell_size(window, 352)), explanation.caption.title);
}

}  // namespace draw

std::string to_svg(const Explanation& explanation) {
  using namespace draw;
  const Scene scene(explanation);
  const double cell = cell_size(scene.whole(), map_pixels);
  const bool too_fine = cell < 7;
  const Window part = too_fine ? scene.window(close_up_side) : Window{};
  const Panel map = map_panel(scene, scene.whole(), cell, part);
  const Panel close_up = too_fine ? map_panel(scene, part, 12) : Panel{};
  const Panel graph = graph_panel(scene);
  const std::string title = heading(explanation.caption, explanation.height, explanation.width);

  Sheet sheet(std::max(640.0, map.width + close_up.width + graph.width));
  sheet.write(title, R"( font-weight="bold" font-size="14")", 1.25);
  const bool judged = explanation.verdict.status == Status::judged;
  sheet.write(outcome(explanation) + (judged ? " " + scores(explanation.metrics) : ""));
  sheet.skip(10);
  sheet.put(map, 0);
  sheet.put(close_up, map.width);
  sheet.put(graph, map.width + close_up.width);
  sheet.skip(std::max({map.height, close_up.height, graph.height}) + 4);
  add_key(sheet, scene);
  for (const Cause& cause : explanation.causes) {
    sheet.skip(8);
    sheet.write(explanation.legend.names_of(cause.rule).front(),
                std::string(R"( font-weight="bold" fill=")") + paint::fault + "\"");
    sheet.write(cause.sentence);
  }
  return document(sheet.finish(), title);
}

}  // namespace softlock
