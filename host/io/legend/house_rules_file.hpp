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

/// `refuse(place, cause)` must throw.
template <class Refuse>
class HouseRuleReader {
 public:
  HouseRuleReader(LegendSpec& spec, Refuse refuse) : spec_(spec), refuse_(refuse) {}

  /// Adds the rules, in the file's order, to a spec that has all its tiles.
  void read(const toml::node& rules) {
    constexpr const char* expected = "each house rule is a table with a name, such as [rules.one-boss]";
    if (!rules.is_table()) refuse_(rules.source(), expected);
    std::map<toml::source_position, std::pair<std::string_view, const toml::table*>> in_order;
    for (const auto& [name, rule] : *rules.as_table()) {
      if (!rule.is_table()) refuse_(name.source(), expected);
      in_order[name.source().begin] = {name.str(), rule.as_table()};
    }
    for (const auto& [place, entry] : in_order) {
      spec_.house_rules.push_back({std::string(entry.first)});
      for (const auto& [key, value] : *entry.second) read_setting(spec_.house_rules.back(), key, value);
      try {
        detail::check_house_rules(spec_);
      } catch (const Error& error) {
        refuse_(entry.second->source(), error.what());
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
