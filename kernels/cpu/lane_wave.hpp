// Waves through many small levels at once. Each line of checkered.hpp is a vector, with a level in each lane,
// so no branch depends on any one level.
#pragma once

#include "kernels/cpu/checkered.hpp"
#include "kernels/cpu/packed_levels.hpp"
#include "kernels/cpu/simd.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

inline constexpr u32 most_lane_rows = 32;

/// Unrolling a step keeps the front in registers. With narrow vectors it is not worth the time to compile.
inline constexpr int unrolled_pairs = vector_bytes > 16 ? most_lane_rows / 2 + 1 : 1;

/// `Row` is u16 or u32, and has a bit for each column. It needs no constructor, and is too large for a stack.
template <class Row>
class LaneWave {
 public:
  /// For each level a line, a number, or a truth value in all of its bits.
  using Bits = std::conditional_t<sizeof(Row) == 2, Shorts, Strips>;

  static constexpr u32 lanes = vector_bytes / sizeof(Row);
  static constexpr u32 most_area = most_lane_rows * 8 * sizeof(Row);
  static constexpr u32 never = 0x3FFF;  ///< More steps than any way has. Four of it fit in a Row.

  /// Some tiles of each level.
  struct Plane {
    Bits lines[most_lane_rows + 2];

    SOFTLOCK_INLINE Bits& operator[](size_t line) { return lines[line]; }
    SOFTLOCK_INLINE Bits operator[](size_t line) const { return lines[line]; }

    /// Where a level's part of a line is, in bytes.
    SOFTLOCK_INLINE static u32 place(u32 lane, u32 line) { return (line * lanes + lane) * sizeof(Row); }
    SOFTLOCK_INLINE static void flip(Plane* planes, size_t place, u32 columns) {
      u8* const row = reinterpret_cast<u8*>(planes) + place;
      store_as(row, static_cast<Row>(load_as<Row>(row) ^ columns));
    }
  };

  /// Some tiles that a wave looks for.
  struct Target {
    const Plane* tiles;
    Bits wanted;  ///< The levels in which it goes on until it has found one.
    Bits steps;   ///< To the nearest, or `never` if the wave came to none.
  };

  SOFTLOCK_INLINE static Bits repeat(u32 value) {
    if constexpr (sizeof(Row) == 2) {
      return repeat_short(static_cast<u16>(value));
    } else {
      return repeat_strip(value);
    }
  }
  /// Steps as a result has them, with -1 for `never`.
  SOFTLOCK_INLINE static Bits or_none(Bits steps) { return steps | ~where_less(steps, repeat(never)); }
  SOFTLOCK_INLINE static bool any(Bits bits) { return any_bit(load_as<Shorts>(&bits)); }

  SOFTLOCK_INLINE void set_height(u32 height) { line_count_ = height + height % 2; }

  /// Takes the walkable tiles of `count` levels. Any other lanes are all wall.
  SOFTLOCK_INLINE void load(const PackedLevels& levels, u32 first, u32 count) {
    const u32 height = levels.height;
    const u32 width = levels.width;
    const u32 area = levels.area();
    const auto columns = static_cast<Row>(low_bits(width));
    constexpr u32 rows_a_word = 8 / sizeof(Row);
    u64 words[lanes] = {};
    set_height(height);
    for (u32 top = 0; top < height; top += rows_a_word) {
      SOFTLOCK_UNROLL
      for (size_t lane = 0, at = first * area + top * width; lane < count; ++lane, at += area)
        words[lane] = bits_from(levels.walkable, at);
      for (u32 y = top; y < top + rows_a_word; ++y) {
        Row rows[lanes];
        for (u32 lane = 0; lane < lanes; ++lane)
          rows[lane] = static_cast<Row>(words[lane] >> (y - top) * width);
        open[y] = load_as<Bits>(rows) & repeat(y < height ? columns : 0);
      }
    }
    for (size_t y = 0; y < line_count_; y += 2) swap_odd_columns(open[y], open[y + 1], upper(0));
    while (line_count_ > 2 && !any(open[line_count_ - 2] | open[line_count_ - 1]))
      line_count_ -= 2;  // A rim.
    front[line_count_] = front[line_count_ + 1] = repeat(0);
  }

