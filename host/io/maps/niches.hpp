// A niche is a cell of wall in which a key, start, link or switch sits, like a button. The cell can then be
// walked on, so it must not open a way through the wall.
#pragma once

#include <functional>
#include <set>

#include "host/io/maps/cells.hpp"
#include "host/io/maps/roles.hpp"

namespace softlock::maps {

class Niches {
 public:
  Niches(const Cells& cells, const Roles& roles) : cells_(cells), roles_(roles) {}

  void add(std::size_t at, std::function<std::string()> describe_thing) {
    niches_.emplace(at, std::move(describe_thing));
  }

  /// Throws a Fault for one that opens a way. Niches that touch count as one. It is harmless if it has one
  /// way in, or if its ways in lead straight to each other and are all plain floor or more of the same link.
  void check() const {
    std::set<std::size_t> seen;
    for (const auto& [first, describe_thing] : niches_) {
      if (roles_.is_solid(cells_.codes[first]) || !seen.insert(first).second) continue;
      std::set<std::size_t> ways_in;
      cells_.flood_by_steps(first, [&](std::size_t to) {
        if (roles_.is_solid(cells_.codes[to])) return false;
        if (niches_.contains(to)) return seen.insert(to).second;
        ways_in.insert(to);
        return false;
      });
      if (ways_in.size() < 2) continue;
      const TileCode own = cells_.codes[first];
      const auto is_floor = [&](std::size_t at) {
        return cells_.is(at, Role::floor) || (cells_.codes[at] == own && is_fitting(roles_.role_of(own)));
      };
      if (std::ranges::all_of(ways_in, is_floor))
        cells_.flood_by_steps(*ways_in.begin(), [&](std::size_t to) { return ways_in.erase(to) != 0; });
      if (ways_in.empty()) continue;
      throw CellFault(
          cells_.bounds.position_of(first),
          describe_thing() +
              " is in a wall, and would open a way through it; move it to the side that it is on");
    }
  }

 private:
  const Cells& cells_;
  const Roles& roles_;
  std::map<std::size_t, std::function<std::string()>> niches_;  ///< By cell, what is in it.
};

}  // namespace softlock::maps
