// The shortest wins of many small levels at once, if each has few keys and no lock that uses them up.
//
// Cut a play into *legs* at the keys that it takes. The same locks are open all along a leg, so one wave
// finds the shortest, and it remains to try each order of the keys. Each level's first key is tried in the
// same wave, then each one's second, and so on.
//
// A shortest leg enters no tile twice, so a collapsing tile matters only if two legs want it. A second wave,
// to which such tiles are wall, gives the best play that has them in one leg only. That is the answer if the
// level has just one, or if taking them for floor gains nothing. Any other level is left unsettled.
#pragma once

#include "kernels/cpu/lane_wave.hpp"
#include "kernels/model/locks.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// It needs no constructor, and is too large for a stack.
template <class Row>
class Legs {
  using Wave = LaneWave<Row>;
  using Bits = typename Wave::Bits;
  using Plane = typename Wave::Plane;
  using Target = typename Wave::Target;

 public:
  SOFTLOCK_OUTLINE void prepare(const FlatLegend& legend) {
    legend_ = &legend;
    for (Shutting& known : shuttings_) known.question = 0;
    sorts_[unknown_tile] = sort_of(others, one(misfits));
    for (u32 code = 0; code < legend.tile_count; ++code) {
      const FlatTile& tile = legend.tiles[code];
      const bool is_key = tile.role == Role::key;
      const bool is_lock = code >= legend.first_door;
      const bool misfit = (is_lock && tile.spent) || (tile.census & (census_places | census_link)) != 0;
      Sort& sort = sorts_[code] =
          sort_of(tile.role == Role::goal ? goals : others, misfit ? one(misfits) : 0);
      if (code == code::start) sort = sort_of(start, one(starts));
      if (code == code::collapsing) sort = sort_of(collapsing, one(collapsing_tiles));
      if (is_one_way(static_cast<TileCode>(code))) sort = sort_of(arrows + code - code::one_way, 0);
      sort = {sort.tally + is_key * one(keys) + is_lock * one(locks), sort.plane, is_key, is_lock};
    }
  }

  /// Calls `settle(level, steps)` for some of `count` levels, with -1 if there is no win. It leaves out any
  /// whose keys and collapsing tiles are more than `most_things` together.
  template <class Settle>
  SOFTLOCK_INLINE void search(const PackedLevels& levels, u32 first, u32 count, u32 most_things,
                              Settle settle) {
    const u32* const first_site = levels.first_site + first;
    if (first_site[count] - first_site[0] > count * most_sites) return;
    wave_.set_height(levels.height);
    lay_out(levels, first, count);
    for (u32 lane = 0; lane < count; ++lane)
      tallies_[lane] = first_site[lane + 1] - first_site[lane] > most_sites ? one(misfits) : tallies_[lane];
    const Bits one_each = Wave::repeat(1);
    const Bits collapsing_counts = number_of(collapsing_tiles);
    collapses_ = where_any(collapsing_counts);
    key_counts_ = number_of(keys) & where_any(number_of(locks));
    key_counts_ = key_counts_ | where_any(number_of(misfits)) |
                  where_less(Wave::repeat(most_things), key_counts_ + collapsing_counts);
    if (!choose_key_limit()) return;

    wave_.load(levels, first, count);
    wave_.direct(planes_ + arrows);
    lay_out_keys();
    const Bits never = Wave::repeat(Wave::never);
    const Bits taken = where_less(key_counts_, Wave::repeat(key_limit_ + 1));
    const Bits playable = without(taken, where_any(number_of(starts) ^ one_each));
    const Rest rest = go_on(planes_[start], 0, playable & never, Wave::repeat(0));
    const Bits doubtful = where_less(rest.bound, rest.once) & where_less(one_each, collapsing_counts);
    std::make_signed_t<Row> steps[Wave::lanes];  // -2 if it is not settled.
    store_as(steps, blend(without(taken, doubtful), Wave::or_none(rest.once), ~one_each));
    for (u32 lane = 0; lane < count; ++lane) {
      if (steps[lane] != -2) settle(first + lane, steps[lane]);
    }
  }

 private:
  static constexpr u32 most_keys = 3;
  static constexpr u32 most_sites = 63;

  /// The planes. Each key of a level has its own, and nothing reads `others`.
  enum : u8 { start, goals, collapsing, arrows, first_key = arrows + 4, others = first_key + most_keys };

