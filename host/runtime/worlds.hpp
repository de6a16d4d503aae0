// The shortest win, and the tiles that some play enters, by a wave through each state that a player can be
// in.
//
// A *world* is a set of things that are used up: keys taken, doors paid for and collapsing tiles entered. A
// front that comes to such a thing leaves a *seed* in another world, whose wave will start from there at that
// step. The set only grows, so worlds can be searched one by one, each after all that lead to it. A shortest
// play never steps onto a collapsing tile and straight back, so it enters each at most once.
//
// Two things spare work. Until a lock asks for a kind of key, its keys are walked over, and the worlds that
// have one wait. And paying or collapsing gains nothing on ground that the player could reach sooner without
// it, so such a world begins with all that the world before it has seen.
#pragma once

#include "host/graph/nodes.hpp"
#include "kernels/cpu/packed_levels.hpp"
#include "kernels/cpu/wave.hpp"
#include "kernels/divider.hpp"
#include "kernels/model/locks.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

inline constexpr u32 most_worlds = 128;

template <class Row>
class Worlds {
 public:
  SOFTLOCK_INLINE Worlds(const PackedLevels& levels, const FlatLegend& legend, u32 worlds, Buffer& storage)
      : wave(levels.height, levels.width, worlds, storage),
        levels_(levels),
        legend_(legend),
        by_width_(levels.width),
        most_worlds_(worlds) {}

  /// Finds `steps` for a valid level that is a plain walk, or returns false if it has too many worlds. If
  /// `whole`, the wave has then seen what some play enters.
  bool search(u32 level, bool whole) {
    steps = never;
    whole_ = whole;
    if (!lay_out(level)) return true;
    for (u32 world = 0; world != never && !overflowed_; world = next_world()) search_world(world);
    if (overflowed_ || !whole) return !overflowed_;
    wave.gather_seen(world_count_);
    for (u32 i = 0; i < site_count_; ++i) {
      const u32 tile = sites_[i] - first_tile_;
      const u32 y = by_width_(tile);
      if (entered_[i / 64] >> i % 64 & 1) wave.see(y, tile - y * levels_.width);
    }
    return true;
  }

  /// The most sites that a level may have.
  static constexpr u32 most_sites = 4096;
  static constexpr u32 never = ~u32{0};

  WaveKernel<Row> wave;
  u32 steps = never;

 private:
  static constexpr u32 most_things = 64;
  static constexpr u32 most_seeds = 1024;
  static constexpr u32 whole_kind = 1U << 31;  ///< With a kind of key, the thing that is enough of them.

  struct Thing {
    u32 name;  ///< Its first tile.
    TileCode kind;
    std::int64_t keys;  ///< How many of that kind it gives or takes.
  };

  struct World {
    u64 used;        ///< A bit for each thing.
    u64 rank;        ///< It is higher than that of any world that leads to it.
    u32 first_seed;  ///< They are listed by their steps. It is `never` once the world has been searched.
  };

  struct Seed {
    u32 steps;
    u32 next;
    u32 y;
    u32 x;
  };

  /// Returns whether the level has exactly one start.
  SOFTLOCK_INLINE bool lay_out(u32 level) {
    first_tile_ = level * levels_.area();
    sites_ = levels_.sites + levels_.first_site[level];
    site_count_ = levels_.first_site[level + 1] - levels_.first_site[level];
    wave.load(levels_.walkable, first_tile_);
    u32 starts = 0;
    u32 start = 0;
    for (u32 i = 0; i < site_count_; ++i) {
      const TileCode code = levels_.code(sites_[i]);
      const u32 tile = sites_[i] - first_tile_;
      const u32 y = by_width_(tile);
      const u32 x = tile - y * levels_.width;
      entered_[i / 64] = 0;
      starts += code == code::start ? 1 : 0;
      start = pick(code == code::start, tile, start);
      if (is_one_way(code)) {
        wave.add_arrow(y, x, code - code::one_way);
      } else {
        wave.mark(y, x, code != code::start);
      }
    }
    if (starts != 1) return false;
    seeds_[0] = {0, never, by_width_(start), start - by_width_(start) * levels_.width};
    worlds_[0] = {0, 0, 0};
    world_count_ = seed_count_ = 1;
    thing_count_ = 0;
    unasked_things_ = 0;
    for (u64& kinds : asked_kinds_) kinds = 0;
    overflowed_ = false;
    return true;
  }

  /// No step after this one is of interest.
  [[nodiscard]] SOFTLOCK_INLINE u32 last_step() const { return (whole_ ? never : steps) - 1; }

  [[nodiscard]] SOFTLOCK_INLINE u32 next_world() const {
    u32 next = never;
    u64 rank = ~u64{0};
    for (u32 i = 1; i < world_count_; ++i) {
      const bool is_next = (worlds_[i].first_seed != never) & ((worlds_[i].used & unasked_things_) == 0) &
                           (worlds_[i].rank < rank);
      next = pick(is_next, i, next);
      rank = pick(is_next, worlds_[i].rank, rank);
    }
    return next;
  }

