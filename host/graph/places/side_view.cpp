// The steps of a game that is seen from the side. Plane 0 is for a player who is in no jump, and each stage
// of an arc but its last has a plane too. Only the steps to safe places are laid out.
#include <algorithm>

#include "host/graph/places/places.hpp"
#include "host/graph/places/side_rules.hpp"
#include "kernels/model/take_offs.hpp"
#include "softlock/error.hpp"

namespace softlock::detail {
namespace side {

std::vector<Stage> list_stages(const CompiledLegend& legend, bool share) {
  std::vector<Stage> stages(1);
  const auto add = [&](u32 parent, Movement::Offset offset, TileCode needs) {
    const auto same = [&](const Stage& stage) {
      return share && stage.parent == parent && stage.offset == offset && stage.needs == needs;
    };
    const auto index =
        static_cast<u32>(std::find_if(stages.begin() + 1, stages.end(), same) - stages.begin());
    if (index != stages.size()) return index;
    const Movement::Offset from = stages[parent].offset;
    u32 direction = 0;
    while (from.x + eastward[direction] != offset.x || from.y + southward[direction] != offset.y) ++direction;
    stages[parent].last = false;
    stages.push_back({parent, direction, needs, offset});
    return index;
  };
  u32 next_code = first_take_off(legend);
  for (const Movement::Jump& jump : legend.spec.movement.jumps) {
    const auto needs = static_cast<TileCode>(jump.needs.empty() ? 0 : next_code++);
    for (const int mirror : {1, -1}) {
      for (const std::vector<Movement::Offset>& arc : jump.arcs) {
        u32 stage = 0;
        for (const Movement::Offset point : arc) stage = add(stage, {mirror * point.x, point.y}, needs);
      }
    }
  }
  return stages;
}

u32 sky_rows(const Movement& movement) {
  if (!movement.open_top) return 0;
  int top = 0;
  for (const Movement::Jump& jump : movement.jumps) {
    for (const std::vector<Movement::Offset>& arc : jump.arcs)
      top = std::min(top, std::ranges::min(arc, {}, &Movement::Offset::y).y);
  }
  return static_cast<u32>(1 - top);  // A player can stand on the top row.
}

namespace {

class SideView {
 public:
  SideView(Places& places, const CompiledLegend& legend)
      : places_(places),
        shifts_(places.shifts()),
        none_(shifts_.none()),
        terrain_{none_, none_, none_, none_, none_, none_, none_, none_},
        held_(none_),
        ends_(none_),
        safe_(none_),
        stages_(list_stages(legend, (places.census().roles & role_bit(Role::key)) == 0)) {
    if (u64{places.area()} * stages_.size() > INT32_MAX)
      throw Error(ErrorCode::bad_batch, "these levels are too large for a legend with so many jumps");
    survey(legend.spec.movement);
    find_safe_tiles();
  }

  void lay_out() {
    places_.planes.push_back({terrain_.open, held_ - *places_.special, none_});
    for (u32 direction = 0; direction < direction_count; ++direction) {
      add_move(0, 0, direction, plain_[direction] & shifts_.facing(direction, safe_),
               direction == east || direction == west);
    }
    add_arcs();
    add_links();
    add_take_offs();
    places_.footholds = held_;
  }

 private:
  /// The first step of a jump that needs keys.
  struct GuardedStep {
    TileCode needs;
    u32 plane;
    u32 direction;
    TileSet tiles;
  };

  [[nodiscard]] const FlatTile& meaning(u32 tile) const { return places_.legend.tiles[places_.codes[tile]]; }

  void survey(const Movement& movement) {
    const Grid& grid = places_.grid();
    terrain_.open = *places_.open;
    for (u32 tile = grid.area(); tile < places_.area(); ++tile) terrain_.open.add(tile);
    terrain_.wall = shifts_.all() - terrain_.open;
    for (const u32 tile : places_.sites) {
      terrain_.wall.remove(tile);
      terrain_.sort(places_.legend, places_.codes[tile], [&](TileSet& set) { set.add(tile); });
    }
    for (u32 tile = grid.area() - grid.width; movement.solid_bottom && tile < grid.area(); ++tile)
      terrain_.hold.add(tile);

    // Over a wrap, a tile may be its own neighbour. No step leads there, but it can hold or bar.
    const auto facing = [&](u32 direction, auto pick) {
      const bool itself = (eastward[direction] == 0 || (grid.wraps_x && grid.width == 1)) &&
                          (southward[direction] == 0 || (grid.wraps_y && grid.height == 1));
      return itself ? pick(terrain_) : shifts_.facing(direction, pick(terrain_));
    };
    held_ = held_up(terrain_, facing);
    ends_ = held_ | terrain_.teleport | terrain_.goal;
    for (u32 direction = 0; direction < direction_count; ++direction) {
      unbarred_.push_back(unbarred(terrain_, facing, direction));
      plain_.push_back(without_jumping(terrain_, held_, unbarred_.back(), direction, movement.drift));
    }
  }