  /// What is counted in a level, in six bits each of a *tally*. A misfit is a tile that legs do not know.
  enum Counted : u8 { keys, locks, starts, collapsing_tiles, misfits };
  SOFTLOCK_INLINE static u32 one(Counted counted) { return 1U << 6 * counted; }

  [[nodiscard]] SOFTLOCK_INLINE Bits number_of(Counted counted) const {
    Row numbers[Wave::lanes];
    for (u32 lane = 0; lane < Wave::lanes; ++lane) numbers[lane] = tallies_[lane] >> 6 * counted & 63;
    return load_as<Bits>(numbers);
  }

  /// What laying out does with a tile code.
  struct Sort {
    u32 tally;
    u16 plane;  ///< Where it begins, in bytes.
    bool is_key;
    bool is_lock;
  };
  SOFTLOCK_INLINE static Sort sort_of(u32 plane, u32 tally) {
    return {tally, static_cast<u16>(plane * sizeof(Plane)), false, false};
  }

  /// A site, as a plane has it.
  struct Spot {
    u32 bits;

    [[nodiscard]] SOFTLOCK_INLINE u32 place() const { return bits & 0xFFFF; }
    [[nodiscard]] SOFTLOCK_INLINE u32 lane() const { return bits % vector_bytes / sizeof(Row); }
    [[nodiscard]] SOFTLOCK_INLINE u32 column() const { return bits >> 16 & 31; }
    /// Its tile code. A lock's gives way to the result of shuts().
    [[nodiscard]] SOFTLOCK_INLINE u32 tag() const { return bits >> 24; }
  };

  /// The fewest steps that are left to a win, by the use that they make of collapsing tiles.
  struct Rest {
    Bits bound;  ///< Any leg may enter them.
    Bits once;   ///< One leg may.
    Bits none;
  };

  /// A known result of shuts().
  struct Shutting {
    u32 question;
    u32 shuts;
  };

  /// Fills the planes but for the keys', takes the tallies, and lists the keys and locks. Each loop serves
  /// all the levels, since no predictor could tell where each one's sites end.
  SOFTLOCK_OUTLINE void lay_out(const PackedLevels& levels, u32 first, u32 count) {
    for (u32 plane = 0; plane < first_key; ++plane) wave_.clear(planes_[plane]);
    for (u32 lane = 0; lane < Wave::lanes; ++lane) tallies_[lane] = lane < count ? 0 : one(misfits);
    const u32* const sites = levels.sites + levels.first_site[first];
    const size_t site_count = levels.first_site[first + count] - levels.first_site[first];

    // Unlike a Divider's, these products fit in 32 bits, so that the loop is made of vectors.
    constexpr u32 shift = 24;
    static_assert(Wave::lanes * Wave::most_area * Wave::most_area <= 1U << shift);
    const u32 area = levels.area();
    const u32 width = levels.width;
    const u32 by_area = (1U << shift) / area + 1;
    const u32 by_width = (1U << shift) / width + 1;
    for (size_t i = 0; i < site_count; ++i) {
      const u32 lane = (sites[i] - first * area) * by_area >> shift;
      const u32 tile = sites[i] - (first + lane) * area;
      const u32 y = tile * by_width >> shift;
      const u32 x = tile - y * width;
      spots_[i].bits = Plane::place(lane, line_of(y, x)) | x << 16;
    }

    const u8* const values = levels.values;
    const TileCode* const codes = levels.codes;
    Spot* key = keys_;
    Spot* lock = locks_;
    for (size_t i = 0; i < site_count; ++i) {
      const u32 code = codes[values[sites[i]]];
      const Sort& sort = sorts_[code];
      const Spot spot = spots_[i];
      Plane::flip(planes_, sort.plane + spot.place(), 1U << spot.column());
      tallies_[spot.lane()] += sort.tally;
      *key = *lock = {spot.bits | code << 24};
      key += sort.is_key;
      lock += sort.is_lock;
    }
    keys_end_ = key;
    locks_end_ = lock;
  }

