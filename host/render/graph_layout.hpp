// Lays a directed graph out in rows from its root down, so that no edge passes behind a node.
#pragma once

#include <span>
#include <vector>

#include "host/render/layout.hpp"

namespace softlock::draw {

/// Edges by node. `both` ignores their direction.
struct Adjacency {
  explicit Adjacency(std::size_t nodes) : out(nodes), both(nodes) {}

  void add(u32 from, u32 to) {
    out[from].push_back(to);
    both[from].push_back(to);
    both[to].push_back(from);
  }

  std::vector<std::vector<u32>> out;
  std::vector<std::vector<u32>> both;
};

/// Appends the nodes that are joined to `root` and have no parent yet: breadth first along the edges, and
/// then against them. Each gets the node that it was found from as its parent, and the root gets itself.
void walk_from(u32 root, const Adjacency& edges, std::vector<u32>& parents, std::vector<u32>& order);

struct GraphLayout {
  std::vector<Point> centres{};
  /// For each edge, the points at which it leaves and enters each row. Between rows it is free to curve.
  std::vector<std::vector<Point>> edges{};
  Point size{};
  double apart_from = 0;  ///< The height at which the parts that are not joined to node 0 begin, or 0.
};

inline constexpr double row_gap = 24;

/// Node 0 is the root. Each edge is given once, and `directed` says which ways it may be followed.
GraphLayout lay_out(std::span<const Point> sizes, std::span<const std::pair<u32, u32>> edges,
                    const Adjacency& directed);

}  // namespace softlock::draw
