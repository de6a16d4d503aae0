// How explanations name rooms and passages: by the user's own ids.
#pragma once

#include "host/analysis/rooms/room_level.hpp"
#include "host/io/formats/strings.hpp"
#include "host/render/words.hpp"

namespace softlock::detail {

/// Names the spots of a room graph, and notes each in a cause.
class RoomWords {
 public:
  RoomWords(const RoomExplanation& subject, const RoomPlan& plan, const RoomLevel& rooms, RoomCause& cause)
      : subject_(subject), plan_(plan), rooms_(rooms), cause_(cause) {}

  /// "room 'hall'", "the passage between 'hall' and 'crypt'", "the passage from 'hall' to 'pit'".
  std::string place(u32 spot, std::string_view adjective = {}) {
    const auto [is_passage, index] = rooms_.owners[spot];
    if (!is_passage) {
      cause_.rooms.push_back(index);
      return "room " + id(index);
    }
    const RoomPlan::Passage& passage = plan_.passages[index];
    cause_.passages.push_back(passage.edge);
    return std::string("the ").append(adjective).append(passage.two_way() ? "passage between "
                                                                          : "passage from ") +
           id(passage.from) + (passage.two_way() ? " and " : " to ") + id(passage.to);
  }

  /// "the key 'red' in room 'hall'", "the collapsing passage between 'hall' and 'crypt'".
  std::string thing(u32 spot) {
    const TileCode code = rooms_.level.codes[spot];
    if (code == code::collapsing) return place(spot, "collapsing ");
    if (code == arrow_code) return place(spot, "one-way ");
    if (code == code::floor) return place(spot);
    return "the " + noun(subject_.legend, code, {}) + " in " + place(spot);
  }

 private:
  [[nodiscard]] std::string id(u32 room) const { return io::excerpt(subject_.graph.rooms[room].id); }

  const RoomExplanation& subject_;
  const RoomPlan& plan_;
  const RoomLevel& rooms_;
  RoomCause& cause_;
};

/// "castle.dot: level 0, 12 rooms, 14 passages".
std::string room_heading(const Caption& caption, const RoomGraph& graph, const Legend& legend);

/// As draw::outcome(), and then the metrics of a valid graph, with `gap` between the two.
std::string room_outcome(const RoomExplanation& explanation, const char* gap);

}  // namespace softlock::detail
