// A room graph as places: points and links over an empty grid.
//
// Point i is room i. Every other point is passing, so a step from room to room counts once.
//
//     a room with a start and three keys      start > key > key > [key]     passages enter at the first key
//     a goal                                  [room] = goal
//     one door, or one collapsing part        [room] = door = [room]
//     one way, with parts                     [room] = collapsing > door > door > arrow > [room]
//     both ways, with several parts           such a row each way, with no arrow; their parts are twins
//
// The collapsing part comes first and leads back, so that stepping onto it commits to nothing. The doors of a
// row are passed whole or not at all. The arrow tells the census that a step cannot be taken back.
#pragma once

#include "host/analysis/rooms/room_plan.hpp"

namespace softlock::detail {

enum class RoomLayout : u8 {
  /// The smallest. A player can pay for a door and turn back without the keys behind it, which no real player
  /// can. That may break `missable` falsely, and changes nothing else.
  compact,
  exact,
  routes,  ///< For `downstream`: the parts of a passage stand once, in the order written.
};

/// What a point is a part of.
struct RoomOwner {
  bool is_passage;
  u32 index;  ///< In the plan.
};

inline constexpr TileCode arrow_code = code::one_way + 1;

/// The plan must have no fault. Returns the owner of each point.
std::vector<RoomOwner> lay_out_rooms(const RoomPlan& plan, const FlatLegend& legend, RoomLayout layout,
                                     Places& places);

/// Whether the exact layout differs from the compact one.
bool has_keys_beside_paid_doors(const RoomPlan& plan, const FlatLegend& legend);

}  // namespace softlock::detail