  template <class Visit>
  SOFTLOCK_INLINE void for_each_line(Visit visit) const {
    for (size_t line = 0, end = line_count_; line < end; line += 2) visit(line), visit(line + 1), keep_loop();
  }

  SOFTLOCK_INLINE void clear(Plane& plane) const {
    for_each_line([&](size_t line) SOFTLOCK_LAMBDA { plane[line] = repeat(0); });
  }

  /// Sets the steps that a directed wave may take, from the one-way tiles of each direction. It may step onto
  /// one against its arrow, since that leads only back.
  SOFTLOCK_INLINE void direct(const Plane* arrows) {
    const auto barred = [&](u32 direction, size_t line) SOFTLOCK_LAMBDA {
      if (line >= line_count_) return repeat(0);
      return arrows[direction ^ 1][line] | arrows[direction ^ 2][line] | arrows[direction ^ 3][line];
    };
    for_each_line([&](size_t line) SOFTLOCK_LAMBDA {
      const size_t from = line ^ 1;
      allowed_[going_east][line] = ~(barred(1, from) << 1);
      allowed_[going_west][line] = ~(barred(3, from) >> 1);
      allowed_[within_pair][line] = ~blend(upper(line % 2), barred(0, from), barred(2, from));
      allowed_[across_pairs][line] = ~blend(upper(line % 2), barred(2, from - 2), barred(0, from + 2));
    });
  }

  /// The tiles of a line that have one of some others beside them.
  [[nodiscard]] SOFTLOCK_INLINE Bits beside(const Plane& tiles, size_t line) const {
    const auto at = [&](size_t from) SOFTLOCK_LAMBDA { return from < line_count_ ? tiles[from] : repeat(0); };
    return step_onto<false>(at((line ^ 1) - 2), tiles[line ^ 1], at((line ^ 1) + 2), upper(line % 2), 0);
  }

  /// Makes the front the first of some tiles in row-major order, in the levels that are `wanted`. Returns
  /// whether any has one.
  SOFTLOCK_INLINE bool seed_first(const Plane& tiles, Bits wanted) {
    Bits looking = wanted;
    for (size_t y = 0, end = line_count_; y < end; y += 2) {
      Bits rows[2] = {tiles[y], tiles[y + 1]};
      swap_odd_columns(rows[0], rows[1], upper(0));
      for (Bits& row : rows) {
        row = row & (repeat(0) - row) & looking;
        looking = without(looking, where_any(row));
      }
      swap_odd_columns(rows[0], rows[1], upper(0));
      front[y] = rows[0];
      front[y + 1] = rows[1];
    }
    return any(looking ^ wanted);
  }

  /// Spreads the front, which is of one colour in each level, as far as it goes. Returns the steps that it
  /// took. The last tiles that each level reached are then its front.
  SOFTLOCK_OUTLINE Bits sweep(Plane& unseen) {
    Bits steps = repeat(0);
    spread<false, true>(
        unseen, [](size_t, Bits) SOFTLOCK_LAMBDA {},
        [&](Bits moving) SOFTLOCK_LAMBDA { steps = steps - moving; },
        [](Bits) SOFTLOCK_LAMBDA { return ~repeat(0); });
    return steps;
  }

