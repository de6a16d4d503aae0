// Gives one label to the zones of a level that stairs, a diagonal step or a wrap join.
#pragma once

#include "host/runtime/pipeline.hpp"
#include "kernels/cpu/extract.hpp"
#include "kernels/cpu/marks.hpp"
#include "kernels/divider.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

struct Mark {
  u32 zone;
  TileCode code;
  u8 level;
};

/// Tiles that a player may not be able to leave as they were entered, as in a census.
inline constexpr u32 census_one_sided =
    (2 * role_bit(Role::collapsing) - role_bit(Role::one_way_north)) | census_teleport;

/// It joins the zones of a whole group when it is made, and then answers for the level that it has begun.
template <class Label>
class ZoneMerger {
 public:
  using Cell = Grid::Cell;

  /// The labelling must take the marks as floor.
  ZoneMerger(const Job& job, StripLayout layout, const Staged& staged, Indices marks,
             const Labelling<Label>& labelling, Scratch& scratch)
      : grid_(job.grid),
        legend_(job.legend->flat),
        layout_(layout),
        staged_(staged),
        labelling_(labelling),
        group_marks_(scratch.mark_zones.reserve<Mark>(marks.count)),
        table_bits_(highest_bit(layout.label_count()) + 1),
        tables_(scratch.merged_zones.reserve<Label>((size_t{lesser(layout.levels - 1, 2U)} << table_bits_) +
                                                    layout.label_count())),
        merges_(scratch.zone_merges.reserve<u32>(size_t{2} * layout.cells() + 1)) {
    for (u32 level = 0; level < layout.levels; ++level) merge_counts_[level] = 0;
    list_marks(marks);
    if (grid_.kind != Grid::Kind::square) {
      for (u64 rest = levels_with_diagonals(); rest != 0; rest &= rest - 1) {
        begin(lowest_bit(rest));
        join_diagonals();
      }
    }
    for (u32 level = 0; (grid_.wraps_x || grid_.wraps_y) && level < layout.levels; ++level) {
      begin(level);
      join_over_wraps();
    }
    // The latest merges lie nearest to the roots.
    Label* const tables = tables_;
    for (u32 i = merge_count_; i-- > 0;) tables[merges_[i]] ^= tables[merges_[i] ^ tables[merges_[i]]];
  }

  ZoneMerger(const ZoneMerger&) = delete;
  ZoneMerger& operator=(const ZoneMerger&) = delete;

  SOFTLOCK_INLINE ~ZoneMerger() {
    for (u32 i = 0, end = merge_count_; i < end; ++i) tables_[merges_[i]] = 0;
  }

  SOFTLOCK_INLINE void begin(u32 level) {
    level_ = level;
    table_ = table_of(level);
    tiles_ = staged_.bytes + size_t{level} * layout_.area();
    marks_ = group_marks_ + mark_ends_[level];
    mark_count_ = mark_ends_[level + 1] - mark_ends_[level];
  }

  /// How many fewer zones the level has than the labelling found.
  [[nodiscard]] SOFTLOCK_INLINE u32 merge_count() const { return merge_counts_[level_]; }

  /// Gives the sides of any levels' sites their new labels.
  SOFTLOCK_INLINE void relabel(Site<Label>* site, const Site<Label>* end) const {
    if (merge_count_ == 0) return;
    for (; site != end; ++site) {
      const Label* const merged = tables_ + table_of(site->level);
      Label sides[4];
      SOFTLOCK_UNROLL
      for (u32 i = 0; i < 4; ++i) sides[i] = merged[site->side[i]];
      SOFTLOCK_UNROLL
      for (u32 i = 0; i < 4; ++i) site->side[i] ^= sides[i];
    }
  }

  /// For a labelling of all that is not solid: joins each teleport to its arrivals.
  void join_teleports(const Site<Label>* site, const Site<Label>* end) {
    if (mark_count_ == 0) return;
    for (u32 code = 0; code < legend_.first_door; ++code) by_code_[code] = 0;
    for (u32 i = 0; i < mark_count_; ++i) by_code_[marks_[i].code] = marks_[i].zone;
    bool led_to[unknown_tile] = {};
    for (; site != end; ++site) {
      if (site->code == unknown_tile || legend_.tiles[site->code].role != Role::teleport) continue;
      const TileCode arrivals = legend_.tiles[site->code].key;
      led_to[arrivals] = true;
      if (by_code_[arrivals] != 0) merge(zone_at({site->y, site->x}), root(by_code_[arrivals]));
    }
    for (u32 i = 0; i < mark_count_; ++i) {
      if (led_to[marks_[i].code]) merge(root(marks_[i].zone), root(by_code_[marks_[i].code]));
    }
  }

