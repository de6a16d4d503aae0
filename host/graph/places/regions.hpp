// Connected components of a level's tiles and points, whatever the direction of its steps.
#pragma once

#include "host/graph/places/places.hpp"
#include "host/graph/places/run_forest.hpp"

namespace softlock::detail {

class Regions {
 public:
  /// Joins some tiles by the grid's steps. If `linked`, the points are members too, and links join as well.
  void find(const Places& places, const TileSet& tiles, bool linked) {
    const Shifts& shifts = places.shifts();
    area_ = places.area();
    forest_.clear();
    forest_.add_plane(tiles - shifts.continuing(tiles));
    forest_.begin(linked ? places.points.size() - places.take_offs.size() : 0);
    for_each_bit(places.grid().directions() & onward_directions, [&](u32 direction) {
      for (const Shift& shift : shifts.toward(direction))
        forest_.unite_contacts(shifts, 0, tiles.before(shift.distance) & shift.tiles & tiles, 0,
                               shift.distance);
    });
    if (!linked) return;
    for (const Places::Link& link : shifts.air().side_view ? places.joints : places.links)
      forest_.unite(member(places.spot_of(link.from)), member(places.spot_of(link.to)));
  }

  [[nodiscard]] u32 count() const {
    u32 roots = 0;
    for (u32 member = 0; member < forest_.size(); ++member) roots += forest_.root(member) == member ? 1 : 0;
    return roots;
  }

  /// For a member: a number, under label_limit(), that only its region has.
  [[nodiscard]] u32 label(u32 spot) const { return forest_.root(member(spot)); }
  [[nodiscard]] u32 label_limit() const { return forest_.size(); }

 private:
  [[nodiscard]] u32 member(u32 spot) const {
    return spot < area_ ? forest_.run_of(0, spot) : forest_.runs() + spot - area_;
  }

  RunForest forest_;
  u32 area_ = 0;
};

}  // namespace softlock::detail
