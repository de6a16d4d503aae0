// The roles and locks of a legend file.
#pragma once

#include <algorithm>

#include "host/io/formats/strings.hpp"
#include "host/io/legend/toml.hpp"
#include "kernels/model/traits.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::io {

inline bool is_word(const toml::node& node, std::string_view word) {
  return node.value_exact<std::string_view>() == word;
}

/// "opening", or { opening = ROLE }.
inline bool is_opening(const toml::node& node) {
  return is_word(node, "opening") || (node.is_table() && node.as_table()->contains("opening"));
}

inline std::optional<Role> role_called(std::string_view name) {
  const auto* found = std::ranges::find(role_names, name);
  if (found == role_names.end()) return std::nullopt;
  return static_cast<Role>(found - role_names.begin());
}

/// Whether a table is one role, such as { key = "red" }, rather than roles by number.
inline bool is_role(const toml::table& table) {
  return is_opening(table) ||
         std::ranges::any_of(role_names, [&](std::string_view name) { return table.contains(name); });
}

class RoleReader {
 public:
  explicit RoleReader(std::string file) : file_(std::move(file)) {}

  [[nodiscard]] const std::string& file() const { return file_; }

  [[noreturn]] void refuse(const toml::source_region& place, const std::string& cause) const {
    throw Error(ErrorCode::bad_legend, file_ + ", line " + std::to_string(place.begin.line) + ": " + cause);
  }

  [[nodiscard]] Tile tile_of(const toml::node& node) const {
    if (is_opening(node)) refuse_role(node, "'opening' is only for the tiles, objects and layers of maps");
    if (is_word(node, "ignore"))
      refuse_role(node, "'ignore' is only for the tiles, objects and layers of maps");
    if (const auto* name = node.as_string()) {
      const Role role = known_role(node, name->get());
      if (!is_one_word(role))
        refuse(node.source(), "write " + in_quotes(name->get()) + " as " + example(role));
      return {role};
    }
    if (!node.is_table()) refuse_role(node, "a tile has exactly one role");
    const toml::table& table = *node.as_table();
    if (table.contains("each")) return door_with_each(table);
    if (table.contains("count")) return key_with_count(table);
    if (table.size() != 1) refuse_role(node, "a tile has exactly one role");
    const auto entry = table.cbegin();
    const Role role = known_role(node, entry->first.str());
    if (role == Role::door || role == Role::goal) return {role, {}, lock_of(entry->second)};
    if (is_one_word(role))
      refuse(node.source(), "write " + in_quotes(entry->first.str()) + " as " + example(role));
    return {role, name_of(role, entry->second)};
  }

  [[nodiscard]] Lock lock_of(const toml::node& node) const {
    if (!node.is_array()) return {counts_of(node)};
    Lock lock;
    for (const toml::node& alternative : *node.as_array()) lock.push_back(counts_of(alternative));
    if (lock.empty()) refuse(node.source(), "an empty lock");
    return lock;
  }

  /// `choices` says what else the count may be.
  [[nodiscard]] std::uint32_t count_of(std::string_view kind, const toml::node& count,
                                       const char* choices = "") const {
    const std::int64_t number = count.value_exact<std::int64_t>().value_or(0);
    if (number < 1 || number >= all_keys) {
      refuse(count.source(), "the count of " + in_quotes(kind) + " must be " + choices +
                                 "a whole number from 1 to " + std::to_string(all_keys - 1));
    }
    return static_cast<std::uint32_t>(number);
  }

 private:
  static bool is_one_word(Role role) {
    return role != Role::door && !detail::has_trait(role, detail::trait::named);
  }

  static std::string example(Role role) {
    const std::string name(role_names[static_cast<std::size_t>(role)]);
    if (is_one_word(role)) return '"' + name + '"';
    const char* value = detail::has_trait(role, detail::trait::link) ? R"("hall")" : R"("red")";
    return "{ " + name + " = " + (role == Role::door ? "{ red = 1 }" : value) + " }";
  }

  [[noreturn]] void refuse_role(const toml::node& node, const std::string& cause) const {
    std::string words;
    std::string tables;
    for (std::size_t i = 0; i < role_names.size(); ++i) {
      const auto role = static_cast<Role>(i);
      if (is_one_word(role)) {
        words.append(role_names[i]).append(", ");
      } else {
        tables.append(example(role)).append(", ");
      }
    }
    refuse(node.source(), cause + "; a role is " + words + tables + "or { goal = { red = 1 } }");
  }

  [[nodiscard]] Role known_role(const toml::node& node, std::string_view name) const {
    const std::optional<Role> role = role_called(name);
    if (!role) refuse_role(node, "unknown role " + in_quotes(name));
    return *role;
  }

  [[nodiscard]] std::string name_of(Role role, const toml::node& value) const {
    std::string name = value.value_or(std::string());
    if (!name.empty()) return name;
    const char* needed = detail::has_trait(role, detail::trait::link) ? "a link has a name"
                         : role == Role::key                          ? "a key names its kind"
                                                                      : "a switch or block names its colour";
    refuse(value.source(), needed + (", as in " + example(role)));
  }

  [[nodiscard]] Tile door_with_each(const toml::table& role) const {
    const std::optional<bool> each = role["each"].value_exact<bool>();
    if (!each || role.size() != 2 || !role.contains("door")) {
      refuse(role.source(),
             "'each' is true or false, and goes beside a door: { door = { small = 1 }, each = true }");
    }
    return Tile::door(lock_of(*role.get("door")), *each);
  }

  [[nodiscard]] Tile key_with_count(const toml::table& role) const {
    if (role.size() != 2 || !role.contains("key"))
      refuse(role.source(), R"('count' goes beside a key: { key = "bomb", count = 3 })");
    const std::string kind = name_of(Role::key, *role.get("key"));
    return Tile::key(kind, count_of(kind, *role.get("count")));
  }

  [[nodiscard]] KeyCounts counts_of(const toml::node& node) const {
    if (!node.is_table()) {
      refuse(node.source(), "a lock counts keys by kind, as in { red = 1 }, or is a list of such tables");
    }
    KeyCounts counts;
    for (const auto& [kind, count] : *node.as_table()) {
      counts[std::string(kind.str())] =
          is_word(count, "all") ? all_keys : count_of(kind.str(), count, "\"all\" or ");
    }
    return counts;
  }

  std::string file_;
};

}  // namespace softlock::io
