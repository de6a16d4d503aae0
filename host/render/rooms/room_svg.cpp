// A room graph's picture: rooms are discs with their contents, and passages are lines with their doors.
#include "host/render/rooms/room_svg.hpp"

#include "host/render/rooms/positions.hpp"
#include "host/render/rooms/room_words.hpp"
#include "host/render/sheet.hpp"

namespace softlock::draw {
namespace {

using detail::no_place;
using Passage = detail::RoomPlan::Passage;

constexpr std::size_t most_rooms = 150;
constexpr std::size_t most_rooms_in_thumbnail = 24;
constexpr std::size_t most_abreast = 6;  // Passages between one pair of rooms.
constexpr std::size_t most_passages = 1000;
constexpr std::size_t most_icons = 3;
constexpr double unit = 104;
constexpr double radius = 25;
constexpr double border = 58;
constexpr double icon = 18;

/// A quadratic Bézier curve.
struct Curve {
  Point from;
  Point control;
  Point to;

  [[nodiscard]] Point at(double t) const {
    return from * ((1 - t) * (1 - t)) + control * (2 * t * (1 - t)) + to * (t * t);
  }
  [[nodiscard]] Curve reversed() const { return {to, control, from}; }
  [[nodiscard]] Curve shifted(double right) const {
    const Point by = (to - from).unit().turned_right() * right;
    return {from + by, control + by, to + by};
  }
};

class RoomPainter {
 public:
  RoomPainter(const RoomExplanation& subject, std::size_t limit, Contents& contents)
      : subject_(subject),
        plan_(subject.graph, detail::NameCodes(subject.legend)),
        symbols_(subject.legend),
        contents_(contents),
        slots_(plan_.rooms.size(), no_place) {
    for (const RoomCause& cause : subject.causes) {
      named_rooms_.insert(cause.rooms.begin(), cause.rooms.end());
      named_edges_.insert(cause.passages.begin(), cause.passages.end());
    }
    if (!plan_.rooms.empty()) choose_rooms(limit);
    lay_out();
  }

  Panel paint() {
    for (const auto& [passage, curve] : curves_) paint_passage(*passage, curve);
    if (subject_.win) paint_play(*subject_.win, paint::winning, subject_.dead_end ? 9 : 5);
    if (subject_.dead_end) paint_play(subject_.dead_end->play, paint::losing, 5);
    for (const auto& [passage, curve] : curves_) paint_parts(*passage, curve);
    for (const u32 room : shown_) paint_room(room);
    contents_.win = contents_.win || subject_.win;
    contents_.loss = contents_.loss || subject_.dead_end;
    if (shown_.size() < plan_.rooms.size() || curves_.size() < plan_.passages.size()) {
      size_.x = std::max(size_.x, 420.0);
      svg_ << R"(<text y="10" font-size="11" fill=")" << paint::faint << "\">A part: " << shown_.size()
           << " of " << io::counted(plan_.rooms.size(), "room") << ", and " << curves_.size() << " of "
           << io::counted(plan_.passages.size(), "passage") << "</text>";
    }
    return {svg_.text(), size_.x, size_.y};
  }

 private:
  /// Breadth first from the fault, or else from the start, and then from whatever that missed.
  void choose_rooms(std::size_t limit) {
    Neighbours all(plan_.rooms.size());
    for (const Passage& passage : plan_.passages) {
      all[passage.from].push_back(passage.to);
      all[passage.to].push_back(passage.from);
    }
    const auto add = [&](u32 room) {
      if (slots_[room] != no_place || shown_.size() == limit) return;
      slots_[room] = static_cast<u32>(shown_.size());
      shown_.push_back(room);
    };
    // A graph that fits keeps its own order, so that its picture has one shape whatever its faults.
    for (u32 room = 0; room < all.size() && all.size() <= limit; ++room) add(room);
    if (subject_.dead_end) add(subject_.dead_end->play.rooms.back());
    for (const u32 room : named_rooms_) add(room);
    for (const u32 edge : named_edges_) add(subject_.graph.passages[edge].from);
    if (shown_.empty()) add(subject_.start.value_or(0));
    for (u32 done = 0, missed = 0; done < shown_.size(); ++done) {
      for (const u32 next : all[shown_[done]]) add(next);
      while (done + 1 == shown_.size() && missed < all.size()) add(missed++);
    }
  }

