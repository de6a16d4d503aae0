// The zone graph, from the start down.
#include "host/render/graph_layout.hpp"
#include "host/render/svg.hpp"

namespace softlock::draw {
namespace {

using detail::no_tile;

constexpr std::size_t most_nodes = 200;
constexpr std::size_t icons_abreast = 4;
constexpr double icon_size = 20;
constexpr double icon_pitch = 23;
constexpr double arrowhead = 8;
constexpr double padding = 3;
constexpr double least_width = 190;

/// A zone and what it holds, or gates of one sort that join the same nodes in the same way.
struct Node {
  u32 first = 0;  ///< In the ZoneGraph.
  std::map<TileCode, std::size_t> icons{};
  bool named = false;

  [[nodiscard]] std::size_t columns() const {
    return std::clamp<std::size_t>(icons.size(), 1, icons_abreast);
  }

  /// Of an icon and its count.
  [[nodiscard]] double pitch() const {
    std::size_t most = 1;
    for (const auto& [code, count] : icons) most = std::max(most, count);
    return icon_pitch + (most == 1 ? 0 : 9 + 6.5 * static_cast<double>(std::to_string(most).size()));
  }

  [[nodiscard]] Point size() const {
    const std::size_t rows = std::max<std::size_t>(1, detail::ceil_div(icons.size(), icons_abreast));
    return {static_cast<double>(columns()) * pitch() + 2 * padding,
            static_cast<double>(rows) * icon_pitch + 2 * padding};
  }
};

class GraphPainter {
 public:
  explicit GraphPainter(const Scene& scene)
      : scene_(scene), graph_(scene.level.graph), shown_as_(graph_.nodes.size(), no_tile) {
    choose_nodes();
  }

  Panel paint() {
    std::set<std::pair<u32, u32>> steps;
    for (const auto [from, to] : graph_.links) {
      if (shown_as_[from] != no_tile && shown_as_[to] != no_tile)
        steps.emplace(shown_as_[from], shown_as_[to]);
    }
    Adjacency directed(nodes_.size());
    std::vector<std::pair<u32, u32>> edges;
    for (const auto& [from, to] : steps) {
      directed.add(from, to);
      if (from < to || !steps.contains({to, from})) edges.emplace_back(from, to);
    }
    std::vector<Point> sizes(nodes_.size());
    std::ranges::transform(nodes_, sizes.begin(), &Node::size);
    const GraphLayout layout = lay_out(sizes, edges, directed);

    for (const std::vector<Point>& edge : layout.edges) {
      for (const Point end : {edge.front(), edge.back()}) ++edges_at_[{end.x, end.y}];
    }

    svg_ << R"svg(<g transform="translate(16 16)">)svg";
    for (std::size_t i = 0; i < edges.size(); ++i)
      paint_edge(layout.edges[i], !steps.contains({edges[i].second, edges[i].first}));
    for (std::size_t i = 0; i < nodes_.size(); ++i) paint_node(nodes_[i], layout.centres[i]);
    if (layout.apart_from != 0) write(layout.apart_from + 14, "Not joined to the above:");
    double height = layout.size.y;
    if (empty_zones_ != 0)
      write(height += 14, "And " + io::counted(empty_zones_, "closed, empty zone") + ".");
    if (left_out_ != 0) write(height += 14, "And " + io::with_commas(left_out_) + " more zones and gates.");
    svg_ << "</g>";
    return {svg_.text(), std::max(layout.size.x, least_width) + 20, height + 20};
  }

 private:
  [[nodiscard]] bool is_zone(u32 node) const { return node < scene_.level.zones.count; }
  [[nodiscard]] Place place_of(u32 node) const { return {graph_.nodes[node].row, graph_.nodes[node].column}; }
  [[nodiscard]] bool is_named(Place place) const { return std::ranges::count(scene_.named, place) != 0; }

  /// no_tile for a wall, and for a later tile of a gate.
  [[nodiscard]] u32 node_at(Place place) const {
    if (!scene_.whole().holds(place)) return no_tile;
    if (const u32 zone = scene_.level.zones.labels[scene_.index(place)]; zone != 0) return zone - 1;
    for (u32 node = scene_.level.zones.count; node < graph_.nodes.size(); ++node) {
      if (place_of(node) == place) return node;
    }
    return no_tile;
  }

  /// The start's node, those that causes name with the way to them, and then the rest, the nearest first.
  [[nodiscard]] std::vector<u32> by_importance(const Adjacency& edges) const {
    std::vector<u32> parents(graph_.nodes.size(), no_tile);
    std::vector<u32> order;
    const u32 root = node_at(scene_.level.start.value_or(scene_.focus));
    if (root != no_tile) walk_from(root, edges, parents, order);
    for (u32 node = 0; node < parents.size(); ++node) {
      if (parents[node] == no_tile) walk_from(node, edges, parents, order);
    }
    std::vector<bool> needed(order.size());
    needed[order.front()] = true;
    for (const Place place : scene_.named) {
      u32 node = node_at(place);
      for (std::size_t left = most_nodes / scene_.named.size(); left > 1 && node != no_tile; --left) {
        needed[node] = true;
        node = parents[node];
      }
    }
    std::stable_partition(order.begin(), order.end(), [&](u32 node) { return needed[node]; });
    return order;
  }

