// Connected-component labelling by union-find, a vector of columns at a time.
//
// Bit algebra finds each run's anchor (runs.hpp). Byte shuffles then hand the label above the anchor to the
// whole run, with no branch. Only merges, and the seams between strips, are left for the scalar union-find.
#pragma once

#include "kernels/cpu/bit_list.hpp"
#include "kernels/cpu/canvas.hpp"
#include "kernels/cpu/runs.hpp"
#include "kernels/divider.hpp"
#include "kernels/union_find.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

inline constexpr u32 wall_label = 0;
inline constexpr u32 gate_label = 256;

/// Keeps a value at full width. GCC otherwise narrows labels to 16 bits, and widens them again at every use.
SOFTLOCK_INLINE size_t in_register(size_t value) {
  asm("" : "+r"(value));
  return value;
}

template <class Label>
struct Forest {
  const Label* image;
  Label* parent;

  /// The one label that stands for a cell's zone, or wall_label, or gate_label.
  [[nodiscard]] SOFTLOCK_INLINE u32 root(u32 cell) const {
    const size_t guess = in_register(parent[parent[image[cell]]]);
    return SOFTLOCK_RARELY(parent[guess] != guess) ? deep_root(parent, image[cell]) : static_cast<u32>(guess);
  }

  SOFTLOCK_OUTLINE static u32 deep_root(Label* parent, u32 label) {
    return parent[label] = static_cast<Label>(find_root(parent, label));
  }
};

/// A labelled canvas. `Label` is u16 if that holds label_count(canvas), and u32 otherwise.
///
/// A run with nothing above it is labelled by where its anchor is: 32 labels a row will do, as no two anchors
/// touch. Walls get some label under 256, all of which are children of wall_label.
template <class Label>
class Labelling {
 public:
  /// If `counts` is given, it gets each level's number of components.
  Labelling(Canvas canvas, const u64* layer, Scratch& scratch, u32* counts = nullptr)
      : canvas_(canvas),
        image_(scratch.image.reserve<Label>(canvas.positions() + Canvas::first_cell)),
        parent_(fresh_forest(scratch.forests[sizeof(Label) / 4], label_count(canvas))) {
    const u64* board = lay_out(canvas, layer, scratch.board);
    const u32 stride = padded_height(canvas);
    u64* words = scratch.masks.reserve<u64>(size_t{2} * stride + canvas.panels() + canvas.words() + 64);
    u64* fresh_counts = words + size_t{2} * stride;
    u64* merges = fresh_counts + canvas.panels();
    image_[0] = wall_label;
    for (u32 panel = 0; panel < canvas.panels(); ++panel) {
      const Masks masks = {words, words + stride, merges + size_t{panel} * canvas.height};
      if (counts != nullptr) {
        fresh_counts[panel] = find_masks<true>(board, panel, masks);
      } else {
        find_masks<false>(board, panel, masks);
      }
      paint(panel, masks);
    }
    const Indices positions = list_bits(merges, canvas.words(), scratch.merges);
    unite(positions, scratch.pairs.reserve<Pair>(positions.count + 1));
    if (counts != nullptr) count(fresh_counts, counts);
  }

  Labelling(const Labelling&) = delete;
  Labelling& operator=(const Labelling&) = delete;

  /// Leaves the forest as it found it, which is far cheaper than setting up a new one.
  SOFTLOCK_INLINE ~Labelling() {
    for (const u32* link = links_; link != links_end_; ++link) parent_[*link] = static_cast<Label>(*link);
  }

  [[nodiscard]] SOFTLOCK_INLINE Forest<Label> forest() const { return {image_, parent_}; }

  SOFTLOCK_INLINE void mark_gate(u32 cell) const { image_[cell] = gate_label; }

 private:
  static constexpr u32 planes = sizeof(Label) == 2 ? 2 : 3;

  /// One panel's rows. A run's anchor is in both of the first two.
  struct Masks {
    u64* up_to_anchor;
    u64* from_anchor;
    u64* merges;  ///< With the tile above or, in a strip's first column, with the tile to the left.
  };

  struct Pair {
    Label first;
    Label second;
  };

  struct Tables {
    u8 columns[64];
    u8 half_columns[64];
    u64 rows[16];        // Eight of ones, then eight of zeros.
    u32 to_cell[64];     // From a position to its cell, by column.
    u32 to_partner[64];  // From a merge's position to its partner's cell, within a panel.