  void lay_out() {
    std::map<std::pair<u32, u32>, std::vector<const Passage*>> bundles;
    std::size_t count = 0;
    for (const Passage& passage : plan_.passages) {
      if (slots_[passage.from] == no_place || slots_[passage.to] == no_place || count == most_passages)
        continue;
      auto& bundle = bundles[std::minmax(slots_[passage.from], slots_[passage.to])];
      if (bundle.size() == most_abreast) continue;
      bundle.push_back(&passage);
      ++count;
    }
    Neighbours graph(shown_.size());
    for (const auto& [ends, bundle] : bundles) {
      graph[ends.first].push_back(ends.second);
      graph[ends.second].push_back(ends.first);
    }
    centres_ = position_nodes(graph);
    for (Point& centre : centres_) {
      centre = centre * unit + Point{border, border};
      size_ = {std::max(size_.x, centre.x + border), std::max(size_.y, centre.y + border)};
    }
    for (const auto& [ends, bundle] : bundles) {
      for (std::size_t i = 0; i < bundle.size(); ++i) {
        const Curve curve = curve_between(ends.first, ends.second, i, bundle.size());
        curves_[bundle[i]] = slots_[bundle[i]->from] == ends.first ? curve : curve.reversed();
      }
    }
  }

  /// From rim to rim. Several between two rooms bow apart, and those of one room stand around it.
  [[nodiscard]] Curve curve_between(u32 first, u32 second, std::size_t index, std::size_t count) const {
    const Point a = centres_[first];
    const Point b = centres_[second];
    if (first == second) {
      const auto angle = static_cast<double>(index);
      const Point out = {std::sin(angle), -std::cos(angle)};
      const Point side = out.turned_right() * 12;
      return {a + out * 22 - side, a + out * 70, a + out * 22 + side};
    }
    const double bow = (static_cast<double>(index) - static_cast<double>(count - 1) / 2) * 38;
    const Point control = (a + b) * 0.5 + (b - a).unit().turned_right() * bow;
    return {a + (control - a).unit() * radius, control, b + (control - b).unit() * radius};
  }

  void line(const Curve& curve, const char* colour, double width) {
    svg_ << "<path d=\"M" << curve.from << "Q" << curve.control << " " << curve.to
         << R"(" fill="none" stroke=")" << colour << "\" stroke-width=\"" << width << "\"/>";
  }

  void arrowhead(const Curve& curve, const char* colour, double length) {
    svg_ << "<path fill=\"" << colour << "\" d=\"";
    add_arrowhead(svg_, curve.to, (curve.to - curve.at(0.9)).unit() * length);
    svg_ << "\"/>";
  }

  void ring(Point centre, double size, bool dashed) {
    svg_ << "<circle cx=\"" << centre.x << "\" cy=\"" << centre.y << "\" r=\"" << size
         << R"(" fill="none" stroke=")" << paint::fault
         << (dashed ? R"(" stroke-width="2" stroke-dasharray="4 2"/>)" : R"(" stroke-width="3"/>)");
    contents_.named = contents_.named || dashed;
  }

  void icons(std::span<const TileCode> codes, Point centre, Point along) {
    const std::size_t shown = codes.size() > most_icons ? most_icons - 1 : codes.size();
    Point at = centre - along * (static_cast<double>(std::min(codes.size(), most_icons)) / 2 - 0.5);
    for (const TileCode code : codes.first(shown)) {
      draw_icon(svg_, subject_.legend, symbols_, code, std::exchange(at, at + along), icon);
      contents_.codes.set(code);
    }
    if (shown < codes.size()) text("+" + std::to_string(codes.size() - shown), at, 9);
  }

  void text(std::string_view words, Point centre, double size) {
    svg_ << "<text x=\"" << centre.x << "\" y=\"" << centre.y + size * 0.35
         << R"(" text-anchor="middle" font-size=")" << size << "\">" << Escaped{words} << "</text>";
  }

  void paint_passage(const Passage& passage, const Curve& curve) {
    line(curve, paint::faint, 1.6);
    if (!passage.two_way()) arrowhead(curve, paint::ink, 10);
    svg_ << "\n";
  }

