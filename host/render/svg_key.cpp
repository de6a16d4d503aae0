// The key to a picture's marks and icons.
#include <utility>

#include "host/io/formats/wrap.hpp"
#include "host/render/fix.hpp"
#include "host/render/svg.hpp"

namespace softlock::draw {
namespace {

class KeyWriter {
 public:
  explicit KeyWriter(double width) : width_(width) {}

  /// `draw(svg)` draws the sample around the origin.
  template <class Draw>
  void add(std::string_view text, Draw draw) {
    const double width = 42 + static_cast<double>(text.size()) * 6.4;
    if (x_ == 0 || x_ + width > width_) x_ = 0, y_ += 24;
    svg_ << "<g transform=\"translate(" << x_ + 12 << " " << y_ - 12 << ")\">";
    draw(svg_);
    svg_ << R"(<text x="16" y="4" font-size="11">)" << Escaped{text} << "</text></g>\n";
    x_ += width;
  }

  /// `shape` ends where the colour goes.
  void add_mark(std::string_view text, const char* shape, const char* colour) {
    add(text, [&](Markup& svg) { svg << shape << colour << "\"/>"; });
  }

  /// In the colour of each route that takes it.
  void add_step(std::string_view text, const char* shape, ByRoutes by) {
    if (by.winning != by.losing) add_mark(text, shape, by.winning ? paint::winning : paint::losing);
    if (!by.winning || !by.losing) return;
    add(text, [&](Markup& svg) {
      svg << shape << paint::winning << R"svg(" transform="translate(-2 -3) scale(.8)"/>)svg";
      svg << shape << paint::losing << R"svg(" transform="translate(2 3) scale(.8)"/>)svg";
    });
  }

  [[nodiscard]] Panel finish() const { return {svg_.text(), width_, y_}; }

 private:
  Markup svg_;
  double width_;
  double x_ = 0;
  double y_ = 0;
};

void add_marks(KeyWriter& key, const Contents& contents, const Movement& movement) {
  constexpr const char* arrow = R"(<path d="M-10-1.5h10v-4l10 5.5-10 5.5v-4h-10z" fill=")";
  constexpr const char* dashes = R"(<path d="M-10 0h20" stroke-width="3" stroke-dasharray="5 2.5" stroke=")";
  if (contents.win) key.add_mark("a win", arrow, paint::winning);
  if (contents.loss) key.add_mark("the losing route", arrow, paint::losing);
  key.add_step("a step along a link", dashes, contents.link);
  key.add_step("a switch is flipped", R"(<path d="M-8-8h16v16h-16z" fill="none" stroke-width="2.5" stroke=")",
               contents.flip);
  if (contents.loss) {
    key.add_mark("point of no return", R"(<circle r="7" fill="none" stroke-width="3" stroke=")",
                 paint::fault);
    key.add_mark("trapped", R"(<path d="M-8-8h16v16h-16z" fill=")", paint::trapped);
  }
  if (contents.reach)
    key.add_mark("where the player can get", R"(<path d="M-8-8h16v16h-16z" fill=")", paint::reached);
  if (contents.named) {
    key.add_mark("named in a cause",
                 R"(<circle r="7" fill="none" stroke-width="2" stroke-dasharray="4 2" stroke=")",
                 paint::fault);
  }
  if (contents.edit) {
    key.add_mark("changed by the suggested fix",
                 R"(<path d="M-8-8h16v16h-16z" fill="none" stroke-width="2.5" stroke=")", paint::edit);
  }
  if (movement.wrap != Movement::Wrap::none)
    key.add_mark("meets the opposite edge", R"(<path d="M-10 0h20" stroke-width="3" stroke=")", paint::wrap);
}

}  // namespace

void Contents::add(const Scene& scene, Window window) {
  for (u32 y = window.top; y < window.top + window.height; ++y) {
    for (u32 x = window.left; x < window.left + window.width; ++x)
      codes.set(scene.level.legend.compiled().usual_code(scene.code({y, x})));
  }
  for (const auto& [code, name] : scene.level.caption.link_names) {
    std::string& known = link_names.try_emplace(code, name).first->second;
    if (known != name) known = "...";
  }
  for (const Edit& change : edits_of(scene.level)) codes.set(change.new_tile);
  edit = edit || !edits_of(scene.level).empty();
  win = win || !scene.winning.empty();
  reach = reach || scene.shades_reach;
  loss = loss || !scene.losing.empty();
  named = named || scene.names_more();
  for (const auto& [by, move] : {std::pair{&link, link_move}, {&flip, flip_move}}) {
    by->winning = by->winning || scene.winning.moves.find(move) != std::string::npos;
    by->losing = by->losing || scene.losing.moves.find(move) != std::string::npos;
  }
}

Panel key_panel(const Legend& legend, const Contents& contents, double width) {
  const Symbols symbols(legend);
  KeyWriter key(width);
  add_marks(key, contents, legend.spec().movement);
  bool has_arrow = false;
  for (std::size_t i = detail::code::start; i < contents.codes.size(); ++i) {
    const auto code = static_cast<TileCode>(i);
    const bool arrow = detail::is_one_way(code);
    if (!contents.codes[code] || (arrow && std::exchange(has_arrow, true))) continue;
    const std::vector<std::string> lines =
        io::wrap(arrow ? "one-way tile" : detail::describe(legend, code, contents.link_names), 80);
    key.add(lines.front() + (lines.size() > 1 ? " ..." : ""),
            [&](Markup& svg) { draw_icon(svg, legend, symbols, code, {}, 20); });
  }
  return key.finish();
}

}  // namespace softlock::draw