    constexpr Tables() : columns(), half_columns(), rows(), to_cell(), to_partner() {
      for (u32 y = 0; y < 8; ++y) rows[y] = ~u64{0};
      for (u8 x = 0; x < 64; ++x) {
        columns[x] = x;
        half_columns[x] = x / 2;
        to_cell[x] = Canvas::cell<Label>(x) - x;
        to_partner[x] = x % strip_width != 0 ? to_cell[x] - 64 : Canvas::cell<Label>(x - 1U) - x;
      }
    }
  };
  alignas(64) static constexpr Tables tables{};

  static Label* fresh_forest(Buffer& buffer, u32 labels) {
    const size_t before = buffer.size();
    Label* parent = buffer.reserve<Label>(labels);
    if (buffer.size() == before) return parent;
    for (size_t label = gate_label; label < buffer.size() / sizeof(Label); ++label) {
      parent[label] = static_cast<Label>(label);
    }
    return parent;
  }

  /// Whole vectors run past the panel's last row; what they write there is unused, or written again. With
  /// `Count`, returns the number of fresh runs in each strip, 16 bits each.
  template <bool Count>
  SOFTLOCK_INLINE u64 find_masks(const u64* board, u32 panel, Masks masks) const {
    const size_t height = canvas_.height;
    const u64* rows = board + panel * height;
    // A strip's left neighbour is 2 bytes before it or, for a panel's first strip, the last of the panel
    // before.
    const u8* inner_left = reinterpret_cast<const u8*>(rows) - 2;
    const u8* outer_left = reinterpret_cast<const u8*>(panel == 0 ? rows : rows - height) + 6;
    const u64 seams = canvas_.seams(panel) << (strip_width - 1);
    const Strips inner_seams = repeat_word(seams & ~u64{0xFFFF});
    const Strips outer_seams = repeat_word(seams & 0xFFFF);
    const auto left_of = [&](std::ptrdiff_t y) __attribute__((always_inline)) {
      return ((load_strips(inner_left + 8 * y) & inner_seams) |
              (load_strips(outer_left + 8 * y) & outer_seams)) >>
             15;
    };
    Strips top = load_strips(tables.rows + 7);
    Strips fresh = repeat_strip(0);
    for (size_t y = 0; y < height; y += vector_words) {
      const Strips row = load_strips(rows + y);
      const Strips above = without(load_strips(rows + y - 1), top);
      const Runs runs = find_runs(row, above);
      store_strips(masks.up_to_anchor + y, runs.before | runs.anchor);
      store_strips(masks.from_anchor + y, row ^ runs.before);
      Strips merges = runs.merges;
      // A run that crosses a seam right under another that does is already joined through it.
      const auto at = static_cast<std::ptrdiff_t>(y);
      if (seams != 0) merges = merges | without(row & left_of(at), above & left_of(at - 1));
      store_strips(masks.merges + y, merges);
      if constexpr (Count) {
        fresh =
            fresh + count_apart(runs.fresh & load_strips(tables.rows + 8 - lesser<size_t>(8, height - y)));
      }
      top = repeat_strip(0);
    }
    u64 sums[vector_words];
    store_strips(sums, fresh);
    for (u32 i = 1; i < vector_words; ++i) sums[0] += sums[i];
    return sums[0];
  }

  SOFTLOCK_INLINE static Strips repeat_word(u64 word) {
    u64 words[vector_words];
    for (u64& copy : words) copy = word;
    return load_strips(words);
  }

