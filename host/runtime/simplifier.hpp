// Rewrites the sites of a level that has links, or another grid, as those of a plain square level with the
// same verdict, so that it can take the fast path.
//
// Stairs and arrivals are labelled as floor. Zones that stairs, a diagonal step or a wrap join get one label.
// A teleport becomes a one-way tile that faces its arrivals' zone. A gate's other neighbours take its unused
// sides, and two gates that meet in a way that squares cannot get a zone between them.
#pragma once

#include "host/graph/nodes.hpp"
#include "host/runtime/pipeline.hpp"
#include "kernels/cpu/extract.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

SOFTLOCK_INLINE bool is_floor_link(u32 roles) {
  return (roles & (census_link | census_teleport)) == census_link;
}

template <class Label>
class Simplifier {
 public:
  /// The labelling must take the links of is_floor_link() as floor.
  Simplifier(const Job& job, StripLayout layout, const Staged& staged, const Labelling<Label>& labelling,
             Scratch& scratch)
      : grid_(job.grid),
        legend_(job.legend->flat),
        layout_(layout),
        staged_(staged),
        labelling_(labelling),
        merged_(scratch.merged_zones.reserve<u32>(layout.label_count())),
        merges_(scratch.zone_merges.reserve<u32>(layout.label_count())) {}

  /// Moves a level's sites, which must all be known, down to `to`. Returns their new end, or null if they do
  /// not fit a square level.
  Site<Label>* simplify(u32 level, u32 roles, const Site<Label>* first, const Site<Label>* end,
                        Site<Label>* to) {
    begin(level);
    tiles_ = staged_.bytes + size_t{level} * layout_.area();
    between_count_ = 0;
    if ((roles & census_link) != 0) join_links(first, end);
    const bool has_teleports = (roles & census_teleport) != 0;
    for (; first != end && to != nullptr; ++first) {
      if (is_floor_link(legend_.tiles[first->code].census)) continue;
      *to = *first;
      if (is_unlike_a_square(*to, has_teleports)) {
        to = rewrite(*to) ? to + 1 : nullptr;
        continue;
      }
      for (u32 side = 0; side < 4 && merge_count_ != 0; ++side)
        to->side[side] = static_cast<Label>(root(to->side[side]));
      ++to;
    }
    forget_merges();
    return to;
  }

  /// For a labelling of all that is not solid: how many fewer regions a level has than that found.
  u32 count_merges(u32 level, const Site<Label>* first, const Site<Label>* end) {
    begin(level);
    join_links(first, end);
    for (const Site<Label>* site = first; site != end; ++site) {
      if (site->code == unknown_tile || legend_.tiles[site->code].role != Role::teleport) continue;
      const TileCode arrivals = legend_.tiles[site->code].key;
      if (arrivals == 0 || link_zones_[arrivals] == 0) continue;
      if (link_zones_[arrivals] == several) join_all(arrivals, first, end);
      merge(zone_at({site->y, site->x}), root(link_zones_[arrivals]));
    }
    return forget_merges();
  }

 private:
  using Cell = Grid::Cell;

  static constexpr u32 several = ~u32{0};
  static constexpr u32 collapsing = role_bit(Role::collapsing);
  static constexpr u32 arrows = role_bit(Role::collapsing) - role_bit(Role::one_way_north);

  /// The zones that a gate can be entered from, and the one that it can only be left for.
  struct Sides {
    u32 zones[direction_count];
    u32 count = 0;
    u32 exit = 0;
    u32 touching = 0;  ///< A bit for each side where another gate lies as it would on a square level.
  };

  [[nodiscard]] SOFTLOCK_INLINE u32 tile_at(Cell cell) const { return cell.row * grid_.width + cell.column; }
  [[nodiscard]] SOFTLOCK_INLINE TileCode code_at(Cell cell) const {
    return staged_.meaning->codes[tiles_[tile_at(cell)]];
  }

  /// As in a census, and 0 for all that is solid.
  [[nodiscard]] SOFTLOCK_INLINE u32 roles_at(Cell cell) const {
    return grid_.has(cell) ? staged_.meaning->roles[tiles_[tile_at(cell)]] & ~role_bit(Role::wall) : 0;
  }

  SOFTLOCK_INLINE static bool is_floor(u32 roles) {
    return roles == role_bit(Role::floor) || is_floor_link(roles);
  }

  SOFTLOCK_INLINE u32 root(u32 zone) {
    for (; merged_[zone] != 0; zone = merged_[zone]) {
      if (merged_[merged_[zone]] != 0) merged_[zone] = merged_[merged_[zone]];
    }
    return zone;
  }

  SOFTLOCK_INLINE u32 zone_at(Cell cell) { return root(labelling_.zone_at(level_, cell.row, cell.column)); }

  SOFTLOCK_INLINE void merge(u32 a, u32 b) {
    if (a != b) merged_[merges_[merge_count_++] = greater(a, b)] = lesser(a, b);
  }

