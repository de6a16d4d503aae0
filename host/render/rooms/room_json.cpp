#include "host/render/json_record.hpp"
#include "softlock/rooms.hpp"

namespace softlock {
namespace {

using detail::Json;

Json ids_of(const RoomGraph& graph, const std::vector<std::uint32_t>& rooms) {
  Json ids = Json::array();
  for (const std::uint32_t room : rooms) ids.push_back(graph.rooms[room].id);
  return ids;
}

Json record_of(const RoomGraph& graph, const RoomCause& cause, const Legend& legend) {
  Json passages = Json::array();
  for (const std::uint32_t index : cause.passages) {
    const RoomGraph::Passage& passage = graph.passages[index];
    passages.push_back(
        {{"from", graph.rooms[passage.from].id}, {"to", graph.rooms[passage.to].id}, {"edge", index}});
  }
  Json record = detail::cause_record(cause, legend);
  record["rooms"] = ids_of(graph, cause.rooms);
  record["passages"] = std::move(passages);
  return record;
}

Json record_of(const RoomGraph& graph, const RoomPlay& play) {
  return {{"rooms", ids_of(graph, play.rooms)}, {"edges", play.passages}};
}

}  // namespace

std::string to_json(const RoomExplanation& explanation) {
  const RoomGraph& graph = explanation.graph;
  Json record = {{"title", explanation.caption.title}, {"room_count", graph.rooms.size()}};
  if (!detail::add_results(record, explanation.legend, explanation.verdict, explanation.metrics))
    return detail::one_line(record);
  record["causes"] = Json::array();
  for (const RoomCause& cause : explanation.causes)
    record["causes"].push_back(record_of(graph, cause, explanation.legend));
  record["start"] = explanation.start ? Json(graph.rooms[*explanation.start].id) : Json();
  record["win"] = explanation.win ? record_of(graph, *explanation.win) : Json();
  if (!explanation.reached.empty()) record["reached"] = ids_of(graph, explanation.reached);
  Json& lost = record["dead_end"];
  if (explanation.dead_end) {
    lost = record_of(graph, explanation.dead_end->play);
    lost["exact"] = explanation.dead_end->exact;
    lost["trapped"] = ids_of(graph, explanation.dead_end->trapped);
  }
  return detail::one_line(record);
}

}  // namespace softlock
