// Rewrites the sites of a level that has teleports, or another grid, as those of a plain square level with
// the same verdict, so that it can take the fast path.
//
// A teleport becomes a one-way tile that faces its arrivals' zone. A gate's other neighbours take its unused
// sides, and two gates that meet in a way that squares cannot get a zone between them.
#pragma once

#include "host/graph/nodes.hpp"
#include "host/runtime/zone_merger.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

template <class Label>
class Simplifier {
 public:
  SOFTLOCK_INLINE Simplifier(const Job& job, const Packed& packed, ZoneMerger<Label>& zones)
      : grid_(job.grid),
        legend_(job.legend->flat),
        packed_(packed),
        zones_(zones),
        aslant_(grid_.has_hex_rows()      ? 0202
                : grid_.has_hex_columns() ? 0050
                                          : 0) {
    for (u32 odd = 0; odd < 4; ++odd) corners_[odd] = corners_of({odd / 2, odd % 2});
  }

  /// For the level that the merger has begun, whose sites must all be known and have their new labels.
  /// Returns false if they do not fit a square level.
  bool simplify(Site<Label>* site, const Site<Label>* end, bool has_teleports) {
    between_count_ = 0;
    first_tile_ = zones_.level() * grid_.height * grid_.width;
    if (has_teleports) find_arrivals();
    for (; site != end; ++site) {
      const Cell cell = {site->y, site->x};
      const bool inside = (cell.row != 0) & (cell.row + 1 != grid_.height) & (cell.column != 0) &
                          (cell.column + 1 != grid_.width);
      if (inside && grid_.kind == Grid::Kind::square && !has_teleports) continue;
      const bool fits = inside && window(packed_.sites, cell) == 0020
                            ? mend_lone_gate(*site)
                            : !is_unlike_a_square(*site, has_teleports) || rewrite(*site);
      if (!fits) return false;
    }
    return true;
  }

 private:
  using Cell = Grid::Cell;

  static constexpr u32 several = ~u32{0};
  static constexpr u32 floor = role_bit(Role::floor);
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

  /// As in a census, and 0 for all that is solid. Whatever is labelled is floor.
  [[nodiscard]] SOFTLOCK_INLINE u32 roles_at(Cell cell) const {
    if (!grid_.has(cell)) return 0;
    return zones_.is_open(cell) ? floor : legend_.tiles[zones_.code_at(cell)].census & ~role_bit(Role::wall);
  }

  /// A layer's bits for the tiles around one that is not on the level's edge:
  ///
  ///     0 1 2
  ///     3 4 5
  ///     6 7 8
  [[nodiscard]] SOFTLOCK_INLINE u32 window(const u64* layer, Cell cell) const {
    size_t tile = first_tile_ + tile_at(cell) - grid_.width - 1;
    u32 bits = 0;
    SOFTLOCK_UNROLL
    for (u32 row = 0; row < 3; ++row, tile += grid_.width)
      bits |= (load_as<u16>(reinterpret_cast<const u8*>(layer) + tile / 8) >> tile % 8 & 7U) << 3 * row;
    return bits;
  }

  /// The corners of a window that are a step away.
  [[nodiscard]] SOFTLOCK_INLINE u32 corners_of(Cell cell) const {
    const u32 even = grid_.kind == Grid::Kind::hex_even_rows || grid_.kind == Grid::Kind::hex_even_columns;
    if (grid_.has_hex_rows()) return 0101U << 2 * ((cell.row ^ even) & 1);
    if (grid_.has_hex_columns()) return 0005U << 6 * ((cell.column ^ even) & 1);
    return grid_.kind == Grid::Kind::diagonal ? 0505 : 0;
  }

  /// Notes the zone of each name's arrivals.
  void find_arrivals() {
    for (u32 code = legend_.first_extra; code < legend_.first_door; ++code)
      link_zones_[code] = 0, keep_loop();
    for (u32 i = 0; i < zones_.mark_count(); ++i) {
      const u32 zone = zones_.zone_of_mark(i);
      const TileCode code = zones_.code_of_mark(i);
      link_zones_[code] = link_zones_[code] == 0 || link_zones_[code] == zone ? zone : several;
    }
  }

  /// A gate whose place is not to say what it touches.
  [[nodiscard]] SOFTLOCK_INLINE bool is_detached(u32 roles) const {
    return (roles & (census_teleport | (grid_.kind > Grid::Kind::diagonal ? arrows : 0))) != 0;
  }

  /// As rewrite(), for a gate with only floor and wall around it. Most need no change, since a corner beside
  /// an open side is in that side's zone.
  SOFTLOCK_INLINE bool mend_lone_gate(Site<Label>& site) {
    const Cell cell = {site.y, site.x};
    const u32 own = legend_.tiles[site.code].census;
    const u32 open = window(packed_.open, cell);
    const u32 corners = open & corners_[cell.row % 2 * 2 + cell.column % 2];
    const u32 seen =
        (open >> 1 & 1) * 0005 | (open >> 3 & 1) * 0101 | (open >> 5 & 1) * 0404 | (open >> 7 & 1) * 0500;
    if (SOFTLOCK_RARELY(
            ((corners & ~seen) | if_any(own & arrows, open & aslant_) | (own & census_teleport)) != 0))
      return rewrite(site);
    if (if_any(own & collapsing, corners) == 0) return true;
    // A collapsing tile in a doorway or a corridor has room for the second mention of each zone.
    const u32 first = (open & 0252) == 0202 ? 0 : 3;
    if ((open & 0252) != 0202 && (open & 0252) != 0050) return rewrite(site);
    const u32 near = first == 0 ? 0005 : 0101;
    site.side[(first + 1) % 4] = static_cast<Label>(if_any(corners & near, site.side[first]));
    site.side[(first + 3) % 4] = static_cast<Label>(if_any(corners & ~near, site.side[first ^ 2]));
    return true;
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
          own != collapsing && corner == floor && (site.side[side] | site.side[(side + 1) % 4]) != 0;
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
    const TileCode own = zones_.code_at(cell);
    const TileCode other = zones_.code_at(next);
    const u32 both = roles | legend_.tiles[own].census;
    const bool in = can_step(other, own, direction ^ 2);
    const bool out = can_step(own, other, direction);
    u32 zone = 0;
    if (roles == floor) {
      zone = zones_.zone_at(next);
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
  Packed packed_;
  ZoneMerger<Label>& zones_;
  u32 aslant_;          ///< The sides of a window that are a diagonal step away, on a hex grid.
  u32 corners_[4];      ///< As corners_of(), by whether the row and the column are odd.
  u32 first_tile_ = 0;  ///< The level's, in a layer.
  u32 between_count_ = 0;
  u64 between_[StripLayout::first_cell];
  u32 link_zones_[unknown_tile];  ///< By tile code.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