  SOFTLOCK_INLINE void begin(u32 level) {
    level_ = level;
    if (grid_.kind != Grid::Kind::square) join_diagonals();
    if (grid_.wraps_x || grid_.wraps_y) join_over_wraps();
  }

  /// Returns how many there were.
  SOFTLOCK_INLINE u32 forget_merges() {
    const u32 count = merge_count_;
    while (merge_count_ != 0) merged_[merges_[--merge_count_]] = 0;
    return count;
  }

  void join(Cell cell, u32 direction) {
    const Cell next = grid_.beside(cell, direction);
    if (grid_.has(next) && labelling_.is_open(level_, next.row, next.column))
      merge(zone_at(cell), zone_at(next));
  }

  /// Only two tiles of floor with none beside both can be in different zones.
  void join_diagonals() {
    constexpr u32 piece = 56;
    const size_t pitch = size_t{layout_.pitch} * 8;
    for (u32 first = 0; first + 1 < grid_.width; first += piece) {
      const u64 columns = low_bits(lesser(piece, grid_.width - 1 - first));
      const u8* bits = reinterpret_cast<const u8*>(labelling_.board()) + (level_ * layout_.slot + first) / 8;
      auto below = load_as<u64>(bits);
      for (u32 row = 0; row + 1 < grid_.height; ++row) {
        const u64 above = below;
        below = load_as<u64>(bits += pitch);
        for (u64 rest = (above ^ above >> 1) & (below ^ below >> 1) & (above ^ below) & columns; rest != 0;
             rest &= rest - 1) {
          const bool falls_east = (above >> lowest_bit(rest) & 1) != 0;
          join({row, first + lowest_bit(rest) + (falls_east ? 0 : 1)}, falls_east ? south_east : south_west);
        }
      }
    }
  }

  void join_over_wraps() {
    const auto join_across = [&](Cell cell, const int(&across)[direction_count]) SOFTLOCK_LAMBDA {
      if (!labelling_.is_open(level_, cell.row, cell.column)) return;
      for (u32 direction = 0; direction < direction_count; ++direction) {
        if ((grid_.directions() >> direction & 1) != 0 && across[direction] < 0) join(cell, direction);
      }
    };
    for (u32 row = 0; row < grid_.height && grid_.wraps_x; ++row) join_across({row, 0}, eastward);
    for (u32 column = 0; column < grid_.width && grid_.wraps_y; ++column) join_across({0, column}, southward);
  }

  /// Joins the stairs of each name, and then notes the zone of each name's arrivals.
  void join_links(const Site<Label>* first, const Site<Label>* end) {
    for (u32 code = legend_.first_extra; code < legend_.first_door; ++code)
      link_zones_[code] = 0, keep_loop();
    for (const Role role : {Role::stairs, Role::arrival}) {
      for (const Site<Label>* site = first; site != end; ++site) {
        if (site->code == unknown_tile || legend_.tiles[site->code].role != role) continue;
        const u32 zone = zone_at({site->y, site->x});
        u32& known = link_zones_[site->code];
        if (known != 0 && role == Role::stairs) merge(zone, root(known));
        known = known == 0 || known == zone || role == Role::stairs ? zone : several;
      }
    }
  }

  void join_all(TileCode code, const Site<Label>* site, const Site<Label>* end) {
    for (link_zones_[code] = 0; site != end; ++site) {
      if (site->code != code) continue;
      if (link_zones_[code] != 0) merge(zone_at({site->y, site->x}), root(link_zones_[code]));
      link_zones_[code] = zone_at({site->y, site->x});
    }
  }

  /// A gate whose place is not to say what it touches.
  [[nodiscard]] SOFTLOCK_INLINE bool is_detached(u32 roles) const {
    return (roles & (census_teleport | (grid_.kind > Grid::Kind::diagonal ? arrows : 0))) != 0;
  }

  /// False only if the gate's four sides say all that there is to say.
  [[nodiscard]] SOFTLOCK_INLINE bool is_unlike_a_square(const Site<Label>& site, bool has_teleports) const {
    const Cell cell = {site.y, site.x};
    if ((grid_.wraps_x && cell.column - 1 >= grid_.width - 2) ||
        (grid_.wraps_y && cell.row - 1 >= grid_.height - 2))
      return true;
    if (grid_.kind == Grid::Kind::square && !has_teleports) return false;
    const u32 own = legend_.tiles[site.code].census;
    u32 sides[4];
    for (u32 side = 0; side < 4; ++side)
      sides[side] = roles_at({cell.row + southward[side], cell.column + eastward[side]});
    if (is_detached(own | sides[0] | sides[1] | sides[2] | sides[3])) return true;
    if (grid_.kind == Grid::Kind::square) return false;
    bool unlike = false;
    for (u32 side = 0; side < 4; ++side) {
      const u32 corner = roles_at({cell.row + southward[4 + side], cell.column + eastward[4 + side]});
      const bool seen =
          own != collapsing && is_floor(corner) && (site.side[side] | site.side[(side + 1) % 4]) != 0;
      unlike |= corner != 0 && !seen;
    }
    return unlike;
  }

