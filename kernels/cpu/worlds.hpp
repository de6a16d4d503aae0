// The shortest win, and the tiles that some play enters, by one wave through all that a player can hold.
//
// A *world* is a set of things that are used up: keys taken, doors paid for and collapsing tiles entered. A
// front that comes to such a thing goes on in another world. A shortest play never steps onto a collapsing
// tile and straight back, so it enters each at most once.
//
// Paying or collapsing gains nothing on ground that the player could reach without it. So that world begins
// with all that the world before it has seen, and its wave runs only forward.
#pragma once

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

  /// Searches a valid level that is a plain walk, up to its shortest win or, if `whole`, to the end. Returns
  /// false if it has too many worlds. `steps` may be known even then. After a whole search, world 0 of the
  /// wave has seen what some play enters.
  bool search(u32 level, bool whole) {
    steps = no_win;
    whole_ = whole;
    if (!lay_out(level)) return true;
    u32 taken = 0;
    while (wave.run(taken)) {
      seed_count_ = 0;
      wave.sift_marks([&](u32 world, u32 y, u32 x) SOFTLOCK_LAMBDA { return arrive(world, y, x, taken); });
      if (steps != no_win && !whole) return true;
      if (!make_worlds()) return false;
    }
    if (!whole) return true;
    wave.gather_seen(world_count_);
    for (u32 i = 0; i < site_count_; ++i) {
      const u32 tile = sites_[i] - first_tile_;
      const u32 y = by_width_(tile);
      if (entered_[i / 64] >> i % 64 & 1) wave.set_seen(y, tile - y * levels_.width, true);
    }
    return true;
  }

  /// The most sites that a level may have.
  static constexpr u32 most_sites = 4096;
  static constexpr std::int32_t no_win = -1;

  WaveKernel<Row> wave;
  std::int32_t steps = no_win;

 private:
  static constexpr u32 most_things = 64;
  static constexpr u32 most_seeds = 256;
  static constexpr u32 whole_kind = 1U << 31;  ///< With a kind of key, the thing that is enough of them.

  struct Thing {
    u32 name;  ///< Its first tile.
    TileCode kind;
    std::int64_t keys;  ///< How many of that kind it gives or takes.
  };

  struct Seed {
    u64 used;  ///< In the world that it goes to.
    u32 from;
    u32 y;
    u32 x;
    bool gains;
  };

  /// Returns whether the level has exactly one start.
  SOFTLOCK_INLINE bool lay_out(u32 level) {
    first_tile_ = level * levels_.area();
    sites_ = levels_.sites + levels_.first_site[level];
    site_count_ = levels_.first_site[level + 1] - levels_.first_site[level];
    wave.load(levels_.walkable, first_tile_);
    wave.open_world(0);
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
    wave.seed(0, by_width_(start), start - by_width_(start) * levels_.width);
    used_[0] = 0;
    world_count_ = 1;
    thing_count_ = 0;
    return true;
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

  /// A thing's bit, which it gets when first asked for. With too many things, make_worlds() fails.
  SOFTLOCK_INLINE u64 bit_of(const Thing& thing) {
    u32 index = 0;
    while (index < thing_count_ && things_[index].name != thing.name) ++index;
    if (index == most_things) {
      seed_count_ = most_seeds + 1;
      return 0;
    }
    things_[index] = thing;
    thing_count_ += index == thing_count_ ? 1 : 0;
    return bit(index);
  }

  /// The first tile of the door that a tile belongs to.
  [[nodiscard]] u32 door_at(u32 tile) const {
    const TileCode code = levels_.code(tile);
    if (legend_.tiles[code].each) return tile;
    u16 door[most_sites];  // Its sites.
    u64 listed[most_sites / 64] = {};
    u32 count = 0;
    u32 first = tile;
    const auto add = [&](u32 next) SOFTLOCK_LAMBDA {
      if (levels_.code(next) != code) return;
      const u32 site = site_at(next);
      if (listed[site / 64] >> site % 64 & 1) return;
      listed[site / 64] |= bit(site % 64);
      door[count++] = static_cast<u16>(site);
      first = lesser(first, next);
    };
    add(tile);
    for (u32 done = 0; done < count; ++done) {
      const u32 here = sites_[door[done]];
      const u32 y = by_width_(here - first_tile_);
      const u32 x = here - first_tile_ - y * levels_.width;
      if (y > 0) add(here - levels_.width);
      if (x > 0) add(here - 1);
      if (x + 1 < levels_.width) add(here + 1);
      if (y + 1 < levels_.height) add(here + levels_.width);
    }
    return first;
  }

  /// Returns whether a front goes on from a marked tile, in its own world.
  SOFTLOCK_INLINE bool arrive(u32 world, u32 y, u32 x, u32 taken) {
    const u32 tile = first_tile_ + y * levels_.width + x;
    const FlatTile& meaning = legend_.tiles[levels_.code(tile)];
    const u64 used = used_[world];
    u64 next = used;
    if (meaning.role == Role::key) {
      const u64 wanted = enough(meaning.key);
      const std::int64_t held = found(used, meaning.key);
      if (wanted == ~u64{0} || static_cast<u64>(held) + meaning.count < wanted) {
        next |= bit_of({tile, meaning.key, meaning.count});
      } else if (static_cast<u64>(held) < wanted) {
        // With this one, unless it is taken already, it no longer matters which were.
        for (u32 i = 0; i < thing_count_; ++i) next &= ~(u64{things_[i].kind == meaning.key} << i);
        next |= bit_of({whole_kind | meaning.key, meaning.key, static_cast<std::int64_t>(wanted)});
        if (held != 0 && (used & bit_of({tile, meaning.key, meaning.count})) != 0) next = used;
      }
    } else if (meaning.role == Role::collapsing) {
      next |= bit_of({tile, 0, 0});
      if (next == used) return false;
    } else if (meaning.role == Role::goal) {
      if (!meets(used, meaning, false)) return false;
      if (steps == no_win) steps = static_cast<std::int32_t>(taken);
    } else if (!meets(used, meaning, true)) {
      if (!meaning.spent) return false;
      next |= bit_of({door_at(tile), meaning.key, -std::int64_t{meaning.count}});
      if (next != used && !meets(used, meaning, false)) return false;
    }
    if (whole_) {
      const u32 site = site_at(tile);
      entered_[site / 64] |= bit(site % 64);
    }
    if (next == used) return meaning.role != Role::goal;
    if (seed_count_ < most_seeds) seeds_[seed_count_] = {next, world, y, x, meaning.role == Role::key};
    ++seed_count_;
    return false;
  }

  /// Sends on the fronts that used something up. Returns false if there is no room.
  SOFTLOCK_INLINE bool make_worlds() {
    if (seed_count_ > most_seeds) return false;
    for (u32 i = 0; i < seed_count_; ++i) {
      const Seed& seed = seeds_[i];
      u32 world = 0;
      while (world < world_count_ && used_[world] != seed.used) ++world;
      if (world == world_count_) {
        if (world == most_worlds_) return false;
        used_[world_count_++] = seed.used;
        seed.gains ? wave.open_world(world) : wave.copy_world(world, seed.from);
      }
      wave.seed(world, seed.y, seed.x);
    }
    return true;
  }

  const PackedLevels& levels_;
  const FlatLegend& legend_;
  Divider by_width_;
  u32 most_worlds_;

  bool whole_ = false;
  u32 first_tile_ = 0;
  const u32* sites_ = nullptr;
  u32 site_count_ = 0;
  u32 world_count_ = 0;
  u32 thing_count_ = 0;
  u32 seed_count_ = 0;
  u64 used_[most_worlds];  ///< By world: a bit for each thing.
  Thing things_[most_things];
  Seed seeds_[most_seeds];
  u64 entered_[most_sites / 64];  ///< By site.
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
