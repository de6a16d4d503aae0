// Questions about tiles that are painted on others. A map's reader refuses those until the legend says
// whether they are decoration or replace what they lie on.
#pragma once

#include "host/io/legend/map_entry_list.hpp"
#include "host/io/legend/names.hpp"
#include "host/io/maps/roles.hpp"

namespace softlock::io {

class Overlaps {
 public:
  /// The entries must have their roles. `ids_differ` says that the maps number their tiles differently.
  Overlaps(std::vector<Entry>& entries, const std::map<std::string, Members>& on_layer, bool ids_differ)
      : entries_(entries), on_layer_(on_layer), ids_differ_(ids_differ) {}

  /// Special floor on a wall is refused until it is ignored or an opening. A door replaces the wall.
  void ask_about_breaches() {
    std::map<const Found*, bool> walls;  // With whether each is known to be one.
    for (const Entry& entry : entries_) {
      for (const Found* found : entry.members) {
        if (entry.is_solid()) walls[found] |= entry.filled;
      }
    }
    const auto on_wall = [&](const Found* found) {
      return std::ranges::any_of(found->beneath, [&](const Found* below) { return walls.contains(below); });
    };
    const auto is_rug_on_wall = [&](const Found* found) {
      return std::ranges::any_of(
          found->beneath, [&](const Found* below) { return walls.contains(below) && walls.at(below); });
    };
    const auto in_wall = [&](const Found* found) {
      return on_wall(found) || std::ranges::any_of(found->beneath, is_rug_on_wall);
    };
    const auto choice = [](const Tile& tile) {
      return R"(It lies on what may be a wall: "ignore" if it is decoration, or )" + maps::opening_of(tile) +
             " if it replaces that.";
    };
    std::map<std::string, std::pair<Members, Tile>> breaches;
    for (Entry& entry : entries_) {
      if (entry.is(Role::door) && entry.filled && std::ranges::any_of(entry.members, in_wall))
        entry.ask(
            R"(It lies on what may be a wall, which it would open. If it is only for show, write "wall".)");
      if (!maps::is_special_floor(entry.tile.role) || std::ranges::none_of(entry.members, on_wall)) continue;
      if (entry.table == Table::layers) {
        entry.ask(choice(entry.tile));
        entry.tile = {Role::wall};
        continue;
      }
      for (const Found* found : entry.members) {
        if (!on_wall(found)) continue;
        auto& [members, tile] = breaches[layer_key(*found)];
        members.push_back(found);
        tile = entry.tile;
      }
    }
    for (const auto& [key, breach] : breaches) {
      Entry& entry =
          add_entry(entries_, Table::layers, key, breach.first, excerpt(breach.first.front()->thing.name));
      entry.ask(choice(breach.second));
      if (is_decoration(breach.first.front()->layer)) entry.manner = Entry::Manner::ignore;
    }
  }

  /// Floor that is painted over anything else is refused until it is ignored or an opening.
  void ask_about_covers() {
    std::set<const Found*> floors;
    std::set<const Found*> passable;
    for (const Entry& entry : entries_) {
      if (entry.is(Role::floor)) floors.insert(entry.members.begin(), entry.members.end());
      if (entry.is(Role::floor) || entry.manner == Entry::Manner::ignore)
        passable.insert(entry.members.begin(), entry.members.end());
    }
    const auto covers = [&](const Found* found) {
      return std::ranges::any_of(found->beneath,
                                 [&](const Found* below) { return !passable.contains(below); });
    };
    std::map<std::string, Members> rugs;
    for (Entry& entry : entries_) {
      if (entry.is(Role::floor) && entry.table != Table::layers) {
        for (const Found* found : entry.members) {
          if (covers(found) || (found->on_barrier && is_tile(found) && !found->beneath.empty()))
            rugs[found->layer].push_back(found);
        }
      } else if (std::ranges::any_of(entry.members, covers) &&
                 (entry.is(Role::floor) || (!entry.filled && entry.tile.role == Role::wall))) {
        if (entry.is(Role::floor)) entry.manner = Entry::Manner::ignore;
        entry.ask(R"(It lies on what may not be floor, so it cannot be "floor": )" +
                  std::string(rug_or_bridge));
      }
    }
    for (const auto& [layer, members] : rugs) {
      const auto is_floor = [&](const Found* found) { return floors.contains(found); };
      ask_about_rugs(layer, members, std::ranges::all_of(on_layer_.at(layer), is_floor));
    }
  }

 private:
  using Table = Entry::Table;

  static constexpr std::string_view rug_or_bridge =
      R"("ignore" if it is decoration, such as a rug, or "opening" if it replaces that, such as a bridge.)";

  void ask_about_rugs(const std::string& layer, const Members& rugs, bool whole_layer) {
    std::map<std::string, Members> questions;
    for (const Found* rug : rugs)
      questions[whole_layer ? toml_string(layer) : layer_key(*rug)].push_back(rug);
    for (const auto& [key, members] : questions) {
      if (members.front()->on_barrier) {
        add_entry(entries_, Table::layers, key, members,
                  "floor on a layer that is meant for what is in the way");
      } else {
        add_entry(entries_, Table::layers, key, members, "floor that lies on what may not be floor").manner =
            Entry::Manner::ignore;
      }
    }
    entries_.back().remarks.emplace_back(rug_or_bridge);
    if (!whole_layer && ids_differ_)
      entries_.back().remarks.emplace_back(
          "The maps number their tiles differently, so check this id in each.");
  }

  std::vector<Entry>& entries_;
  const std::map<std::string, Members>& on_layer_;
  bool ids_differ_;
};

}  // namespace softlock::io
