#include "host/render/scene.hpp"

#include <cmath>

#include "host/io/formats/strings.hpp"

namespace softlock::draw {

Scene::Scene(const Explanation& subject)
    : level(subject),
      layout(subject.legend.spec().movement),
      symbols(subject.legend),
      trapped(subject.tiles.size()) {
  if (level.win) winning = {*level.win, level.follow(*level.win)};
  for (const Cause& cause : level.causes) named.insert(named.end(), cause.places.begin(), cause.places.end());
  focus = named.empty() ? level.start.value_or(Place{}) : named.front();
  for (const Place place : level.reached) {
    if (whole().holds(place)) trapped[index(place)] = true;
  }
  if (!level.dead_end) return;
  losing = {level.dead_end->moves, level.follow(level.dead_end->moves)};
  if (!losing.empty() && whole().holds(losing.path.back())) focus = losing.path.back();
  for (const Place place : level.dead_end->trapped) {
    if (whole().holds(place)) trapped[index(place)] = true;
  }
}

Window Scene::window(u32 side) const {
  const u32 height = std::min(side, level.height);
  const u32 width = std::min(side, level.width);
  return {std::min(focus.row - std::min(focus.row, height / 2), level.height - height),
          std::min(focus.column - std::min(focus.column, width / 2), level.width - width), height, width};
}

std::string heading(const Caption& caption, u32 height, u32 width) {
  const std::string size = caption.floors.empty()
                               ? std::to_string(height) + "x" + std::to_string(width) + " tiles"
                               : io::counted(caption.floors.size(), "floor");
  return (caption.title.empty() ? "" : io::printable(caption.title) + ", ") + size;
}

std::string outcome(const Explanation& explanation) {
  const Verdict verdict = explanation.verdict;
  if (verdict.status != Status::judged) return "Invalid: it has a tile that the legend does not know.";
  const auto list = [&](Rules rules) { return io::join(explanation.legend.names_of(rules), ", "); };
  return (verdict.broken == 0 ? "Breaks no rule" : "Breaks " + list(verdict.broken)) +
         (verdict.undecided == 0 ? "." : "; undecided on " + list(verdict.undecided) + ".");
}

std::string scores(const Metrics& metrics) {
  const std::string steps = (metrics.undecided & metric::steps) != 0 ? "steps undecided"
                            : metrics.steps == no_steps              ? "no win"
                                                        : io::counted(metrics.steps, "step") + " to win";
  const std::string progress = (metrics.undecided & metric::progress) != 0
                                   ? "undecided"
                                   : io::with_decimals(std::floor(metrics.progress * 100 + 1e-9), 0) + "%";
  return io::counted(metrics.regions, "region") + ", " + io::counted(metrics.zones, "zone") + ", " + steps +
         ", progress " + progress + ".";
}

}  // namespace softlock::draw
