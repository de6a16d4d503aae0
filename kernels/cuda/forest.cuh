// Connected-component labelling of some levels of a group, by union-find over their runs.
//
// A run's entry is its parent, which is less than the run, or else a value from `root_mark` up. Between two
// barriers an entry is only read, or touched only by atomics, or written by one thread alone. So there is no
// race, not even a harmless one.
#pragma once

#include "kernels/cuda/bands.cuh"

namespace softlock::detail::gpu {

/// A run is known by the spot of its entry.
using Run = u32;

inline constexpr u32 root_mark = 1U << 31;

class Forest {
 public:
  SOFTLOCK_DEVICE Forest(const Bands& bands, Span span)
      : bands_(bands),
        layout_(bands.layout),
        span_(span),
        first_(bands.runs_before(span.begin)),
        origin_(bands.workspace.spot(bands.layout.forest.offset) - first_) {}

  // The whole block calls these in order, and a barrier must follow each.

  /// Makes each run a root.
  SOFTLOCK_DEVICE void clear() const {
    const u32 last = runs() / 4;
    SOFTLOCK_ROLLED
    for (u32 i = threadIdx.x; i <= last; i += blockDim.x)
      bands_.the(layout_.forest)[i] = {{~0U, ~0U, ~0U, ~0U}};
    if (threadIdx.x == 0) merge_count() = 0;
  }

  /// Hangs each run under the first that it touches in the band above. Its other contacts are *merges*, which
  /// are few and long, so they are listed to be shared out evenly, as 32 times a segment plus a column.
  ///
  ///     run above  0 0 0 0 0 . 1 1 . 2
  ///     run        3 3 3 3 3 3 3 . 4 4
  ///     contacts   # . . # . . # . . #
  ///     new pair   # . . . . . # . . #    the first from the start of either run
  ///     merges     . . . . . . # . . .
  SOFTLOCK_DEVICE void link() const {
    for_each_segment([&](u32 segment) {
      u32& contacts = bands_.the(layout_.contacts)[segment];
      const Segment own = bands_.the(layout_.segments)[segment];
      const Segment above =
          bands_.the(layout_.segments)[greater(segment, layout_.band_segments) - layout_.band_segments];
      u32 merges = first_from(own.starts | above.starts | 1, contacts);
      u32 firsts = first_from(own.starts, merges);
      merges ^= firsts;
      SOFTLOCK_ROLLED
      for (; firsts != 0; firsts &= firsts - 1)
        entry(run_through(own, through_lowest(firsts))) = run_through(above, through_lowest(firsts));
      contacts = merges;
      if (merges == 0) return;
      u32 slot = atomicAdd(&merge_count(), static_cast<u32>(__popc(merges)));
      SOFTLOCK_ROLLED
      for (; merges != 0; ++slot) {
        const u32 place = segment * 32 + pop_last_bit(merges);
        if (slot < layout_.capacity.listed) bands_.the(layout_.list)[slot] = place;
      }
    });
  }

  /// If the list had no room for all the merges, each segment makes its own.
  SOFTLOCK_DEVICE void merge() const {
    if (const u32 count = merge_count(); count <= layout_.capacity.listed) {
      SOFTLOCK_ROLLED
      for (u32 i = threadIdx.x; i < count; i += blockDim.x) merge_at(bands_.the(layout_.list)[i]);
      return;
    }
    for_each_segment([&](u32 segment) {
      SOFTLOCK_ROLLED
      for (u32 todo = bands_.the(layout_.contacts)[segment]; todo != 0;)
        merge_at(segment * 32 + pop_last_bit(todo));
    });
  }