  void find_safe_tiles() {
    safe_ = held_ | terrain_.goal;
    std::vector<u32> todo;
    (safe_ - terrain_.locked).for_each([&](u32 tile) { todo.push_back(tile); });
    const auto add = [&](u32 tile) {
      if (safe_.has(tile)) return;
      safe_.add(tile);
      if (!terrain_.locked.has(tile)) todo.push_back(tile);
    };
    std::array<bool, 256> has_safe_arrival{};
    while (!todo.empty()) {
      const u32 tile = todo.back();
      todo.pop_back();
      for (const Direction fall : falls) {
        for (const Shift& shift : shifts_.toward(fall)) {
          const auto from = static_cast<u32>(tile - shift.distance);
          if (from < places_.area() && shift.tiles.has(from) && plain_[fall].has(from)) add(from);
        }
      }
      const TileCode code = places_.codes[tile];
      if (meaning(tile).role != Role::arrival || std::exchange(has_safe_arrival[code], true)) continue;
      terrain_.teleport.for_each([&](u32 teleport) {
        if (meaning(teleport).key == code) add(teleport);
      });
    }
  }

  void add_move(u32 from, u32 to, u32 direction, TileSet tiles, bool two_way = false) {
    if (tiles) places_.moves.push_back({from, to, direction, std::move(tiles), two_way});
  }

  /// For each stage, the safe tiles on which the jump goes on.
  [[nodiscard]] std::vector<TileSet> safe_in_the_air() const {
    std::vector<TileSet> safe(stages_.size(), safe_ - ends_);
    for (size_t i = stages_.size(); --i > 0;) {
      const Stage& stage = stages_[i];
      const TileSet onward = shifts_.facing(stage.direction, (safe[i] | safe_) - terrain_.locked);
      safe[stage.parent] |= (onward & unbarred_[stage.direction]) - ends_;
    }
    return safe;
  }

  void add_arcs() {
    const std::vector<TileSet> safe = safe_in_the_air();
    std::vector<TileSet> safe_falls;
    safe_falls.reserve(falls.size());
    for (const Direction fall : falls) safe_falls.push_back(plain_[fall] & shifts_.facing(fall, safe_));
    std::vector<u32> plane_of(stages_.size(), 0);  // 0 too where nobody is in the air.
    for (size_t i = 1; i < stages_.size(); ++i) {
      const Stage& stage = stages_[i];
      const u32 from = plane_of[stage.parent];
      if (stage.parent != 0 && from == 0) continue;
      const TileSet able = (from == 0 ? held_ : places_.planes[from].places) & unbarred_[stage.direction];
      const auto add_step = [&](u32 to, TileSet tiles) {
        if (from != 0 || stage.needs == 0) return add_move(from, to, stage.direction, std::move(tiles));
        guarded_.push_back({stage.needs, to, stage.direction, std::move(tiles)});
      };
      add_step(0, able & shifts_.facing(stage.direction, stage.last ? safe_ : safe_ & ends_));
      const TileSet flying = able & shifts_.facing(stage.direction, safe[i]);
      if (stage.last || !flying) continue;
      const u32 plane = plane_of[i] = static_cast<u32>(places_.planes.size());
      places_.planes.push_back({shifts_.facing(stage.direction ^ 2, flying), none_, none_});
      add_step(plane, flying);
      for (size_t fall = 0; fall < falls.size(); ++fall)
        add_move(plane, 0, falls[fall], places_.planes[plane].places & safe_falls[fall]);
    }
  }

  void add_links() {
    places_.add_tile_links(0);
    places_.joints = places_.links;
    const u32 first_point = places_.first_point();
    std::erase_if(places_.links, [&](const Places::Link& link) {
      if (link.from >= first_point) return !safe_.has(link.to);
      return !(terrain_.teleport.has(link.from) ? safe_ : held_).has(link.from);
    });
  }

  // A take-off has a step back, so that nobody is stuck on it where the jump is into a shut door.
  void add_take_offs() {
    const u32 area = places_.area();
    for (auto first = guarded_.begin(), end = first; first != guarded_.end(); first = end) {
      TileSet tiles = none_;
      for (; end != guarded_.end() && end->needs == first->needs; ++end) tiles |= end->tiles;
      tiles.for_each([&](u32 tile) {
        const u32 point = places_.add_point(first->needs, true);
        places_.take_offs.push_back(tile);
        places_.links.insert(places_.links.end(), {{tile, point}, {point, tile}});
        for (const GuardedStep& step : std::span(first, end)) {
          for (const Shift& shift : shifts_.toward(step.direction)) {
            if (!step.tiles.has(tile) || !shift.tiles.has(tile)) continue;
            const auto to = static_cast<u32>(tile + shift.distance);
            places_.links.push_back({point, step.plane * area + to, step.direction});
          }
        }
      });
    }
  }

  Places& places_;
  const Shifts& shifts_;
  TileSet none_;
  Terrain<TileSet> terrain_;
  TileSet held_;
  TileSet ends_;                   ///< The tiles on which a jump ends.
  TileSet safe_;                   ///< For a player who is in no jump.
  std::vector<TileSet> unbarred_;  ///< By direction, as is the next.
  std::vector<TileSet> plain_;     ///< The tiles from which a step needs no jump.
  std::vector<Stage> stages_;
  std::vector<GuardedStep> guarded_;
};

}  // namespace
}  // namespace side

Air air_of(const Movement& movement) {
  return {movement.view == Movement::View::side, side::sky_rows(movement)};
}

void lay_out_side_view(Places& places, const CompiledLegend& legend) {
  side::SideView(places, legend).lay_out();
}

}  // namespace softlock::detail
