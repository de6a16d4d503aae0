#include "host/analysis/rooms/room_places.hpp"

namespace softlock::detail {
namespace {

using Passage = RoomPlan::Passage;

constexpr u32 there = 1;  // The directions that tell the sides of a collapsing part apart.
constexpr u32 back = there ^ 2;

bool is_paid_door_beside_key(const RoomPlan& plan, const FlatLegend& legend, const Passage& passage) {
  const auto has_key = [&](u32 room) {
    return std::ranges::any_of(plan.rooms[room],
                               [&](TileCode code) { return legend.tiles[code].role == Role::key; });
  };
  return passage.two_way() && passage.parts.size() == 1 && legend.tiles[passage.parts[0]].spent &&
         (has_key(passage.from) || has_key(passage.to));
}

class RoomLayer {
 public:
  RoomLayer(const RoomPlan& plan, RoomLayout layout, Places& places)
      : plan_(plan), layout_(layout), places_(places) {}

  std::vector<RoomOwner> run() {
    for (u32 room = 0; room < plan_.rooms.size(); ++room) {
      entrances_.push_back(places_.add_point(code::floor, false));
      owners_.push_back({false, room});
    }
    for (owner_ = {false, 0}; owner_.index < plan_.rooms.size(); ++owner_.index) fill_room(owner_.index);
    for (owner_ = {true, 0}; owner_.index < plan_.passages.size(); ++owner_.index)
      add_passage(plan_.passages[owner_.index]);
    return std::move(owners_);
  }

 private:
  u32 add(TileCode code) {
    owners_.push_back(owner_);
    return places_.add_point(code, true);
  }

  void link(u32 from, u32 to, u32 direction = there) { places_.links.push_back({from, to, direction}); }

  /// Builds the chain from its end.
  void fill_room(u32 room) {
    u32 head = room;
    const auto prepend = [&](TileCode code) {
      if (places_.codes[room] == code::floor) {
        places_.codes[room] = code;
      } else {
        const u32 point = add(code);
        link(point, std::exchange(head, point));
      }
    };
    const std::vector<TileCode>& contents = plan_.rooms[room];
    for (const TileCode code : contents) {
      if (places_.legend.tiles[code].role == Role::key) prepend(code);
    }
    entrances_[room] = head;
    for (const TileCode code : contents) {
      if (code == code::start) prepend(code);
      if (places_.legend.tiles[code].role != Role::goal) continue;
      const u32 goal = add(code);
      link(room, goal);
      link(goal, layout_ == RoomLayout::routes ? entrances_[room] : room);
    }
  }

  void add_passage(const Passage& passage) {
    const bool must_be_passed =
        layout_ == RoomLayout::exact && is_paid_door_beside_key(plan_, places_.legend, passage);
    // A step back from a collapsing part must lead to the very point that it was entered from.
    const bool falls_beside_chain =
        std::ranges::count(passage.parts, code::collapsing) != 0 &&
        (entrances_[passage.from] != passage.from || entrances_[passage.to] != passage.to);
    if (layout_ == RoomLayout::routes ||
        (passage.two_way() && passage.parts.size() <= 1 && !must_be_passed && !falls_beside_chain))
      return add_tiles(passage);
    const auto first = static_cast<u32>(places_.count());
    add_row(passage, passage.from, there);
    if (!passage.two_way()) return;
    const auto length = static_cast<u32>(places_.count()) - first;
    add_row(passage, passage.to, back);
    for (u32 i = first; i < first + length; ++i) places_.points[i + length].thing = i;
  }

  /// Each part once, as tiles in a corridor would be.
  void add_tiles(const Passage& passage) {
    u32 last = passage.from;
    u32 way_back = entrances_[passage.from];
    for (const TileCode code : passage.parts) {
      const u32 point = add(code);
      link(last, point);
      if (passage.two_way()) link(point, way_back, back);
      last = way_back = point;
    }
    if (passage.two_way()) link(passage.to, way_back, back);
    leave(passage, last, passage.to, there);
  }

  void add_row(const Passage& passage, u32 from, u32 direction) {
    u32 last = from;
    if (std::ranges::count(passage.parts, code::collapsing) != 0) {
      last = add(code::collapsing);
      link(from, last, direction);
      link(last, from, direction ^ 2);
    }
    const u32 before_doors = last;
    for (const TileCode code : passage.parts) {
      if (code == code::collapsing) continue;
      const u32 door = add(code);
      if (last != before_doors) places_.points[last].onward = door;
      link(std::exchange(last, door), door, direction);
    }
    leave(passage, last, passage.beyond(from), direction);
  }

  void leave(const Passage& passage, u32 last, u32 room, u32 direction) {
    if (!passage.two_way()) {
      const u32 arrow = add(arrow_code);
      link(std::exchange(last, arrow), arrow, direction);
    }
    link(last, entrances_[room], direction);
  }

  const RoomPlan& plan_;
  RoomLayout layout_;
  Places& places_;
  RoomOwner owner_{};  ///< Of the points that are being added.
  std::vector<RoomOwner> owners_;
  std::vector<u32> entrances_;  ///< By room.
};

}  // namespace

std::vector<RoomOwner> lay_out_rooms(const RoomPlan& plan, const FlatLegend& legend, RoomLayout layout,
                                     Places& places) {
  places.reset({}, legend);
  return RoomLayer(plan, layout, places).run();
}

bool has_keys_beside_paid_doors(const RoomPlan& plan, const FlatLegend& legend) {
  return std::ranges::any_of(
      plan.passages, [&](const Passage& passage) { return is_paid_door_beside_key(plan, legend, passage); });
}

}  // namespace softlock::detail
