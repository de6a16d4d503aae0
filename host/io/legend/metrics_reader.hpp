// The [metrics] table of a legend file.
#pragma once

#include "host/io/legend/house_rules_file.hpp"
#include "kernels/model/own_metrics.hpp"

namespace softlock::io {

/// `refuse(place, cause)` must throw.
template <class Refuse>
class MetricsReader {
  using Kind = OwnMetric::Kind;

 public:
  MetricsReader(LegendSpec& spec, Refuse refuse) : spec_(spec), refuse_(refuse) {}

  /// Adds the metrics, in the file's order, to a spec that has all its tiles.
  void read(const toml::node& metrics) {
    const char* const expected = "each metric is a table with a name, such as [metrics.enemies]";
    for (const auto& [name, table] : tables_in_order(metrics, expected, refuse_)) {
      OwnMetric own{std::string(name)};
      int kinds = 0;
      for (const auto& [key, value] : *table) {
        if (const std::optional<Kind> kind = read_setting(own, key, value)) {
          own.kind = *kind;
          ++kinds;
        }
      }
      if (kinds != 1)
        refuse_(table->source(), "a metric has exactly one of 'count', 'regions', 'from' and 'sum'");
      spec_.metrics.push_back(std::move(own));
      try {
        detail::check_own_metrics(spec_);
      } catch (const Error& error) {
        refuse_(table->source(), error.what());
      }
    }
  }

 private:
  /// Returns the kind of metric, if the setting says it.
  std::optional<Kind> read_setting(OwnMetric& own, const toml::key& key, const toml::node& value) {
    if (key == "count" || key == "from" || key == "to" || key == "walls") {
      TileNames& named = key == "to" ? own.to : key == "walls" ? own.walls : own.tiles;
      read_tile_names(key, value, refuse_, named.tiles, named.ids, named.names);
      if (&named == &own.tiles) return key == "count" ? Kind::count : Kind::distance;
    } else if (key == "regions") {
      if (value.value_exact<bool>() != true) refuse_(value.source(), "'regions' can only be true");
      return Kind::regions;
    } else if (key == "sum") {
      if (!value.is_array()) refuse_(value.source(), R"('sum' is a list of metrics, such as ["a", "b"])");
      for (const toml::node& part : *value.as_array())
        own.sum.push_back(earlier(part.value_exact<std::string_view>().value_or(""), part.source()));
      return Kind::sum;
    } else if (key == "first") {
      if (!value.is_boolean()) refuse_(value.source(), "'first' is true or false");
      own.first = value.value_or(false);
    } else if (key == "none") {
      own.none.reset();
      if (value.value_exact<std::string_view>() != "area")
        own.none = number(value, R"('none' is a whole number, or "area")");
    } else if (key == "when") {
      read_conditions(own, value);
    } else {
      refuse_(key.source(), "unknown name " + in_quotes(key.str()) +
                                "; a metric has 'count', 'regions', 'from', 'to', 'walls', 'first', 'none', "
                                "'sum' and 'when'");
    }
    return std::nullopt;
  }

  void read_conditions(OwnMetric& own, const toml::node& conditions) {
    const char* const expected =
        "'when' gives metrics a number or a range, as in { keys = 1, foes = { min = 2 } }";
    if (!conditions.is_table()) refuse_(conditions.source(), expected);
    for (const auto& [name, range] : *conditions.as_table()) {
      OwnMetric::Condition& condition = own.when.emplace_back();
      condition.metric = earlier(name.str(), name.source());
      if (!range.is_table() || range.as_table()->empty()) {
        condition.least = condition.most = number(range, expected);
        continue;
      }
      for (const auto& [end, value] : *range.as_table()) {
        if (end != "min" && end != "max") refuse_(end.source(), expected);
        (end == "min" ? condition.least : condition.most) = number(value, expected);
      }
    }
  }

  std::size_t earlier(std::string_view name, const toml::source_region& place) {
    const auto found = std::ranges::find(spec_.metrics, name, &OwnMetric::name);
    if (found == spec_.metrics.end())
      refuse_(place, "the legend defines no metric " + in_quotes(name) + " before this one");
    return static_cast<std::size_t>(found - spec_.metrics.begin());
  }

  std::int32_t number(const toml::node& value, const char* expected) {
    const std::int64_t given = value.value_exact<std::int64_t>().value_or(INT64_MAX);
    if (given < INT32_MIN || given > INT32_MAX) refuse_(value.source(), expected);
    return static_cast<std::int32_t>(given);
  }

  LegendSpec& spec_;
  Refuse refuse_;
};

}  // namespace softlock::io
