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
      weight += fetch && keys <= max_side ? keys * draft_->weight(fetch->kind) : never;
    }
    if (!terms[i].last) continue;
    if (weight < std::min<u64>(best.weight, never / 4))
      best = {static_cast<u32>(weight), terms.subspan(first, i + 1 - first)};
    weight = 0;
    first = i + 1;
  }
  return best;
}

bool Tunneller::can_open(TileCode code) const {
  return sketch_ == nullptr || errand_.walls_only || sketch_->can_open(code);
}

void Tunneller::wait(Exit exit) {
  exits_.push_back(exit);
  std::ranges::push_heap(exits_, std::greater());
}

// A tile's first step is its cheapest. On a square grid that holds for a step against an arrow too: a later
// one that needs no edit could only go on to where the first came from.
void Tunneller::take(Step step) {
  if (!claims_.is_open(step.to)) return;
  const Draft& draft = *draft_;
  const TileCode code = draft.codes[step.to];
  const bool moves = step.from != step.to;
  if (moves && errand_.avoids_ice && draft.meaning(step.to).role == Role::ice) return;
  const bool is_against = moves && !errand_.walls_only && !may_enter(code, step.direction);
  u32 weight = 0;
  if (is_against) {
    const std::optional<Change> change = clearing(step.to, step.direction);
    weight = change ? draft.weight(change->kind) : never;
    if (draft.grid.kind != Grid::Kind::square) least_weight_ = std::min(least_weight_, now_);
  } else if (code > code::floor && moves && !can_open(code)) {
    weight = errand_.brings_keys ? price_of(code).weight : never;
  }
  if (weight == never) return;
  claims_.claim(step, now_ + draft.weight(EditKind::dig));
  if (code > code::floor) wait({now_ + weight, step.to, is_against || errand_.walls_only});
}

void Tunneller::leave(Exit exit) {
  const Draft& draft = *draft_;
  const u32 tile = exit.tile;
  const TileCode code = draft.codes[tile];
  const FlatTile& meaning = draft.meaning(tile);
  if (meaning.role == Role::stairs || meaning.role == Role::teleport) {
    for (const u32 other : draft.sites) {
      if (draft.codes[other] == (meaning.role == Role::stairs ? code : meaning.key))
        take({tile, other, along_a_link});
    }
  }
  if ((meaning.role == Role::goal || meaning.role == Role::teleport) && !errand_.walls_only) return;
  u32 weight = never;
  draft.neighbours().for_each(tile, [&](u32 next, u32 direction) {
    const bool is_free = errand_.walls_only || may_leave(code, direction);
    const std::optional<Change> change = is_free ? std::nullopt : clearing(tile, direction);
    if (is_free || (change && exit.cleared)) return take({tile, next, direction});
    if (change) weight = std::min(weight, draft.weight(change->kind));
  });
  if (weight != never) wait({now_ + weight, tile, true});
}

/// A teleport that leads astray is mended by filling the floor beside it, which a dug tile cannot be.
void Tunneller::keep_off_stray_teleports() {
  for (const Sketch::Node& node : sketch_->nodes()) {
    if (draft_->legend->flat.tiles[node.code].role != Role::teleport || (node.marks & Sketch::winning) != 0)
      continue;
    draft_->neighbours().for_each(node.tile, [&](u32 next, u32) {
      if (draft_->codes[next] == code::wall) claims_.shut(next);
    });
  }
}