  /// For an open tile.
  SOFTLOCK_INLINE u32 zone_at(Cell cell) { return root(labelling_.zone_at(level_, cell.row, cell.column)); }

  [[nodiscard]] SOFTLOCK_INLINE bool is_open(Cell cell) const {
    return labelling_.is_open(level_, cell.row, cell.column);
  }

  /// All beyond the level's edge is wall.
  [[nodiscard]] SOFTLOCK_INLINE TileCode code_at(Cell cell) const {
    return grid_.has(cell) ? staged_.meaning->codes[tiles_[cell.row * grid_.width + cell.column]]
                           : code::wall;
  }

  [[nodiscard]] SOFTLOCK_INLINE u32 level() const { return level_; }
  [[nodiscard]] SOFTLOCK_INLINE u32 mark_count() const { return mark_count_; }
  [[nodiscard]] SOFTLOCK_INLINE TileCode code_of_mark(u32 index) const { return marks_[index].code; }
  SOFTLOCK_INLINE u32 zone_of_mark(u32 index) { return root(marks_[index].zone); }

 private:
  /// A level may use some labels of the next, and the last one those of the first, so those have other
  /// tables.
  [[nodiscard]] SOFTLOCK_INLINE u32 table_of(u32 level) const {
    return lesser(level, 2 - level % 2) << table_bits_;
  }

  SOFTLOCK_INLINE u32 root(u32 zone) { return root_entry(table_ | zone) ^ table_; }

  SOFTLOCK_INLINE u32 root_entry(u32 entry) {
    entry ^= tables_[entry];
    entry ^= tables_[entry];
    return SOFTLOCK_RARELY(tables_[entry] != 0) ? deep_root(entry) : entry;
  }

  /// For two roots.
  SOFTLOCK_INLINE void merge(u32 a, u32 b) { merge_entries(table_ | a, table_ | b, level_); }

  SOFTLOCK_INLINE void merge_entries(u32 a, u32 b, u32 level) {
    tables_[merges_[merge_count_] = greater(a, b)] = static_cast<Label>(a ^ b);
    merge_count_ += a != b ? 1 : 0;
    merge_counts_[level] += a != b ? 1 : 0;
  }

  SOFTLOCK_OUTLINE u32 deep_root(u32 entry) {
    for (; tables_[entry] != 0; entry ^= tables_[entry]) tables_[entry] ^= tables_[entry ^ tables_[entry]];
    return entry;
  }

  void join(Cell cell, u32 direction) {
    const Cell next = grid_.beside(cell, direction);
    if (grid_.has(next) && is_open(next)) merge(zone_at(cell), zone_at(next));
  }

  /// Only two tiles of floor with none beside both can be in different zones. This gives the western column
  /// of each such pair in two rows. An `east` has each tile's eastern neighbour.
  template <class Bits>
  SOFTLOCK_INLINE static Bits lone_diagonals(Bits above, Bits above_east, Bits below, Bits below_east) {
    return (above ^ above_east) & (below ^ below_east) & (above ^ below);
  }

  /// A bit for each level that has some lone_diagonals().
  [[nodiscard]] u64 levels_with_diagonals() const {
    u64 levels = 0;
    const size_t pitch = layout_.pitch;
    for (size_t word = 0; word < pitch; word += vector_words) {
      const RowReader reader = labelling_.reader(word);
      const u64* row = labelling_.board() + word;
      Strips found = repeat_strip(0);
      for (const u64* last = row + (layout_.height - 1) * pitch; row != last; row += pitch) {
        found = found | lone_diagonals(load_strips(row), reader.east_of(row), load_strips(row + pitch),
                                       reader.east_of(row + pitch));
      }
      levels |= levels_with(layout_, word, found);
    }
    return levels & low_bits(layout_.levels);
  }

