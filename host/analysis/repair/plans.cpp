#include "host/analysis/repair/plans.hpp"

#include <algorithm>

namespace softlock::detail::plan {
namespace {

/// Whether a player would stay on a tile.
bool is_steady(const Draft& draft, u32 tile) {
  const u32 below = tile + draft.grid.width;
  return !draft.is_side_view() || (below < draft.grid.area() && draft.codes[below] == code::wall);
}

/// The tile with the highest `merit(tile)` above 0, or no_tile.
template <class Merit>
u32 best_tile(const Draft& draft, Merit merit) {
  std::pair<u64, u32> best = {0, no_tile};
  for (u32 tile = 0; tile < draft.grid.area(); ++tile) {
    if (const u64 own = merit(tile); own > best.first) best = {own, tile};
  }
  return best.second;
}

/// Adds an edit that leaves a tile plain floor or wall, if there is one.
void remove_tile(const Draft& draft, u32 tile, Changes& changes) {
  const auto known = static_cast<std::ptrdiff_t>(changes.size());
  draft.list_edits_at(tile, changes);
  const auto is_plain = [](const Change& edit) { return edit.code <= code::floor; };
  const auto found = std::find_if(changes.begin() + known, changes.end(), is_plain);
  const bool any = found != changes.end();
  if (any) changes[known] = *found;
  changes.resize(known + (any ? 1 : 0));
}

/// Adds a start or goal on the free floor with the most `merit`, digging some if there is none.
template <class Merit>
Changes add_end(const Draft& draft, EditKind kind, Merit merit) {
  const u32 tile = best_tile(draft, [&](u32 at) -> u64 {
    if (!draft.is_free_floor(at)) return draft.can_dig(at) ? 1 : 0;
    return u64{is_steady(draft, at)} << 40 | (2 + u64{merit(at)});
  });
  if (tile == no_tile) return {};
  Changes additions;
  draft.list_additions(tile, additions);
  const auto found = std::ranges::find(additions, kind, &Change::kind);
  if (found == additions.end()) return {};
  if (draft.codes[tile] == code::wall) return {{EditKind::dig, code::floor, tile}, *found};
  return {*found};
}

}  // namespace

Changes set_ends(const Case& of) {
  const Draft& draft = of.draft;
  const auto has = [&](u32 tile, Sketch::Mark mark) {
    return u32{of.sketch != nullptr && (of.sketch->at(tile).marks & mark) != 0};
  };
  const auto as_start = [&](u32 tile) {
    return has(tile, Sketch::winning) << 5 | u32{!draft.neighbours().is_outer(tile)} << 4 |
           draft.open_sides(tile);
  };
  if ((of.broken & rule::start) == 0) {
    return add_end(draft, EditKind::add_goal, [&](u32 tile) {
      const u32 distance = draft.starts == 1 ? draft.apart(tile, draft.start) : 0;
      return (distance > 1 ? has(tile, Sketch::hoped) << 16 : 0) | distance;
    });
  }
  if (draft.starts == 0) return add_end(draft, EditKind::add_start, as_start);
  const u32 kept = best_tile(draft, [&](u32 tile) {
    return draft.codes[tile] != code::start ? 0 : draft.is_free(tile) ? 1 + as_start(tile) : ~u32{0};
  });
  Changes changes;
  for (const u32 tile : draft.sites) {
    if (draft.codes[tile] == code::start && tile != kept) remove_tile(draft, tile, changes);
  }
  return changes;
}

Changes connect(const Case& of, Tunneller& tunneller) {
  const Draft& draft = of.draft;
  Changes changes;
  // Keys may find no floor to be put on. Then the way must go round their locks, or some floor is dug.
  for (const bool brings_keys : {true, false}) {
    const u32 goal = tunneller.spread(
        draft, of.sketch, {.from = {&draft.start, 1}, .to = draft.goals, .brings_keys = brings_keys});
    if (goal == no_tile && brings_keys) return changes;
    if (goal != no_tile) tunneller.open_way_to(goal, changes);
    if (!changes.empty()) return changes;
  }
  draft.neighbours().for_each(draft.start, [&](u32 next, u32) {
    if (changes.empty() && draft.can_dig(next)) changes.push_back({EditKind::dig, code::floor, next});
  });
  return changes;
}

Changes move_an_end(const Case& of, const Tunneller& tunneller) {
  const Draft& draft = of.draft;
  if (draft.goals.empty() ||
      std::ranges::any_of(draft.goals, [&](u32 tile) { return tunneller.came_to(tile); }))
    return {};
  u32 near = 0;
  for (u32 tile = 0; tile < draft.grid.area(); ++tile) near += tunneller.came_to(tile) ? 1 : 0;
  const bool moves_goal = 2 * near >= draft.grid.area();
  const u32 old = moves_goal ? draft.goals.back() : draft.start;
  const TileCode code = draft.codes[old];
  const EditKind removal = moves_goal ? EditKind::remove_goal : EditKind::remove_start;
  const EditKind addition = moves_goal ? EditKind::add_goal : EditKind::add_start;
  if (!draft.allows(removal, code::floor) || !draft.allows(addition, code)) return {};
  const u32 tile = best_tile(draft, [&](u32 at) -> u32 {
    if (!draft.is_free_floor(at) || tunneller.came_to(at) != moves_goal) return 0;
    const u32 marks = of.sketch->at(at).marks & (moves_goal ? Sketch::hoped : Sketch::winning);
    return u32{marks != 0} << 17 | u32{!draft.neighbours().is_outer(at)} << 16 |
           (2 * max_side - draft.apart(at, old));
  });
  Changes changes;
  for (const u32 site : draft.sites) {
    if (draft.meaning(site).role != draft.meaning(old).role) continue;
    if (tile == no_tile || !draft.is_free(site)) return {};
    changes.push_back({removal, code::floor, site});
  }
  changes.push_back({addition, code, tile});
  return changes;
}

Changes reach(const Case& of, Tunneller& tunneller, std::span<const u32> tiles) {
  Changes changes;
  tunneller.spread(of.draft, of.sketch, {.from = {&of.draft.start, 1}});
  for (const u32 tile : tiles) {
    if (tunneller.came_to(tile)) tunneller.open_way_to(tile, changes);
  }
  return changes;
}

Changes join_regions(const Case& of, Tunneller& tunneller) {
  const Draft& draft = of.draft;
  const u32* const labels = of.sketch->labels();
  const u32 root = best_tile(draft, [&](u32 tile) {
    return labels[tile] == 0                          ? 0U
           : tile == draft.start && draft.starts != 0 ? 3U
           : draft.neighbours().is_outer(tile)        ? 1U
                                                      : 2U;
  });
  if (root == no_tile) return {};
  tunneller.spread(draft, of.sketch, {.from = {&root, 1}, .walls_only = true});
  Changes changes;
  std::set<u32> joined;
  for (u32 tile = 0; tile < draft.grid.area(); ++tile) {
    if (labels[tile] == 0) continue;
    if ((!tunneller.came_to(tile) || draft.open_sides(tile) == 0) && draft.can_fill(tile) && tile != root) {
      changes.push_back({EditKind::fill, code::wall, tile});
    } else if (tunneller.came_to(tile) && joined.insert(labels[tile]).second) {
      tunneller.open_way_to(tile, changes);
    }
  }
  return changes;
}

void make_reversible(const Draft& draft, Changes& changes) {
  for (const u32 tile : draft.sites) {
    if (is_one_way(draft.codes[tile]) || draft.codes[tile] == code::collapsing)
      remove_tile(draft, tile, changes);
  }
}

Changes gather_keys(const Draft& draft) {
  Changes changes;
  std::vector<u32> keys = draft.loose_keys;
  size_t missing = draft.missing_keys.size();
  std::vector<bool> seen(draft.grid.area());
  std::vector<u32> near(1, draft.start);
  for (size_t i = 0; i < near.size() && (missing != 0 || !keys.empty()); ++i) {
    const u32 tile = near[i];
    draft.neighbours().for_each(tile, [&](u32 next, u32) {
      if (!seen[next] && has_trait(draft.meaning(next).role, trait::zone)) near.push_back(next);
      seen[next] = true;
    });
    std::erase(keys, tile);
    if (!draft.is_free_floor(tile) || !is_steady(draft, tile)) continue;
    if (missing != 0) {
      Changes additions;
      draft.list_additions(tile, additions);
      const TileCode kind = draft.missing_keys[--missing];
      const auto found = std::ranges::find(
          additions, kind, [&](const Change& change) { return draft.legend->flat.tiles[change.code].like; });
      if (found != additions.end()) changes.push_back(*found);
    } else if (!keys.empty()) {
      changes.push_back({EditKind::move_key, draft.codes[keys.back()], tile, keys.back()});
      keys.pop_back();
    }
  }
  return changes;
}

Changes escape(const Case& of, Tunneller& tunneller, const Outlook& outlook) {
  const Draft& draft = of.draft;
  const std::vector<u32> lost = outlook.tiles(Outlook::lost);
  std::vector<u8> is_safe(draft.grid.area());
  std::vector<u32> safe = outlook.tiles(Outlook::winning);
  std::erase_if(safe, [&](u32 tile) { return (outlook.marks[tile] & Outlook::lost) != 0; });
  for (const u32 tile : safe) is_safe[tile] = 1;
  // Blocks are left alone, since a player may be lost for the state that they are in.
  std::vector<u32> blocks;
  for (const u32 tile : draft.sites) {
    if (draft.meaning(tile).role == Role::raised || draft.meaning(tile).role == Role::lowered)
      blocks.push_back(tile);
  }
  std::vector<u32> from;
  std::ranges::set_difference(lost, blocks, std::back_inserter(from));
  Changes changes;
  const u32 end =
      tunneller.spread(draft, of.sketch, {.from = from, .to = safe, .shut = blocks, .avoids_ice = true});
  if (end != no_tile) tunneller.open_way_to(end, changes);
  if (!changes.empty() || (outlook.marks[draft.start] & Outlook::winning) == 0) return changes;
  for (const u32 tile : lost) {
    draft.neighbours().for_each(tile, [&](u32 next, u32) {
      if (is_safe[next] != 0 && draft.can_fill(next)) changes.push_back({EditKind::fill, code::wall, next});
      is_safe[next] = 0;
    });
  }
  return changes;
}

Changes advance(Draft& draft, Outlook& outlook) {
  std::vector<u16> distances;
  struct Standing {
    bool unwinnable;
    size_t lost;
    u32 gap;  ///< Between a lost player and one who can win.
    u32 nearest = no_tile;
  };
  const auto assess = [&] {
    const std::vector<u32> lost = outlook.tiles(Outlook::lost);
    measure_from(draft.grid, outlook.tiles(Outlook::winning | Outlook::held), distances);
    Standing standing = {(outlook.marks[draft.start] & Outlook::winning) == 0, lost.size(), ~u32{0}};
    for (const u32 tile : lost) {
      if (distances[tile] >= standing.gap) continue;
      standing.gap = distances[tile];
      standing.nearest = tile;
    }
    return standing;
  };
  const Standing now = assess();
  outlook.build(draft, now.nearest);
  const u32 width = draft.grid.width;
  std::vector<std::pair<u32, Change>> choices;
  for (const u32 tile : outlook.tiles(Outlook::reached)) {
    if ((outlook.marks[tile] & Outlook::winning) != 0) continue;
    draft.neighbours().for_each(tile, [&](u32 next, u32) {
      if (draft.can_dig(next))
        choices.emplace_back(distances[next], Change{EditKind::dig, code::floor, next});
    });
    if (tile + width < draft.grid.area() && draft.can_fill(tile + width))
      choices.emplace_back(distances[tile], Change{EditKind::fill, code::wall, tile + width});
  }
  const auto rank = [](const std::pair<u32, Change>& choice) {
    return u64{choice.first} << 32 | choice.second.tile;
  };
  std::ranges::sort(choices, {}, rank);
  const auto same = [&](const auto& a, const auto& b) { return rank(a) == rank(b); };
  choices.erase(std::unique(choices.begin(), choices.end(), same), choices.end());

  constexpr size_t usual_tries = 2;
  constexpr size_t most_tries = 256;
  const size_t made = draft.changes().size();
  Changes best;
  std::tuple<bool, bool, u32> best_merit = {now.unwinnable, true, now.gap};
  for (size_t i = 0; i < std::min(choices.size(), best.empty() ? most_tries : usual_tries); ++i) {
    draft.add({&choices[i].second, 1});
    outlook.build(draft);
    const Standing then = assess();
    draft.keep_first(made);
    const std::tuple merit = {then.unwinnable, then.unwinnable || then.lost >= now.lost, then.gap};
    if (merit >= best_merit) continue;
    best_merit = merit;
    best = {choices[i].second};
  }
  return best;
}

Changes thin_out(const Draft& draft, const HouseRule& rule, const Ruling& ruling) {
  std::vector<u32> tiles = ruling.tiles;
  const size_t excess =
      ruling.fault == Ruling::spacing ? 1 : tiles.size() - std::min<size_t>(tiles.size(), rule.most_count);
  // A wall is least in the way at the end of a corridor, and next in the open.
  std::ranges::stable_sort(tiles, {}, [&](u32 tile) { return draft.open_sides(tile) == 2; });
  Changes changes;
  for (size_t i = 0; i < tiles.size() && changes.size() < excess; ++i) remove_tile(draft, tiles[i], changes);
  return changes;
}

Changes bars(const Case& of, Tunneller& tunneller, const Ruling& ruling) {
  const Draft& draft = of.draft;
  std::vector<u32> way = ruling.tiles;
  if (ruling.fault == Ruling::avoidable) {
    if (of.sketch == nullptr) return {};
    const u32 goal = tunneller.spread(draft, of.sketch,
                                      {.from = {&draft.start, 1}, .to = draft.goals, .shut = ruling.tiles});
    if (goal == no_tile) return {};
    way.clear();
    for (const Claims::Step step : tunneller.way_to(goal)) way.push_back(step.to);
  }
  std::erase_if(way, [&](u32 tile) { return tile >= draft.grid.area() || !draft.can_fill(tile); });
  std::ranges::stable_sort(way, {}, [&](u32 tile) { return draft.open_sides(tile); });
  Changes fills;
  for (const u32 tile : way) fills.push_back({EditKind::fill, code::wall, tile});
  return fills;
}

}  // namespace softlock::detail::plan
