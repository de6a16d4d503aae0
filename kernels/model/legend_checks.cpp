#include "kernels/model/legend_checks.hpp"

#include <algorithm>

#include "kernels/model/traits.hpp"
#include "softlock/error.hpp"

namespace softlock::detail {
namespace {

using Kinds = std::set<std::string>;

[[noreturn]] void refuse(const std::string& message) { throw Error(ErrorCode::bad_legend, message); }

void check_lock(const std::string& place, const Lock& lock, const Kinds& supplied, const Kinds& spent) {
  const KeyCounts* paying = nullptr;
  for (const KeyCounts& counts : lock) {
    if (counts.empty()) refuse(place + " has an empty lock");
    for (const auto& [kind, count] : counts) {
      const auto needs = std::string(place).append(" needs the key '").append(kind).append("'");
      if (!supplied.contains(kind)) refuse(needs + ", which no tile supplies");
      if (count == 0) refuse(needs + " 0 times; a count is at least 1");
      if (!spent.contains(kind)) continue;
      if (count == all_keys) refuse(needs + ", which is spent and so needs a number");
      const auto names = std::string(place).append(" names the spent key '").append(kind).append("'");
      if (counts.size() > 1) refuse(names + " beside another kind");
      if (paying != nullptr && !paying->contains(kind))
        refuse(names + " beside another kind that is spent, so which it uses up is ambiguous");
      if (paying != nullptr && *paying != counts) {
        refuse(std::string(place).append(" gives the spent key '").append(kind) +
               "' two counts, so how many it uses up is ambiguous");
      }
      paying = &counts;
    }
  }
}

void check_role(const std::string& place, const Tile& tile) {
  if (static_cast<size_t>(tile.role) >= std::size(role_traits)) refuse(place + " has no known role");
  if (tile.role == Role::key && tile.kind.empty()) refuse(place + " is a key with no kind");
  if (has_trait(tile.role, trait::named) == tile.kind.empty()) {
    refuse(place + (tile.kind.empty() ? " needs a name, as every link, switch and block does"
                                      : " has a kind, but is not a key, link, switch or block"));
  }
  if (tile.role == Role::door && tile.lock.empty()) refuse(place + " has an empty lock");
  if (tile.role != Role::door && tile.role != Role::goal && !tile.lock.empty())
    refuse(place + " has a lock, but is neither a door nor a goal");
  if (tile.each && tile.role != Role::door) refuse(place + " has 'each', but is not a door");
  if (tile.count != 1 && tile.role != Role::key) refuse(place + " has a count, but is not a key");
  if (tile.count == 0 || tile.count == all_keys) refuse(place + " needs a count of 1 or more keys");
}

void check_fit(const std::string& place, Role role, const Movement& movement) {
  const bool side = movement.view == Movement::View::side;
  if (has_trait(role, side ? trait::top_view : trait::side_view)) {
    refuse(place + " has a role that exists only in a game that is seen from " +
           (side ? "above" : "the side"));
  }
  const bool rows = movement.grid <= Movement::Grid::hex_even_rows;
  const bool across = rows ? role == Role::one_way_north || role == Role::one_way_south
                           : role == Role::one_way_east || role == Role::one_way_west;
  if (movement.is_hex() && across) {
    refuse(place + " points along no step of this hex grid; its arrows go " +
           (rows ? "east or west" : "north or south"));
  }
}

void check_movement(const Movement& movement) {
  if (movement.grid > Movement::Grid::hex_even_columns || movement.wrap > Movement::Wrap::both)
    refuse("the movement has no known grid or wrap");
  if (movement.is_hex() && movement.wrap != Movement::Wrap::none) refuse("a hex grid cannot wrap");
  if (movement.view > Movement::View::side || movement.goal > Movement::Edge::west)
    refuse("the movement has no known view or goal edge");
  if (movement.view == Movement::View::top) {
    if (!movement.jumps.empty() || !movement.drift || movement.solid_bottom || movement.open_top)
      refuse("jumps, drift, top and bottom are only for a game that is seen from the side");
    return;
  }
  if (movement.grid != Movement::Grid::square)
    refuse("a game that is seen from the side needs the square grid");
  if (movement.wraps_y() && (movement.solid_bottom || movement.open_top))
    refuse("a level that wraps in y has no top or bottom to set");
}

void check_arc(const std::string& place, const std::vector<Movement::Offset>& arc) {
  if (arc.empty()) refuse(place + " has an empty arc");
  Movement::Offset last;
  for (const Movement::Offset point : arc) {
    const auto near = [](std::int32_t to, std::int32_t from) { return to >= from - 1 && to <= from + 1; };
    if (!near(point.x, last.x) || !near(point.y, last.y) || point == last)
      refuse(place + " has an arc with a point that is not beside the one before it");
    last = point;
  }
}

void check_jumps(const LegendSpec& spec, const Kinds& supplied) {
  constexpr std::size_t most_points = 1024;
  std::size_t points = 0;
  for (std::size_t i = 0; i < spec.movement.jumps.size(); ++i) {
    const Movement::Jump& jump = spec.movement.jumps[i];
    const std::string place = "jump " + std::to_string(i + 1);
    if (jump.arcs.empty()) refuse(place + " has no arc");
    for (const std::vector<Movement::Offset>& arc : jump.arcs) {
      check_arc(place, arc);
      points += arc.size();
    }
    for (const KeyCounts& counts : jump.needs) {
      for (const auto& [kind, count] : counts) {
        if (spec.spent.contains(kind))
          refuse(std::string(place).append(" needs the key '").append(kind) +
                 "', which is spent; it must be kept");
      }
    }
    check_lock(place, jump.needs, supplied, spec.spent);
  }
  if (points > most_points) {
    refuse("the arcs of the jumps have " + std::to_string(points) + " points; the most is " +
           std::to_string(most_points));
  }
}

void check_room_names(const std::map<std::string, Tile>& names, const std::string& owner,
                      std::initializer_list<Role> allowed, const char* listed) {
  for (const auto& [name, tile] : names) {
    if (std::ranges::count(allowed, tile.role) == 0)
      refuse(std::string("the ").append(owner).append(" name '").append(name) + "' must be " + listed);
  }
}

Kinds supplied_kinds(const LegendSpec& spec) {
  Kinds supplied;
  for_each_tile(spec, [&](const std::string&, const Tile& tile) {
    if (tile.role == Role::key) supplied.insert(tile.kind);
  });
  for (const auto& [kind, count] : spec.holds) {
    if (kind.empty()) refuse("'holds' has a key with no kind");
    if (count == 0 || count == all_keys) refuse("'holds' needs a count of 1 or more for '" + kind + "'");
    supplied.insert(kind);
  }
  return supplied;
}

}  // namespace

void check_spec(const LegendSpec& spec) {
  if (spec.tiles.empty() && spec.ids.empty() && spec.named.empty() && spec.rooms.empty())
    refuse("the legend defines no tiles");
  if (spec.other && spec.ignore_other) refuse("'other' has a role, and is ignored too");
  check_movement(spec.movement);
  const Kinds supplied = supplied_kinds(spec);
  for (const std::string& kind : spec.spent) {
    if (!supplied.contains(kind)) refuse("'spent' names the key '" + kind + "', which no tile supplies");
  }
  check_jumps(spec, supplied);
  Kinds colours;
  for_each_tile(spec, [&](const std::string& place, const Tile& tile) {
    check_role(place, tile);
    check_fit(place, tile.role, spec.movement);
    check_lock(place, tile.lock, supplied, spec.spent);
    if (has_trait(tile.role, trait::coloured)) colours.insert(tile.kind);
  });
  if (colours.size() > most_colours) {
    refuse("the legend has switches and blocks of " + std::to_string(colours.size()) +
           " colours; the most is " + std::to_string(most_colours));
  }
  check_room_names(spec.rooms, "room", {Role::floor, Role::start, Role::goal, Role::key},
                   "floor, start, goal or a key");
  check_room_names(spec.passages, "passage", {Role::floor, Role::wall, Role::door, Role::collapsing},
                   "floor, wall, collapsing or a door");
}

}  // namespace softlock::detail
