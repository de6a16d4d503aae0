// What the JSON of every explanation has, whether of tiles or of rooms.
#pragma once

#include <cmath>
#include <nlohmann/json.hpp>

#include "softlock/validator.hpp"

namespace softlock::detail {

using Json = nlohmann::ordered_json;

/// Adds the verdict, and the metrics of a valid level. Returns whether it is valid.
inline bool add_results(Json& record, const Legend& legend, Verdict verdict, const Metrics& metrics) {
  record["pass"] = verdict.passed();
  record["broken"] = legend.names_of(verdict.broken);
  record["undecided"] = legend.names_of(verdict.undecided);
  if (verdict.status != Status::judged) {
    record["invalid"] = true;
    return false;
  }
  for (const std::string_view name : names_of_undecided(metrics)) record["undecided"].push_back(name);
  record["regions"] = metrics.regions;
  record["zones"] = metrics.zones;
  record["steps"] = metrics.steps == no_steps ? Json() : Json(metrics.steps);
  record["progress"] = std::isnan(metrics.progress) ? Json() : Json(metrics.progress);
  return true;
}

/// A cause without the places that it names.
template <class AnyCause>
Json cause_record(const AnyCause& cause, const Legend& legend) {
  Json record = {
      {"rule", legend.names_of(cause.rule).front()}, {"kind", cause.kind}, {"sentence", cause.sentence}};
  if (cause.same_as != 0) record["same_as"] = legend.names_of(cause.same_as).front();
  return record;
}

inline std::string one_line(const Json& record) {
  constexpr bool ascii_only = true;
  return record.dump(-1, ' ', ascii_only, Json::error_handler_t::replace);
}

}  // namespace softlock::detail
