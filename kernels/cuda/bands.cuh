// Finds and numbers the runs and sites of a packed group.
//
// Both are numbered in order, so a tile's run or gate is a population count away, and no label image is kept.
#pragma once

#include "kernels/cuda/collectives.cuh"

namespace softlock::detail::gpu {

/// Consecutive levels of a group.
struct Span {
  u32 begin;
  u32 end;
};

class Bands {
 public:
  SOFTLOCK_DEVICE Bands(const Layout& shape, Workspace memory) : layout(shape), workspace(memory) {}

  // The whole block calls these four.

  /// Writes what is the same for every group. A barrier must follow.
  SOFTLOCK_DEVICE void prepare() const {
    const u32 last = layout.capacity.levels * layout.level_segments - 1;
    SOFTLOCK_ROLLED
    for (u32 index = threadIdx.x; index <= (last | 3); index += blockDim.x) {
      const u32 segment = lesser(index, last);
      const u32 level = layout.by_level_segments(segment);
      const u32 within = segment - level * layout.level_segments;
      const u32 band = layout.by_band_segments(within);
      const u32 y = band * 2;
      const u32 x = (within - band * layout.band_segments) * 32;
      the(layout.outlines)[index] = (32 - lesser(layout.width - x, 32U)) | (x != 0 ? outline::has_left : 0) |
                                    (y != 0 ? outline::has_above : 0) |
                                    (y + 1 != layout.height ? outline::has_lower_row : 0) |
                                    (level * layout.area + y * layout.width + x) * outline::first_tile;
    }
    if (threadIdx.x == 0) the(layout.levels)[0].first_gate = 0;
  }

  /// Numbers some packed levels, and clears their notes, which may be read after the next barrier. Returns
  /// whether the levels can all be labelled together.
  [[nodiscard]] SOFTLOCK_DEVICE bool number(u32 levels) const {
    constexpr u32 gate_shift = 16;  // A thread counts up to 128 runs below this, and as many gates above.
    static_assert(128 * 32 * most_block_warps < 1U << gate_shift);
    constexpr u32 run_mask = (1U << gate_shift) - 1;
    const u32 fours = layout.words(levels) / 4;
    const u32 segments = levels * layout.level_segments;
    u32 runs = 0;
    u32 gates = 0;
    SOFTLOCK_ROLLED
    for (u32 base = 0, round = 0; base < fours || 4 * base < segments; base += blockDim.x, round ^= 1) {
      const u32 index = base + threadIdx.x;
      // Segments past the last may have any runs. They come too late to change a count that is used.
      const bool has_segments = 4 * index < segments;
      const Four starts = has_segments ? find_runs(index) : Four{};
      u32 own = index < fours ? count_sites(index, 128) << gate_shift : 0;
      SOFTLOCK_UNROLL
      for (const u32 word : starts.word) own += __popc(word);
      const BlockSum sum = block_sum(own, workspace.notes().warp_sums[round]);
      if (has_segments) write_segments(index, starts, (runs + (sum.before & run_mask)) * run_step);
      if (index < fours) the(layout.gates_before)[index] = gates + (sum.before >> gate_shift);
      runs += sum.total & run_mask;
      gates += sum.total >> gate_shift;
    }
    if (threadIdx.x == 0) {
      if (segments % 4 == 0) the(layout.segments)[segments].before = runs * run_step;
      the(layout.gates_before)[fours] = gates;
    }
    __syncthreads();

    if (const u32 level = threadIdx.x; level < levels) {
      LevelNotes* notes = the(layout.levels) + level;
      notes[0].census = {};
      notes[0].first_zone = notes[0].end_zone = 0;
      notes[0].components = 0;
      notes[1].first_gate = gates_before((level + 1) * layout.area);
    }
    return runs_before(levels) <= layout.capacity.runs * run_step && gates <= most_gates;
  }

  /// The end of the longest span from `begin` that can be labelled together. It holds a barrier.
  [[nodiscard]] SOFTLOCK_DEVICE u32 end_of_fit(u32 begin, u32 levels) const {
    const Span span = {begin, threadIdx.x + 1};
    return begin + __syncthreads_count(span.begin < span.end && span.end <= levels &&
                                       runs_before(span.end) - runs_before(begin) <=
                                           layout.capacity.runs * run_step &&
                                       gates_in(span) <= most_gates);
  }

