#include "kernels/model/house_rules.hpp"

#include <algorithm>
#include <bit>

#include "kernels/model/selector.hpp"
#include "kernels/model/traits.hpp"
#include "softlock/error.hpp"

namespace softlock {
namespace detail {
namespace {

[[noreturn]] void refuse(const HouseRule& rule, const std::string& cause) {
  throw Error(ErrorCode::bad_legend, "the house rule '" + rule.name + "' " + cause);
}

void check_name(const HouseRule& rule) {
  if (!is_plain_name(rule.name))
    refuse(rule, "needs a name of ASCII letters, digits, '_' and '-', such as one-boss");
  if (rule.name == "all" || rule.name == "default" || std::ranges::count(rule_names, rule.name) != 0 ||
      rule.name == "steps" || rule.name == "progress") {
    refuse(rule, "has a built-in name; give it another");
  }
}

void check_rule(const LegendSpec& spec, const HouseRule& rule) {
  check_name(rule);
  const bool entered = rule.reachable || rule.required;
  const bool about_tiles =
      rule.least_count != 0 || rule.most_count != UINT32_MAX || rule.least_spacing != 0 || entered;
  const bool has_tiles = rule.names_tiles();
  if (about_tiles && !has_tiles) refuse(rule, "names no tiles");
  if (has_tiles && !about_tiles)
    refuse(rule, "asks nothing of its tiles; give it a count, a spacing, 'reachable' or 'required'");
  if (!about_tiles && rule.least_steps == 0) refuse(rule, "asks for nothing");
  if (rule.least_count > rule.most_count) refuse(rule, "has a least count above its greatest");
  check_named_tiles(spec, "the house rule '" + rule.name + "'", rule,
                    [&](const std::string& name, const Tile& tile) {
                      if (!entered || !has_trait(tile.role, trait::solid)) return;
                      refuse(rule, "wants " + name + " to be " + (rule.reachable ? "reachable" : "required") +
                                       ", but it is a wall or deadly");
                    });
}

}  // namespace

bool is_plain_name(std::string_view name) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto is_plain = [&](char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '-' || c == '_';
  };
  return !name.empty() && std::ranges::all_of(name, is_plain) && name.front() != '-';
}

void check_named_tiles(const LegendSpec& spec, const std::string& subject, const HouseRule& named,
                       const std::function<void(const std::string&, const Tile&)>& visit) {
  const auto check = [&]<class Value>(const std::map<Value, Tile>& table, std::int64_t value,
                                      const std::string& name) {
    const bool fits = static_cast<Value>(value) == value;
    const auto listed = fits ? table.find(static_cast<Value>(value)) : table.end();
    if (listed == table.end() && !(fits && spec.other))
      throw Error(ErrorCode::bad_legend, subject + " names " + name + ", which the legend does not list");
    visit(name, listed != table.end() ? listed->second : *spec.other);
  };
  for (const char32_t tile : named.tiles) check(spec.tiles, tile, describe_tile(tile));
  for (const std::string& name : named.names) {
    const auto is_it = [&](const NamedTile& entry) { return selects(name, entry) && entry.tile; };
    if (std::ranges::any_of(spec.named, is_it)) continue;
    throw Error(ErrorCode::bad_legend,
                (subject + " names '")
                    .append(name)
                    .append("', which is neither one character nor a class, layer or tileset with a role"));
  }
  for (const std::int64_t id : named.ids) {
    const std::string name = "id " + std::to_string(id);
    spec.ids.empty() ? check(spec.tiles, id, name) : check(spec.ids, id, name);
  }
}

void check_house_rules(const LegendSpec& spec) {
  if (spec.house_rules.size() > max_house_rules) {
    throw Error(ErrorCode::bad_legend, "the legend has " + std::to_string(spec.house_rules.size()) +
                                           " house rules; the most is " + std::to_string(max_house_rules));
  }
  for (const HouseRule& rule : spec.house_rules) {
    check_rule(spec, rule);
    if (std::ranges::count(spec.house_rules, rule.name, &HouseRule::name) > 1)
      refuse(rule, "is defined twice");
  }
}

void check_repair_settings(const LegendSpec& spec) {
  const RepairSettings& repair = spec.repair;
  if (std::ranges::max(repair.weights) > max_edit_weight)
    throw Error(ErrorCode::bad_legend, "an edit's weight is at most " + std::to_string(max_edit_weight));
  check_named_tiles(spec, "'frozen'", {"", repair.frozen_tiles, repair.frozen_ids, repair.frozen_names},
                    [](const std::string&, const Tile&) {});
}

}  // namespace detail

Rules Legend::house_rules() const {
  return ((Rules{1} << spec().house_rules.size()) - 1) << rule_names.size();
}

std::vector<std::string_view> Legend::names_of(Rules rules) const {
  std::vector<std::string_view> names;
  for (rules &= rule::all | house_rules(); rules != 0; rules &= rules - 1) {
    const auto bit = static_cast<std::size_t>(std::countr_zero(rules));
    names.push_back(bit < rule_names.size()
                        ? rule_names[bit]
                        : std::string_view(spec().house_rules[bit - rule_names.size()].name));
  }
  return names;
}

}  // namespace softlock
