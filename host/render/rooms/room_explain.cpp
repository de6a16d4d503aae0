#include "host/analysis/explain/room_diagnosis.hpp"
#include "host/render/rooms/room_words.hpp"
#include "host/render/scene.hpp"
#include "host/render/sentences.hpp"

namespace softlock {

RoomExplanation explain(const Validator& validator, RoomGraph graph, Caption caption) {
  const Legend& legend = validator.legend();
  RoomExplanation result{legend, std::move(caption), std::move(graph)};
  result.verdict = check_rooms(validator, {&result.graph, 1}).front();
  if (result.verdict.status != Status::judged) return result;

  Validator helper(legend, detail::for_one_level(validator.options(), rule::all));
  const detail::RoomPlan plan(result.graph, detail::NameCodes(legend));
  std::vector<detail::Diagnosed> faults;
  for (const auto& [found, rooms] : detail::diagnose_rooms(helper, validator.options().rules, plan, result)) {
    RoomCause& cause = result.causes.emplace_back(RoomCause{found.rule});
    detail::RoomWords words(result, plan, *rooms, cause);
    Cause told = detail::tell(found.fault, cause.rule, rooms->level, legend, result.caption, &words);
    cause.kind = std::move(told.kind);
    cause.sentence = std::move(told.sentence);
    faults.push_back(found);
  }
  const std::vector<Rules> repeats = detail::find_repeats(faults);
  for (std::size_t i = 0; i < faults.size(); ++i) result.causes[i].same_as = repeats[i];
  return result;
}

std::string detail::room_heading(const Caption& caption, const RoomGraph& graph, const Legend& legend) {
  return (caption.title.empty() ? "" : io::printable(caption.title) + ", ") +
         io::counted(graph.rooms.size(), "room") + ", " +
         io::counted(RoomPlan(graph, NameCodes(legend)).passages.size(), "passage");
}

std::string detail::room_outcome(const RoomExplanation& explanation, const char* gap) {
  if (explanation.verdict.status != Status::judged)
    return "Invalid: " + io::printable(why_invalid(explanation.graph, explanation.legend)) + ".";
  return draw::outcome({.legend = explanation.legend, .verdict = explanation.verdict}) + gap +
         draw::scores(explanation.metrics);
}

}  // namespace softlock
