#include "host/io/maps/doors.hpp"

#include <bitset>
#include <unordered_set>

namespace softlock::maps {

void DoorObjects::add(const Placed& door, std::size_t at) {
  if (doors_.empty() || doors_.back().placed != &door) doors_.push_back({&door});
  const auto [owner, fresh] = owners_.try_emplace(at, &door);
  if (fresh) {
    doors_.back().cells.push_back(at);
    doors_.back().on_tiles |= cells_.codes[at] == door.ink.code;
  } else if (owner->second != &door) {
    refuse_if_spent(doors_.back(), at,
                    "lies on " + describe(*owner->second) + ", but a cell holds one door; move one of them");
  }
}

void DoorObjects::separate() {
  std::erase_if(doors_, [](const Door& door) { return door.cells.empty() || door.placed->ink.each; });
  for (Door& door : doors_) {
    std::ranges::sort(door.cells);
    require_one_piece(door);
    for (const std::size_t at : door.cells) cells_.codes[at] = unknown_tile;  // Until it is chosen.
  }
  // In reading order, few of a door's neighbours come before it.
  std::ranges::sort(doors_, {}, [](const Door& door) { return door.cells.front(); });
  for (const Door& door : doors_) choose_code(door);
}

void DoorObjects::require_one_piece(const Door& door) const {
  std::unordered_set<std::size_t> left(door.cells.begin() + 1, door.cells.end());
  cells_.flood(door.cells.front(), [&](std::size_t, std::size_t to) { return left.erase(to) != 0; });
  if (left.empty()) return;
  refuse_if_spent(door, door.cells.front(),
                  "takes cells that share no edge, which would be several doors; square it to the grid");
}

void DoorObjects::choose_code(const Door& door) {
  const Ink& usual = door.placed->ink;
  std::bitset<256> beside;
  for (const std::size_t at : door.cells) {
    cells_.for_each_side(at, [&](std::size_t side) {
      beside.set(cells_.codes[side]);
      if (!door.on_tiles || cells_.codes[side] != usual.code || owners_.contains(side)) return;
      refuse_if_spent(door, at, "covers a part of a door that is painted in tiles; ignore one of them");
    });
  }
  const std::vector<Ink> inks = roles_.aliases_of(usual);
  const auto unused = std::ranges::find_if(inks, [&](const Ink& ink) { return !beside[ink.code]; });
  if (unused == inks.end()) {
    refuse_if_spent(door, door.cells.front(),
                    inks.size() == 1 ? "touches a door with the same lock, and this legend cannot keep them "
                                       "apart; give it a role in [classes], or 'each = true'"
                                     : "touches too many doors with the same lock to be kept apart from them "
                                       "all; move it, or give it 'each = true'");
  }
  const Ink& ink = unused == inks.end() ? usual : *unused;
  for (const std::size_t at : door.cells) {
    cells_.ids[at] = ink.id;
    cells_.codes[at] = ink.code;
  }
}

void DoorObjects::refuse_if_spent(const Door& door, std::size_t at, const std::string& cause) const {
  if (door.placed->ink.spends) refuse(cells_.bounds.position_of(at), *door.placed, cause);
}

}  // namespace softlock::maps