  SOFTLOCK_INLINE void search_world(u32 world) {
    u32 seed = worlds_[world].first_seed;
    worlds_[world].first_seed = never;
    wave.enter_world(world);
    for (u32 now = seeds_[seed].steps; now < last_step();) {
      for (; seed != never && seeds_[seed].steps == now; seed = seeds_[seed].next)
        wave.seed(seeds_[seed].y, seeds_[seed].x);
      const u32 until = lesser(last_step(), seed == never ? never : seeds_[seed].steps);
      if (wave.run(now, until - now)) {
        wave.sift_marks([&](u32 y, u32 x) SOFTLOCK_LAMBDA { return arrive(worlds_[world], y, x, now); });
      } else if (now != until) {
        wave.enter_world(world);
        now = until;
      }
    }
  }

  /// The index of a tile among the level's sites.
  [[nodiscard]] SOFTLOCK_INLINE u32 site_at(u32 tile) const {
    u32 first = 0;
    for (u32 count = site_count_; count > 1; count -= count / 2)
      first += pick(sites_[first + count / 2] <= tile, count / 2, 0U);
    return first;
  }

  [[nodiscard]] SOFTLOCK_INLINE u64 supply(TileCode kind) const {
    u64 keys = 0;
    for (u32 i = 0; i < site_count_; ++i) {
      const FlatTile& tile = legend_.tiles[levels_.code(sites_[i])];
      keys += pick(tile.like == kind, tile.count, 0U);
    }
    return keys;
  }

  [[nodiscard]] SOFTLOCK_INLINE u64 needed(const LockTerm& term) const {
    return term.count == all_keys ? supply(term.key) : term.count;
  }

  /// The most keys of a kind that can be of use.
  [[nodiscard]] SOFTLOCK_INLINE u64 enough(TileCode kind) const {
    u64 most = 0;
    for (u32 i = 0; i < site_count_; ++i) {
      const FlatTile& lock = legend_.tiles[levels_.code(sites_[i])];
      if (lock.end_term - lock.first_term <= 1 && lock.count != all_keys) {  // It has a copy of its term.
        const bool names_it = (lock.end_term != lock.first_term) & (lock.key == kind);
        most = greater(most, pick<u64>(names_it, lock.spent ? ~u64{0} : lock.count, 0));
        continue;
      }
      for (const LockTerm* term = legend_.terms + lock.first_term; term != legend_.terms + lock.end_term;
           ++term) {
        if (term->key == kind) most = greater(most, term->spent ? ~u64{0} : needed(*term));
      }
    }
    return most;
  }

  /// The keys of a kind that a world has found, less those that it has paid.
  [[nodiscard]] SOFTLOCK_INLINE std::int64_t found(u64 used, TileCode kind) const {
    std::int64_t keys = 0;
    for (u32 i = 0; i < thing_count_; ++i)
      keys += things_[i].keys & -static_cast<std::int64_t>((used >> i & 1) & (things_[i].kind == kind));
    return keys;
  }

  [[nodiscard]] SOFTLOCK_INLINE bool meets(u64 used, const FlatTile& lock, bool for_free) const {
    return is_met(legend_.terms, lock, for_free, [&](const LockTerm& term) SOFTLOCK_LAMBDA {
      const auto keys = static_cast<u64>(found(used, term.key) + (term.spent ? lock.held : 0));
      return keys >= (term.spent ? lock.count : needed(term));
    });
  }

  [[nodiscard]] SOFTLOCK_INLINE bool is_asked_for(TileCode kind) const {
    return (asked_kinds_[kind / 64] >> kind % 64 & 1) != 0;
  }

  [[nodiscard]] SOFTLOCK_INLINE u64 things_of(TileCode kind) const {
    u64 things = 0;
    for (u32 i = 0; i < thing_count_; ++i) things |= u64{things_[i].kind == kind} << i;
    return things;
  }

  /// Whether a lock opens for free. If not, it asks for its keys.
  SOFTLOCK_INLINE bool is_free(u64 used, const FlatTile& lock) {
    if (meets(used, lock, true)) return true;
    for (const LockTerm* term = legend_.terms + lock.first_term; term != legend_.terms + lock.end_term;
         ++term) {
      asked_kinds_[term->key / 64] |= bit(term->key % 64);
      unasked_things_ &= ~things_of(term->key);
    }
    return false;
  }

  /// A thing's bit, which it gets when it is first met.
  SOFTLOCK_INLINE u64 bit_of(const Thing& thing) {
    u32 index = 0;
    while (index < thing_count_ && things_[index].name != thing.name) ++index;
    overflowed_ |= index == most_things;
    if (overflowed_) return 0;
    things_[index] = thing;
    thing_count_ += index == thing_count_ ? 1 : 0;
    unasked_things_ |= u64{thing.keys > 0 && !is_asked_for(thing.kind)} << index;
    return bit(index);
  }

