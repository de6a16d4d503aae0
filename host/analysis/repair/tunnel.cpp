#include "host/analysis/repair/tunnel.hpp"

#include <algorithm>

#include "host/analysis/level.hpp"

namespace softlock::detail {

std::optional<Change> Tunneller::clearing(u32 arrow, u32 direction) const {
  const Draft& draft = *draft_;
  const auto turned = static_cast<TileCode>(code::one_way + direction % 4);
  const bool removes = draft.allows(EditKind::remove_one_way, code::floor);
  const bool turns = direction < 4 && draft.allows(EditKind::turn_one_way, turned);
  if (!draft.is_free(arrow) || !(removes || turns)) return std::nullopt;
  if (turns && (!removes || draft.weight(EditKind::turn_one_way) < draft.weight(EditKind::remove_one_way)))
    return Change{EditKind::turn_one_way, turned, arrow};
  return Change{EditKind::remove_one_way, code::floor, arrow};
}

/// An edit that brings one more key of a kind. It has no tile yet.
std::optional<Change> Tunneller::fetching(TileCode kind) const {
  const Draft& draft = *draft_;
  for (const u32 key : draft.loose_keys) {
    const bool in_reach = (sketch_->at(key).marks & Sketch::hoped) != 0;
    if (draft.meaning(key).like == kind && !in_reach && std::ranges::count(fetched_, key, &Change::from) == 0)
      return Change{EditKind::move_key, draft.codes[key], no_tile, key};
  }
  if (std::ranges::count(draft.missing_keys, kind) == 0) return std::nullopt;
  for (u32 code = kind; code < draft.legend->flat.first_door; ++code) {
    if (draft.legend->flat.tiles[code].like == kind &&
        draft.allows(EditKind::add_key, static_cast<TileCode>(code)))
      return Change{EditKind::add_key, static_cast<TileCode>(code), no_tile};
  }
  return std::nullopt;
}

Tunneller::Price Tunneller::price_of(TileCode lock) const {
  Price best;
  const std::span<const LockTerm> terms = terms_of(draft_->legend->flat, lock);
  u64 weight = 0;
  for (size_t i = 0, first = 0; i < terms.size(); ++i) {
    if (const u64 keys = sketch_->keys_short(terms[i]); keys != 0) {
      const std::optional<Change> fetch = fetching(terms[i].key);
      weight += fetch && keys <= max_side ? keys * draft_->weight(fetch->kind) : unseen;
    }
    if (!terms[i].last) continue;
    if (weight < std::min<u64>(best.weight, unseen / 4))
      best = {static_cast<u32>(weight), terms.subspan(first, i + 1 - first)};
    weight = 0;
    first = i + 1;
  }
  return best;
}

/// What a player who has paid `cost` has paid on a site, or `unseen`.
u32 Tunneller::cost_of_site(u32 tile, u32 direction, u32 cost) {
  const TileCode code = draft_->codes[tile];
  const Role role = draft_->meaning(tile).role;
  if (has_trait(role, trait::solid) || (role == Role::ice && errand_.avoids_ice)) return unseen;
  if (errand_.walls_only || (may_enter(code, direction) && sketch_->can_open(code))) return cost;
  // A key that the way itself uncovers would open a door for nothing, and one edit may do for two steps.
  least_weight_ = std::min(least_weight_, cost + (is_one_way(code) ? 1 : 0));
  if (is_one_way(code)) {
    const std::optional<Change> change = clearing(tile, direction);
    return change ? cost + draft_->weight(change->kind) : unseen;
  }
  const u32 weight = errand_.brings_keys ? price_of(code).weight : unseen;
  return weight == unseen ? unseen : cost + weight;
}

/// A teleport that leads astray is mended by filling the floor beside it, which a dug tile cannot be.
bool Tunneller::is_beside_a_teleport(u32 tile) const {
  bool found = false;
  draft_->neighbours().for_each(tile, [&](u32 next, u32) {
    found = found || (draft_->meaning(next).role == Role::teleport &&
                      (sketch_->at(next).marks & Sketch::winning) == 0);
  });
  return found;
}

void Tunneller::relax(u32 from, u32 to, u32 direction, u32 cost) {
  if (costs_[to] <= cost) return;
  const TileCode code = draft_->codes[to];
  if (code == code::wall) {
    cost += draft_->weight(EditKind::dig);
    if (costs_[to] <= cost || !draft_->can_dig(to)) return;
    if (has_teleports_ && is_beside_a_teleport(to)) {
      least_weight_ = std::min(least_weight_, cost);
      return;
    }
  } else if (code != code::floor) {
    cost = cost_of_site(to, direction, cost);
    if (costs_[to] <= cost) return;
  }
  costs_[to] = cost;
  ways_[to] = {from, static_cast<u16>(direction), 0};
  if (cost == now_) {
    free_[free_count_++] = to;
  } else if (cost == now_ + draft_->weight(EditKind::dig)) {
    digs_.push_back(to);
  } else {
    costlier_.emplace_back(cost, to);
    std::ranges::push_heap(costlier_, std::greater());
  }
}

void Tunneller::leave_site(u32 tile) {
  const Draft& draft = *draft_;
  const TileCode code = draft.codes[tile];
  const FlatTile& meaning = draft.meaning(tile);
  if (meaning.role == Role::goal && !errand_.walls_only) return;
  if (meaning.role == Role::stairs || meaning.role == Role::teleport) {
    for (const u32 other : draft.sites) {
      if (draft.codes[other] == (meaning.role == Role::stairs ? code : meaning.key))
        relax(tile, other, along_a_link, now_);
    }
  }
  if (meaning.role == Role::teleport && !errand_.walls_only) return;
  const bool cleared = errand_.walls_only || (ways_[tile].from != tile && is_one_way(code) &&
                                              !may_enter(code, ways_[tile].direction));
  draft.neighbours().for_each(tile, [&](u32 next, u32 direction) {
    if (cleared || may_leave(code, direction)) return relax(tile, next, direction, now_);
    least_weight_ = std::min(least_weight_, now_ + 1);
    if (const std::optional<Change> change = clearing(tile, direction))
      relax(tile, next, direction, now_ + draft.weight(change->kind));
  });
}

/// Goes on from the tiles that cost `now_`. Steps onto plain floor are most of the work, so they stay here.
u32 Tunneller::flood(std::span<const u8> is_end) {
  const Neighbours& neighbours = draft_->neighbours();
  const TileCode* const codes = draft_->codes.data();
  u32* const costs = costs_.data();
  Way* const ways = ways_.data();
  u32* const queue = free_.data();
  const u32 now = now_;
  const u32 dug = now + draft_->weight(EditKind::dig);
  size_t end = free_count_;
  for (size_t i = 0; i < end; ++i) {
    const u32 tile = queue[i];
    if (!is_end.empty() && is_end[tile] != 0) return tile;
    if (codes[tile] > code::floor) {
      free_count_ = end;
      leave_site(tile);
      end = free_count_;
      continue;
    }
    neighbours.for_each(tile, [&](u32 next, u32 direction) SOFTLOCK_LAMBDA {
      if (costs[next] <= now) return;
      if (codes[next] == code::floor) {
        costs[next] = now;
        ways[next] = {tile, static_cast<u16>(direction), 0};
        queue[end++] = next;
      } else if (codes[next] != code::wall || costs[next] > dug) {
        free_count_ = end;
        relax(tile, next, direction, now);
        end = free_count_;
      }
    });
  }
  free_count_ = 0;
  return no_tile;
}

u32 Tunneller::spread(const Draft& draft, const Sketch& sketch, const Errand& errand,
                      std::span<const u8> is_end) {
  draft_ = &draft;
  sketch_ = &sketch;
  errand_ = errand;
  has_teleports_ = (draft.legend->flat.census & census_teleport) != 0 && !errand.walls_only;
  least_weight_ = unseen;
  now_ = 0;
  costs_.assign(draft.grid.area(), unseen);
  ways_.resize(draft.grid.area());
  free_.resize(draft.grid.area());
  std::ranges::copy(errand.from, free_.begin());
  free_count_ = errand.from.size();
  digs_.clear();
  costlier_.clear();
  fetched_.clear();
  for (const u32 tile : errand.shut) {
    costs_[tile] = 0;
    ways_[tile].from = no_tile;
  }
  for (const u32 tile : errand.from) {
    costs_[tile] = 0;
    ways_[tile] = {tile, 0, 1};
  }
  for (size_t dug = 0;;) {
    if (const u32 end = flood(is_end); end != no_tile) {
      least_weight_ = std::min(least_weight_, now_);
      return end;
    }
    while (dug < digs_.size() && costs_[digs_[dug]] <= now_) ++dug;
    now_ = std::min(dug < digs_.size() ? costs_[digs_[dug]] : unseen,
                    costlier_.empty() ? unseen : costlier_[0].first);
    if (now_ == unseen) return no_tile;
    for (; dug < digs_.size() && costs_[digs_[dug]] <= now_; ++dug) {
      if (costs_[digs_[dug]] == now_) free_[free_count_++] = digs_[dug];
    }
    for (; !costlier_.empty() && costlier_[0].first == now_; costlier_.pop_back()) {
      std::ranges::pop_heap(costlier_, std::greater());
      if (costs_[costlier_.back().second] == now_) free_[free_count_++] = costlier_.back().second;
    }
  }
}

std::vector<u32> Tunneller::way_to(u32 end) const {
  std::vector<u32> way(1, end);
  while (ways_[way.back()].from != way.back()) way.push_back(ways_[way.back()].from);
  std::ranges::reverse(way);
  return way;
}

/// Each key goes on the last tile of `floor`, where a player who comes to the lock is least able to miss it.
void Tunneller::bring_keys(TileCode lock, std::vector<u32>& floor, Changes& changes) {
  const FlatLegend& legend = draft_->legend->flat;
  for (const LockTerm& term : price_of(lock).terms) {
    u64 brought = 0;
    for (const Change& change : fetched_)
      brought += legend.tiles[change.code].like == term.key ? legend.tiles[change.code].count : 0;
    while (brought < sketch_->keys_short(term) && !floor.empty()) {
      std::optional<Change> change = fetching(term.key);
      if (!change) return;
      change->tile = floor.back();
      floor.pop_back();
      brought += legend.tiles[change->code].count;
      fetched_.push_back(*change);
      changes.push_back(*change);
    }
  }
}

void Tunneller::open_way_to(u32 end, Changes& changes) {
  const Draft& draft = *draft_;
  const std::vector<u32> way = way_to(end);
  std::vector<u32> floor;
  for (const Sketch::Node& node : sketch_->nodes()) {  // For a way that has none of its own.
    if (node.code != code::floor || node.tile == no_tile || (node.marks & Sketch::hoped) == 0) continue;
    if (floor.empty() && std::ranges::count(way, node.tile) == 0 && fetched_.empty())
      floor.push_back(node.tile);
  }
  for (size_t i = 1; i < way.size(); ++i) {
    const u32 tile = way[i];
    const TileCode code = draft.codes[tile];
    if (is_one_way(code) && !errand_.walls_only) {
      const u32 onward = ways_[way[std::min(i + 1, way.size() - 1)]].direction;
      if (may_enter(code, ways_[tile].direction) && (tile == end || may_leave(code, onward))) continue;
      const std::optional<Change> change = clearing(tile, onward);
      if (change && change->code != code && std::exchange(ways_[tile].opened, 1) == 0)
        changes.push_back(*change);
    }
    if (std::exchange(ways_[tile].opened, 1) != 0) continue;
    if (code == code::wall) changes.push_back({EditKind::dig, code::floor, tile});
    if (code == code::wall) floor.insert(floor.begin(), tile);
    if (draft.is_free_floor(tile) && std::ranges::count(fetched_, tile, &Change::tile) == 0)
      floor.push_back(tile);
    if (code >= draft.legend->flat.first_door && !errand_.walls_only && !sketch_->can_open(code))
      bring_keys(code, floor, changes);
  }
}

}  // namespace softlock::detail
