// The zone graph, in layers by distance from the start.
#include <cmath>

#include "host/render/svg.hpp"

namespace softlock::draw {
namespace {

constexpr u32 most_layers = 18;
constexpr u32 most_abreast = 7;
constexpr u32 most_nodes = 40;
constexpr std::size_t most_items = 3;
constexpr double layer_gap = 41;
constexpr double node_gap = 64;
constexpr double radius = 14;

struct Node {
  std::set<u32> neighbours{};
  std::vector<const ZoneGraph::Item*> items{};
  bool wanted = false;
  bool placed = false;
  double x = 0;
  double y = 0;
};

class GraphPainter {
 public:
  explicit GraphPainter(const Scene& scene)
      : scene_(scene), graph_(scene.level.graph), nodes_(graph_.nodes.size()) {
    for (const auto [from, to] : graph_.links) {
      nodes_[from].neighbours.insert(to);
      nodes_[to].neighbours.insert(from);
    }
    for (const ZoneGraph::Item& item : graph_.items) nodes_[item.node].items.push_back(&item);
    choose_nodes();
    const Place start = scene.level.start.value_or(scene.focus);
    lay_out(node_at(start));
    if (!is_shown(scene.focus)) lay_out(node_at(scene.focus));
  }

  Panel paint() {
    for (const ZoneGraph::Link link : graph_.links) {
      if (nodes_[link.from].placed && nodes_[link.to].placed) paint_link(link);
    }
    for (u32 i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].placed) paint_node(i);
    }
    if (!complete()) {
      svg_ << "<text x=\"" << width_ / 2 << "\" y=\"" << height_ + 10
           << R"(" font-size="10" text-anchor="middle" fill=")" << paint::faint << "\">"
           << std::ranges::count(nodes_, true, &Node::placed) << " of "
           << io::with_commas(std::ranges::count(nodes_, true, &Node::wanted)) << " zones and gates</text>";
    }
    return {svg_.text(), width_, height_ + (complete() ? 0 : 16)};
  }

 private:
  [[nodiscard]] bool is_zone(u32 node) const { return node < scene_.level.zones.count; }
  [[nodiscard]] Place place_of(u32 node) const { return {graph_.nodes[node].row, graph_.nodes[node].column}; }
  [[nodiscard]] bool is_named(Place place) const { return std::ranges::count(scene_.named, place) != 0; }
  [[nodiscard]] bool is_shown(Place place) const {
    const u32 node = node_at(place);
    return node == detail::no_tile || nodes_[node].placed || !nodes_[node].wanted;
  }
  [[nodiscard]] bool complete() const {
    return std::ranges::all_of(nodes_, [](const Node& node) { return node.placed || !node.wanted; });
  }

  /// no_tile for a wall, and for a later tile of a door or goal.
  [[nodiscard]] u32 node_at(Place place) const {
    if (const u32 zone = scene_.level.zones.labels[scene_.index(place)]; zone != 0) return zone - 1;
    for (u32 node = scene_.level.zones.count; node < nodes_.size(); ++node) {
      if (place_of(node) == place) return node;
    }
    return detail::no_tile;
  }

  /// Leaves out empty, closed zones, and unnamed traps that lead nowhere new or repeat another.
  void choose_nodes() {
    std::set<std::pair<TileCode, std::set<u32>>> seen;
    for (u32 i = 0; i < nodes_.size(); ++i) {
      Node& node = nodes_[i];
      const TileCode code = graph_.nodes[i].tile;
      if (is_zone(i)) {
        node.wanted = !node.items.empty() || !node.neighbours.empty();
      } else {
        const bool trap = detail::is_one_way(code) || code == detail::code::collapsing;
        node.wanted = !trap || is_named(place_of(i)) ||
                      (node.neighbours.size() > 1 &&
                       (seen.emplace(code, node.neighbours).second || code == detail::code::collapsing));
      }
    }
  }

  /// Breadth first from a root, then from whatever that missed.
  void lay_out(u32 root) {
    for (Node& node : nodes_) node.placed = false;
    std::vector<std::vector<u32>> layers(most_layers);
    std::vector<bool> seen(nodes_.size());
    u32 room = most_nodes;
    const auto add = [&](u32 node, u32 depth) {
      if (seen[node] || !nodes_[node].wanted) return;
      seen[node] = true;
      if (depth == most_layers || layers[depth].size() == most_abreast || room == 0) return;
      layers[depth].push_back(node);
      nodes_[node].placed = true;
      --room;
    };
    std::vector<std::size_t> done(most_layers);
    const auto grow_from = [&](u32 first) {
      add(first, 0);
      for (u32 depth = 0; depth < most_layers; ++depth) {
        for (std::size_t& i = done[depth]; i < layers[depth].size(); ++i) {
          for (const u32 next : nodes_[layers[depth][i]].neighbours) add(next, depth + 1);
        }
      }
    };
    if (root != detail::no_tile) grow_from(root);
    // Only when nothing was cut off is what is left apart from all that is shown.
    const auto cut = [&] { return std::ranges::count(seen, true) != most_nodes - room; };
    for (u32 node = 0; node < nodes_.size(); ++node) {
      if (seen[node] || !nodes_[node].wanted) continue;
      if (cut()) break;
      grow_from(node);
    }
    std::erase_if(layers, [](const auto& layer) { return layer.empty(); });
    position(layers);
  }