  void choose_nodes() {
    Adjacency edges(graph_.nodes.size());
    for (const auto [from, to] : graph_.links) edges.add(from, to);
    std::vector<bool> has_items(graph_.nodes.size());
    for (const ZoneGraph::Item& item : graph_.items) has_items[item.node] = true;

    std::map<std::tuple<TileCode, std::vector<u32>, std::vector<u32>>, u32> gates;
    for (const u32 node : by_importance(edges)) {
      const bool named = is_named(place_of(node));
      const TileCode code = scene_.level.legend.compiled().usual_code(graph_.nodes[node].tile);
      if (is_zone(node) && !has_items[node] && edges.both[node].empty() && !named) {
        ++empty_zones_;
        continue;
      }
      std::ranges::sort(edges.both[node]);
      const bool may_share = !is_zone(node) && !named;
      const auto twin = may_share ? gates.find({code, edges.out[node], edges.both[node]}) : gates.end();
      if (twin != gates.end()) {
        shown_as_[node] = twin->second;
      } else if (nodes_.size() < most_nodes) {
        shown_as_[node] = static_cast<u32>(nodes_.size());
        nodes_.push_back({node, {}, named});
        if (may_share) gates[{code, edges.out[node], edges.both[node]}] = shown_as_[node];
      } else {
        ++left_out_;
        continue;
      }
      if (!is_zone(node)) ++nodes_[shown_as_[node]].icons[code];
    }
    for (const ZoneGraph::Item& item : graph_.items) {
      if (shown_as_[item.node] == no_tile) continue;
      Node& node = nodes_[shown_as_[item.node]];
      ++node.icons[item.tile];
      node.named = node.named || is_named({item.row, item.column});
    }
  }

  void write(double y, const std::string& text) {
    svg_ << "<text y=\"" << y << R"(" font-size="11" fill=")" << paint::faint << "\">" << text << "</text>";
  }

  /// It runs straight through rows, and curves between them.
  void paint_edge(const std::vector<Point>& points, bool one_way) {
    const bool level = points[1].y == points[2].y;
    const double bend = (level || points[2].y > points[1].y ? 1 : -1) * row_gap * 0.6;
    const double arrival = level ? -bend : bend;
    svg_ << R"(<path fill="none" stroke-width="1.5" stroke=")" << paint::faint << "\" d=\"M" << points[0];
    for (std::size_t i = 1; i + 1 < points.size(); i += 2) {
      svg_ << "L" << points[i] << "C" << points[i] + Point{0, bend} << " "
           << points[i + 1] - Point{0, arrival} << " " << points[i + 1];
    }
    svg_ << "L" << points.back() << "\"/>";
    if (!one_way) return;
    // The arrowhead goes where no other edge runs: at the end, or else the beginning, or else between.
    const auto alone = [&](Point end) { return edges_at_[{end.x, end.y}] == 1; };
    svg_ << "<path d=\"";
    if (alone(points.back())) {
      add_arrowhead(svg_, points.back(), Point{0, arrival}.unit() * arrowhead);
    } else if (const Point away = Point{0, bend}.unit() * arrowhead; alone(points.front())) {
      add_arrowhead(svg_, points.front() + away, away);
    } else {
      const Point middle = (points[1] + points[2]) * 0.5 + Point{0, (bend - arrival) * 3 / 8};
      const Point along = (points[2] - points[1] - Point{0, (bend + arrival) / 2}).unit() * arrowhead;
      add_arrowhead(svg_, middle + along * 0.5, along);
    }
    svg_ << "\"/>";
  }

  void paint_node(const Node& node, Point centre) {
    const Legend& legend = scene_.level.legend;
    const bool zone = is_zone(node.first);
    const Place place = place_of(node.first);
    const Point size = node.size();
    const Point corner = centre - size * 0.5;
    const char* fill = scene_.trapped[scene_.index(place)]           ? paint::trapped
                       : zone && scene_.reached[scene_.index(place)] ? paint::reached
                       : zone                                        ? zone_tint(node.first + 1)
                                                                     : "#fff";
    const char* stroke = node.named ? paint::fault : zone ? paint::faint : "#d1d5db";
    svg_ << "<g><title>"
         << Escaped{zone ? "zone"
                         : detail::describe(legend, graph_.nodes[node.first].tile,
                                            scene_.level.caption.link_names)}
         << " at " << Escaped{detail::describe(place, scene_.level.caption)} << "</title><rect x=\""
         << corner.x << "\" y=\"" << corner.y << "\" width=\"" << size.x << "\" height=\"" << size.y
         << "\" rx=\"" << (zone ? 11 : 3) << "\" fill=\"" << fill << "\" stroke=\"" << stroke
         << "\" stroke-width=\"" << (node.named ? 2.5 : 1.0) << "\"/>";
    std::size_t drawn = 0;
    for (const auto& [code, count] : node.icons) {
      const std::size_t row = drawn / icons_abreast;
      const Point at = corner + Point{padding + icon_pitch / 2, padding + icon_pitch / 2} +
                       Point{static_cast<double>(drawn++ % icons_abreast) * node.pitch(),
                             static_cast<double>(row) * icon_pitch};
      draw_icon(svg_, legend, scene_.symbols, code, at, icon_size);
      if (count > 1) {
        svg_ << "<text x=\"" << at.x + 11 << "\" y=\"" << at.y + 4 << R"(" font-size="10">&#215;)" << count
             << "</text>";
      }
    }
    svg_ << "</g>";
  }

  const Scene& scene_;
  const ZoneGraph& graph_;
  std::vector<u32> shown_as_;  ///< By node of the ZoneGraph.
  std::vector<Node> nodes_;
  std::map<std::pair<double, double>, int> edges_at_;  ///< By where they meet a node.
  std::size_t empty_zones_ = 0;
  std::size_t left_out_ = 0;
  Markup svg_;
};

}  // namespace

Panel graph_panel(const Scene& scene) {
  return scene.level.graph.nodes.empty() ? Panel{} : GraphPainter(scene).paint();
}

}  // namespace softlock::draw
