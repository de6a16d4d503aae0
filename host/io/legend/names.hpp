// What the English names in a map say about roles.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "softlock/legend.hpp"

namespace softlock::io {

using Words = std::vector<std::string>;
using Vocabulary = std::initializer_list<std::string_view>;

/// "SecretWall_2" has "secret" and "wall".
Words words_of(std::string_view name);

/// Whether any word of a name is one of these, or its plural.
bool has_word(std::string_view name, Vocabulary choices);

/// A role that a name points to.
struct Hint {
  Role role = Role::wall;
  bool sure = false;  ///< The name says that and no more: "Exit", but not "LockedExit".
};

std::optional<Hint> hint_of(std::string_view name);

/// The first word of a name that is a colour, or nothing.
std::string colour_of(std::string_view name);

/// Whether a name says that a thing or a layer takes up no room.
bool is_decoration(std::string_view name);

/// The kinds of field that bear on a role.
bool is_about_locks(std::string_view field);
bool is_about_kinds(std::string_view field);
bool is_about_blocking(std::string_view field);

/// Whether a field with this value says that a thing is in the way, as solid=true and walkable=false do.
bool says_blocked(std::string_view field, std::string_view value);

/// Whether a layer's name says that what is on it is in the way.
bool is_barrier(std::string_view name);

/// Whether a field with this value surely holds nothing back: it is null or empty, or like locked=false and
/// walkable=true. "open=false" and "width=0" are not.
bool is_idle(std::string_view field, std::string_view value);

bool is_about_looks(std::string_view field);

/// Whether a field says where a thing leads.
bool is_about_destinations(std::string_view field);

/// Whether a value is true, or unset.
bool is_flag(std::string_view value);

/// Whether a value is null, none, false, 0 or empty.
bool is_unset(std::string_view value);

}  // namespace softlock::io
