// Works out all of a room graph's explanation but its words.
#pragma once

#include "host/analysis/explain/same_fault.hpp"
#include "host/analysis/rooms/room_level.hpp"

namespace softlock::detail {

/// A fault, and the level whose spots it names.
struct RoomFault {
  Diagnosed diagnosed;  ///< Its culprits are rooms and passages, which all layouts share.
  std::shared_ptr<const RoomLevel> rooms;
};

/// As diagnose(), for a valid graph.
std::vector<RoomFault> diagnose_rooms(Validator& validator, Rules rules, const RoomPlan& plan,
                                      RoomExplanation& result);

}  // namespace softlock::detail
