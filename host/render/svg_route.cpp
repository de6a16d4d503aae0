// A play as lines with arrowheads. A step over a wrap leaves by one edge and comes back by the other, a step
// along a link is a dashed curve, and the flip of a switch is a frame around it.
#include "host/render/svg.hpp"

namespace softlock::draw {
namespace {

class RoutePainter {
 public:
  RoutePainter(const Layout& layout, Window window, const Pen& pen)
      : layout_(layout), window_(window), pen_(pen), head_(std::max(3 * pen.width, 8 * pen.pixel)) {}

  void add_step(Place from, Place to, char move) {
    const Point a = layout_.centre(from);
    const Point b = layout_.centre(to);
    const std::size_t direction = move_letters.find(move);
    if (!window_.holds(from) && !window_.holds(to)) {
      end_line();
    } else if (from == to) {
      const double side =
          std::max(1.24, 0.9 + 2 * pen_.offset);  // Two routes' frames lie one within the other.
      if (move == flip_move)
        lines_ << "M" << a - Point{side, side} * 0.5 << "h" << side << "v" << side << "h" << -side << "z";
    } else if (direction >= detail::direction_count) {
      end_line();
      add_link(a, b);
    } else {
      const Point step = layout_.step(direction);
      if (line_.empty()) line_.push_back(a);
      if ((a + step - b).length() > 0.1) {
        line_.push_back(a + step * 0.5);
        end_line();
        line_.push_back(b - step * 0.5);
      }
      line_.push_back(b);
    }
  }

  void finish(Markup& svg) {
    end_line();
    svg << R"(<g fill="none" stroke-linejoin="round" stroke=")" << pen_.colour << "\" stroke-width=\""
        << pen_.width << "\">";
    if (!lines_.text().empty()) svg << "<path d=\"" << lines_.text() << "\"/>";
    if (!links_.text().empty()) {  // They cross walls, and so need a light ground.
      svg << R"(<path stroke="#fff" stroke-opacity=".7" stroke-width=")" << pen_.width + 2 * pen_.pixel
          << "\" d=\"" << links_.text() << "\"/>";
      svg << "<path stroke-dasharray=\"" << 2 * pen_.width << " " << 1.5 * pen_.width << "\" d=\""
          << links_.text() << "\"/>";
    }
    if (!heads_.text().empty())
      svg << R"(<path stroke="none" fill=")" << pen_.colour << "\" d=\"" << heads_.text() << "\"/>";
    svg << "</g>";
  }

 private:
  void add_head(Point at, Point way) { add_arrowhead(heads_, at + way * (head_ / 2), way * head_); }

  void add_link(Point from, Point to) {
    const Point middle = (from + to) * 0.5;
    const Point bow = (to - from).turned_right() * (0.08 + pen_.offset / 4);
    links_ << "M" << from << "Q" << middle + bow * 2 << " " << to;
    add_head(middle + bow, (to - from).unit());
  }

  void end_line() {
    if (line_.empty()) return;
    const std::size_t steps = line_.size() - 1;
    const auto way = [&](std::size_t step) { return (line_[step + 1] - line_[step]).unit(); };
    const auto aside = [&](std::size_t step) { return way(step).turned_right() * pen_.offset; };
    lines_ << "M" << line_.front() + aside(0);
    for (std::size_t i = 1; i < steps; ++i) {
      const double cosine = way(i - 1).x * way(i).x + way(i - 1).y * way(i).y;
      if (cosine < -0.1) {
        lines_ << "L" << line_[i] + aside(i - 1) << "L" << line_[i] + aside(i);
      } else if (cosine < 0.99) {
        lines_ << "L" << line_[i] + (aside(i - 1) + aside(i)) * (1 / (1 + cosine));
      }
    }
    lines_ << "L" << line_.back() + aside(steps - 1);
    const auto every = static_cast<std::size_t>(std::max(3.0, 56 * pen_.pixel));
    for (std::size_t i = std::min(every, steps) / 2; i < steps; i += every)
      add_head((line_[i] + line_[i + 1]) * 0.5 + aside(i), way(i));
    line_.clear();
  }

  const Layout& layout_;
  Window window_;
  Pen pen_;
  double head_;
  std::vector<Point> line_;  ///< The one that is being drawn.
  Markup lines_;
  Markup links_;
  Markup heads_;
};

}  // namespace

void add_arrowhead(Markup& path, Point tip, Point along) {
  const Point side = along.turned_right() * 0.5;
  path << "M" << tip << "L" << tip - along + side << " " << tip - along - side << "z";
}

void draw_route(Markup& svg, const Layout& layout, const Route& route, Window window, const Pen& pen) {
  if (route.empty()) return;
  RoutePainter painter(layout, window, pen);
  for (std::size_t i = 1; i < route.path.size(); ++i)
    painter.add_step(route.path[i - 1], route.path[i], route.moves[i - 1]);
  painter.finish(svg);
}

}  // namespace softlock::draw