  /// Cuts every path to a fifth, if that is cheaper than following them in full from so many gates. It holds
  /// barriers, and needs none after it.
  SOFTLOCK_DEVICE void shorten_for(u32 gates) const {
    if (gates * layout_.height <= 8 * runs()) return;
    SOFTLOCK_ROLLED
    for (u32 base = 0; 4 * base < runs(); base += blockDim.x) {
      const u32 four = base + threadIdx.x;
      const bool real = 4 * four < runs();
      Four entries = {};
      if (real) {
        entries = bands_.the(layout_.forest)[four];
        SOFTLOCK_UNROLL
        for (u32 step = 0; step < 16; ++step) {
          u32& parent = entries.word[step % 4];
          const Run own = origin_ + first_ + (4 * four + step % 4) * run_step;
          parent = lesser(parent, entry(lesser(parent, own)));
        }
      }
      __syncthreads();
      if (real) bands_.the(layout_.forest)[four] = entries;
      __syncthreads();
    }
  }

  /// Writes each level's number of components to its notes.
  SOFTLOCK_DEVICE void count() const {
    for_each_segment([&](u32 segment) {
      const Segment* own = bands_.the(layout_.segments) + segment;
      u32 roots = 0;
      SOFTLOCK_ROLLED
      for (u32 run = own[0].before; run != own[1].before; run += run_step)
        roots += entry(origin_ + run) / root_mark;
      if (roots != 0)
        atomicAdd(&bands_.the(layout_.levels)[layout_.by_level_segments(segment)].components, roots);
    });
  }

  // One thread may call the rest.

  [[nodiscard]] SOFTLOCK_DEVICE u32& entry(Run run) const { return bands_.workspace.word_at(run); }

  /// The run of an open column, given that column and all before it.
  [[nodiscard]] SOFTLOCK_DEVICE Run run_through(Segment segment, u32 columns) const {
    return origin_ - run_step + segment.before + run_step * __popc(segment.starts & columns);
  }

  [[nodiscard]] SOFTLOCK_DEVICE Run run_at(Segment segment, u32 x) const {
    return run_through({segment.starts << (~x % 32), segment.before}, ~0U);
  }

  /// Replaces four runs by their roots. The walks go in step, to hide each other's latency.
  SOFTLOCK_DEVICE void find_roots(Run (&runs)[4]) const {
    u32 marks = 0;
    SOFTLOCK_ROLLED
    while (marks < root_mark) {
      marks = ~0U;
      SOFTLOCK_UNROLL
      for (Run& run : runs) {
        run = lesser(run, entry(run));
        const u32 parent = entry(run);
        run = lesser(run, parent);
        marks &= parent;
      }
    }
  }

 private:
  [[nodiscard]] SOFTLOCK_DEVICE u32 runs() const {
    return (bands_.runs_before(span_.end) - first_) / run_step;
  }

  [[nodiscard]] SOFTLOCK_DEVICE u32& merge_count() const { return bands_.workspace.notes().merge_count; }

  template <class Visit>
  SOFTLOCK_DEVICE void for_each_segment(Visit visit) const {
    const u32 end = span_.end * layout_.level_segments;
    SOFTLOCK_ROLLED
    for (u32 segment = span_.begin * layout_.level_segments + threadIdx.x; segment < end;
         segment += blockDim.x)
      visit(segment);
  }

  /// Rem's algorithm: give the greater run the lesser as its parent, then unite what that displaced. Each
  /// step keeps the components of the forest and the pending pairs together, whatever other threads do.
  SOFTLOCK_DEVICE void merge_at(u32 place) const {
    const Segment* own = bands_.the(layout_.segments) + place / 32;
    Run high = run_at(*own, place);
    Run low = run_at(*(own - layout_.band_segments), place);
    SOFTLOCK_ROLLED
    while (true) {
      const u32 displaced = atomicMin(&entry(high), low);
      if (displaced >= root_mark || displaced == low) return;
      high = greater(displaced, low);
      low = lesser(displaced, low);
    }
  }

  const Bands& bands_;
  const Layout& layout_;
  Span span_;
  u32 first_;   ///< The count of the runs before these levels.
  Run origin_;  ///< What the group's first run would be.
};

}  // namespace softlock::detail::gpu
