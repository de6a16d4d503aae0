// Finds the ice that may as well be floor, for a vector of strips at a time.
//
// A *line* is a stretch of a row or column that holds only floor and ice. Wherever a player can stop along a
// line, each such place leads to all the others. So if a line has some floor, it is as good as one place, and
// the two lines through a tile of floor are the same place. Ice *thaws* if that is so of its two lines too:
//
//     # . . _ #     The two rows are one place, since floor lies over floor in the first column. The other
//     # . _ . #     columns each have floor in one of those rows, so they are that place too, and both tiles
//                   of ice thaw.
//
// In a corridor only one line matters, and the ice thaws if that has floor. A line with no floor thaws too
// if floor runs all along one side of it, and of the sites at its ends, and those can be left as they were
// entered. It then leads nowhere that the floor does not:
//
//     # _ _ a .
//     # . . . .
#pragma once

#include "kernels/cpu/blocks.hpp"
#include "kernels/cpu/pack.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Its boards hold until the scratch memory is used to label another layer.
class Thaw {
 public:
  /// `packed.open` must include the `ice`. `one_sided` has the sites that are arrows, teleports or
  /// collapsing.
  Thaw(StripLayout layout, const Packed& packed, const u64* ice, LaidOut one_sided, Scratch& scratch)
      : layout_(layout),
        layer_(ice),
        open_(lay_out(layout, packed.open, scratch.board)),
        ice_(lay_out(layout, ice, scratch.ice_board)),
        taken_(lay_out(layout, packed.sites, scratch.site_board)),
        one_sided_(one_sided.board),
        notes_(scratch.masks.reserve<u64>(size_t{2} * layout.height * vector_words + layout.pitch + 8)) {
    u64* const inner = notes_ + size_t{2} * layout.height * vector_words;
    mark_slots(layout, inner);
    const size_t words = size_t{layout.height} * layout.pitch;
    change(taken_, words, [&](Strips sites, size_t at) { return sites | load_strips(open_ + at); });
    for (size_t word = 0; word < layout.pitch; word += vector_words) {
      thaw_corridors(word, inner + word);
      Strips left = thaw_rooms(word, inner + word);
      if (any_in(left)) {
        thaw_bypassed_rows(word, inner + word);
        thaw_bypassed_columns(word, inner + word);
        left = thaw_rooms(word, inner + word);
      }
      frozen_ |= levels_with(layout, word, left);
    }
    if (frozen_ != 0)
      change(open_, words, [&](Strips open, size_t at) { return without(open, load_strips(ice_ + at)); });
  }

  /// A bit for each level that has ice left.
  [[nodiscard]] SOFTLOCK_INLINE u64 frozen() const { return frozen_; }

  /// The floor, with the ice that has thawed.
  [[nodiscard]] SOFTLOCK_INLINE LaidOut floor() const { return {open_}; }

  /// The ice that is left.
  [[nodiscard]] SOFTLOCK_INLINE LaidOut ice() const { return {ice_}; }

  /// All the ice, thawed or not, as it was given.
  [[nodiscard]] SOFTLOCK_INLINE const u64* layer() const { return layer_; }

 private:
  /// A round that thaws nothing in a level changes nothing there later, so its neighbours do not matter.
  static constexpr u32 most_rounds = 8;

  template <class Change>
  SOFTLOCK_INLINE static void change(u64* board, size_t words, Change to) {
    for (size_t at = 0; at < words; at += vector_words)
      store_strips(board + at, to(load_strips(board + at), at));
  }

  SOFTLOCK_INLINE static bool any_in(Strips tiles) { return any_bit(load_as<Shorts>(&tiles)); }

  [[nodiscard]] SOFTLOCK_INLINE Strips floor_at(size_t at) const {
    return without(load_strips(open_ + at), load_strips(ice_ + at));
  }

  /// Spreads `seeds` east and west over the tiles `within`, but not out of a strip or a level.
  SOFTLOCK_INLINE static Strips spread(Strips seeds, Strips within, Strips inner) {
    Strips linked = within & (within << 1) & inner;  // To the tile `step` columns west.
    SOFTLOCK_UNROLL
    for (int doubling = 0; doubling < 5; ++doubling) {
      const int step = 1 << doubling;
      seeds = seeds | ((seeds << step) & linked) | ((seeds & linked) >> step);
      linked = linked & (linked << step);
    }
    return seeds;
  }

  SOFTLOCK_INLINE void thaw_corridors(size_t word, const u64* inner) const {
    const size_t pitch = layout_.pitch;
    const size_t end = word + layout_.height * pitch;
    const RowReader reader(inner);
    // Returns the ice that is left. `grounded` has the columns whose line has had floor so far.
    const auto along_columns = [&](size_t at, Strips& grounded) SOFTLOCK_LAMBDA {
      const Strips ice = load_strips(ice_ + at);
      grounded = without(load_strips(open_ + at), without(ice, grounded));
      return without(ice, without(grounded, reader.west_of(taken_ + at) | reader.east_of(taken_ + at)));
    };
    Strips grounded = repeat_strip(0);
    for (size_t at = word; at != end; at += pitch) {
      const Strips open = load_strips(open_ + at);
      const Strips along_row = spread(floor_at(at), open, load_strips(inner));
      const Strips wide = load_strips(taken_ + at - pitch) | load_strips(taken_ + at + pitch);
      store_strips(ice_ + at, without(along_columns(at, grounded), without(along_row, wide)));
    }
    grounded = repeat_strip(0);
    for (size_t at = end; at != word;) {
      at -= pitch;
      store_strips(ice_ + at, along_columns(at, grounded));
    }
  }