  /// The first tile of the door that a tile belongs to.
  [[nodiscard]] SOFTLOCK_OUTLINE u32 door_at(u32 tile) const {
    const TileCode code = levels_.code(tile);
    if (!joins_like_tiles(legend_, code)) return tile;
    Gate<std::int16_t> gates[most_sites];
    u32 leader[most_sites];
    const auto side = [&](bool is_there, u32 next) SOFTLOCK_LAMBDA {
      return static_cast<std::int16_t>(is_there && levels_.code(next) == code ? ~site_at(next) : 0);
    };
    for (u32 i = 0; i < site_count_; ++i) {
      const u32 here = sites_[i];
      if (levels_.code(here) != code) continue;
      const u32 y = by_width_(here - first_tile_);
      const u32 x = here - first_tile_ - y * levels_.width;
      gates[i] = {{side(y > 0, here - levels_.width), 0, 0, side(x > 0, here - 1)}, code};
      leader[i] = i;
      join_door(gates, i, leader);
    }
    return sites_[find_root(leader, site_at(tile))];
  }

  /// The world in which a key has been taken.
  SOFTLOCK_INLINE World with_key(const World& world, u32 tile, const FlatTile& key) {
    const u64 wanted = enough(key.key);
    const auto held = static_cast<u64>(found(world.used, key.key));
    const Thing own = {tile, key.key, key.count};
    if (wanted == ~u64{0} || held + key.count < wanted)
      return {world.used | bit_of(own), world.rank + key.count, never};
    if (held >= wanted || (held != 0 && (world.used & bit_of(own)) != 0)) return world;
    // With this one, it no longer matters which were taken.
    const u64 others = world.used & ~things_of(key.key);
    return {others | bit_of({whole_kind | key.key, key.key, static_cast<std::int64_t>(wanted)}),
            world.rank + wanted - held, never};
  }

  /// Returns whether a front goes on from a marked tile, in its own world.
  SOFTLOCK_INLINE bool arrive(const World& world, u32 y, u32 x, u32 now) {
    const u32 tile = first_tile_ + y * levels_.width + x;
    const FlatTile& meaning = legend_.tiles[levels_.code(tile)];
    const bool is_key = meaning.role == Role::key;
    World next = {world.used, world.rank + 1, never};
    if (is_key) {
      next = with_key(world, tile, meaning);
    } else if (meaning.role == Role::collapsing) {
      next.used |= bit_of({tile, 0, 0});
      if (next.used == world.used) return false;
    } else if (!is_free(world.used, meaning)) {
      if (!meaning.spent) return false;
      const u64 door =
          meaning.role == Role::goal ? 0 : bit_of({door_at(tile), meaning.key, -std::int64_t{meaning.count}});
      if ((world.used & door) == 0 && !meets(world.used, meaning, false)) return false;
      next.used |= door;
    }
    if (whole_) {
      const u32 site = site_at(tile);
      entered_[site / 64] |= bit(site % 64);
    }
    if (meaning.role == Role::goal) steps = lesser(steps, now);
    if (next.used == world.used) return meaning.role != Role::goal;
    sow(next, {now, never, y, x}, is_key);
    return is_key && !is_asked_for(meaning.key);
  }

  /// Leaves a seed in a world. It `gains` if that world has more keys than the wave's own.
  SOFTLOCK_INLINE void sow(const World& next, Seed seed, bool gains) {
    u32 world = 0;
    while (world < world_count_ && worlds_[world].used != next.used) ++world;
    overflowed_ |= (world == most_worlds_) | (seed_count_ == most_seeds);
    if (overflowed_) return;
    if (world == world_count_) {
      worlds_[world_count_++] = next;
      gains ? wave.open_world(world) : wave.copy_to_world(world);
    } else if (seed.steps < seeds_[worlds_[world].first_seed].steps) {
      wave.open_world(world);  // What it began with may have been seen later than this.
    }
    u32* link = &worlds_[world].first_seed;
    while (*link != never && seeds_[*link].steps <= seed.steps) link = &seeds_[*link].next;
    seed.next = *link;
    *link = seed_count_;
    seeds_[seed_count_++] = seed;
  }

  const PackedLevels& levels_;
  const FlatLegend& legend_;
  Divider by_width_;
  u32 most_worlds_;

  bool whole_ = false;
  bool overflowed_ = false;
  u32 first_tile_ = 0;
  const u32* sites_ = nullptr;
  u32 site_count_ = 0;
  u32 world_count_ = 0;
  u32 thing_count_ = 0;
  u32 seed_count_ = 0;
  u64 asked_kinds_[4] = {};
  u64 unasked_things_ = 0;  ///< The keys of the other kinds.
  World worlds_[most_worlds];
  Thing things_[most_things];
  Seed seeds_[most_seeds];
  u64 entered_[most_sites / 64];  ///< By site.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