u32 Tunneller::spread(const Draft& draft, const Sketch* sketch, const Errand& errand) {
  draft_ = &draft;
  sketch_ = sketch;
  errand_ = errand;
  least_weight_ = never;
  now_ = 0;
  exits_.clear();
  fetched_.clear();
  claims_.reset(draft);
  if (sketch != nullptr && !errand.walls_only) keep_off_stray_teleports();
  for (const u32 tile : errand.shut) claims_.shut(tile);
  for (const u32 tile : errand.to) claims_.mark_end(tile);
  steps_.clear();
  for (const u32 tile : errand.from) steps_.push_back({tile, tile, 0});
  u32 end = no_tile;
  while (end == no_tile && now_ != never) {
    for (const Step step : steps_) take(step);
    steps_.clear();
    while (end == no_tile && !exits_.empty() && exits_.front().cost == now_) {
      std::ranges::pop_heap(exits_, std::greater());
      const Exit exit = exits_.back();
      exits_.pop_back();
      claims_.is_end(exit.tile) ? void(end = exit.tile) : leave(exit);
    }
    if (end == no_tile) end = claims_.flood(now_ + draft.weight(EditKind::dig), steps_);
    if (end != no_tile || !steps_.empty()) continue;
    // Of equal ways, that which clears an arrow comes first, since the arrow may well be a trap too.
    const u32 next_exit = exits_.empty() ? never : exits_.front().cost;
    now_ = std::min(claims_.next_cost(), next_exit);
    if (now_ != next_exit) claims_.dig(now_);
  }
  least_weight_ = std::min(least_weight_, now_);
  return end;
}

std::span<const Claims::Step> Tunneller::way_to(u32 end) {
  claims_.take_way_to(end, steps_);
  return steps_;
}

/// The last floor of the way to a lock, where a player is least able to miss a key. Failing that, any floor
/// in reach, and then a dug tile.
u32 Tunneller::place_for_key(std::span<const Step> way) const {
  const auto is_unused = [&](u32 tile) { return std::ranges::count(fetched_, tile, &Change::tile) == 0; };
  for (size_t i = way.size(); i-- > 0;) {
    if (draft_->is_free_floor(way[i].to) && is_unused(way[i].to)) return way[i].to;
  }
  for (const Sketch::Node& node : sketch_->nodes()) {
    if (node.code == code::floor && node.tile != no_tile && (node.marks & Sketch::hoped) != 0 &&
        is_unused(node.tile))
      return node.tile;
  }
  for (const Step step : way) {
    if (draft_->codes[step.to] == code::wall && is_unused(step.to)) return step.to;
  }
  return no_tile;
}

void Tunneller::bring_keys(TileCode lock, std::span<const Step> way, Changes& changes) {
  const FlatLegend& legend = draft_->legend->flat;
  for (const LockTerm& term : price_of(lock).terms) {
    u64 brought = 0;
    for (const Change& change : fetched_)
      brought += legend.tiles[change.code].like == term.key ? legend.tiles[change.code].count : 0;
    while (brought < sketch_->keys_short(term)) {
      std::optional<Change> change = fetching(term.key);
      if (!change) return;
      change->tile = place_for_key(way);
      if (change->tile == no_tile) return;
      brought += legend.tiles[change->code].count;
      fetched_.push_back(*change);
      changes.push_back(*change);
    }
  }
}

void Tunneller::open_way_to(u32 end, Changes& changes) {
  const Draft& draft = *draft_;
  const std::span<const Step> way = way_to(end);
  for (size_t i = 0; i < way.size(); ++i) {
    const Step step = way[i];
    const TileCode code = draft.codes[step.to];
    if (code == code::floor && draft.codes[step.from] <= code::floor) continue;
    const auto clear = [&](u32 arrow, u32 direction) {
      const std::optional<Change> change = clearing(arrow, direction);
      if (change && change->code != draft.codes[arrow] &&
          std::ranges::count(changes, arrow, &Change::tile) == 0)
        changes.push_back(*change);
    };
    if (!errand_.walls_only) {
      if (!may_leave(draft.codes[step.from], step.direction)) clear(step.from, step.direction);
      if (!may_enter(code, step.direction)) clear(step.to, way[std::min(i + 1, way.size() - 1)].direction);
    }
    if (code == code::wall) changes.push_back({EditKind::dig, code::floor, step.to});
    if (code >= draft.legend->flat.first_door && !can_open(code)) bring_keys(code, way.first(i), changes);
  }
}

}  // namespace softlock::detail
