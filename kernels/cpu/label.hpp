// Connected-component labelling by union-find, a vector of columns at a time.
//
// Bit algebra finds each run's anchor (runs.hpp). Byte shuffles then hand the label above the anchor to the
// whole run, with no branch. The label image that results is itself the union-find forest, and only merges
// and the seams between strips are left for scalar code.
#pragma once

#include "kernels/cpu/bit_list.hpp"
#include "kernels/cpu/canvas.hpp"
#include "kernels/cpu/simd.hpp"
#include "kernels/runs.hpp"
#include "kernels/union_find.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// A labelled canvas. `Label` is u16 for up to 65,536 positions, and u32 for more.
template <class Label>
class Labelling {
 public:
  Labelling(Canvas canvas, const u64* layer, Scratch& scratch)
      : canvas_(canvas),
        board_(lay_out(canvas, layer, scratch.board)),
        fresh_(scratch.fresh.reserve<u64>(canvas.words() + vector_words)),
        parent_(scratch.labels.reserve<Label>(canvas.positions())) {
    const u32 stride = static_cast<u32>(ceil_div(canvas.height, 8)) * 8;
    u64* masks = scratch.masks.reserve<u64>(size_t{3} * stride);
    const Masks panel_masks = {masks, masks + stride, masks + size_t{2} * stride};
    BitList merges(scratch.merge_words, canvas.words());
    for (u32 panel = 0; panel < canvas.panels(); ++panel) {
      find_masks(panel, panel_masks);
      paint(panel, panel_masks);
      const u32 top = panel * canvas.height;
      for (u32 y = 0; y < canvas.height; ++y) merges.add(panel_masks.merges[y], (top + y) * 64);
    }
    link_count_ = merges.list(scratch.merges, links_);
    unite();
  }

  [[nodiscard]] SOFTLOCK_INLINE bool is_floor(u32 position) const {
    return (board_[position / 64] >> position % 64 & 1) != 0;
  }

  /// The one position that stands for the zone of a floor tile. For another tile, some position on the
  /// canvas.
  [[nodiscard]] SOFTLOCK_INLINE u32 root(u32 position) const { return parent_[parent_[position]]; }

  /// Writes each level's number of components. It can be called once.
  void count(u32* counts) {
    for (u32 i = 0; i < link_count_; ++i) fresh_[links_[i] / 64] ^= bit(links_[i] % 64);
    for (u32 level = 0; level < canvas_.levels; ++level) {
      u32 total = 0;
      for (u32 strip = level * canvas_.strips, end = strip + canvas_.strips; strip < end;) {
        const u32 taken = lesser(end - strip, 4 - strip % 4);
        const u64 columns = low_bits(taken * strip_width) << strip % 4 * strip_width;
        const u64* rows = fresh_ + size_t{strip / 4} * canvas_.height;
        SOFTLOCK_UNROLL
        for (u32 y = 0; y < canvas_.height; ++y) total += count_bits(rows[y] & columns);
        strip += taken;
      }
      counts[level] = total;
    }
  }

 private:
  static constexpr u32 planes = sizeof(Label) == 2 ? 2 : 3;

  /// One panel's rows. A run's anchor is in both of the first two.
  struct Masks {
    u64* up_to_anchor;
    u64* from_anchor;
    u64* merges;  ///< With the tile above or, in a strip's first column, with the tile to the left.
  };

  struct Tables {
    u8 positions[256];  // The low bytes of four rows' positions.
    u32 quads[256];     // Each byte, four times.
    u64 below_top[8];

    constexpr Tables() : positions(), quads(), below_top() {
      for (u32 i = 0; i < 256; ++i) positions[i] = static_cast<u8>(i), quads[i] = i * 0x01010101;
      for (u32 i = 1; i < 8; ++i) below_top[i] = ~u64{0};
    }
  };
  alignas(64) static constexpr Tables tables{};

