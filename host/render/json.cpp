#include <cmath>
#include <nlohmann/json.hpp>

#include "host/io/formats/floors.hpp"
#include "host/render/words.hpp"

namespace softlock {
namespace {

using Json = nlohmann::ordered_json;

class JsonWriter {
 public:
  explicit JsonWriter(const Explanation& level) : level_(level) {}

  [[nodiscard]] Json record() const {
    const Verdict verdict = level_.verdict;
    Json record = {{"title", level_.caption.title},
                   {"height", level_.height},
                   {"width", level_.width},
                   {"origin", detail::coordinates({}, level_.caption.origin)},
                   {"pass", verdict.passed()},
                   {"broken", level_.legend.names_of(verdict.broken)},
                   {"undecided", level_.legend.names_of(verdict.undecided)}};
    for (const Floor& floor : level_.caption.floors) {
      record["floors"].push_back({{"title", floor.title},
                                  {"height", floor.height},
                                  {"width", floor.width},
                                  {"origin", detail::coordinates({}, floor.origin)}});
    }
    if (verdict.status != Status::judged) {
      record["invalid"] = true;
      return record;
    }
    const Metrics& metrics = level_.metrics;
    for (const std::string_view name : names_of_undecided(metrics)) record["undecided"].push_back(name);
    record["regions"] = metrics.regions;
    record["zones"] = metrics.zones;
    record["steps"] = metrics.steps == no_steps ? Json() : Json(metrics.steps);
    record["progress"] = std::isnan(metrics.progress) ? Json() : Json(metrics.progress);
    record["causes"] = Json::array();
    for (const Cause& cause : level_.causes) {
      record["causes"].push_back({{"rule", level_.legend.names_of(cause.rule).front()},
                                  {"kind", cause.kind},
                                  {"sentence", cause.sentence},
                                  {"places", places(cause.places)}});
    }
    record["start"] = level_.start ? place(*level_.start) : Json();
    record["win"] =
        level_.win ? Json{{"moves", *level_.win}, {"path", places(level_.follow(*level_.win))}} : Json();
    record["dead_end"] = level_.dead_end ? dead_end(*level_.dead_end) : Json();
    if (!level_.reached.empty()) record["reached"] = places(level_.reached);
    return record;
  }

 private:
  [[nodiscard]] Json place(Place at) const {
    const std::vector<Floor>& floors = level_.caption.floors;
    const Floor* floor = io::floor_at(floors, at.row, at.column);
    if (floor == nullptr) return detail::coordinates(at, level_.caption.origin);
    const Position position = io::position_in(*floor, at.row, at.column);
    return {position.y, position.x, floor - floors.data()};
  }

  [[nodiscard]] Json places(const std::vector<Place>& all) const {
    Json list = Json::array();
    for (const Place at : all) list.push_back(place(at));
    return list;
  }

  [[nodiscard]] Json dead_end(const DeadEnd& play) const {
    const std::vector<Place> way = level_.follow(play.moves);
    return {{"moves", play.moves},
            {"fatal_step", {{"from", place(way[way.size() - 2])}, {"to", place(way.back())}}},
            {"exact", play.exact},
            {"trapped", places(play.trapped)},
            {"path", places(way)}};
  }

  const Explanation& level_;
};

}  // namespace

std::string to_json(const Explanation& explanation) {
  constexpr bool ascii_only = true;
  return JsonWriter(explanation).record().dump(-1, ' ', ascii_only, Json::error_handler_t::replace);
}

}  // namespace softlock
