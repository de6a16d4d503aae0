#pragma once

#include <algorithm>
#include <string_view>

#include "softlock/legend.hpp"

namespace softlock::detail {

/// Reads "Door", "Door[lockedWith=KeyA]" or "[solid=true]". Brackets with no `=` are a part of the name.
inline NamedTile class_selector(std::string_view text) {
  NamedTile named;
  while (text.ends_with(']') && text.rfind('[') != std::string_view::npos) {
    const std::size_t open = text.rfind('[');
    const std::string_view condition = text.substr(open + 1, text.size() - open - 2);
    const std::size_t equals = condition.find('=');
    if (equals == std::string_view::npos) break;
    named.fields.emplace(condition.substr(0, equals), condition.substr(equals + 1));
    text = text.substr(0, open);
  }
  named.name = text;
  return named;
}

/// Whether a house rule's name, which may have fields, takes in an entry of the legend.
inline bool selects(std::string_view name, const NamedTile& entry) {
  const NamedTile wanted = class_selector(name);
  return entry.name == name ||
         (entry.name == wanted.name && std::ranges::includes(entry.fields, wanted.fields));
}

inline bool selects(const HouseRule& rule, const NamedTile& entry) {
  return std::ranges::any_of(rule.names, [&](const std::string& name) { return selects(name, entry); });
}

}  // namespace softlock::detail
