#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace softlock::detail {

/// The names between the commas of a list, without the spaces around them. There is always at least one.
inline std::vector<std::string_view> names_in(std::string_view list) {
  std::vector<std::string_view> names;
  for (std::size_t comma = 0; comma != std::string_view::npos; list.remove_prefix(comma + 1)) {
    comma = list.find(',');
    std::string_view name = list.substr(0, comma);
    name.remove_prefix(std::min(name.size(), name.find_first_not_of(' ')));
    names.push_back(name.substr(0, name.find_last_not_of(' ') + 1));
  }
  return names;
}

}  // namespace softlock::detail
