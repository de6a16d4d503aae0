#include "host/analysis/repair/singles.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "host/graph/finding.hpp"

namespace softlock::detail {
namespace {

/// The signs of all the nodes beside a tile.
u32 signs_beside(const Case& of, u32 tile) {
  u32 signs = 0;
  of.draft.neighbours().for_each(tile,
                                 [&](u32 next, u32) SOFTLOCK_LAMBDA { signs |= of.sketch->at(next).signs; });
  return signs;
}

/// Whether an exact outlook shows that there is no way to a goal, even with every lock open.
bool is_barred(const Case& of) {
  return of.outlook != nullptr && of.outlook->exact && !of.draft.covers_an_end &&
         (of.broken & rule::unwinnable) != 0 && (of.outlook->marks[of.draft.start] & Outlook::winning) == 0;
}

/// What a sketch shows that any repair must do.
struct Needs {
  bool reach = false;  ///< Let a player get further.
  bool route = false;  ///< Make a route to a goal.
  u32 traps = 0;       ///< Open these or shut them off.
  u32 signs = 0;       ///< What new steps must touch to do all that.

  /// On ice, if no play wins even with every lock open.
  const Outlook* barred = nullptr;

  explicit Needs(const Case& of) {
    if (of.sketch == nullptr || of.draft.starts != 1 || of.draft.goals.empty()) return;
    reach = (of.asked & rule::unwinnable) != 0 && !of.sketch->has_hope();
    route = reach && !of.sketch->has_route();
    if ((of.asked & play_rules) == play_rules) traps = of.sketch->traps();
    signs = traps | (reach ? Sketch::in_reach | Sketch::out_of_reach : 0) |
            (route || traps != 0 ? u32{Sketch::leads_on} : 0);
    if (is_barred(of)) barred = of.outlook;
  }
};

bool mends_the_census(const Case& of, const Change& change) {
  const Movement& movement = of.draft.legend->spec.movement;
  const EditKind kind = change.kind;
  // A legend places its start and goals on floor, which an edit may make.
  const bool may_place = change.code == code::floor && (movement.start || movement.goal);
  const u32 starts = of.draft.starts + u32{kind == EditKind::add_start} - u32{kind == EditKind::remove_start};
  return may_place || (((of.broken & rule::start) == 0 || starts == 1) &&
                       ((of.broken & rule::goal) == 0 || kind == EditKind::add_goal));
}

/// False only for an edit after which the draft must still fail.
bool may_help(const Case& of, const Needs& needs, const Change& change) {
  if (of.draft.covers_an_end) return true;
  if (!mends_the_census(of, change)) return false;
  const bool keeps_regions = change.code != code::wall && change.kind != EditKind::dig;
  if ((of.broken & rule::disconnected) != 0 && keeps_regions) return false;
  if (of.sketch == nullptr) return true;
  const Sketch& sketch = *of.sketch;
  const u32 marks = sketch.at(change.tile).marks;
  const bool digs_or_fills = change.kind == EditKind::dig || change.kind == EditKind::fill;
  if (needs.barred != nullptr && digs_or_fills && !needs.barred->may_unbar(of.draft, change.tile))
    return false;
  switch (change.kind) {
    case EditKind::add_start:
    case EditKind::remove_start:
    case EditKind::add_goal:
    case EditKind::remove_goal: return true;
    case EditKind::fill:
      if ((of.broken & rule::unwinnable) != 0 && !sketch.has_ice()) return false;
      return !needs.reach && (needs.traps == 0 || (marks & Sketch::sure) != 0);
    case EditKind::move_key:
    case EditKind::add_key: {
      if (needs.route || needs.barred != nullptr) return false;
      if (needs.reach && (marks & Sketch::hoped) == 0) return false;
      if (needs.traps != 0 && sketch.has_open_trap()) return false;
      if (change.kind == EditKind::add_key) return true;
      const u32 key = sketch.at(change.from).marks;
      return !(needs.reach && (key & Sketch::hoped) != 0) && (needs.traps == 0 || (key & Sketch::sure) != 0);
    }
    default: {
      const u32 lacking = needs.signs & ~(sketch.at(change.tile).signs | signs_beside(of, change.tile));
      if (lacking == 0) return true;
      // A turn may shut off the traps that it does not open.
      return change.kind == EditKind::turn_one_way && (marks & Sketch::sure) != 0 &&
             (lacking & (needs.route ? Sketch::leads_on : 0U)) == 0 &&
             (lacking & (Sketch::in_reach | Sketch::out_of_reach)) == 0 &&
             (lacking & of.sketch->traps_without(sketch.node_of(change.tile))) == 0;
    }
  }
}

/// Drops the edits from `first` on that cannot help.
void sift(const Case& of, const Needs& needs, Changes& edits, size_t first) {
  const auto idle = [&](const Change& change) { return !may_help(of, needs, change); };
  edits.erase(std::remove_if(edits.begin() + static_cast<std::ptrdiff_t>(first), edits.end(), idle),
              edits.end());
}

void list_placings(const Case& of, const Needs& needs, u32 tile, Changes& edits) {
  const size_t first = edits.size();
  of.draft.list_additions(tile, edits);
  of.draft.list_moves(tile, edits);
  sift(of, needs, edits, first);
}

/// Whether a site beside a tile would lose some step to or from its zone without it.
bool is_only_way_in(const Case& of, u32 tile) {
  const Sketch& sketch = *of.sketch;
  const u32 zone = sketch.node_of(tile);
  bool only = false;
  of.draft.neighbours().for_each(tile, [&](u32 site, u32) {
    if (sketch.node_of(site) == 0 || sketch.node_of(site) == zone) return;
    u32 ways = 0;
    of.draft.neighbours().for_each(
        site, [&](u32 next, u32) { ways += next != tile && sketch.node_of(next) == zone ? 1 : 0; });
    only = only || ways == 0 || has_trait(of.draft.meaning(site).role, trait::irreversible);
  });
  return only;
}

/// Whether to dig or fill a tile could change nothing for a player who is seen from above, or only harm.
bool is_idle(const Case& of, u32 tile) {
  const Draft& draft = of.draft;
  if (of.sketch == nullptr || draft.codes[tile] > code::floor || (of.broken & play_rules) == 0) return false;
  const bool wants_a_key = draft.codes[tile] == code::floor && !draft.missing_keys.empty();
  if (!wants_a_key && !draft.legend->spec.movement.goal && draft.is_bypassed(tile)) return true;
  u32 open = 0;
  bool icy = false;
  draft.neighbours().for_each(tile, [&](u32 next, u32) {
    open += draft.codes[next] != code::wall ? 1 : 0;
    icy = icy || draft.meaning(next).role == Role::ice;
  });
  if (icy || draft.legend->spec.movement.goal) return false;
  return draft.codes[tile] == code::wall ? open < 2
                                         : (of.broken & rule::unwinnable) != 0 && draft.missing_keys.empty();
}

/// Where a player who falls straight down from the start comes to rest, if that player is lost.
u32 lost_landing(const Draft& draft, const Outlook& outlook) {
  u32 tile = draft.start;
  while (tile < draft.grid.area() &&
         (outlook.marks[tile] & (Outlook::reached | Outlook::held)) == Outlook::reached)
    tile += draft.grid.width;
  return tile < draft.grid.area() && (outlook.marks[tile] & Outlook::lost) != 0 ? tile : no_tile;
}

/// The most rows plus columns between two points of an arc.
u32 longest_arc(const Movement& movement) {
  int most = 0;
  for (const Movement::Jump& jump : movement.jumps) {
    for (const std::vector<Movement::Offset>& arc : jump.arcs) {
      for (const Movement::Offset a : arc) {
        most = std::max(most, std::abs(a.x) + std::abs(a.y));
        for (const Movement::Offset b : arc) most = std::max(most, std::abs(a.x - b.x) + std::abs(a.y - b.y));
      }
    }
  }
  return static_cast<u32>(most);
}

/// The free floor in the zone of `tile` that is farthest from `other`.
u32 farthest_in_zone(const Draft& draft, const Sketch& sketch, u32 tile, u32 other) {
  const u32* const labels = sketch.labels();
  const u32 zone = labels[tile];
  u32 most = 0;
  for (u32 next = 0; next < draft.grid.area(); ++next) {
    if (labels[next] != zone || draft.apart(next, other) <= most || !draft.is_free_floor(next)) continue;
    most = draft.apart(next, other);
    tile = next;
  }
  return tile;
}

}  // namespace

bool Singles::sketch_is_enough(const Case& of) {
  const Draft& draft = of.draft;
  const Movement& movement = draft.legend->spec.movement;
  const bool places_more = (movement.start || movement.goal) && (draft.starts != 1 || draft.goals.empty());
  return of.sketch != nullptr && !of.sketch->has_ice() && !places_more && !draft.covers_an_end &&
         (of.asked & (rule::disconnected | rule::house)) == 0;
}

bool Singles::zones_sort_moves(const Case& of) {
  const Movement& movement = of.draft.legend->spec.movement;
  return of.sketch != nullptr && (of.asked & rule::house) == 0 && !movement.start && !movement.goal;
}

void Singles::list_likely(const Case& of, Changes& edits) {
  const Draft& draft = of.draft;
  const Sketch& sketch = *of.sketch;
  const Needs needs(of);
  const std::span<const Sketch::Node> nodes = sketch.nodes();
  u32 node = 1;
  for (; node < nodes.size() && !sketch.is_zone(node); ++node) draft.list_site_edits(nodes[node].tile, edits);
  sift(of, needs, edits, 0);
  for (; node < nodes.size() && !needs.route && edits.size() <= of.most_edits; ++node) {
    u32 tile = nodes[node].tile;
    if (tile == no_tile) continue;
    if (draft.starts == 1 && draft.goals.empty()) {
      if ((of.asked & rule::unwinnable) != 0 && (nodes[node].marks & Sketch::hoped) == 0) continue;
      tile = farthest_in_zone(draft, sketch, tile, draft.start);
    }
    if (draft.starts == 0) tile = farthest_in_zone(draft, sketch, tile, tile);
    list_placings(of, needs, tile, edits);
  }
}

void Singles::find_walls_between(const Case& of, u32 signs) {
  const Draft& draft = of.draft;
  const u32 area = draft.grid.area();
  const u32 width = draft.grid.width;
  tiles_.clear();
  if (!draft.neighbours().is_plain() || width == 1 || draft.grid.height == 1) {
    for (u32 tile = 0; tile < area; ++tile) tiles_.push_back(tile);
    return;
  }
  // First, by bytes, the walls that are not is_bypassed(). The outer wall is left out later.
  flags_.assign(area + 64, 0);
  const TileCode* const __restrict codes = draft.codes.data();
  u8* const __restrict flags = flags_.data();
  for (size_t tile = width + 1, end = area - width - 1; tile < end; ++tile) {
    const u8 north = codes[tile - width];
    const u8 east = codes[tile + 1];
    const u8 south = codes[tile + width];
    const u8 west = codes[tile - 1];
    const auto ends_at = [&](u8 side, size_t corner, u8 next) -> u8 {
      return side & ~(u8{codes[corner] == code::floor} & next);
    };
    const u8 stretches = ends_at(north, tile - width + 1, east) + ends_at(east, tile + width + 1, south) +
                         ends_at(south, tile + width - 1, west) + ends_at(west, tile - width - 1, north);
    flags[tile] = u8{codes[tile] == code::wall} & u8{((north | east | south | west | stretches) & 0xFE) != 0};
  }
  const auto keep = [&](auto is_wanted) {
    size_t count = 0;
    for (u32 first = 0; first < area; first += 64) {
      u64 bits = 0;
      for (u32 at = 0; at < 64; at += 8) bits |= odd_bytes(load_as<u64>(flags + first + at)) << at;
      if (tiles_.size() < count + 64) tiles_.resize(2 * count + 64);
      u32* const kept = tiles_.data();
      for_each_bit(bits, [&](u32 at) {
        const u32 tile = kept[count] = first + at;
        count += is_wanted(tile - width, tile - 1, tile + 1, tile + width) ? 1 : 0;
      });
    }
    tiles_.resize(count);
  };
  const Sketch& sketch = *of.sketch;
  if (signs != 0) return keep([&](auto... sides) { return (signs & ~(sketch.at(sides).signs | ...)) == 0; });
  keep([labels = sketch.labels()](auto... sides) {
    const u32 all = (labels[sides] | ...);  // Labels that are all 0 or alike each equal 0 or their union.
    return ((u32{labels[sides] != 0} & u32{labels[sides] != all}) | ...) != 0;
  });
}

void Singles::list_digs(const Case& of, Changes& edits) {
  const Sketch& sketch = *of.sketch;
  const Needs needs(of);
  if ((of.broken & (rule::start | rule::goal)) != 0) return;
  find_walls_between(of, needs.signs);
  seen_.assign(std::bit_ceil(2 * tiles_.size() + 1), 0);
  for (const u32 tile : tiles_) {
    if ((needs.signs & ~signs_beside(of, tile)) != 0 || !of.draft.can_dig(tile)) continue;
    if (needs.barred != nullptr && !needs.barred->may_unbar(of.draft, tile)) continue;
    std::array<u32, direction_count + 1> nodes{};
    std::array<u32, direction_count + 1> directions{};
    u32 count = 0;
    of.draft.neighbours().for_each(tile, [&](u32 next, u32 direction) SOFTLOCK_LAMBDA {
      directions[count] = direction;
      nodes[count] = sketch.node_of(next);
      count += nodes[count] != 0 ? 1 : 0;
    });
    u64 sum = 0;
    u32 distinct = 0;
    u32 other = 0;
    for (u32 i = 0; i < count; ++i) {
      if (sketch.is_zone(nodes[i]) && std::find(&nodes[0], &nodes[i], nodes[i]) != &nodes[i]) continue;
      sum += contact(sketch, nodes[i], directions[i]);
      other = nodes[i];
      ++distinct;
    }
    const auto is_plain = [&](u32 node) {
      return !has_trait(of.draft.legend->flat.tiles[sketch.nodes()[node].code].role, trait::irreversible);
    };
    const u32 site = std::min(nodes[0], other);
    if (distinct < 2 || (distinct == 2 && is_plain(nodes[0]) && is_plain(other) &&
                         sketch.leads(site, nodes[0] + other - site)))
      continue;
    size_t slot = sum;
    while (seen_[slot &= seen_.size() - 1] != 0 && seen_[slot] != sum) ++slot;
    if (std::exchange(seen_[slot], sum) != sum) edits.push_back({EditKind::dig, code::floor, tile});
  }
}

void Singles::list_cuts(const Case& of, std::span<const Change> missable, Changes& edits) {
  const Draft& draft = of.draft;
  const Sketch& sketch = *of.sketch;
  const Needs needs(of);
  if (needs.route) return;
  const auto list_at = [&](u32 zone, u32 tile, bool fills) {
    if (edits.size() > of.most_edits) return;
    if (fills) edits.push_back({EditKind::fill, code::wall, tile});
    if (draft.goals.empty() || sketch.nodes()[zone].tile == no_tile)
      return list_placings(of, needs, tile, edits);
    for (const Change& change : missable) {
      if (sketch.node_of(change.tile) == zone) edits.push_back({change.kind, change.code, tile, change.from});
    }
  };
  const bool has_traps = needs.traps != 0;
  const auto list_in_zone = [&](u32 root, bool is_beside_start) {
    const u32 zone = sketch.node_of(root);
    if (!sketch.is_zone(zone) || std::exchange(flags_[zone], 1) != 0) return;
    // Most zones have no tile that could help. may_help() looks only at a tile's node, so any will tell.
    const size_t known = edits.size();
    const bool fills = draft.allows(EditKind::fill, code::wall) &&
                       may_help(of, needs, {EditKind::fill, code::wall, root}) &&
                       (!has_traps || of.sketch->may_win_by_cutting(zone));
    list_at(zone, root, fills);
    if (edits.size() == known) return;
    edits.resize(known);
    for (const Cuts::Sort& sort : cuts_.sort_zone(draft, sketch, root)) {
      list_at(zone, sort.tile,
              fills && (sort.shields || !has_traps || !is_beside_start) && draft.can_fill(sort.tile) &&
                  (sort.cuts || is_only_way_in(of, sort.tile)));
    }
  };
  flags_.assign(sketch.nodes().size(), 0);
  if (draft.starts == 1)
    draft.neighbours().for_each(draft.start, [&](u32 root, u32) { list_in_zone(root, true); });
  for (const u32 site : draft.sites)
    draft.neighbours().for_each(site, [&](u32 root, u32) { list_in_zone(root, false); });
  if (needs.reach || (needs.traps != 0 && sketch.has_open_trap())) return;
  // All floor that touches no site is alike.
  for (u32 tile = 0; tile < draft.grid.area(); ++tile) {
    if (sketch.node_of(tile) == 0 && draft.is_free_floor(tile)) return list_placings(of, needs, tile, edits);
  }
}

/// Lists the sites, and the tiles within two rows plus columns of a `reached` one. It may list a few more.
void Singles::find_tiles_in_reach(const Draft& draft, const Outlook& outlook) {
  const size_t area = draft.grid.area();
  const size_t width = draft.grid.width;
  const size_t size = area + 2 * width + 8;  // With an empty row above and below.
  flags_.assign(2 * size, 0);
  u8* const __restrict near = &flags_[width];
  u8* const __restrict wider = near + size;
  const auto widen = [&](const u8* __restrict from, u8* __restrict to) {
    for (size_t tile = 0; tile < area; ++tile, ++from)
      to[tile] = (*(from - width) | *(from - 1) | *from | *(from + 1) | *(from + width)) & Outlook::reached;
  };
  std::ranges::copy(outlook.marks, near);
  widen(near, wider);
  widen(wider, near);
  for (const u32 tile : draft.sites) near[tile] = 1;
  for (u32 first = 0; first < area; first += 8)
    for_each_bit(load_as<u64>(near + first), [&](u32 bit) { tiles_.push_back(first + bit / 8); });
}

bool Singles::order_tiles(const Case& of, std::span<const u32> trouble, std::vector<u32>& order) {
  const Outlook* const outlook = of.outlook;
  const Draft& draft = of.draft;
  const u32 width = draft.grid.width;
  const bool is_exact = outlook != nullptr && outlook->exact && !draft.covers_an_end;
  const bool keys_matter = !is_barred(of) && !(draft.loose_keys.empty() && draft.missing_keys.empty());
  // In a barred platformer, a block can help only as a foothold from which to win. A dig can help only if a
  // step beside it leads on to a win. Either must help a player who falls straight down, or stop that fall.
  const bool needs_foothold = is_barred(of) && draft.is_side_view();
  const u32 landing =
      needs_foothold && (of.asked & rule::dead_end) != 0 ? lost_landing(draft, *outlook) : no_tile;
  const bool falls = landing != no_tile && landing != draft.start;
  if (falls) from_landing_.build(draft, landing);
  const Outlook* const helped = falls ? &from_landing_ : outlook;
  const auto is_in_the_fall = [&](u32 tile) {
    return falls && tile <= landing && tile % width == landing % width;
  };

  // A dig or a fill changes only the steps beside it.
  tiles_.clear();
  if (is_exact && !keys_matter) {
    find_tiles_in_reach(draft, *helped);
    std::erase_if(tiles_, is_in_the_fall);
    for (u32 tile = landing % width; falls && tile <= landing; tile += width) tiles_.push_back(tile);
  } else {
    for (u32 tile = 0; tile < draft.grid.area(); ++tile) tiles_.push_back(tile);
  }

  const u32 longest_step = needs_foothold ? 4 + longest_arc(draft.legend->spec.movement) : 0;
  if (needs_foothold) measure_from(draft.grid, outlook->tiles(Outlook::winning), apart_);
  constexpr u32 far = 32;
  constexpr u32 never = 2 * far;
  measure_from(draft.grid, trouble, ranks_);
  std::array<u32, never + 2> ends{};
  for (const u32 tile : tiles_) {
    const bool likely = outlook != nullptr && (is_in_the_fall(tile) ? outlook : helped)->joins(draft, tile);
    const bool is_useless = needs_foothold && draft.codes[tile] <= code::floor &&
                            (apart_[tile] > longest_step || (!likely && draft.codes[tile] == code::floor));
    ranks_[tile] =
        static_cast<u16>(is_useless ? never : std::min<u32>(ranks_[tile], far - 1) + (likely ? 0 : far));
    ++ends[ranks_[tile] + 1];
  }
  for (u32 rank = 0; rank <= never; ++rank) ends[rank + 1] += ends[rank];
  order.resize(tiles_.size());
  for (const u32 tile : tiles_) order[ends[ranks_[tile]]++] = tile;
  order.resize(ends[needs_foothold && !draft.changes().empty() ? far - 1 : never - 1]);
  return keys_matter && !draft.loose_keys.empty();
}

void Singles::list_one_tile_a_zone(const Draft& draft, std::span<const u32> labels, std::vector<u32>& tiles) {
  flags_.assign(std::ranges::max(labels) + 1, 0);
  tiles.clear();
  for (u32 tile = 0; tile < labels.size(); ++tile) {
    if (flags_[labels[tile]] != 0 || !draft.is_free_floor(tile)) continue;
    flags_[labels[tile]] = 1;
    tiles.push_back(tile);
  }
}

void Singles::list_tiles_around(std::span<const Change> changes, std::span<const u32> labels,
                                std::vector<u32>& tiles) {
  flags_.assign(std::ranges::max(labels) + 1, 0);
  for (const Change& change : changes) flags_[labels[change.tile]] = 1;
  tiles.clear();
  for (u32 tile = 0; tile < labels.size(); ++tile) {
    if (flags_[labels[tile]] != 0) tiles.push_back(tile);
  }
}

size_t Singles::list_at(const Case& of, std::span<const u32> tiles, bool moves_keys, size_t enough,
                        Changes& edits) {
  const Draft& draft = of.draft;
  const Needs needs(of);
  const bool has_zones = of.sketch != nullptr && (of.asked & rule::house) == 0;
  const auto is_in_the_open = [&](u32 tile) { return draft.is_free_floor(tile) && draft.is_bypassed(tile); };
  const auto is_corridor = [&](u32 tile) { return draft.is_corridor(tile) && draft.is_free(tile); };
  // Of two such tiles side by side, either gives the graph that the other does.
  const auto repeats = [&](u32 tile, auto is_such) {
    return is_such(tile) && (is_such(tile - 1) || is_such(tile - draft.grid.width));
  };
  size_t done = 0;
  for (; done < tiles.size() && edits.size() < enough; ++done) {
    const u32 tile = tiles[done];
    if (has_zones && (repeats(tile, is_corridor) || (moves_keys && repeats(tile, is_in_the_open)))) continue;
    const size_t first = edits.size();
    if (moves_keys && draft.is_free_floor(tile)) draft.list_moves(tile, edits);
    if (!moves_keys && !is_idle(of, tile)) draft.list_edits_at(tile, edits);
    sift(of, needs, edits, first);
  }
  return done;
}

}  // namespace softlock::detail
