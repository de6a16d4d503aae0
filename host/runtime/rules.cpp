#include "host/runtime/rules.hpp"

#include <algorithm>

#include "host/graph/finding.hpp"
#include "kernels/model/legend_checks.hpp"
#include "kernels/model/name_list.hpp"

namespace softlock {
namespace {

[[noreturn]] void refuse_downstream() {
  throw Error(ErrorCode::bad_option,
              "'downstream' is not judged in a game that is seen from the side; 'unwinnable' and 'missable' "
              "find keys that cannot be brought back");
}

Rules parse_rule(std::string_view name, const Legend& legend) {
  if (name == "all") return (rule::all & ~detail::idle_rules(legend)) | legend.house_rules();
  if (name == "default") return (rule::defaults & ~detail::idle_rules(legend)) | legend.house_rules();
  std::string choices;
  const std::vector<std::string_view> known = legend.names_of(rule::all | rule::house);
  for (std::size_t i = 0; i < known.size(); ++i) {
    if (known[i] == name) return Rules{1} << i;
    choices.append(known[i]).append(", ");
  }
  const std::string fault =
      name.empty() ? "a rule's name is missing" : "unknown rule '" + std::string(name) + "'";
  throw Error(ErrorCode::bad_option, fault + "; choose from " + choices + "default, all");
}

}  // namespace

bool detail::only_collects(const Legend& legend) {
  const LegendSpec& spec = legend.spec();
  if (spec.movement.view != Movement::View::side || spec.movement.goal) return false;
  bool has_goal = false;
  for_each_tile(spec, [&](const std::string&, const Tile& tile) { has_goal |= tile.role == Role::goal; });
  return !has_goal && std::ranges::any_of(spec.house_rules, &HouseRule::reachable);
}

void detail::require_goals_to_count(const Legend& legend) {
  if (!only_collects(legend)) return;
  throw Error(
      ErrorCode::bad_option,
      "goals are given, but this legend has none, so its default rules would not judge them; add a tile "
      "with the role \"goal\" to the legend");
}

Rules detail::idle_rules(const Legend& legend) {
  if (legend.spec().movement.view != Movement::View::side) return 0;
  return rule::downstream | (only_collects(legend) ? rule::goal | play_rules : 0);
}

Rules detail::without_idle_rules(Rules rules, const Legend& legend) {
  const Rules idle = idle_rules(legend);
  if (rules == rule::downstream && idle != 0) refuse_downstream();
  return rules & ~((rules & rule::defaults) == rule::defaults ? idle : idle & rule::downstream);
}

Rules with_prerequisites(Rules rules, const Legend& legend) {
  if ((rules & (rule::unwinnable | rule::dead_end | rule::missable)) != 0) rules |= rule::start | rule::goal;
  if ((rules & rule::unreachable) != 0) rules |= rule::start;
  Rules house_bit = rule::all + 1;
  for (const HouseRule& house : legend.spec().house_rules) {
    if ((rules & house_bit) != 0 && house.reachable) rules |= rule::start;
    if ((rules & house_bit) != 0 && (house.least_steps != 0 || house.required))
      rules |= rule::start | rule::goal;
    house_bit <<= 1;
  }
  return rules;
}

Rules parse_rules(std::string_view names, const Legend& legend) {
  const std::vector<std::string_view> listed = detail::names_in(names);
  Rules rules = listed.front().starts_with('-') ? parse_rule("default", legend) : 0;
  for (const std::string_view name : listed) {
    if (name == "downstream" && (detail::idle_rules(legend) & rule::downstream) != 0) refuse_downstream();
    rules = name.starts_with('-') ? rules & ~parse_rule(name.substr(1), legend)
                                  : rules | parse_rule(name, legend);
  }
  if (rules == 0) throw Error(ErrorCode::bad_option, "no rule is left to judge");
  return rules;
}

}  // namespace softlock
