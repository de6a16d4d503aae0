// Which cells of a hex grid an object takes.
#pragma once

#include "host/io/maps/shapes.hpp"

namespace softlock::maps {

/// A shape on a hex grid. Its functions mean what Footprint's do.
class HexFootprint {
 public:
  /// `cell` is the distance from one column to the next, and from one row to the next.
  HexFootprint(const Footprint& drawn, Movement::Grid grid, Point cell);

  [[nodiscard]] Position home() const { return home_; }
  [[nodiscard]] Bounds bounds() const;

  /// Those whose middles it covers, or else its home. A thin shape need only come near a middle.
  void for_each_cell(const Bounds& clip, Allowance& work, const std::function<void(Position)>& visit) const;

  /// A cell with a step that it bars, though it covers neither end of that step.
  [[nodiscard]] std::optional<Position> fenced_cell(const Bounds& clip, Allowance& work) const;

 private:
  [[nodiscard]] Point middle_of(Position cell) const;
  [[nodiscard]] bool covers(Point point) const;

  template <class Test>
  [[nodiscard]] bool any_edge(Test test) const;

  Footprint::Outline outline_;
  bool columns_;  ///< Whether columns are shifted, rather than rows.
  bool odd_;
  Position home_;
};

}  // namespace softlock::maps