  /// Whole vectors run past the panel's last row. What they write there is unused, or written again.
  SOFTLOCK_INLINE void find_masks(u32 panel, const Masks& masks) {
    const u32 height = canvas_.height;
    const u64* rows = board_ + size_t{panel} * height;
    const u64* left = panel == 0 ? rows : rows - height;
    u64* fresh = fresh_ + size_t{panel} * height;
    const Words seams(canvas_.seams(panel));
    const auto crossings = [&](Words row, Words left_row) { return row & ((row << 1) | (left_row >> 63)); };
    Words has_above = load_words(tables.below_top);
    for (u32 y = 0; y < height; y += vector_words) {
      const Words row = load_words(rows + y);
      const Words above = load_words(rows + y - 1) & has_above;
      const Runs<Words> runs = find_runs(row, above, Words(strip_firsts), Words(strip_lasts));
      // A run that crosses a seam right under another that does is already joined through it.
      const Words joins = crossings(row, load_words(left + y)) & ~crossings(above, load_words(left + y - 1));
      store_words(masks.up_to_anchor + y, runs.before | runs.anchor);
      store_words(masks.from_anchor + y, row & ~runs.before);
      store_words(masks.merges + y, runs.merges | (joins & seams));
      store_words(fresh + y, runs.fresh);
      has_above = Words(~u64{0});
    }
  }

  /// Labels one panel. Labels are held a byte plane to a vector, so that a shuffle can move them.
  SOFTLOCK_INLINE void paint(u32 panel, const Masks& masks) {
    const u32 height = canvas_.height;
    const Bytes own_column = repeat_lane(tables.positions);
    for (u32 x = 0; x < 64; x += vector_bytes) {
      const auto own_label = [&](u32 word, u32 plane) __attribute__((always_inline)) {
        return plane == 0 ? load_bytes(tables.positions + size_t{word % 4} * 64 + x)
                          : repeat_quad(tables.quads + (word >> (8 * plane - 6) & 255));
      };
      const u8* up_to_anchor = reinterpret_cast<const u8*>(masks.up_to_anchor) + x / 8;
      const u8* from_anchor = reinterpret_cast<const u8*>(masks.from_anchor) + x / 8;
      u32 word = panel * height;
      Label* out = parent_ + size_t{word} * 64 + x;
      // What each column offers an anchor: the label above it or, under a wall, its own position.
      Bytes offered[planes];
      for (u32 plane = 0; plane < planes; ++plane) offered[plane] = own_label(word, plane);
      for (size_t y = 0; y < height; ++y, out += 64) {
        const Mask right = expand(up_to_anchor + 8 * y);
        const Mask left = expand(from_anchor + 8 * y);
        // Each tile points one step toward its anchor. Four doublings take it all the way.
        Bytes anchor = nudge(own_column, right, left);
        for (u32 doubling = 0; doubling < 4; ++doubling) anchor = lookup(anchor, anchor);
        Bytes labels[planes];
        ++word;
        for (u32 plane = 0; plane < planes; ++plane) {
          labels[plane] = lookup(offered[plane], anchor);
          offered[plane] = choose(either(right, left), labels[plane], own_label(word, plane));
        }
        store_joined(out, labels);
      }
    }
  }

  /// Does the unions, and leaves every root that was linked pointing straight at its final root.
  SOFTLOCK_INLINE void unite() {
    u32 partner[64];  // How far back the other tile of a merge lies, by column.
    for (u32 x = 0; x < 64; ++x) partner[x] = x % strip_width != 0 ? 64 : 1;
    partner[0] += canvas_.panel_gap();
    Label* const parent = parent_;
    u32* const links = links_;
    u32 linked = 0;
    for (u32 i = 0, count = link_count_; i < count; ++i) {
      const u32 position = links[i];
      const u32 first = parent[position];
      const u32 second = parent[position - partner[position % 64]];
      u32 a = parent[parent[first]];
      u32 b = parent[parent[second]];
      if (((parent[a] ^ a) | (parent[b] ^ b)) != 0) {
        a = find_root(parent, a);
        b = find_root(parent, b);
      }
      const u32 low = lesser(a, b);
      const u32 high = a ^ b ^ low;
      parent[high] = parent[first] = parent[second] = static_cast<Label>(low);
      links[linked] = high;
      linked += a != b ? 1 : 0;
    }
    link_count_ = linked;
    for (u32 i = linked; i-- > 0;) parent[links[i]] = parent[parent[links[i]]];
  }

  Canvas canvas_;
  const u64* board_;
  u64* fresh_;  ///< The positions that became labels.
  Label* parent_;
  u32* links_ = nullptr;  ///< First the merges' positions, then the roots that were linked under others.
  u32 link_count_ = 0;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
