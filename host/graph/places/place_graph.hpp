// Condenses a level's places into the few nodes that the judge needs.
#pragma once

#include "host/graph/node_list.hpp"
#include "host/graph/places/places.hpp"
#include "host/graph/places/run_forest.hpp"

namespace softlock::detail {

/// Plain places are one node if each leads to the other, and so are the places of one door or goal. A place
/// with just one step counts as the plain place that it leads to. Every other place of a thing is a node, and
/// a twin of the rest. Places that no start or thing leads to are usually left out.
class PlaceGraph {
 public:
  enum class Style : u8 {
    usual,
    split_goals,  ///< Each place of a goal is a node.
    every_place,  ///< None is left out.
  };

  /// `codes` are those of the places, except that a collapsing tile may have been made floor. All must last
  /// as long as the results are used.
  void build(const Places& places, std::span<const TileCode> codes, Style style = Style::usual);

  [[nodiscard]] NodeList list() const;

  /// 0 for a place that is left out.
  [[nodiscard]] u32 node_of(u32 place) const { return vertices_[forest_.root(member_of(place))].node; }

  /// The first place of a thing's or a start's node, or else no_place.
  [[nodiscard]] u32 place_of(u32 node) const { return node_places_[node]; }

 private:
  static constexpr u32 plain = ~u32{0};

  /// A set of the forest.
  struct Vertex {
    u32 special = plain;  ///< Its index in `specials_`.
    u32 end_step = 0;     ///< Its steps in `sorted_` begin where those of the vertex before it end.
    u32 order = 0;        ///< In which the search found it, from 1.
    u32 low = 0;          ///< The lowest order that it is known to lead to, among vertices without a node.
    u32 node = 0;
  };

  struct Special {
    u32 thing;
    u32 place;
    u32 vertex;
    TileCode code;
    bool joins;  ///< Whether it may share a node with other places of its thing.
  };

  struct Frame {
    u32 vertex;
    u32 step;
  };

  [[nodiscard]] u32 member_of(u32 place) const;
  [[nodiscard]] u32 first_step(u32 vertex) const { return vertex == 0 ? 0 : vertices_[vertex - 1].end_step; }
  [[nodiscard]] bool may_share_a_node(const Vertex& a, const Vertex& b) const;

  void add_move(const Places::Move& move);
  void list_specials(std::span<const TileCode> codes, bool split_goals);
  void sort_steps();
  void explore(u32 root);
  void find_components(u32 root);
  void close_component(u32 vertex);
  void list_steps();
  void relate_nodes();

  const Places* places_ = nullptr;
  RunForest forest_;
  std::vector<Vertex> vertices_;
  std::vector<Special> specials_;  ///< Sorted by thing.
  std::vector<NodeList::Step> steps_;
  std::vector<NodeList::Step> sorted_;
  std::vector<u32> roots_;
  std::vector<u32> unassigned_;
  std::vector<u32> by_node_;  ///< The vertices that have a node, in its order.
  std::vector<u32> stamps_;
  std::vector<Frame> frames_;
  std::vector<NodeList::Node> nodes_;
  std::vector<u32> node_places_;
  u32 found_ = 0;
};

}  // namespace softlock::detail