  /// Labels one panel. Labels are held a byte plane to a vector, so that a shuffle can move them.
  SOFTLOCK_INLINE void paint(u32 panel, Masks masks) const {
    const size_t height = canvas_.height;
    const Bytes own_column = repeat_lane(tables.columns);
    for (u32 x = 0; x < 64; x += vector_bytes) {
      const u8* up_to_anchor = reinterpret_cast<const u8*>(masks.up_to_anchor) + x / 8;
      const u8* from_anchor = reinterpret_cast<const u8*>(masks.from_anchor) + x / 8;
      Label* out = image_ + Canvas::first_cell + panel * height * 64 + x;
      Bytes own[planes] = {load_bytes(tables.half_columns + x)};
      Bytes labels[planes] = {};
      Mask floor = no_mask();
      u32 page = first_label(canvas_, panel) / 256;
      for (size_t y = 0; y < height; ++page) {
        for (u32 plane = 1; plane < planes; ++plane) own[plane] = repeat_byte(page >> 8 * (plane - 1));
        for (const size_t end = lesser(height, y + 8); y < end; ++y, out += 64) {
          const Mask right = expand(up_to_anchor + 8 * y);
          const Mask left = expand(from_anchor + 8 * y);
          // Each tile points one step toward its anchor. Four doublings take it all the way.
          Bytes anchor = nudge(own_column, right, left);
          for (u32 doubling = 0; doubling < 4; ++doubling) anchor = lookup(anchor, anchor);
          // An anchor takes the label above it or, under a wall, its own.
          for (u32 plane = 0; plane < planes; ++plane) {
            labels[plane] = lookup(choose(floor, labels[plane], own[plane]), anchor);
          }
          floor = either(right, left);
          for (u32 plane = 1; plane < planes; ++plane) labels[plane] = keep(floor, labels[plane]);
          store_joined(out, labels);
          own[0] = own[0] + repeat_byte(32);
        }
      }
    }
  }

  SOFTLOCK_INLINE void unite(Indices merges, Pair* pairs) {
    u32 to_partner[64];
    memcpy(to_partner, tables.to_partner, sizeof to_partner);
    to_partner[0] -= canvas_.panel_gap();
    const Label* const image = image_;
    Pair* end = pairs;
    for (u32 i = 0; i < merges.count; ++i) {
      const u32 position = merges.values[i];
      const Label first = image[position + tables.to_cell[position % 64]];
      const Label second = image[position + to_partner[position % 64]];
      end->first = first;
      keep_loop();
      end->second = second;
      end += first != second ? 1 : 0;
    }

    Label* const parent = parent_;
    u32* link = links_ = merges.values;
    // A union's loads must wait for the store of the one before it. So two are begun at once, one from each
    // half of the list, and each then checks that its roots are still roots.
    const size_t half = ceil_div(end - pairs, 2);
    *end = {};
    for (const Pair* pair = pairs; pair != pairs + half; ++pair) {
      const size_t labels[4] = {pair->first, pair->second, pair[half].first, pair[half].second};
      const auto guess = [&](u32 i) __attribute__((always_inline)) {
        return in_register(parent[parent[labels[i]]]);
      };
      const auto join = [&](size_t a, size_t b, u32 i) __attribute__((always_inline)) {
        if (SOFTLOCK_RARELY(((parent[a] ^ a) | (parent[b] ^ b)) != 0)) {
          a = find_root(parent, a);
          b = find_root(parent, b);
        }
        const size_t low = lesser(a, b);
        const size_t high = greater(a, b);
        parent[high] = parent[labels[i]] = parent[labels[i + 1]] = static_cast<Label>(low);
        *link = static_cast<u32>(high);
        link += a != b ? 1 : 0;
      };
      const size_t roots[4] = {guess(0), guess(1), guess(2), guess(3)};
      join(roots[0], roots[1], 0);
      join(roots[2], roots[3], 2);
    }
    links_end_ = link;
  }

  SOFTLOCK_INLINE void count(const u64* fresh_counts, u32* counts) const {
    const u8* strip_counts = reinterpret_cast<const u8*>(fresh_counts);
    for (u32 level = 0; level < canvas_.levels; ++level) {
      counts[level] = 0;
      for (u32 strip = 0; strip < canvas_.strips; ++strip, strip_counts += 2) {
        counts[level] += load_as<u16>(strip_counts);
        keep_loop();
      }
    }
    if (canvas_.levels == 1) {
      counts[0] -= static_cast<u32>(links_end_ - links_);
      return;
    }
    const Divider by_panel(padded_height(canvas_) * 32);
    const Divider by_level(canvas_.strips);
    for (const u32* link = links_; link != links_end_; ++link) {
      --counts[by_level(by_panel(*link - first_label(canvas_, 0)) * 4 + *link % 32 / 8)];
    }
  }

  Canvas canvas_;
  Label* image_;
  Label* parent_;
  u32* links_ = nullptr;  ///< The labels that are no longer roots.
  u32* links_end_ = nullptr;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
