// A level's places, indexed so that the steps from or to any one are quick to list.
#pragma once

#include "host/graph/places/places.hpp"

namespace softlock::detail {

class Steps {
 public:
  Places places;

  /// Call it once `places` is complete.
  void index() {
    for (const bool backward : {false, true}) {
      moves_[backward].resize(places.planes.size());
      for (const Places::Move& move : places.moves)
        moves_[backward][backward ? move.to : move.from].push_back(&move);
      links_[backward] = places.links;
      for (Places::Link& link : links_[backward]) {
        if (backward) std::swap(link.from, link.to);
      }
      std::ranges::stable_sort(links_[backward], {}, &Places::Link::from);
    }
  }

  /// Calls `visit(next, direction)` for each step from a place, or with the place that each step to it is
  /// from.
  template <bool Backward = false, class Visit>
  void for_each(u32 place, Visit visit) const {
    const u32 area = places.area();
    if (place < places.first_point()) {
      const u32 tile = place % area;
      for (const Places::Move* move : moves_[Backward][place / area]) {
        for (const Shift& shift : places.shifts().toward(move->direction)) {
          const auto other = static_cast<u32>(Backward ? tile - shift.distance : tile + shift.distance);
          const u32 from = Backward ? other : tile;
          if (from < area && move->tiles.has(from) && shift.tiles.has(from))
            visit((Backward ? move->from : move->to) * area + other, move->direction);
        }
      }
    }
    const std::vector<Places::Link>& links = links_[Backward];
    for (auto link = std::ranges::lower_bound(links, place, {}, &Places::Link::from);
         link != links.end() && link->from == place; ++link)
      visit(link->to, link->direction);
  }

 private:
  std::vector<std::vector<const Places::Move*>> moves_[2];  ///< Forward and backward, by plane.
  std::vector<Places::Link> links_[2];
};

}  // namespace softlock::detail
