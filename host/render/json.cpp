#include "host/io/formats/floors.hpp"
#include "host/render/fix.hpp"
#include "host/render/json_record.hpp"
#include "host/render/words.hpp"

namespace softlock {
namespace {

using detail::Json;

constexpr std::size_t most_reached_listed = std::size_t{512} * 512;

class JsonWriter {
 public:
  explicit JsonWriter(const Explanation& level) : level_(level) {}

  [[nodiscard]] Json record() const {
    Json record = {{"title", level_.caption.title},
                   {"height", level_.height},
                   {"width", level_.width},
                   {"origin", detail::coordinates({}, level_.caption.origin)}};
    for (const Floor& floor : level_.caption.floors) {
      record["floors"].push_back({{"title", floor.title},
                                  {"height", floor.height},
                                  {"width", floor.width},
                                  {"origin", detail::coordinates({}, floor.origin)}});
    }
    if (!detail::add_results(record, level_.legend, level_.verdict, level_.metrics)) return record;
    record["causes"] = Json::array();
    for (const Cause& cause : level_.causes) {
      record["causes"].push_back(detail::cause_record(cause, level_.legend));
      record["causes"].back()["places"] = places(cause.places);
    }
    record["start"] = level_.start ? place(*level_.start) : Json();
    record["win"] =
        level_.win ? Json{{"moves", *level_.win}, {"path", places(level_.follow(*level_.win))}} : Json();
    record["dead_end"] = level_.dead_end ? dead_end(*level_.dead_end) : Json();
    if (!level_.reached.empty())
      record["reached"] = level_.reached.size() <= most_reached_listed ? places(level_.reached) : Json();
    record["fix"] = level_.fix ? fix(*level_.fix) : Json();
    return record;
  }

 private:
  [[nodiscard]] Json fix(const Repair& repair) const {
    Json edits = Json::array();
    for (const Edit& edit : repair.edits) {
      edits.push_back({{"kind", edit_names.at(static_cast<std::size_t>(edit.kind))},
                       {"place", place(draw::target_of(edit))},
                       {"sentence", draw::sentence_for(edit, level_)}});
      if (edit.kind == EditKind::move_key) edits.back()["from"] = place(draw::source_of(edit));
    }
    return {{"edits", edits}, {"fewest", repair.fewest}};
  }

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
  return detail::one_line(JsonWriter(explanation).record());
}

}  // namespace softlock
