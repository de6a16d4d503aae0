#include "host/analysis/repair/draft.hpp"

#include <cstring>

#include "host/analysis/level.hpp"
#include "host/graph/places/placed_ends.hpp"

namespace softlock::detail {

void Draft::reset(const CompiledLegend& compiled, const Palette& palette, const Neighbours& neighbours,
                  const Stages& stages, const Batch& level) {
  legend = &compiled;
  palette_ = &palette;
  neighbours_ = &neighbours;
  grid = Grid::of(shape_of(level).height, shape_of(level).width, compiled.spec.movement);
  original.resize(grid.area());
  stages.decode(level, original.data());
  chosen_.reset();
  values_.clear();
  outside_.clear();
  if (palette_->needs_values()) Palette::read(level, values_);
  if (palette_->holds_reserved_ids()) freeze_what_no_file_has();
  digs_ = allows(EditKind::dig, code::floor);
  fills_ = allows(EditKind::fill, code::wall);
  changes_.clear();
  drawn = original;
  find_sites();
  take_stock();
}

/// Readers put a wall between the floors or maps of a joined level, and the walls beside it are those files'
/// outer walls. Padding is frozen only if the legend has no tile to write a short row out with.
void Draft::freeze_what_no_file_has() {
  for (u32 tile = 0; tile < values_.size(); ++tile) {
    if (values_[tile] != role_id(Role::wall) && old_value(tile) != pad_id) continue;
    outside_.resize(grid.area());
    outside_[tile] = true;
    if (values_[tile] == pad_id) continue;
    for_each_bit(grid.directions(), [&](u32 direction) {
      const u32 next = grid.neighbour(tile, direction);
      if (next != no_tile && original[next] == code::wall) outside_[next] = true;
    });
  }
}

void Draft::keep_first(size_t count) {
  changes_.resize(count);
  drawn = original;
  for (const Change& change : changes_) change.make(drawn.data());
  find_sites();
  take_stock();
}

void Draft::add(std::span<const Change> more) {
  changes_.insert(changes_.end(), more.begin(), more.end());
  for (const Change& change : more) change.make(drawn.data());
  const auto puts_a_site = [](const Change& change) { return change.code > code::floor; };
  if (!legend->square_walk || std::ranges::any_of(more, puts_a_site)) {
    find_sites();
  } else {
    for (const Change& change : more) change.make(codes.data());
    std::erase_if(sites, [&](u32 tile) { return codes[tile] <= code::floor; });
  }
  take_stock();
}

// Wall is 0 and floor is 1, so a site has some other bit.
void Draft::find_sites() {
  codes = drawn;
  if (!legend->square_walk) place_ends(*legend, grid.width, codes);
  sites.clear();
  const TileCode* const tiles = codes.data();
  const auto high_bits = [&](u32 at) { return load_as<u64>(tiles + at) & each_byte(0xFE); };
  u32 first = 0;
  for (const u32 end = grid.area() / 64 * 64; first < end; first += 64) {
    u64 bits = 0;
    for (u32 at = 0; at < 64; at += 8) bits |= high_bits(first + at);
    if (bits == 0) continue;
    bits = 0;
    for (u32 at = 0; at < 64; at += 8) bits |= nonzero_bytes(high_bits(first + at)) << at;
    for_each_bit(bits, [&](u32 at) { sites.push_back(first + at); });
  }
  for (; first < grid.area(); ++first) {
    if (tiles[first] > code::floor) sites.push_back(first);
  }
}

void Draft::take_stock() {
  loose_keys.clear();
  goals.clear();
  starts = 0;
  for (const u32 tile : sites) {
    const Role role = meaning(tile).role;
    if (role == Role::key && is_free(tile) && weight(EditKind::move_key) != 0) loose_keys.push_back(tile);
    if (role == Role::goal) goals.push_back(tile);
    start = role == Role::start ? tile : start;
    starts += role == Role::start ? 1 : 0;
  }
  find_missing_keys();
  covers_an_end = may_cover_an_end();
}

bool Draft::may_cover_an_end() const {
  const auto can_go = [&](u32 tile) {
    return meaning(tile).role == Role::key || is_one_way(codes[tile]) || codes[tile] == code::collapsing;
  };
  const Movement& movement = legend->spec.movement;
  const bool digs_an_edge = grid.wraps_x || grid.wraps_y || grid.height == 1 || grid.width == 1;
  if (movement.goal && digs_an_edge) return true;
  if ((!movement.start && !movement.goal) || std::ranges::none_of(sites, can_go)) return false;
  std::vector<TileCode> bare = drawn;
  for (const u32 tile : sites) bare[tile] = can_go(tile) ? code::floor : bare[tile];
  place_ends(*legend, grid.width, bare);
  return std::ranges::any_of(sites, [&](u32 tile) { return can_go(tile) && bare[tile] != code::floor; });
}

bool Draft::is_bypassed(u32 tile) const {
  if (!neighbours_->has_ring(tile)) return false;
  const u32 above = tile - grid.width;
  const u32 below = tile + grid.width;
  const std::array<u32, 9> ring = {above,     above + 1, tile + 1,  below + 1, below,
                                   below - 1, tile - 1,  above - 1, above};
  u32 sides = 0;
  u32 stretches = 0;
  for (size_t i = 0; i < 8; i += 2) {
    sides |= codes[ring[i]];
    stretches += codes[ring[i]] & ~(u32{codes[ring[i + 1]] == code::floor} & codes[ring[i + 2]]);
  }
  return sides <= code::floor && stretches <= 1;
}

u32 Draft::open_sides(u32 tile) const {
  u32 count = 0;
  neighbours_->for_each(tile, [&](u32 next, u32) { count += codes[next] != code::wall ? 1 : 0; });
  return count;
}

bool Draft::is_corridor(u32 tile) const {
  if (!neighbours_->has_ring(tile) || !is_free_floor(tile)) return false;
  u32 sum = 0;
  neighbours_->for_each(tile, [&](u32 next, u32) { sum += codes[next] * codes[next]; });
  return sum == 2;
}

void Draft::find_missing_keys() {
  missing_keys.clear();
  const FlatLegend& flat = legend->flat;
  std::array<u64, 256> owned;  // Only the entries of keys are used.
  std::array<u64, 256> spent;
  for (u32 key = code::first_key; key < flat.first_extra; ++key) owned[key] = spent[key] = 0;
  for (const u32 tile : sites) {
    if (meaning(tile).role == Role::key) owned[meaning(tile).like] += meaning(tile).count;
  }
  things_.clear();
  for (const u32 tile : sites) {
    if (codes[tile] < flat.first_door) continue;
    const FlatTile& lock = meaning(tile);
    if (lock.spent) things_.add(grid, flat, codes, tile);
    if (lock.spent && things_.first_tile(tile) != tile) continue;
    const size_t known = missing_keys.size();
    bool met = true;
    for (const LockTerm& term : terms_of(flat, codes[tile])) {
      const u64 wanted = term.spent ? spent[term.key] += lock.count : term.count == all_keys ? 0 : term.count;
      if (wanted > owned[term.key] + (term.spent ? lock.held : 0)) {
        met = false;
        if (std::ranges::count(missing_keys, term.key) == 0) missing_keys.push_back(term.key);
      }
      if (!term.last || !std::exchange(met, true)) continue;
      missing_keys.resize(known);
      break;
    }
  }
}

u32 Draft::weight(std::span<const Change> changes) const {
  u32 sum = 0;
  for (const Change& change : changes) sum += weight(change.kind);
  return sum;
}

void Draft::list_doors(Doors& doors) const {
  doors.clear();
  things_.clear();
  for (const u32 tile : sites) {
    if (meaning(tile).role != Role::door) continue;
    bool in_the_open = !is_side_view() && is_bypassed(tile);
    neighbours_->for_each(tile, [&](u32 next, u32) { in_the_open = in_the_open && !can_dig(next); });
    if (in_the_open) continue;
    things_.add(grid, legend->flat, codes, tile);
    doors.tiles.push_back(tile);
  }
  std::ranges::sort(doors.tiles, {}, [&](u32 tile) { return std::pair(things_.first_tile(tile), tile); });
  for (u32 end = 1; end <= doors.tiles.size(); ++end) {
    if (end == doors.tiles.size() || things_.first_tile(doors.tiles[end]) == doors.tiles[end])
      doors.ends.push_back(end);
  }
}

void Draft::list_site_edits(u32 tile, Changes& edits) const {
  if (!is_free(tile)) return;
  const auto add = [&](EditKind kind, TileCode code) {
    if (code != codes[tile] && allows(kind, code)) edits.push_back({kind, code, tile});
  };
  if (is_one_way(codes[tile])) {
    add(EditKind::remove_one_way, code::floor);
    for_each_bit(grid.directions() & 0xF, [&](u32 direction) {
      add(EditKind::turn_one_way, static_cast<TileCode>(code::one_way + direction));
    });
  }
  if (codes[tile] == code::collapsing) add(EditKind::remove_collapsing, code::floor);
  if (codes[tile] == code::start && starts > 1) add(EditKind::remove_start, code::floor);
  if (meaning(tile).role == Role::goal && goals.size() > 1) add(EditKind::remove_goal, code::floor);
}

void Draft::list_additions(u32 tile, Changes& edits) const {
  const auto add = [&](EditKind kind, size_t code) {
    if (allows(kind, static_cast<TileCode>(code))) edits.push_back({kind, static_cast<TileCode>(code), tile});
  };
  if (starts == 0) add(EditKind::add_start, code::start);
  if (goals.empty()) {
    add(EditKind::add_goal, code::goal);
    for (size_t code = legend->flat.first_door; code < legend->first_spare; ++code) {
      if (legend->flat.tiles[code].role == Role::goal) add(EditKind::add_goal, code);
    }
  }
  for (const TileCode kind : missing_keys) {
    for (size_t code = kind; code < legend->flat.first_door; ++code) {
      if (legend->flat.tiles[code].like == kind) add(EditKind::add_key, code);
    }
  }
}

void Draft::list_moves(u32 tile, Changes& edits) const {
  for (const u32 key : loose_keys) edits.push_back({EditKind::move_key, codes[key], tile, key});
}

void Draft::list_edits_at(u32 tile, Changes& edits) const {
  if (codes[tile] > code::floor) return list_site_edits(tile, edits);
  if (can_dig(tile)) edits.push_back({EditKind::dig, code::floor, tile});
  if (can_fill(tile)) edits.push_back({EditKind::fill, code::wall, tile});
  if (is_free_floor(tile)) list_additions(tile, edits);
}

std::optional<std::int64_t> Draft::value_for(TileCode code) const {
  if (!chosen_[code]) written_[code] = palette_->value_for(code, original, values_);
  chosen_[code] = true;
  return written_[code];
}

/// Padding, and the floor that is left where a placed start or goal was drawn, get a value of the user's.
std::int64_t Draft::old_value(u32 tile) const {
  const std::int64_t value = values_.empty() ? original[tile] : values_[tile];
  const bool stands_in = values_.empty() || value == pad_id || value == role_id(Role::floor);
  return stands_in ? value_for(original[tile]).value_or(value) : value;
}

std::vector<Edit> Draft::edits_of(std::span<const Change> changes, std::vector<std::int64_t>* values) const {
  std::vector<Edit> edits;
  edits.reserve(changes.size());
  const auto now_at = [&](u32 tile) {
    for (size_t i = edits.size(); i-- > 0;) {
      if (changes[i].tile == tile) return std::pair(edits[i].new_tile, edits[i].new_value);
      if (changes[i].from == tile) return std::pair(edits[i].old_tile, edits[i].old_value);
    }
    return std::pair(original[tile], old_value(tile));
  };
  for (const Change& change : changes) {
    const u32 from = change.from == no_tile ? change.tile : change.from;
    const auto [old_tile, old_value] = now_at(change.tile);
    const std::int64_t new_value = change.from == no_tile ? *value_for(change.code) : now_at(from).second;
    edits.push_back({change.kind, change.tile / grid.width, change.tile % grid.width, old_tile, change.code,
                     old_value, new_value, from / grid.width, from % grid.width});
  }
  if (values != nullptr) {
    values->resize(grid.area());
    for (u32 tile = 0; tile < grid.area(); ++tile)
      (*values)[tile] = values_.empty() ? old_value(tile) : values_[tile];
    apply({.edits = edits}, std::span(*values), grid.width);
  }
  return edits;
}

}  // namespace softlock::detail
