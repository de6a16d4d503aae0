// Finds a group's sites, and looks up the zones beside them. No other tile's label is ever read.
#pragma once

#include "kernels/cpu/label.hpp"
#include "kernels/cpu/pack.hpp"
#include "kernels/model/sites.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// With 16-bit labels, it fills a 16-byte lane.
template <class Label>
struct Site {
  Label side[4];  ///< Zones, as in Labelling::write_zones(): north, east, south and west.
  u16 x;
  u16 y;
  u16 code;
  u16 level;  ///< In its group.
};

/// A group's sites, level by level and in row-major order. Each step is a pass of its own over all of them:
/// in vectors where it is arithmetic, and with no branch on a site where it reads memory.
class SiteFinder {
 public:
  SiteFinder(StripLayout layout, const Packed& packed, Scratch& scratch)
      : layout_(layout),
        scratch_(scratch),
        offsets_(list_bits(packed.sites, packed.words, scratch.site_list)) {
    // The last site fills up the last batch.
    for (u32 i = offsets_.count; i < room(); ++i) offsets_.values[i] = offsets_.values[i - 1], keep_loop();
    batches_ = scratch.spots.reserve<Batch>(batch_count());
    for (u32 i = 0; i < batch_count(); ++i)
      locate(load_as<Numbers>(offsets_.values + size_t{i} * lanes), batches_[i]);
  }

  /// With room for a whole last batch.
  [[nodiscard]] SOFTLOCK_INLINE u32 room() const { return batch_count() * lanes; }

  /// Writes all but the sites' sides. Level `i` has those from `ends[i]` up to `ends[i + 1]`.
  template <class Label>
  SOFTLOCK_INLINE void describe(const Staged& staged, Site<Label>* sites, u32* ends) const {
    const u8* const bytes = staged.bytes;
    const TileCode* const codes = staged.meaning->codes;
    const u32* offsets = offsets_.values;
    for (u32 level = 0; level <= layout_.levels; ++level) ends[level] = 0;
    u32 listed = 0;
    for (const Batch* batch = batches_; batch != batches_ + batch_count();
         ++batch, sites += lanes, offsets += lanes) {
      SOFTLOCK_UNROLL
      for (u32 i = 0; i < lanes; ++i) {
        const u64 level = batch->level[i];
        store_as(&sites[i].x, batch->place[i] | u64{codes[bytes[offsets[i]]]} << 32 | level << 48);
        ends[level + 1] = ++listed;
      }
    }
    for (u32 level = 0, end = 0; level <= layout_.levels; ++level)
      ends[level] = end = lesser(greater(end, ends[level]), offsets_.count);
  }

  /// Writes the sides of the sites from `first` up to `end`, and perhaps of a few more.
  template <class Label>
  void look_around(const Labelling<Label>& labelling, Site<Label>* sites, u32 first, u32 end) const {
    const u32 count = ceil_div(end, lanes) - first / lanes;
    Batch* const batches = batches_ + first / lanes;
    sites += first / lanes * lanes;
    auto* const dropped = scratch_.dropped_sides.reserve<u64>(count * lanes / 2 + 64);
    for (u32 i = 0; i < count; ++i) read_windows(labelling.board(), batches[i]);
    for (u32 i = 0; i < count; ++i) store_as(dropped + i * lanes / 2, choose_cells(batches[i]));
    for (u32 i = 0; i < count; ++i) find_roots(labelling.forest(), batches[i], sites + size_t{i} * lanes);
    const Indices sides = list_bits(dropped, count * lanes / 2, scratch_.dropped_list);
    for (u32 i = 0; i < sides.count; ++i) {
      Site<Label>& site = sites[sides.values[i] / 32];
      const u32 side = sides.values[i] % 32;
      const u32 x = site.x + (side == 1) - (side == 3);
      site.side[side] =
          static_cast<Label>(labelling.zone_of_dropped(site.level, site.y + (side == 2) - (side == 0), x));
    }
  }

 private:
  static constexpr u32 lanes = vector_bytes / 4;
  using Numbers = Vector<u32>;

  /// A vector's worth of sites.
  struct Batch {
    u32 place[lanes];  ///< As in a Site: `x`, then `y`.
    u32 level[lanes];
    u32 window[lanes];  ///< The layout's byte that holds the block to the west, counted from the one before.
    u32 sides[4][lanes];  ///< The rows from one above to two below, and then the cells north to west.
  };

  [[nodiscard]] SOFTLOCK_INLINE u32 batch_count() const { return ceil_div(offsets_.count, lanes); }

