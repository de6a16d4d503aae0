#include <algorithm>

#include "softlock/validator.hpp"

namespace softlock {
namespace {

Rules parse_rule(std::string_view name, const Legend& legend) {
  name.remove_prefix(std::min(name.size(), name.find_first_not_of(' ')));
  name = name.substr(0, name.find_last_not_of(' ') + 1);
  if (name == "all") return rule::all | legend.house_rules();
  if (name == "default") return rule::defaults | legend.house_rules();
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

Rules parse_rules(std::string_view names, const Legend& legend) {
  for (Rules rules = 0;;) {
    const std::size_t comma = names.find(',');
    rules |= parse_rule(names.substr(0, comma), legend);
    if (comma == std::string_view::npos) return rules;
    names.remove_prefix(comma + 1);
  }
}

}  // namespace softlock