  /// Spreads such a front, along the arrows if `Directed`, and finds the steps to each target. A level may
  /// leave out those that take `limit` or more. So it may those that lie beyond the first target, if
  /// `first_ends`.
  template <bool Directed, u32 Count>
  SOFTLOCK_OUTLINE void seek(Plane& unseen, Target* targets, Bits limit, Bits first_ends) {
    const Plane* tiles[Count];
    Bits met[Count];
    Bits since[Count];  // Less the steps, from the one that found it.
    for (u32 i = 0; i < Count; ++i) tiles[i] = targets[i].tiles, met[i] = since[i] = repeat(0);
    const auto look = [&](size_t line, Bits fresh) SOFTLOCK_LAMBDA {
      for (u32 i = 0; i < Count; ++i) met[i] = with_both(met[i], fresh, (*tiles[i])[line]);
    };
    const auto count = [&](Bits) SOFTLOCK_LAMBDA {
      for (u32 i = 0; i < Count; ++i) since[i] = since[i] + where_any(met[i]);
    };
    const Bits next = spread<Directed, false>(unseen, look, count, [&](Bits steps) SOFTLOCK_LAMBDA {
      Bits wanted = repeat(0);
      for (u32 i = 0; i < Count; ++i) wanted = wanted | without(targets[i].wanted, where_any(met[i]));
      return without(wanted, where_any(met[0]) & first_ends) & where_less(steps, limit);
    });
    for (u32 i = 0; i < Count; ++i)
      targets[i].steps = blend(where_any(met[i]), next + since[i], repeat(never));
  }

  Plane open;
  Plane front;

 private:
  SOFTLOCK_INLINE static Bits upper(u32 colour) { return repeat(upper_columns<Row>(colour)); }

  /// GCC would load a line anew for each use, and loads set the pace.
  SOFTLOCK_INLINE static Bits load_once(const Bits& line) {
    const Vector<Row> value = *reinterpret_cast<const volatile Vector<Row>*>(&line);
    return load_as<Bits>(&value);
  }

  /// Each step calls `look(line, fresh)` with its new tiles, and then `stepped(levels that have any)`.
  /// `going(steps)` gives the levels that may need a step with that number. Returns that of the next.
  template <bool Directed, bool KeepsLast, class Look, class Stepped, class Going>
  SOFTLOCK_INLINE Bits spread(Plane& unseen, Look look, Stepped stepped, Going going) {
    const size_t end = line_count_;
    Bits light_seeds = repeat(0);
    for_each_line([&](size_t line) SOFTLOCK_LAMBDA {
      if (line % 2 == 1) light_seeds = light_seeds | front[line];
      unseen[line] = without(unseen[line], front[line]);
    });
    const Bits late = where_any(light_seeds);
    Bits reached = repeat(0);
    const auto enter = [&](size_t line, Bits above, Bits beside, Bits below) SOFTLOCK_LAMBDA {
      const auto allowed = [&](Entry entry) SOFTLOCK_LAMBDA { return allowed_[entry][line]; };
      const Bits before = load_once(unseen[line]);
      const Bits fresh = step_onto<Directed>(above, beside, below, upper(line % 2), allowed) & before;
      unseen[line] = before ^ fresh;
      reached = reached | fresh;
      look(line, fresh);
      return fresh;
    };

    // All levels step from dark to light first, so one that starts on a light tile sits that step out.
    Bits dark_above = repeat(0);
    for (size_t line = 1; line < end; line += 2) {
      front[line] = front[line] | enter(line, dark_above, front[line - 1], front[line + 1]);
      dark_above = front[line - 1];
      keep_loop();
    }
    stepped(where_any(reached));
    Bits moving = where_any(reached) | late;

    Bits newest[most_lane_rows / 2 + 1];  // The front's line in each pair of rows.
#pragma GCC unroll unrolled_pairs
    for (size_t pair = 0; pair <= most_lane_rows / 2; ++pair) newest[pair] = front[2 * pair + 1];
    const auto step = [&]<size_t Colour>() SOFTLOCK_LAMBDA {
      Bits above = repeat(0);
      reached = repeat(0);
#pragma GCC unroll unrolled_pairs
      for (size_t pair = 0; pair < most_lane_rows / 2; ++pair) {
        const size_t line = 2 * pair + Colour;
        const Bits fresh = enter(line, above, newest[pair], newest[pair + 1]);
        above = newest[pair];
        newest[pair] = fresh;
        if constexpr (KeepsLast) front[line] = fresh | without(front[line], moving);
        if (2 * pair + 2 == end) break;
      }
      stepped(moving = where_any(reached));
    };
    Bits next = repeat(2) + late;
    for (; any(moving & going(next)); next = next + repeat(2)) {
      step.template operator()<0>();
      step.template operator()<1>();
    }
    return next;
  }

  Plane allowed_[entry_count];
  size_t line_count_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
