// A fence is a wall or door object that runs between cells. The rules have nothing between cells, so it takes
// those on one side. This checks that doing so neither shuts a way nor opens one.
#pragma once

#include <set>

#include "host/io/maps/cells.hpp"
#include "host/io/maps/roles.hpp"

namespace softlock::maps {

class Fences {
 public:
  Fences(const Cells& cells, const Roles& roles) : cells_(cells), roles_(roles) {}

  /// To be called for each object in turn, before its cells are taken.
  void begin(const Placed& placed, const Footprint& footprint, Allowance& work);

  /// To be called before that object is painted in a cell.
  void take(std::size_t at);

  /// Throws a Fault unless the finished grid has the same ways through it as the map.
  void check() const;

 private:
  using Step = std::pair<std::size_t, std::size_t>;  ///< Between two cells, the lesser first.

  void check_gaps() const;
  void check_corners() const;
  void check_beside(std::size_t first, const Placed& fence, std::vector<std::size_t>& zones) const;
  [[noreturn]] void refuse_at(std::size_t at, const Placed& fence, const std::string& effect) const;

  const Cells& cells_;
  const Roles& roles_;
  const Placed* current_ = nullptr;
  bool is_fence_ = false;
  bool is_slanted_ = false;
  std::set<std::size_t> covered_;                  ///< The cells that the current fence does stand in.
  std::map<Step, const Placed*> cuts_;             ///< The steps that fences bar, and the topmost on each.
  std::map<std::size_t, const Placed*> borrowed_;  ///< Floor that a fence takes, though it only runs past.
  std::set<std::size_t> openings_;
  std::set<std::pair<std::size_t, const Placed*>>
      slanted_;  ///< On a diagonal grid, the cells of barriers that are no upright boxes.
};

}  // namespace softlock::maps