  /// Lists the tiles of `count` gates from `first` on, which lie in the first `levels` levels. A barrier must
  /// follow.
  SOFTLOCK_DEVICE void list_gates(u32 first, u32 count, u32 levels) const {
    SOFTLOCK_ROLLED
    for (u32 four = threadIdx.x; four < layout.words(levels) / 4; four += blockDim.x) {
      const Four sites = four_sites(four);
      u32 slot = the(layout.gates_before)[four + 1] - first;
      SOFTLOCK_UNROLL
      for (u32 i = 4; i-- != 0;) {
        SOFTLOCK_ROLLED
        for (u32 rest = sites.word[i]; rest != 0;) {
          const u32 last = pop_last_bit(rest);
          if (--slot < count) the(layout.list)[slot] = four * 128 + i * 32 + last;
        }
      }
    }
  }

  // One thread may call the rest, once the levels are numbered.

  [[nodiscard]] SOFTLOCK_DEVICE u32 runs_before(u32 level) const {
    return the(layout.segments)[level * layout.level_segments].before;
  }

  [[nodiscard]] SOFTLOCK_DEVICE u32 gates_before(u32 tile) const {
    return the(layout.gates_before)[tile / 128] + count_sites(tile / 128, tile % 128);
  }

  [[nodiscard]] SOFTLOCK_DEVICE u32 gates_in(Span span) const {
    return gates_before(span.end * layout.area) - gates_before(span.begin * layout.area);
  }

  template <class T>
  [[nodiscard]] SOFTLOCK_DEVICE T* the(Slice<T> slice) const {
    return workspace[slice];
  }

  const Layout& layout;
  const Workspace workspace;

 private:
  /// Of 32 tiles from some tile on: which are open, and which have an open tile before them in the stream.
  struct Row {
    u32 open;
    u32 after_open;
  };

  /// `before` is the bit of the tile before the first.
  [[nodiscard]] SOFTLOCK_DEVICE Row row_after(u32 before) const {
    const u32 after_open = workspace.bits_from(before);
    const u32 last = __funnelshift_r(workspace.word_with(before)[1], 0, before);
    return {__funnelshift_r(after_open, last, 1), after_open};
  }

  /// Writes where four segments touch the band above, and returns the first column of each of their runs.
  [[nodiscard]] SOFTLOCK_DEVICE Four find_runs(u32 four) const {
    const Four outlines = reinterpret_cast<const Four*>(the(layout.outlines))[four];
    Four starts;
    Four contacts;
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < 4; ++i) {
      const u32 own = outlines.word[i];
      const u32 before = workspace.first_bit_of(layout.open) - 1 + own / outline::first_tile;
      const u32 columns = __funnelshift_r(~0U, 0, own);
      const u32 follows = ~1U | own / outline::has_left;
      const bool has_above = (own & outline::has_above) != 0;
      const Row upper = row_after(before);
      const Row lower = row_after((own & outline::has_lower_row) != 0 ? before + layout.width : before);
      const Row above = row_after(has_above ? before - layout.width : before);
      const u32 touching = upper.open & above.open & ~(upper.after_open & above.after_open & follows);
      contacts.word[i] = has_above ? touching & columns : 0;
      const u32 joined = ((upper.open & upper.after_open) | (lower.open & lower.after_open)) & follows;
      starts.word[i] = (upper.open | lower.open) & columns & ~joined;
    }
    reinterpret_cast<Four*>(the(layout.contacts))[four] = contacts;
    return starts;
  }

  SOFTLOCK_DEVICE void write_segments(u32 four, Four starts, u32 before) const {
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < 4; ++i) {
      the(layout.segments)[4 * four + i] = {starts.word[i], before};
      before += __popc(starts.word[i]) * run_step;
    }
  }

  [[nodiscard]] SOFTLOCK_DEVICE Four four_sites(u32 four) const {
    return reinterpret_cast<const Four*>(the(layout.sites))[four];
  }

  /// Among the first `tiles` of four words.
  [[nodiscard]] SOFTLOCK_DEVICE u32 count_sites(u32 four, u32 tiles) const {
    const Four sites = four_sites(four);
    u32 count = 0;
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < 4; ++i) count += __popc(sites.word[i] & bits_below(static_cast<int>(tiles - 32 * i)));
    return count;
  }
};

}  // namespace softlock::detail::gpu
