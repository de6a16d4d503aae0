// What the parts that make entries for maps share.
#pragma once

#include <span>

#include "host/io/legend/entries.hpp"

namespace softlock::io {

using Found = Inventory::Found;
using Members = std::vector<const Found*>;

inline std::string first_few(const std::vector<std::string>& items, std::size_t most) {
  return join(std::span(items).first(std::min(items.size(), most)), ", ") +
         (items.size() > most ? ", ..." : "");
}

/// "12 times, on 'Ground'".
inline std::string uses_of(const Members& members) {
  std::uint64_t count = 0;
  std::set<std::string> layers;
  for (const Found* found : members) {
    count += found->count;
    layers.insert(excerpt(found->layer));
  }
  return counted(count, "time") + ", on " + first_few({layers.begin(), layers.end()}, 4);
}

/// The key in [layers] of one tile on one layer.
inline std::string layer_key(const Found& tile) {
  return toml_string(tile.layer) + "." + std::to_string(tile.thing.id.value_or(0));
}

/// `about` goes in the entry's note, before how often and where its members are used.
inline Entry& add_entry(std::vector<Entry>& entries, Entry::Table table, std::string key, Members members,
                        const std::string& about) {
  std::string note = (about.empty() ? "" : about + ", ") + uses_of(members);
  return entries.emplace_back(
      Entry{.table = table, .key = std::move(key), .note = std::move(note), .members = std::move(members)});
}

}  // namespace softlock::io
