// Lists the gates of labelled levels, as kernels/model/sites.hpp lays down. A thread takes a gate.
//
// A *mention* is one side of a gate. Zones are numbered in order of first mention, so each mention claims its
// zone's root, the earliest wins, and the winners are counted.
#pragma once

#include "kernels/cuda/forest.cuh"
#include "kernels/cuda/read.cuh"

namespace softlock::detail::gpu {

class Extraction {
 public:
  SOFTLOCK_DEVICE Extraction(const Bands& bands, const Forest& forest, const Reader& reader,
                             const FlatLegend& legend)
      : bands_(bands), layout_(bands.layout), forest_(forest), reader_(reader), legend_(legend) {}

  /// The whole block calls this. It writes the gates unless `d_gates` is null, and the levels' notes, which
  /// any thread may then read.
  SOFTLOCK_DEVICE void write(Span span, Gate<Side>* d_gates) const {
    const u32 first = bands_.the(layout_.levels)[span.begin].first_gate;
    const u32 end = bands_.the(layout_.levels)[span.end].first_gate;
    const u32 claim = claimed + 4 * threadIdx.x;
    u32 zones = 0;
    SOFTLOCK_ROLLED
    for (u32 begin = first; begin < end; begin += layout_.capacity.listed) {
      const u32 count = lesser(end - begin, layout_.capacity.listed);
      if (begin != first) __syncthreads();
      bands_.list_gates(begin, count, span.end);
      __syncthreads();
      SOFTLOCK_ROLLED
      for (u32 base = 0; base < count; base += blockDim.x) {
        const u32 slot = base + threadIdx.x;
        const u32 gate = begin + slot;
        const bool real = slot < count;
        Site site = {};
        if (real) site = look_around(gate, slot);
        __syncthreads();
        if (real) for_each_side(site, [&](u32 side, u32& root) { atomicMin(&root, claim + side); });
        __syncthreads();
        u32 won = 0;
        if (real)
          for_each_side(site, [&](u32 side, u32 root) { won |= root == claim + side ? 1U << side : 0; });
        const BlockSum sum = block_sum(__popc(won), bands_.workspace.notes().warp_sums[0]);
        if (real) number_zones(site, gate, won, zones + sum.before);
        zones += sum.total;
        __syncthreads();
        if (real && d_gates != nullptr) d_gates[gate - first] = finished(site, slot);
      }
    }
  }

 private:
  // A root's entry is a zone's number plus `numbered`, which no later claim replaces, or a mention of this
  // round plus `claimed`.
  static constexpr u32 numbered = root_mark;
  static constexpr u32 claimed = root_mark + (1U << 30);

  /// A side with no zone has the gate's own slot in the list as its root, and no claim wins that.
  struct Site {
    Run roots[4];
    int touched[4];  ///< The place of the gate on each side, or 0.
    LevelNotes* notes;
    TileCode code;
  };

  struct Beside {
    bool on[4];
  };

  template <class Visit>
  SOFTLOCK_DEVICE void for_each_side(const Site& site, Visit visit) const {
    SOFTLOCK_UNROLL
    for (u32 side = 0; side < 4; ++side) visit(side, forest_.entry(site.roots[side]));
  }

  [[nodiscard]] SOFTLOCK_DEVICE Run no_zone(u32 slot) const {
    return bands_.workspace.spot(layout_.list.offset) + slot * run_step;
  }

