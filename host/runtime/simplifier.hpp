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
        inner_{greater(grid_.height, 2U) - 2, greater(grid_.width, 2U) - 2},
        aslant_(grid_.has_hex_rows()      ? 0202
                : grid_.has_hex_columns() ? 0050
                                          : 0) {
    for (u32 odd = 0; odd < 4; ++odd) corners_[odd] = corners_of({odd / 2, odd % 2});
  }

  /// For a group's sites, which must have their new labels. The sets have a bit for each level, and the
  /// `skipped` ones need not be right. Returns those that do not fit a square level.
  SOFTLOCK_OUTLINE u64 simplify(Site<Label>* sites, u32 count, u64 skipped, u64 with_teleports) {
    u64 misfits = 0;
    u32 level = most_group_levels;
    for (u32 first = 0; first < count; first += 64) {
      for (u64 rest = screen(sites + first, lesser(64U, count - first), with_teleports); rest != 0;
           rest &= rest - 1) {
        Site<Label>& site = sites[first + lowest_bit(rest)];
        if (((skipped | misfits) >> site.level & 1) != 0) continue;
        const bool has_teleports = (with_teleports >> site.level & 1) != 0;
        between_count_ = if_none(level ^ site.level, between_count_);
        zones_.begin(site.level);
        if (has_teleports && level != site.level) find_arrivals();
        level = site.level;
        if (is_unlike_a_square(site, has_teleports) && !rewrite(site)) misfits |= bit(level);
      }
    }
    return misfits;
  }

 private:
  using Cell = Grid::Cell;

  static constexpr u32 several = ~u32{0};
  static constexpr u32 floor = role_bit(Role::floor);
  static constexpr u32 collapsing = role_bit(Role::collapsing);
  static constexpr u32 arrows = role_bit(Role::collapsing) - role_bit(Role::one_way_north);

  /// The zones that a gate can be entered from, and the one that it can only be left for.
  struct Sides {
    u32 column;  ///< Where it is to stand.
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

  [[nodiscard]] SOFTLOCK_INLINE bool is_inside(Cell cell) const {
    return (cell.row - 1 < inner_.row) & (cell.column - 1 < inner_.column);
  }

  /// Bits for the tiles around one that is_inside(): from bit 0 those that are open, and from 16 the sites.
  ///
  ///     0 1 2
  ///     3 4 5
  ///     6 7 8
  [[nodiscard]] SOFTLOCK_INLINE u32 window(u32 level, Cell cell) const {
    return window_from((level * grid_.height + cell.row - 1) * grid_.width + cell.column - 1);
  }

  [[nodiscard]] SOFTLOCK_INLINE u32 window_from(size_t tile) const {
    const auto read = [&](const u64* layer) SOFTLOCK_LAMBDA {
      return u32{load_as<u16>(reinterpret_cast<const u8*>(layer) + tile / 8)};
    };
    u32 bits = 0;
    SOFTLOCK_UNROLL
    for (u32 row = 0; row < 3; ++row, tile += grid_.width)
      bits |= ((read(packed_.open) | read(packed_.sites) << 16) >> tile % 8 & 0x70007) << 3 * row;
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

  /// Whether what a gate touches must not be inferred from its position.
  [[nodiscard]] SOFTLOCK_INLINE bool is_detached(u32 roles) const {
    return (roles & (census_teleport | (grid_.kind > Grid::Kind::diagonal ? arrows : 0))) != 0;
  }

  /// Of up to 64 sites, returns those that may need rewrite(). Most have only floor and wall around them, and
  /// need no change, since a corner beside an open side is in that side's zone.
  SOFTLOCK_INLINE u64 screen(Site<Label>* sites, u32 count, u64 with_teleports) const {
    u64 hard = 0;
    if (grid_.kind == Grid::Kind::square || inner_.row == 0) {
      for (u32 i = count; i-- > 0;)
        hard =
            2 * hard + ((with_teleports >> sites[i].level & 1) | u64{!is_inside({sites[i].y, sites[i].x})});
      return hard;
    }
    u64 bridges = 0;
    u16 windows[64];
    for (u32 i = count; i-- > 0;) {
      const Site<Label>& site = sites[i];
      const bool inside = is_inside({site.y, site.x});
      const u32 around = window_from(
          pick<u32>(inside, (site.level * grid_.height + site.y - 1) * grid_.width + site.x - 1, 0));
      const u32 seen = (around & 0202) * 5 >> 1 | (around & 0050) * 65 >> 3;
      const u32 corners = around & corners_[site.y % 2 * 2 + site.x % 2];
      const u32 doubts =
          (corners & ~seen) |
          (around & (0757 << 16 | if_any(is_one_way(static_cast<TileCode>(site.code)), aslant_)));
      hard = 2 * hard + (u32{doubts != 0} | u32{!inside});
      bridges = 2 * bridges + (site.code == code::collapsing ? 1 : 0);
      windows[i] = static_cast<u16>(corners | (around & 0252));
    }
    for (u32 i = 0; with_teleports != 0 && i < count; ++i)
      hard |= (with_teleports >> sites[i].level & 1) << i;
    for (bridges &= ~hard; bridges != 0; bridges &= bridges - 1)
      hard |= u64{!mend_lone_bridge(sites[lowest_bit(bridges)], windows[lowest_bit(bridges)])}
              << lowest_bit(bridges);
    return hard;
  }

  /// A collapsing tile in a doorway or a corridor has room for the second mention of each zone. `open` is a
  /// window of the floor that is a step away. Returns false, and changes nothing, if it needs rewrite().
  SOFTLOCK_INLINE static bool mend_lone_bridge(Site<Label>& site, u32 open) {
    const u32 corners = open & 0505;
    const bool upright = (open & 0252) == 0202;
    if (SOFTLOCK_RARELY(!(upright | ((open & 0252) == 0050)))) return corners == 0;
    const u32 first = pick<u32>(upright, 0, 3);
    const u32 near = pick<u32>(upright, 0005, 0101);
    const u32 zones[2] = {site.side[first], site.side[first ^ 2]};
    site.side[(first + 1) % 4] = static_cast<Label>(if_any(corners & near, zones[0]));
    site.side[(first + 3) % 4] = static_cast<Label>(if_any(corners & ~near, zones[1]));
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
      const bool seen = own != collapsing && (site.side[side] | site.side[(side + 1) % 4]) != 0 &&
                        (corner == floor || is_plain_pair(cell, {cell.row + southward[4 + side],
                                                                 cell.column + eastward[4 + side]}));
      unlike |= corner != 0 && !seen;
    }
    return unlike;
  }

  /// Whether a step between two gates that meet at a corner does no more than two by way of floor beside
  /// both.
  [[nodiscard]] SOFTLOCK_INLINE bool is_plain_pair(Cell cell, Cell next) const {
    const u32 both = legend_.tiles[zones_.code_at(cell)].census | roles_at(next);
    return (both & collapsing) == 0 && !is_detached(both) &&
           (grid_.kind == Grid::Kind::diagonal || zones_.code_at(cell) != zones_.code_at(next));
  }

  /// Whether a collapsing tile has two steps to the floor beside a gate at its corner. One to that gate then
  /// adds nothing.
  [[nodiscard]] SOFTLOCK_INLINE bool is_bypassed(Cell bridge, Cell gate) const {
    const auto open = [&](u32 row, u32 column) SOFTLOCK_LAMBDA { return zones_.is_open({row, column}); };
    return grid_.kind == Grid::Kind::diagonal &&
           ((open(gate.row, bridge.column) && open(gate.row, 2 * bridge.column - gate.column)) ||
            (open(bridge.row, gate.column) && open(2 * bridge.row - gate.row, gate.column)));
  }

  /// For a collapsing tile and another gate that a step joins both ways. If they meet at a corner with no
  /// third gate near, the lower one can be moved under the upper. Returns false if they do not fit.
  bool meet_at_a_bridge(Cell cell, Cell next, Sides& sides) const {
    if (!is_inside(cell) || !is_inside(next) || cell.row == next.row || cell.column == next.column)
      return false;
    const bool own = zones_.code_at(cell) == code::collapsing;
    const bool other = zones_.code_at(next) == code::collapsing;
    if (own != other && is_bypassed(own ? cell : next, own ? next : cell)) return true;
    if (count_bits(window(zones_.level(), cell) >> 16) != 2 ||
        count_bits(window(zones_.level(), next) >> 16) != 2)
      return false;
    sides.touching |= next.row < cell.row ? 1U : 4U;
    if (next.row < cell.row) sides.column = next.column;
    return true;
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
      if ((both & collapsing) != 0)
        return (both & (arrows | census_teleport)) == 0 && meet_at_a_bridge(cell, next, sides);
      const bool one_thing =
          own == other && joins_like_tiles(legend_, own) && (grid_.edge_directions() >> direction & 1) != 0;
      zone = zone_between(tile_at(cell), tile_at(next));
      if (one_thing || zone == 0) return false;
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
    sides.column = cell.column;
    for (u32 direction = 0; direction < direction_count; ++direction) {
      if ((grid_.directions() >> direction & 1) != 0 && !look_toward(cell, direction, sides)) return false;
    }
    if (meaning.role == Role::teleport) {
      sides.exit = meaning.key == 0 ? 0 : link_zones_[meaning.key];
      site.code = code::one_way;
    }
    if (is_detached(meaning.census)) site.y = static_cast<u16>(0x8000 + 4 * cell.row + 2 * (cell.column % 2));
    site.x = static_cast<u16>(sides.column);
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
  Cell inner_;      ///< How many rows and columns are not on the level's edge.
  u32 aslant_;      ///< The sides of a window that are a diagonal step away, on a hex grid.
  u32 corners_[4];  ///< As corners_of(), by whether the row and the column are odd.
  u32 between_count_ = 0;
  u64 between_[StripLayout::first_cell];
  u32 link_zones_[unknown_tile];  ///< By tile code.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