  /// Returns the columns that have ice left.
  SOFTLOCK_OUTLINE Strips thaw_rooms(size_t word, const u64* inner) const {
    const size_t pitch = layout_.pitch;
    const size_t height = layout_.height;
    for (u32 round = 1;; ++round) {
      Strips thawed = repeat_strip(0);
      Strips floor = thawed;
      // A *weld* has the columns in which the lines of two rows are known to be one place.
      const auto cross = [&](size_t at, Strips weld) SOFTLOCK_LAMBDA {
        const Strips ice = load_strips(ice_ + at);
        const Strips rest = without(ice, floor & weld);
        thawed = thawed | (ice ^ rest);
        floor = without(load_strips(open_ + at), rest);
        store_strips(ice_ + at, rest);
        return rest;
      };
      Strips left = thawed;
      Strips open_above = thawed;
      Strips floor_above =
          thawed;  // As it was before this round, so that no row's spread waits for the last.
      for (size_t y = 0, at = word; y < height; ++y, at += pitch) {
        const Strips open = load_strips(open_ + at);
        const Strips own = floor_at(at);
        const Strips weld = spread(own & floor_above, open & open_above, load_strips(inner));
        store_strips(notes_ + y * vector_words, weld);
        left = cross(at, weld);
        open_above = open;
        floor_above = own;
      }
      for (size_t y = height - 1; y > 0; --y)
        left = left | cross(word + (y - 1) * pitch, load_strips(notes_ + y * vector_words));
      if (!any_in(left) || !any_in(thawed) || round == most_rounds) return left;
    }
  }

  /// The tiles that keep a line from being bypassed, whether they are in it or at an end.
  [[nodiscard]] SOFTLOCK_INLINE Strips hindrances(size_t at, Strips floor_beside) const {
    return without(load_strips(taken_ + at), without(floor_beside, load_strips(one_sided_ + at)));
  }

  SOFTLOCK_INLINE void thaw_bypassed_rows(size_t word, const u64* inner) const {
    const size_t pitch = layout_.pitch;
    const Strips has_west = load_strips(inner);
    const Strips seams =
        (has_west & repeat_strip(1)) | (load_strips(reinterpret_cast<const u8*>(inner) + 4) << 31);
    for (size_t at = word, end = word + layout_.height * pitch; at != end; at += pitch) {
      const Strips ice = load_strips(ice_ + at);
      if (!any_in(ice)) continue;
      const Strips open = load_strips(open_ + at);
      const auto hindered = [&](const u64* open_beside, const u64* ice_beside) SOFTLOCK_LAMBDA {
        const Strips tiles =
            hindrances(at, without(load_strips(open_beside + at), load_strips(ice_beside + at)));
        return spread((tiles | ((tiles << 1) & has_west) | ((tiles & has_west) >> 1) | seams) & open, open,
                      has_west);
      };
      store_strips(ice_ + at,
                   ice & hindered(open_ - pitch, ice_ - pitch) & hindered(open_ + pitch, ice_ + pitch));
    }
  }

  SOFTLOCK_INLINE void thaw_bypassed_columns(size_t word, const u64* inner) const {
    const size_t pitch = layout_.pitch;
    const Strips has_west = load_strips(inner);
    Strips hindered[2] = {repeat_strip(0),
                          repeat_strip(0)};  // By the tiles so far, to the west and the east.
    const auto pass = [&](size_t at) SOFTLOCK_LAMBDA {
      const Strips floor = floor_at(at);
      const Strips open = load_strips(open_ + at);
      hindered[0] = (hindered[0] & open) | hindrances(at, (floor << 1) & has_west);
      hindered[1] = (hindered[1] & open) | hindrances(at, (floor & has_west) >> 1);
    };
    for (size_t y = 0; y < layout_.height; ++y) {
      pass(word + y * pitch);
      for (size_t side = 0; side < 2; ++side)
        store_strips(notes_ + (2 * y + side) * vector_words, hindered[side]);
    }
    hindered[0] = hindered[1] = repeat_strip(0);
    for (size_t y = layout_.height; y-- > 0;) {
      const size_t at = word + y * pitch;
      pass(at);
      Strips ice = load_strips(ice_ + at);
      for (size_t side = 0; side < 2; ++side)
        ice = ice & (hindered[side] | load_strips(notes_ + (2 * y + side) * vector_words));
      store_strips(ice_ + at, ice);
    }
  }

  StripLayout layout_;
  const u64* layer_;
  u64* open_;
  u64* ice_;
  u64* taken_;  ///< All that is not solid.
  const u64* one_sided_;
  u64* notes_;  ///< Two vectors for each row.
  u64 frozen_ = 0;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