  /// Finds the most keys that it pays to try, if any do. A leg takes as long for one level as for all.
  SOFTLOCK_INLINE bool choose_key_limit() {
    constexpr int legs[most_keys + 1] = {1, 2, 5, 16};
    constexpr int levels_a_leg = sizeof(Row) / 2;  // That as much time would settle one by one.
    int most_gain = 0;
    for (u32 limit = 0; limit <= most_keys; ++limit) {
      const Bits taken = where_less(key_counts_, Wave::repeat(limit + 1));
      const auto levels =
          static_cast<int>(count_bits(equal_bytes(as_bytes(taken), repeat_byte(255))) / sizeof(Row));
      const int gain = levels - legs[limit] * levels_a_leg;
      if (gain > most_gain) key_limit_ = limit;
      most_gain = greater(most_gain, gain);
    }
    return most_gain > 0;
  }

  /// Fills the keys' planes, and finds which sets of them each lock needs.
  SOFTLOCK_INLINE void lay_out_keys() {
    const u32 key_limit = key_limit_;
    for (u32 key = 0; key < key_limit; ++key) wave_.clear(planes_[first_key + key]);
    u32 key_codes[Wave::lanes] = {};  // A byte for each.
    u32 lane = Wave::lanes;
    u32 index = 0;
    for (const Spot *next = keys_, *end = keys_end_; next != end; ++next) {
      const Spot key = *next;
      index = pick(key.lane() == lane, lesser(index + 1, most_keys), 0U);
      lane = key.lane();
      key_codes[lane] |= key.tag() << 8 * index;
      Plane::flip(planes_ + first_key + index, key.place(), 1U << key.column());
    }
    Row key_counts[Wave::lanes];
    store_as(key_counts, key_counts_);
    Spot* kept = locks_;
    for (const Spot *next = locks_, *end = locks_end_; next != end; ++next) {
      const Spot lock = *next;
      if (key_counts[lock.lane()] <= key_limit)
        *kept++ = {lock.bits ^ (lock.tag() ^ shuts(lock.tag(), key_codes[lock.lane()])) << 24};
    }
    locks_end_ = kept;
  }

  /// A bit for each set of a level's keys that does not meet a lock.
  SOFTLOCK_INLINE u32 shuts(u32 lock, u32 key_codes) {
    const u32 question = key_codes << 8 | lock;
    Shutting& known = shuttings_[question * 0x9E3779B1 >> 26];
    if (SOFTLOCK_RARELY(known.question != question)) known = {question, ~work_out_opens(lock, key_codes)};
    return known.shuts;
  }

  [[nodiscard]] SOFTLOCK_OUTLINE u32 work_out_opens(u32 lock, u32 key_codes) const {
    constexpr u32 all = (1U << most_keys) - 1;
    const auto found = [&](u32 held, TileCode kind) SOFTLOCK_LAMBDA {
      u64 total = 0;
      for (; held != 0; held &= held - 1) {
        const FlatTile& key = legend_->tiles[key_codes >> 8 * lowest_bit(held) & 255];
        total += key.like == kind ? key.count : 0;
      }
      return total;
    };
    u32 sets = 0;
    for (u32 held = 0; held <= all; ++held) {
      const auto enough = [&](const LockTerm& term) SOFTLOCK_LAMBDA {
        return found(held, term.key) >= keys_needed(term, found(all, term.key));
      };
      sets |= u32{is_met(legend_->terms, legend_->tiles[lock], true, enough)} << held;
    }
    return sets;
  }

  /// Runs one wave, with the keys that are `held`. If it `spares` the collapsing tiles, they are wall.
  SOFTLOCK_OUTLINE void leg(const Plane& from, u32 held, bool spares, Target* targets, Bits limit,
                            Bits goal_ends) {
    const Bits going = where_any(limit);
    const Bits spared = Wave::repeat(spares ? ~0U : 0);
    wave_.clear(shut_);
    for (const Spot *lock = locks_, *end = locks_end_; lock != end; ++lock)
      Plane::flip(&shut_, lock->place(), (lock->tag() >> held & 1) << lock->column());
    wave_.for_each_line([&](size_t line) SOFTLOCK_LAMBDA {
      wave_.front[line] = from[line] & going;
      unseen_[line] = without(wave_.open[line], with_both(shut_[line], planes_[collapsing][line], spared));
    });
    switch (key_limit_ - count_bits(held)) {
      case 0: return wave_.template seek<true, 1>(unseen_, targets, limit, goal_ends);
      case 1: return wave_.template seek<true, 2>(unseen_, targets, limit, goal_ends);
      case 2: return wave_.template seek<true, 3>(unseen_, targets, limit, goal_ends);
      default: return wave_.template seek<true, most_keys + 1>(unseen_, targets, limit, goal_ends);
    }
  }