  /// Whether arrows and teleports allow a step.
  [[nodiscard]] SOFTLOCK_INLINE bool can_step(TileCode from, TileCode to, u32 direction) const {
    return legend_.tiles[from].role != Role::teleport &&
           (!is_one_way(from) || from - code::one_way == static_cast<int>(direction)) &&
           !(is_one_way(to) && opposes(to - code::one_way, direction));
  }

  /// A label for the edge between two gates, or 0 if none is left. The labeller uses none under its first
  /// cell.
  u32 zone_between(u32 a, u32 b) {
    const u64 pair = u64{lesser(a, b)} << 32 | greater(a, b);
    u32 index = 0;
    while (index < between_count_ && between_[index] != pair) ++index;
    if (index == StripLayout::first_cell - 1) return 0;
    between_[index] = pair;
    between_count_ = greater(between_count_, index + 1);
    return index + 1;
  }

  bool look_toward(Cell cell, u32 direction, Sides& sides) {
    const Cell next = grid_.beside(cell, direction);
    const u32 roles = roles_at(next);
    if (roles == 0) return true;
    const TileCode own = code_at(cell);
    const TileCode other = code_at(next);
    const u32 both = roles | legend_.tiles[own].census;
    const bool in = can_step(other, own, direction ^ 2);
    const bool out = can_step(own, other, direction);
    u32 zone = 0;
    if (is_floor(roles)) {
      zone = zone_at(next);
    } else {
      for (u32 side = 0; side < 4 && !is_detached(both); ++side) {
        const bool as_on_squares =
            next.row == cell.row + southward[side] && next.column == cell.column + eastward[side];
        if (!as_on_squares || (direction < 4 && direction != side) ||
            (grid_.kind == Grid::Kind::diagonal && direction >= 4))
          continue;
        sides.touching |= 1U << side;
        return true;
      }
      if (!in && !out) return true;
      const bool one_thing =
          own == other && joins_like_tiles(legend_, own) && (grid_.edge_directions() >> direction & 1) != 0;
      zone = zone_between(tile_at(cell), tile_at(next));
      if (one_thing || (both & collapsing) != 0 || zone == 0) return false;
    }
    const bool two_way = (legend_.tiles[own].census & (arrows | census_teleport)) == 0;
    if (out && !two_way) sides.exit = zone;
    // Only to a collapsing tile does a zone's second side matter.
    u32 mentions = 0;
    for (u32 i = 0; i < sides.count; ++i) mentions += sides.zones[i] == zone ? 1 : 0;
    if ((in || two_way) && mentions < (own == code::collapsing ? 2 : 1)) sides.zones[sides.count++] = zone;
    return true;
  }

  bool rewrite(Site<Label>& site) {
    const Cell cell = {site.y, site.x};
    const FlatTile& meaning = legend_.tiles[site.code];
    Sides sides;
    for (u32 direction = 0; direction < direction_count; ++direction) {
      if ((grid_.directions() >> direction & 1) != 0 && !look_toward(cell, direction, sides)) return false;
    }
    if (meaning.role == Role::teleport) {
      sides.exit = meaning.key == 0 ? 0 : link_zones_[meaning.key];
      site.code = code::one_way;
    }
    if (is_detached(meaning.census)) site.y = static_cast<u16>(0x8000 + 4 * cell.row + 2 * (cell.column % 2));
    for (Label& side : site.side) side = 0;
    u32 free = 15 & ~sides.touching;
    if (is_one_way(static_cast<TileCode>(site.code))) {
      site.side[site.code - code::one_way] = static_cast<Label>(sides.exit);
      free &= ~(1U << (site.code - code::one_way));
    }
    for (u32 i = 0; i < sides.count; ++i) {
      if (sides.zones[i] == sides.exit) continue;
      if (free == 0) return false;
      site.side[lowest_bit(free)] = static_cast<Label>(sides.zones[i]);
      free &= free - 1;
    }
    return sides.exit != several;
  }

  Grid grid_;
  const FlatLegend& legend_;
  StripLayout layout_;
  Staged staged_;
  const Labelling<Label>& labelling_;
  u32* merged_;  ///< By label: one that it has been merged with, or 0. It is all 0 between levels.
  u32* merges_;  ///< The labels that have one.
  u32 merge_count_ = 0;
  u32 level_ = 0;
  const u8* tiles_ = nullptr;
  u32 between_count_ = 0;
  u64 between_[StripLayout::first_cell];
  u32 link_zones_[unknown_tile];  ///< By tile code.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