  /// Also adds the gate to its level's census.
  [[nodiscard]] SOFTLOCK_DEVICE Site look_around(u32 gate, u32 slot) const {
    const u32 tile = forest_.entry(no_zone(slot));
    forest_.entry(no_zone(slot)) = numbered;
    const u32 begun = reader_.begin(tile);
    const u32 level = layout_.by_area(tile);
    const u32 within = tile - level * layout_.area;
    const u32 y = layout_.by_width(within);
    const u32 x = within - y * layout_.width;
    const bool inside[4] = {y != 0, x + 1 != layout_.width, y + 1 != layout_.height, x != 0};
    const Beside open = beside(tile, inside, 0);
    const Beside gates = beside(tile, inside, (layout_.sites.offset - layout_.open.offset) / sizeof(u32));

    // The tile's band holds three of its neighbours. The one above or below it is in the run of its column.
    const bool is_lower = y % 2 != 0;
    const u32 index = level * layout_.level_segments + y / 2 * layout_.band_segments + x / 32;
    const Segment* const segments = bands_.the(layout_.segments);
    const u32 further = is_lower ? index + (inside[2] ? layout_.band_segments : 0)
                                 : index - (inside[0] ? layout_.band_segments : 0);
    const Run column = forest_.run_at(segments[index], x);
    const Run other = forest_.run_at(segments[further], x);
    const u32 starts = __funnelshift_r(segments[index].starts, segments[index + 1].starts, x);
    const Run runs[4] = {is_lower ? column : other, column + (starts & 2) * (run_step / 2),
                         is_lower ? other : column, column - (starts & 1) * run_step};
    Site site = {};
    site.notes = bands_.the(layout_.levels) + level;
    SOFTLOCK_UNROLL
    for (u32 side = 0; side < 4; ++side) site.roots[side] = open.on[side] ? runs[side] : no_zone(slot);
    const bool touches = gates.on[0] | gates.on[1] | gates.on[2] | gates.on[3];
    if (touches) find_touching(site, gate, tile, gates);
    forest_.find_roots(site.roots);

    site.code = reader_.finish(tile, begun);
    const u32 role = site.code == unknown_tile ? census_unknown : legend_.tiles[site.code].census;
    atomicOr(&site.notes->census.roles, role | (touches ? gates_touch : 0));
    if (site.code == code::start) atomicAdd(&site.notes->census.starts, 1U);
    return site;
  }

  /// Which of a tile's neighbours are on the board that lies so many words after `open`.
  [[nodiscard]] SOFTLOCK_DEVICE Beside beside(u32 tile, const bool (&inside)[4], u32 words) const {
    const u32 own = bands_.workspace.first_bit_of(layout_.open) + tile;
    const auto word = [&](u32 bit) { return bands_.workspace.word_with(bit) + words; };
    const auto has = [&](u32 bit) { return (*word(bit) & 1U << bit % 32) != 0; };
    const u32 row = __funnelshift_r(word(own - 1)[0], word(own - 1)[1], own - 1);
    const bool north = has(inside[0] ? own - layout_.width : own);
    const bool south = has(inside[2] ? own + layout_.width : own);
    return {
        {north && inside[0], (row & 4) != 0 && inside[1], south && inside[2], (row & 1) != 0 && inside[3]}};
  }

  SOFTLOCK_DEVICE void find_touching(Site& site, u32 gate, u32 tile, const Beside& gates) const {
    const Workspace& workspace = bands_.workspace;
    const u32 bit = workspace.first_bit_of(layout_.sites) + tile;
    const int own = ~static_cast<int>(gate - site.notes->first_gate);
    const auto in_row_from = [&](u32 first) {
      return static_cast<int>(workspace.count_from(first, layout_.width));
    };
    if (gates.on[0]) site.touched[0] = own + in_row_from(bit - layout_.width);
    if (gates.on[1]) site.touched[1] = own - 1;
    if (gates.on[2]) site.touched[2] = own - in_row_from(bit);
    if (gates.on[3]) site.touched[3] = own + 1;
  }

  /// Numbers the zones on the sides that `won` has a bit for.
  SOFTLOCK_DEVICE void number_zones(const Site& site, u32 gate, u32 won, u32 number) const {
    if (gate == site.notes[0].first_gate) site.notes->first_zone = static_cast<u16>(number);
    u32 entry = numbered + number;
    for_each_side(site, [&](u32 side, u32& root) {
      if ((won >> side & 1) != 0) root = entry;
      entry += won >> side & 1;
    });
    if (gate + 1 == site.notes[1].first_gate) site.notes->end_zone = static_cast<u16>(entry - numbered);
  }

  [[nodiscard]] SOFTLOCK_DEVICE Gate<Side> finished(const Site& site, u32 slot) const {
    const u32 before = numbered + site.notes->first_zone - 1;
    forest_.entry(no_zone(slot)) = before;
    Gate<Side> gate;
    gate.code = site.code;
    for_each_side(site, [&](u32 side, u32 root) {
      gate.side[side] = static_cast<Side>(static_cast<int>(root - before) + site.touched[side]);
    });
    return gate;
  }

  const Bands& bands_;
  const Layout& layout_;
  const Forest& forest_;
  const Reader& reader_;
  const FlatLegend& legend_;
};

}  // namespace softlock::detail::gpu
