// Finds a group's sites, and looks up the zones beside them. No other tile's label is ever read.
#pragma once

#include "kernels/cpu/label.hpp"
#include "kernels/cpu/pack.hpp"
#include "kernels/divider.hpp"
#include "kernels/sites.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

class Extractor {
 public:
  /// With `cut_at_keys`, keys and starts are listed as gates.
  Extractor(Canvas canvas, const Staged& staged, const Packed& packed, const FlatLegend& legend,
            bool cut_at_keys, Scratch& scratch)
      : canvas_(canvas), scratch_(scratch), levels_(scratch.census.reserve<Level>(canvas.levels + 1)) {
    BitList list(scratch.site_words, packed.words);
    for (u32 word = 0; word < packed.words; ++word) list.add(packed.sites[word], word * 64);
    u32* offsets = nullptr;
    const u32 count = list.list(scratch.site_offsets, offsets);
    mark_spots_ = scratch.mark_spots.reserve<Spot>(count + 1);
    gate_spots_ = scratch.gate_spots.reserve<Spot>(count + 1);
    marks_ = scratch.marks.reserve<Mark<int>>(count);
    gates_ = scratch.gates.reserve<Gate<int>>(count);
    sort_sites(offsets, count, staged, legend, cut_at_keys ? 0 : role_bit(Role::start) | role_bit(Role::key));

    const size_t before = scratch.places.size();
    places_ = scratch.places.reserve<u32>(canvas.positions());
    if (scratch.places.size() != before) scratch.place_stamp = 0;
  }

  [[nodiscard]] SOFTLOCK_INLINE Census census(u32 level) const { return levels_[level + 1].census; }

  /// The result holds until the next call.
  template <class Label>
  SOFTLOCK_INLINE Sites<int> sites(u32 level, const Labelling<Label>& labelling) {
    const Level& before = levels_[level];
    const Spot* const mark_spots = mark_spots_ + before.marks_end;
    const Spot* const gate_spots = gate_spots_ + before.gates_end;
    const u32 mark_count = levels_[level + 1].marks_end - before.marks_end;
    const u32 gate_count = levels_[level + 1].gates_end - before.gates_end;

    // places[root] holds `wall - place`. Each level moves `wall` so far up that what earlier levels left
    // behind reads as a zone beyond any that this one has, so the table never needs clearing between them.
    u32* const places = places_;
    const u32 wall = next_stamp(mark_count + 4 * gate_count + 2, gate_count);
    u32 unseen = wall - 1;
    const auto place_of = [&](u32 root, u32 otherwise) __attribute__((always_inline)) {
      const u32 found = places[root] = greater(places[root], otherwise);
      unseen -= found == unseen ? 1 : 0;
      return static_cast<int>(wall - found);
    };

    Mark<int>* const marks = marks_;
    for (u32 i = 0; i < mark_count; ++i) {
      marks[i] = {place_of(labelling.root(mark_spots[i].position), unseen), mark_spots[i].code};
    }
    for (u32 i = 0; i < gate_count; ++i) places[gate_spots[i].position] = wall + 1 + i;
    Gate<int>* const gates = gates_;
    const u32 gap = canvas_.panel_gap();
    int touching = 0;
    for (u32 i = 0; i < gate_count; ++i) {
      const Spot spot = gate_spots[i];
      const u32 self = spot.position;
      const u32 steps[4] = {0U - 64, 1 + pick<u32>(self % 64 == 63, gap, 0), 64,
                            0U - 1 - pick<u32>(self % 64 == 0, gap, 0)};
      places[self] = wall;  // A step off the level stays here, and so finds wall.
      SOFTLOCK_UNROLL
      for (u32 direction = 0; direction < 4; ++direction) {
        const u32 next = self + pick<u32>((spot.inward >> direction & 1) != 0, steps[direction], 0);
        const bool floor = labelling.is_floor(next);
        const int place = place_of(pick(floor, labelling.root(next), next), pick(floor, unseen, wall));
        gates[i].side[direction] = place;
        touching |= place;
      }
      gates[i].code = spot.code;
      places[self] = wall + 1 + i;
    }
    return {marks, gates, mark_count, gate_count, wall - 1 - unseen, touching < 0};
  }

 private:
  struct Spot {
    u32 position;
    TileCode code;
    u8 inward;  // The directions that stay in the level.
  };

  struct Level {
    Census census;
    u32 marks_end;
    u32 gates_end;
  };

  /// One flat pass over the group's sites, with no branch on what they are.
  SOFTLOCK_INLINE void sort_sites(const u32* offsets, u32 count, const Staged& staged,
                                  const FlatLegend& legend, u32 mark_roles) {
    const Canvas canvas = canvas_;
    const Divider by_area(canvas.area());
    const Divider by_width(canvas.width);
    const u8* const bytes = staged.bytes;
    const TileCode* const codes = staged.meaning->codes;
    const FlatTile* const tiles = legend.tiles;
    Level* const levels = levels_;
    Spot* const mark_spots = mark_spots_;
    Spot* const gate_spots = gate_spots_;
    for (u32 level = 0; level <= canvas.levels; ++level) levels[level] = {};
    u32 marks = 0;
    for (u32 i = 0; i < count; ++i) {
      const u32 level = by_area(offsets[i]);
      const u32 tile = offsets[i] - level * canvas.area();
      const u32 y = by_width(tile);
      const u32 x = tile - y * canvas.width;
      const TileCode code = codes[bytes[offsets[i]]];
      const u32 role = code == unknown_tile ? census_unknown : role_bit(tiles[code].role);
      const u32 inward =
          u32{y != 0} | u32{x + 1 != canvas.width} << 1 | u32{y + 1 != canvas.height} << 2 | u32{x != 0} << 3;
      mark_spots[marks] =
          gate_spots[i - marks] = {canvas.position(level, y, x), code, static_cast<u8>(inward)};
      marks += (role & mark_roles) != 0 ? 1 : 0;
      Level& tally = levels[level + 1];
      tally.census.starts += code == code::start ? 1 : 0;
      tally.census.roles |= role;
      tally.marks_end = marks;
      tally.gates_end = i + 1 - marks;
    }
    for (u32 level = 0; level < canvas.levels; ++level) {
      if (levels[level + 1].census.roles != 0) continue;
      levels[level + 1].marks_end = levels[level].marks_end;
      levels[level + 1].gates_end = levels[level].gates_end;
    }
  }

  /// A stamp with `below` unused values under it and `above` over it.
  SOFTLOCK_INLINE u32 next_stamp(u32 below, u32 above) {
    if (scratch_.place_stamp > 0xF0000000) {
      __builtin_memset(places_, 0, scratch_.places.size());
      scratch_.place_stamp = 0;
    }
    const u32 stamp = scratch_.place_stamp + below;
    scratch_.place_stamp = stamp + above;
    return stamp;
  }

  Canvas canvas_;
  Scratch& scratch_;
  Level* levels_;  ///< Level i is at i + 1, after one that is empty.
  Spot* mark_spots_;
  Spot* gate_spots_;
  Mark<int>* marks_;
  Gate<int>* gates_;
  u32* places_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