  void join_diagonals() {
    constexpr u32 piece = 56;
    const size_t pitch = size_t{layout_.pitch} * 8;
    for (u32 first = 0; first + 1 < grid_.width; first += piece) {
      const u64 columns = low_bits(lesser(piece, grid_.width - 1 - first));
      const u8* bits = reinterpret_cast<const u8*>(labelling_.board()) + (level_ * layout_.slot + first) / 8;
      auto below = load_as<u64>(bits);
      for (u32 row = 0, rows = grid_.height - 1; row < rows; ++row) {
        const u64 above = below;
        below = load_as<u64>(bits += pitch);
        for (u64 rest = lone_diagonals(above, above >> 1, below, below >> 1) & columns;
             SOFTLOCK_RARELY(rest != 0); rest &= rest - 1) {
          const bool falls_east = (above >> lowest_bit(rest) & 1) != 0;
          join({row, first + lowest_bit(rest) + (falls_east ? 0 : 1)}, falls_east ? south_east : south_west);
        }
      }
    }
  }

  void join_over_wraps() {
    const auto join_across = [&](Cell cell, const int(&across)[direction_count]) SOFTLOCK_LAMBDA {
      if (!is_open(cell)) return;
      for (u32 direction = 0; direction < direction_count; ++direction) {
        if ((grid_.directions() >> direction & 1) != 0 && across[direction] < 0) join(cell, direction);
      }
    };
    for (u32 row = 0; row < grid_.height && grid_.wraps_x; ++row) join_across({row, 0}, eastward);
    for (u32 column = 0; column < grid_.width && grid_.wraps_y; ++column) join_across({0, column}, southward);
  }

  /// Finds the zones of the whole group's marks, and joins each stairs tile to the last before it of its
  /// name.
  SOFTLOCK_INLINE void list_marks(Indices tiles) {
    for (u32 level = 0; level <= layout_.levels; ++level) mark_ends_[level] = 0;
    if (tiles.count == 0) return;
    const Labelling<Label> labelling = labelling_;
    const u32 width = grid_.width;
    const u32 area = layout_.area();
    const Divider by_width(width);
    const Divider by_area(area);
    const Staged staged = staged_;
    Mark* const __restrict marks = group_marks_;
    for (u32 i = 0; i < tiles.count; ++i) {
      const u32 tile = tiles.values[i];
      const u32 level = by_area(tile);
      const u32 row = by_width(tile - level * area);
      marks[i] = {labelling.zone_at(level, row, tile - level * area - row * width),
                  staged.meaning->codes[staged.bytes[tile]], static_cast<u8>(level)};
    }
    for (u32 code = legend_.first_extra; code < legend_.first_door; ++code) by_code_[code] = 0, keep_loop();
    // Listing first those that join two zones spares the rest a branch.
    for (u32 first = 0; first < tiles.count; first += 64) {
      u32 earlier[64];
      u64 apart = 0;
      for (u32 i = first, end = lesser(tiles.count, first + 64); i < end; ++i) {
        const Mark mark = marks[i];
        const Mark last = marks[by_code_[mark.code]];
        by_code_[mark.code] = i;
        mark_ends_[mark.level + 1] = i + 1;
        earlier[i % 64] = last.zone;
        apart |= (u64{legend_.tiles[mark.code].role == Role::stairs} & u64{last.code == mark.code} &
                  u64{last.level == mark.level} & u64{last.zone != mark.zone})
                 << i % 64;
      }
      for (; apart != 0; apart &= apart - 1) {
        const Mark mark = marks[first + lowest_bit(apart)];
        const u32 table = table_of(mark.level);
        merge_entries(root_entry(table | mark.zone), root_entry(table | earlier[lowest_bit(apart)]),
                      mark.level);
      }
    }
    for (u32 level = 0; level < layout_.levels; ++level)
      mark_ends_[level + 1] = greater(mark_ends_[level], mark_ends_[level + 1]);
  }

  Grid grid_;
  const FlatLegend& legend_;
  StripLayout layout_;
  Staged staged_;
  const Labelling<Label>& labelling_;
  Mark* group_marks_;
  const Mark* marks_ = nullptr;  ///< The level's.
  u32 table_bits_;
  Label* tables_;  ///< By table and label: its XOR with one that it has been merged with. It is all 0 between
                   ///< groups.
  u32* merges_;    ///< The entries for which that is not 0.
  u32 table_ = 0;  ///< The level's first entry.
  u32 merge_count_ = 0;
  u32 mark_count_ = 0;
  u32 level_ = 0;
  const u8* tiles_ = nullptr;
  u32 mark_ends_[most_group_levels + 1];
  u32 merge_counts_[most_group_levels];
  u32 by_code_[unknown_tile];  ///< Scratch, by the code of a mark.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
