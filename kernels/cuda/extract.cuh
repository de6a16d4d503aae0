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
    u32 zones = 0;
    SOFTLOCK_ROLLED
    for (u32 gate = first + threadIdx.x; gate - threadIdx.x < end; gate += blockDim.x) {
      const bool real = gate < end;
      const u32 claim = claimed + 4 * (gate - first);
      Site site = {};
      if (real) site = look_around(gate, span.end);
      __syncthreads();
      if (real) for_each_zone(site, [&](u32 side, u32& root) { atomicMin(&root, claim + side); });
      __syncthreads();
      u32 won = 0;
      if (real)
        for_each_zone(site, [&](u32 side, u32& root) { won |= root == claim + side ? 1U << side : 0; });
      const BlockSum sum = block_sum(__popc(won), bands_.workspace.notes().warp_sums[0]);
      if (real) number_zones(site, gate, won, zones + sum.before);
      zones += sum.total;
      __syncthreads();
      if (real && d_gates != nullptr) d_gates[gate - first] = finished(site);
    }
  }

 private:
  // A root's entry is a zone's number plus `numbered`, which no later claim replaces, or a mention plus
  // `claimed`.
  static constexpr u32 numbered = root_mark;
  static constexpr u32 claimed = root_mark + (1U << 30);

  struct Site {
    int places[4];  ///< With 1 for any zone.
    Run roots[4];
    u32 level;
    TileCode code;
  };

  [[nodiscard]] SOFTLOCK_DEVICE LevelNotes* notes(const Site& site) const {
    return bands_.the(layout_.levels) + site.level;
  }

  template <class Visit>
  SOFTLOCK_DEVICE void for_each_zone(const Site& site, Visit visit) const {
    SOFTLOCK_UNROLL
    for (u32 side = 0; side < 4; ++side) {
      if (site.places[side] > 0) visit(side, forest_.entry(site.roots[side]));
    }
  }

  /// Also adds the gate to its level's census.
  [[nodiscard]] SOFTLOCK_DEVICE Site look_around(u32 gate, u32 levels) const {
    const u32 tile = bands_.tile_of(gate, levels);
    const u32 begun = reader_.begin(tile);
    Site site;
    site.level = layout_.by_area(tile);
    const u32 within = tile - site.level * layout_.area;
    const u32 y = layout_.by_width(within);
    const u32 x = within - y * layout_.width;
    const Segment* const segments = bands_.the(layout_.segments) + site.level * layout_.level_segments;
    const bool inside[4] = {y != 0, x + 1 != layout_.width, y + 1 != layout_.height, x != 0};
    const u32 ys[4] = {y - 1, y, y + 1, y};
    const u32 xs[4] = {x, x + 1, x, x - 1};
    const u32 next[4] = {tile - layout_.width, tile + 1, tile + layout_.width, tile - 1};
    u32 touches = 0;
    SOFTLOCK_UNROLL
    for (u32 side = 0; side < 4; ++side) {
      const u32 beside = inside[side] ? next[side] : tile;
      const bool open = has_bit(bands_.the(layout_.open), beside);
      touches |= inside[side] & has_bit(bands_.the(layout_.sites), beside) ? 1U << side : 0;
      site.places[side] = open ? 1 : 0;
      const Run run =
          forest_.run_at(segments[open ? ys[side] / 2 * layout_.band_segments + xs[side] / 32 : 0], xs[side]);
      site.roots[side] = open ? run : forest_.any_root();
    }
    if (touches != 0) find_touching(site, gate, tile, touches);
    forest_.find_roots(site.roots);

    site.code = reader_.finish(tile, begun);
    const u32 role = site.code == unknown_tile ? census_unknown : legend_.tiles[site.code].census;
    atomicOr(&notes(site)->census.roles, role | (touches != 0 ? gates_touch : 0));
    if (site.code == code::start) atomicAdd(&notes(site)->census.starts, 1U);
    return site;
  }

  /// `sides` has a bit for each side that has a gate.
  SOFTLOCK_DEVICE void find_touching(Site& site, u32 gate, u32 tile, u32 sides) const {
    const auto place = [&](u32 other) { return ~static_cast<int>(other - notes(site)->first_gate); };
    if ((sides & 1) != 0) site.places[0] = place(bands_.gates_before(tile - layout_.width));
    if ((sides & 2) != 0) site.places[1] = place(gate + 1);
    if ((sides & 4) != 0) site.places[2] = place(bands_.gates_before(tile + layout_.width));
    if ((sides & 8) != 0) site.places[3] = place(gate - 1);
  }

  /// Numbers the zones on the sides that `won` has a bit for.
  SOFTLOCK_DEVICE void number_zones(const Site& site, u32 gate, u32 won, u32 number) const {
    LevelNotes* const own = notes(site);
    if (gate == own[0].first_gate) own->first_zone = static_cast<u16>(number);
    SOFTLOCK_UNROLL
    for (u32 side = 0; side < 4; ++side) {
      if ((won >> side & 1) != 0) forest_.entry(site.roots[side]) = numbered + number++;
    }
    if (gate + 1 == own[1].first_gate) own->end_zone = static_cast<u16>(number);
  }

  [[nodiscard]] SOFTLOCK_DEVICE Gate<Side> finished(const Site& site) const {
    const u32 before = numbered + notes(site)->first_zone - 1;
    Gate<Side> gate;
    gate.code = site.code;
    SOFTLOCK_UNROLL
    for (u32 side = 0; side < 4; ++side) {
      const auto zone = static_cast<int>(forest_.entry(site.roots[side]) - before);
      gate.side[side] = static_cast<Side>(site.places[side] > 0 ? zone : site.places[side]);
    }
    return gate;
  }

  const Bands& bands_;
  const Layout& layout_;
  const Forest& forest_;
  const Reader& reader_;
  const FlatLegend& legend_;
};

}  // namespace softlock::detail::gpu