  /// The levels in which the last wave entered a collapsing tile.
  [[nodiscard]] SOFTLOCK_INLINE Bits entered_collapsing() const {
    Bits tiles = Wave::repeat(0);
    wave_.for_each_line([&](size_t line) SOFTLOCK_LAMBDA {
      tiles = tiles | without(planes_[collapsing][line], unseen_[line]);
    });
    return where_any(tiles);
  }

  /// Those in which it came to a lock that was shut. In the others, no key is of any use.
  [[nodiscard]] SOFTLOCK_INLINE Bits met_a_lock() {
    Plane& seen = wave_.front;
    wave_.for_each_line([&](size_t line) SOFTLOCK_LAMBDA {
      seen[line] = without(wave_.open[line], unseen_[line] | shut_[line]);
    });
    Bits tiles = Wave::repeat(0);
    wave_.for_each_line([&](size_t line) SOFTLOCK_LAMBDA {
      tiles = with_both(tiles, wave_.beside(seen, line), shut_[line]);
    });
    return where_any(tiles);
  }

  /// The rest of a play from a tile. A number that is `limit` or more may come out too high. So may
  /// Rest::none, but for the levels in which an earlier leg has `crossed` a collapsing tile.
  Rest go_on(const Plane& from, u32 held, Bits limit, Bits crossed) {
    const Bits never = Wave::repeat(Wave::never);
    if (!Wave::any(limit)) return {never, never, never};
    Target freely[most_keys + 1];  // The goals, and then each key that is not held.
    u32 key_at[most_keys + 1];
    u32 count = 1;
    freely[0] = {&planes_[goals], ~Wave::repeat(0), never};
    for (u32 key = 0; key < key_limit_; ++key) {
      if ((held >> key & 1) != 0) continue;
      key_at[count] = key;
      freely[count++] = {&planes_[first_key + key], where_less(Wave::repeat(key), key_counts_), never};
    }
    leg(from, held, false, freely, limit, ~crossed);
    const Bits crosses = entered_collapsing();
    const Bits stopped = count == 1 ? Wave::repeat(0) : met_a_lock();
    const Bits direct = freely[0].steps;
    const Bits conflict = crossed & crosses;  // Then longer ways are of interest.
    limit = least(limit, direct | conflict);

    Target sparing[most_keys + 1];
    Rest after[most_keys + 1];
    Bits bound = direct;
    sparing[0] = {&planes_[goals], where_less(direct, limit), never};
    for (u32 i = 1; i < count; ++i) {
      const Bits steps = freely[i].steps;
      const Bits left = (limit - least(limit, steps)) & freely[i].wanted & (stopped | conflict);
      after[i] = go_on(*freely[i].tiles, held | 1U << key_at[i], left, crossed | crosses);
      const Bits through = steps + after[i].bound;
      sparing[i] = {freely[i].tiles, where_less(through, limit), never};
      bound = least(bound, through);
      limit = least(limit, bound | collapses_);
    }

    const auto best = [&] {
      const auto spared = [&](u32 i) { return blend(crosses, sparing[i].steps, freely[i].steps); };
      Rest rest = {bound, direct, spared(0)};
      for (u32 i = 1; i < count; ++i) {
        rest.once = least(rest.once, least(freely[i].steps + after[i].none, spared(i) + after[i].once));
        rest.none = least(rest.none, spared(i) + after[i].none);
      }
      return rest;
    };
    const Rest rest = best();
    const Bits contested = crosses & where_less(bound, limit) & (crossed | where_less(bound, rest.once));
    if (!Wave::any(contested)) return rest;
    leg(from, held, true, sparing, limit & contested, contested);
    return best();
  }

  Wave wave_;
  Plane planes_[others + 1];
  Plane unseen_;
  Plane shut_;       ///< The locks that the last wave could not pass.
  Bits key_counts_;  ///< All ones for a level that does not fit.
  Bits collapses_;   ///< The levels that have a collapsing tile.

  u32 tallies_[Wave::lanes];

  const FlatLegend* legend_;
  u32 key_limit_;
  Spot* keys_end_;
  Spot* locks_end_;
  Shutting shuttings_[64];
  Sort sorts_[256];
  Spot spots_[Wave::lanes * most_sites];
  Spot keys_[Wave::lanes * most_sites + 1];
  Spot locks_[Wave::lanes * most_sites + 1];
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
