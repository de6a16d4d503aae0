// What each role does. No other code keeps a list of roles with some property.
#pragma once

#include <iterator>

#include "kernels/base.hpp"
#include "softlock/legend.hpp"

namespace softlock::detail {

/// The sets of nodes that a graph keeps by role.
enum class NodeGroup : u8 {
  plain,
  start,
  goal,
  key,
  door,
  collapsing,
  landing,  ///< Where a step may end that cannot be taken back.
  twin,     ///< Not a role: the nodes that stand for the same thing as another.
  fork,     ///< Not a role: it lies between several teleports and their arrivals, and is never stood on.
};

inline constexpr u32 group_count = static_cast<u32>(NodeGroup::fork) + 1;

namespace trait {
inline constexpr u32 solid = 1U << 0;         ///< It is never entered.
inline constexpr u32 zone = 1U << 1;          ///< It is floor, and so part of a zone.
inline constexpr u32 irreversible = 1U << 2;  ///< A route over it may not lead back.
inline constexpr u32 named = 1U << 3;         ///< Tile::kind holds its name.
inline constexpr u32 link = 1U << 4;          ///< Steps lead between it and distant tiles of its name.
inline constexpr u32 coloured = 1U << 5;      ///< Its name is the colour of some switches and blocks.
inline constexpr u32 stateful = 1U << 6;  ///< With it, a tile alone does not say what place the player is at.
inline constexpr u32 top_view = 1U << 7;  ///< It exists only when the game is seen from above.
inline constexpr u32 side_view = 1U << 8;  ///< Only when it is seen from the side.
}  // namespace trait

struct Traits {
  const char* noun;
  NodeGroup group;
  u32 flags;
};

/// By Role.
inline constexpr Traits role_traits[] = {
    {"wall", NodeGroup::plain, trait::solid},
    {"floor", NodeGroup::plain, trait::zone},
    {"start", NodeGroup::start, trait::zone},
    {"goal", NodeGroup::goal, 0},
    {"one-way tile", NodeGroup::landing, trait::irreversible | trait::top_view},
    {"one-way tile", NodeGroup::landing, trait::irreversible | trait::top_view},
    {"one-way tile", NodeGroup::landing, trait::irreversible | trait::top_view},
    {"one-way tile", NodeGroup::landing, trait::irreversible | trait::top_view},
    {"collapsing tile", NodeGroup::collapsing, trait::irreversible | trait::top_view},
    {"key", NodeGroup::key, trait::zone | trait::named},
    {"door", NodeGroup::door, 0},
    {"stairs", NodeGroup::plain, trait::zone | trait::named | trait::link},
    {"teleport", NodeGroup::landing, trait::irreversible | trait::named | trait::link},
    {"arrival", NodeGroup::landing, trait::zone | trait::named | trait::link},
    {"ice", NodeGroup::plain, trait::stateful | trait::top_view},
    {"switch", NodeGroup::plain,
     trait::zone | trait::named | trait::coloured | trait::stateful | trait::top_view},
    {"raised block", NodeGroup::plain, trait::named | trait::coloured | trait::stateful | trait::top_view},
    {"lowered block", NodeGroup::plain, trait::named | trait::coloured | trait::stateful | trait::top_view},
    {"deadly tile", NodeGroup::plain, trait::solid},
    {"ladder", NodeGroup::plain, trait::zone | trait::side_view},
    {"rope", NodeGroup::plain, trait::zone | trait::side_view},
    {"platform", NodeGroup::plain, trait::zone | trait::side_view},
};

static_assert(std::size(role_traits) == static_cast<size_t>(Role::platform) + 1);

constexpr const Traits& traits_of(Role role) { return role_traits[static_cast<size_t>(role)]; }

/// Whether a role has any of these traits.
constexpr bool has_trait(Role role, u32 flags) { return (traits_of(role).flags & flags) != 0; }

}  // namespace softlock::detail
