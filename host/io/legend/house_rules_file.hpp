// The [rules] table of a legend file.
#pragma once

#include "host/io/formats/strings.hpp"
#include "host/io/legend/toml.hpp"
#include "kernels/model/house_rules.hpp"
#include "softlock/error.hpp"

namespace softlock::io {

/// Reads a setting that names tiles. `refuse(place, cause)` must throw.
template <class Refuse>
void read_tile_names(const toml::key& key, const toml::node& value, Refuse refuse, std::set<char32_t>& tiles,
                     std::set<std::int64_t>& ids, std::set<std::string>& names) {
  const auto read = [&](const toml::node& tile) {
    const std::u32string characters = code_points(tile.value_exact<std::string_view>().value_or(""));
    if (tile.is_integer()) {
      ids.insert(tile.as_integer()->get());
    } else if (characters.size() == 1) {
      tiles.insert(characters.front());
    } else if (!characters.empty()) {
      names.insert(tile.as_string()->get());
    } else {
      refuse(tile.source(),
             in_quotes(key.str()) +
                 R"( is a character, an id, a class or a list of them, such as "B" or ["e", "E", 5])");
    }
  };
  if (!value.is_array()) return read(value);
  for (const toml::node& tile : *value.as_array()) read(tile);
}

/// The tables within a table, with their names, in the file's order. Anything else is refused as `expected`.
template <class Refuse>
auto tables_in_order(const toml::node& tables, const char* expected, Refuse refuse) {
  if (!tables.is_table()) refuse(tables.source(), expected);
  std::map<toml::source_position, std::pair<std::string_view, const toml::table*>> by_place;
  for (const auto& [name, table] : *tables.as_table()) {
    if (!table.is_table()) refuse(name.source(), expected);
    by_place[name.source().begin] = {name.str(), table.as_table()};
  }
  std::vector<std::pair<std::string_view, const toml::table*>> in_order;
  in_order.reserve(by_place.size());
  for (const auto& [place, entry] : by_place) in_order.push_back(entry);
  return in_order;
}

/// `refuse(place, cause)` must throw.
template <class Refuse>
class HouseRuleReader {
 public:
  HouseRuleReader(LegendSpec& spec, Refuse refuse) : spec_(spec), refuse_(refuse) {}

  /// Adds the rules, in the file's order, to a spec that has all its tiles.
  void read(const toml::node& rules) {
    constexpr const char* expected = "each house rule is a table with a name, such as [rules.one-boss]";
    for (const auto& [name, table] : tables_in_order(rules, expected, refuse_)) {
      spec_.house_rules.push_back({std::string(name)});
      for (const auto& [key, value] : *table) read_setting(spec_.house_rules.back(), key, value);
      try {
        detail::check_house_rules(spec_);
      } catch (const Error& error) {
        refuse_(table->source(), error.what());
      }
    }
  }

 private:
  void read_setting(HouseRule& rule, const toml::key& key, const toml::node& value) {
    if (key == "tiles") {
      read_tile_names(key, value, refuse_, rule.tiles, rule.ids, rule.names);
    } else if (key == "count") {
      read_count(rule, value);
    } else if (key == "spacing") {
      rule.least_spacing = number(key.str(), value, 1);
    } else if (key == "min-steps") {
      rule.least_steps = number(key.str(), value, 1);
    } else if (key == "reachable" || key == "required") {
      if (!value.is_boolean()) refuse_(value.source(), in_quotes(key.str()) + " is true or false");
      (key == "reachable" ? rule.reachable : rule.required) = value.value_or(false);
    } else {
      refuse_(key.source(),
              "unknown name " + in_quotes(key.str()) +
                  "; a house rule has 'tiles', 'count', 'spacing', 'reachable', 'required' and 'min-steps'");
    }
  }

  void read_count(HouseRule& rule, const toml::node& count) {
    constexpr const char* expected = "'count' is a whole number, or a range such as { min = 2, max = 5 }";
    if (count.is_integer()) {
      rule.least_count = rule.most_count = number("count", count, 0);
      return;
    }
    if (!count.is_table() || count.as_table()->empty()) refuse_(count.source(), expected);
    for (const auto& [end, value] : *count.as_table()) {
      if (end != "min" && end != "max") refuse_(end.source(), expected);
      (end == "min" ? rule.least_count : rule.most_count) = number(end.str(), value, 0);
    }
  }

  std::uint32_t number(std::string_view name, const toml::node& value, std::int64_t least) {
    const std::int64_t given = value.value_exact<std::int64_t>().value_or(-1);
    if (given < least || given > INT32_MAX) {
      refuse_(value.source(), in_quotes(name) + " is a whole number from " + std::to_string(least) + " to " +
                                  std::to_string(INT32_MAX));
    }
    return static_cast<std::uint32_t>(given);
  }

  LegendSpec& spec_;
  Refuse refuse_;
};

}  // namespace softlock::io