  /// Leaves the remainder in `values`. Vector units divide by way of floats, whose estimate is off by 1 at
  /// most.
  SOFTLOCK_INLINE static Numbers divide(Numbers& values, u32 divisor) {
    using Signed = Vector<int>;
    const auto estimate = __builtin_convertvector(reinterpret_cast<Signed>(values), Vector<float>) *
                          (1.0F / static_cast<float>(divisor));
    const auto size = static_cast<int>(divisor);
    const Signed quotient = __builtin_convertvector(estimate, Signed);
    const Signed rest = reinterpret_cast<Signed>(values) - quotient * size;
    values = reinterpret_cast<Numbers>(rest + ((rest < 0) & size) - ((rest >= size) & size));
    return reinterpret_cast<Numbers>(quotient + (rest < 0) - (rest >= size));
  }

  SOFTLOCK_INLINE static Numbers where(Vector<int> truths, Numbers values) {
    return reinterpret_cast<Numbers>(truths) & values;
  }

  SOFTLOCK_INLINE void locate(Numbers x, Batch& batch) const {
    Numbers y = divide(x, layout_.width);
    const Numbers level = divide(y, layout_.height);
    store_as(batch.place, x | y << 16);
    store_as(batch.level, level);
    store_as(batch.window, y * (layout_.pitch * 8) + (level * layout_.slot + x + 6) / 8);
  }

  SOFTLOCK_INLINE void read_windows(const u64* board, Batch& batch) const {
    const size_t row = size_t{layout_.pitch} * 8;
    const u8* const above = reinterpret_cast<const u8*>(board) - 1 - row;
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < lanes; ++i) {
      const u8* const first = above + batch.window[i];
      SOFTLOCK_UNROLL
      for (u32 down = 0; down < 4; ++down)
        batch.sides[down][i] = load_as<u32>(first + down * row), keep_loop();
    }
  }

  /// A side that is not open gets cell 0. Returns a bit for each side that is a dropped tile.
  SOFTLOCK_INLINE Numbers choose_cells(Batch& batch) const {
    const Numbers x = load_as<Numbers>(batch.place) & 0xFFFF;
    const Numbers y = load_as<Numbers>(batch.place) >> 16;
    const Numbers column = load_as<Numbers>(batch.level) * layout_.slot + x;
    // Each row's bits 2 and 3 are the site's block.
    Numbers rows[4];
    for (u32 i = 0; i < 4; ++i) rows[i] = load_as<Numbers>(batch.sides[i]) >> ((column + 6) & 6);
    const auto lower = (y & 1) != 0;
    const auto eastern = (column & 1) != 0;
    const auto dropped_of = [&](u32 top) SOFTLOCK_LAMBDA {
      return dropped_tiles(rows[top], rows[top + 1], Numbers{} + 0x15);
    };
    const Numbers own = 4 + where(eastern, Numbers{} + 4);
    const Numbers east = where(x + 1 != layout_.width, own + own);
    const Numbers west = where(x != 0, own >> 1);
    const Numbers open[4] = {rows[0] & own, rows[1] & east, rows[2] & own, rows[1] & west};
    const Numbers beside = where(~lower, dropped_of(1));
    const Numbers dropped[4] = {where(lower, dropped_of(0)), beside, where(lower, dropped_of(2)), beside};

    const Numbers cell = StripLayout::first_cell + y / 2 * layout_.row_cells() + column / 2;
    const Numbers row_cells = Numbers{} + layout_.row_cells();
    const Numbers cells[4] = {cell - where(~lower, row_cells), cell + (column & 1),
                              cell + where(lower, row_cells), cell + (column & 1) - 1};
    Numbers flags = {};
    SOFTLOCK_UNROLL
    for (u32 side = 0; side < 4; ++side) {
      store_as(batch.sides[side], where(open[side] != 0, cells[side]));
      flags |= where((open[side] & dropped[side]) != 0, Numbers{} + (1U << side));
    }
    return flags;
  }

  template <class Label>
  SOFTLOCK_INLINE static void find_roots(Label* parent, const Batch& batch, Site<Label>* sites) {
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < lanes; ++i) {
      size_t roots[4];
      size_t deeper = 0;
      SOFTLOCK_UNROLL
      for (u32 side = 0; side < 4; ++side) {
        roots[side] = in_register(parent[parent[batch.sides[side][i]]]);
        deeper |= parent[roots[side]] ^ roots[side];
      }
      if (SOFTLOCK_RARELY(deeper != 0)) {
        find_deep_roots(parent, batch, i, sites[i]);
        continue;
      }
      SOFTLOCK_UNROLL
      for (u32 side = 0; side < 4; ++side) sites[i].side[side] = static_cast<Label>(roots[side]), keep_loop();
    }
  }

  template <class Label>
  SOFTLOCK_OUTLINE static void find_deep_roots(Label* parent, const Batch& batch, u32 i, Site<Label>& site) {
    for (u32 side = 0; side < 4; ++side)
      site.side[side] = static_cast<Label>(find_root(parent, batch.sides[side][i]));
  }

  StripLayout layout_;
  Scratch& scratch_;
  Indices offsets_;
  Batch* batches_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