  /// Each step lies to the right of its passage, so that the way back lies beside the way there.
  void paint_play(const RoomPlay& play, const char* colour, double offset) {
    std::set<std::pair<u32, u32>> steps;  // An edge, and the room that it is left from.
    for (std::size_t i = 0; i < play.passages.size(); ++i) steps.emplace(play.passages[i], play.rooms[i]);
    for (const auto& [passage, curve] : curves_) {
      for (const u32 room : {passage->from, passage->to}) {
        if (steps.erase({passage->edge_from(room), room}) == 0) continue;
        const Curve step = (room == passage->from ? curve : curve.reversed()).shifted(offset);
        line({step.from, step.control, step.at(0.92)}, colour, 2.6);
        arrowhead(step, colour, 8);
      }
    }
  }

  void paint_parts(const Passage& passage, const Curve& curve) {
    icons(passage.parts, curve.at(0.5), (curve.to - curve.from).unit() * icon);
    const auto is_own = [&](u32 edge) { return edge == passage.edge || edge == passage.edge_back; };
    const bool fatal = subject_.dead_end && is_own(subject_.dead_end->play.passages.back());
    if (fatal || named_edges_.contains(passage.edge)) ring(curve.at(0.5), 15, !fatal);
  }

  void paint_room(u32 room) {
    constexpr std::size_t longest_id = 14;
    const RoomGraph::Room& written = subject_.graph.rooms[room];
    const Point centre = centres_[slots_[room]];
    const bool trapped = subject_.dead_end && std::ranges::binary_search(subject_.dead_end->trapped, room);
    const bool reached =
        !trapped && reach_is_shown(subject_) && std::ranges::binary_search(subject_.reached, room);
    contents_.reach = contents_.reach || reached;
    svg_ << "<g><title>room " << Escaped{io::excerpt(written.id)} << ": "
         << Escaped{io::excerpt(io::trimmed(written.label))} << "</title><circle cx=\"" << centre.x
         << "\" cy=\"" << centre.y << "\" r=\"" << radius << "\" fill=\""
         << (trapped   ? paint::trapped
             : reached ? paint::reached
                       : zone_tint(7))
         << "\" stroke=\"" << paint::faint << "\"/>";
    const std::u32string id = io::code_points(io::printable(written.id));
    std::string shown;
    for (const char32_t character : id.substr(0, id.size() > longest_id ? longest_id - 1 : longest_id))
      shown += io::utf8_of(character);
    const std::vector<TileCode>& held = plan_.rooms[room];
    text(id.size() > longest_id ? shown + "\u2026" : shown, centre - Point{0, held.empty() ? 0.0 : 11.0},
         id.size() > 4 ? 9 : 12);
    icons(held, centre + Point{0, 7}, {icon, 0});
    if (named_rooms_.contains(room)) ring(centre, radius + 4, true);
    svg_ << "</g>\n";
  }

  const RoomExplanation& subject_;
  detail::RoomPlan plan_;
  Symbols symbols_;
  Contents& contents_;
  std::set<u32> named_rooms_;
  std::set<u32> named_edges_;
  std::vector<u32> shown_;
  std::vector<u32> slots_;      ///< By room: its index in `shown_`, or no_place.
  std::vector<Point> centres_;  ///< By slot.
  std::map<const Passage*, Curve> curves_;
  Point size_;
  Markup svg_;
};

}  // namespace

Thumbnail thumbnail(const RoomExplanation& explanation, Contents& contents) {
  return {document(RoomPainter(explanation, most_rooms_in_thumbnail, contents).paint(),
                   explanation.caption.title)};
}

}  // namespace softlock::draw

std::string softlock::to_svg(const RoomExplanation& explanation) {
  using namespace draw;
  Contents contents;
  const Panel graph = RoomPainter(explanation, most_rooms, contents).paint();
  const Panel key = key_panel(explanation.legend, contents, std::max(graph.width, 640.0));
  const std::string title = detail::room_heading(explanation.caption, explanation.graph, explanation.legend);
  Sheet sheet(key.width);
  sheet.write_summary(title, detail::room_outcome(explanation, " "), explanation);
  sheet.append(graph);
  sheet.append(key);
  return document(sheet.finish(), title);
}