  void position(const std::vector<std::vector<u32>>& layers) {
    width_ = 170;
    for (const auto& layer : layers)
      width_ = std::max(width_, static_cast<double>(layer.size()) * node_gap + 40);
    height_ = static_cast<double>(layers.size()) * layer_gap;
    for (u32 depth = 0; depth < layers.size(); ++depth) {
      for (u32 i = 0; i < layers[depth].size(); ++i) {
        nodes_[layers[depth][i]].x =
            width_ / 2 - 12 + (i - static_cast<double>(layers[depth].size() - 1) / 2) * node_gap;
        nodes_[layers[depth][i]].y = (depth + 0.5) * layer_gap;
      }
    }
  }

  void paint_link(ZoneGraph::Link link) {
    const bool two_way =
        std::binary_search(graph_.links.begin(), graph_.links.end(), ZoneGraph::Link{link.to, link.from});
    if (two_way && link.from > link.to) return;
    const Node& from = nodes_[link.from];
    const Node& to = nodes_[link.to];
    // Within a layer, a link bows under the nodes between its ends.
    const double middle_x = (from.x + to.x) / 2;
    const double middle_y = (from.y + to.y) / 2 + (from.y == to.y ? layer_gap : 0);
    const double length = std::hypot(to.x - middle_x, to.y - middle_y);
    const double dx = (to.x - middle_x) / length;
    const double dy = (to.y - middle_y) / length;
    const double x = to.x - dx * radius;
    const double y = to.y - dy * radius;
    svg_ << "<path d=\"M" << from.x << " " << from.y << "Q" << middle_x << " " << middle_y << " " << x << " "
         << y << R"(" fill="none" stroke-width="1.5" stroke=")" << paint::faint << "\"/>";
    if (two_way) return;
    svg_ << "<path d=\"M" << x << " " << y << "l" << -8 * dx + 4 * dy << " " << -8 * dy - 4 * dx << " "
         << -8 * dy << " " << 8 * dx << "z\" fill=\"" << paint::ink << "\"/>";
  }

  void symbol(TileCode code, double x, double y, double size) {
    svg_ << "<g transform=\"translate(" << x - size / 2 << " " << y - size / 2 << ")scale(" << size << ")\">";
    draw_symbol(svg_, scene_, code, 0, 0);
    svg_ << "</g>";
  }

  void paint_node(u32 index) {
    Node& node = nodes_[index];
    const Place place = place_of(index);
    const auto named = [&](const ZoneGraph::Item* item) { return is_named({item->row, item->column}); };
    const bool blamed = is_zone(index) ? std::ranges::any_of(node.items, named) : is_named(place);
    const char* fill = scene_.trapped[scene_.index(place)] ? paint::trapped
                       : is_zone(index)                    ? zone_tint(index + 1)
                                                           : "#fff";
    svg_ << "<g><title>"
         << Escaped{is_zone(index) ? "zone" : detail::describe(scene_.level.legend, graph_.nodes[index].tile)}
         << " at " << detail::describe(place, scene_.level.caption) << "</title>";
    svg_ << "<circle cx=\"" << node.x << "\" cy=\"" << node.y << "\" r=\"" << radius << "\" fill=\"" << fill
         << "\" stroke=\""
         << (blamed           ? paint::fault
             : is_zone(index) ? paint::faint
                              : "#d1d5db")
         << "\" stroke-width=\"" << (blamed ? 2.5 : 1.0) << "\"/>";
    if (!is_zone(index)) symbol(graph_.nodes[index].tile, node.x, node.y, 19);

    std::stable_partition(node.items.begin(), node.items.end(), named);
    const std::size_t shown = node.items.size() > most_items ? most_items - 1 : node.items.size();
    for (u32 i = 0; i < shown; ++i) symbol(node.items[i]->tile, node.x + i * 18.0, node.y, 20);
    if (shown < node.items.size()) {
      svg_ << "<text x=\"" << node.x + 14 << "\" y=\"" << node.y + 18 << R"(" font-size="9">+)"
           << node.items.size() - shown << "</text>";
    }
    svg_ << "</g>";
  }

  const Scene& scene_;
  const ZoneGraph& graph_;
  std::vector<Node> nodes_;
  Markup svg_;
  double width_ = 0;
  double height_ = 0;
};

}  // namespace

Panel graph_panel(const Scene& scene) {
  return scene.level.graph.nodes.empty() ? Panel{} : GraphPainter(scene).paint();
}

}  // namespace softlock::draw
