// Steps and progress for levels that fit in two words, one level to a vector lane.
//
// It covers the commonest small game: arrows, and one kind of kept key of which any one opens every lock. A
// player is then in one of two worlds, without a key or with one, and a wave runs through both in step.
#pragma once

#include "kernels/cpu/pack.hpp"
#include "kernels/model/sites.hpp"
#include "softlock/metrics.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

class SmallPlays {
  __extension__ using Bits = unsigned __int128;
  using Words = Vector<u64>;
  static constexpr u32 lane_count = vector_bytes / sizeof(u64);

 public:
  /// For up to 128 tiles, in rows of under 64.
  SOFTLOCK_INLINE SmallPlays(u32 height, u32 width, const FlatLegend& legend)
      : legend_(legend), width_(width), area_(height * width), all_(~Bits{0} >> (128 - area_)) {
    for (u32 tile = 0; tile < area_; tile += width) west_edge_ |= Bits{1} << tile;
  }

  /// Clears `undecided` for each level that it settles, which no invalid one is. Both layers of `packed` must
  /// hold the sites.
  void measure(const Staged& staged, const Packed& packed, u32 levels, Metrics* metrics) {
    for (u32 level = 0; level < levels; ++level) {
      add(staged, packed, level * area_, metrics[level]);
      if (lanes_ == lane_count) run();
    }
    if (lanes_ != 0) run();
  }

 private:
  enum Layer : u8 { north, east, south, west, starts, keys, locks, goals, layer_count };

  struct Board {
    Words low;
    Words high;

    SOFTLOCK_INLINE Board operator|(Board other) const { return {low | other.low, high | other.high}; }
    SOFTLOCK_INLINE Board operator&(Board other) const { return {low & other.low, high & other.high}; }
    SOFTLOCK_INLINE Board operator-(Board other) const { return {low & ~other.low, high & ~other.high}; }
    SOFTLOCK_INLINE Board operator<<(int by) const { return {low << by, (high << by) | (low >> (64 - by))}; }
    SOFTLOCK_INLINE Board operator>>(int by) const { return {(low >> by) | (high << (64 - by)), high >> by}; }
  };

  /// The level's bits of a stream. It reads no further than the spare word.
  [[nodiscard]] SOFTLOCK_INLINE Bits cut(const u64* stream, u32 first) const {
    const u64* words = stream + first / 64;
    const u64 last = words[(first % 64 + area_) / 64];
    return (load_as<Bits>(words) >> first % 64 | Bits{last} << 64 << (63 - first % 64) << 1) & all_;
  }

  SOFTLOCK_INLINE void add(const Staged& staged, const Packed& packed, u32 first, Metrics& metrics) {
    const Bits sites = cut(packed.sites, first);
    const Bits walkable = cut(packed.open, first);
    u64 by_role[static_cast<u32>(Role::door) + 1][2] = {};
    u64 locked[2] = {};
    u32 start_count = 0;
    u32 kinds_or = 0;  // These two are equal if the keys and locks are of one kind.
    u32 kinds_and = 255;
    bool plain = true;
    for (Bits rest = sites; rest != 0; rest &= rest - 1) {
      const auto low = static_cast<u64>(rest);
      const u32 tile =
          pick<u32>(low != 0, lowest_bit_or_any(low), 64 + lowest_bit_or_any(static_cast<u64>(rest >> 64)));
      const TileCode code = staged.meaning->codes[staged.bytes[first + tile]];
      if (code == unknown_tile) return;
      const FlatTile& meaning = legend_.tiles[code];
      if ((meaning.census & census_no_lanes) != 0) return;
      const bool lock = code >= legend_.first_door;
      const bool keyed = code >= code::first_key;
      const u32 kind = pick<u32>(lock, meaning.key, code);
      by_role[static_cast<u32>(meaning.role)][tile / 64] |= bit(tile % 64);
      locked[tile / 64] |= u64{lock} << tile % 64;
      start_count += code == code::start ? 1 : 0;
      kinds_or |= pick<u32>(keyed, kind, 0);
      kinds_and &= pick<u32>(keyed, kind, 255);
      const bool takes_any_key = meaning.simple && !meaning.spent && meaning.count == 1;
      plain &= (code != code::collapsing) & (takes_any_key == lock);
    }
    if (start_count != 1) {
      metrics.undecided = 0;
      metrics.progress = 0;
    }
    if (start_count != 1 || !plain || (kinds_or & ~kinds_and) != 0) return;

    const auto of = [&](Role role) { return load_as<Bits>(by_role[static_cast<u32>(role)]); };
    const Bits ways[4] = {of(Role::one_way_north), of(Role::one_way_east), of(Role::one_way_south),
                          of(Role::one_way_west)};
    const Bits two_way = walkable & ~(ways[0] | ways[1] | ways[2] | ways[3] | of(Role::goal));
    put(north, (two_way | ways[north]) & (walkable & ~ways[south]) << width_);
    put(east, (two_way | ways[east]) & (walkable & ~ways[west] & ~west_edge_) >> 1);
    put(south, (two_way | ways[south]) & (walkable & ~ways[north]) >> width_);
    put(west, (two_way | ways[west]) & (walkable & ~ways[east]) << 1 & ~west_edge_);
    put(starts, of(Role::start));
    put(keys, of(Role::key));
    put(locks, load_as<Bits>(locked));
    put(goals, of(Role::goal));
    walkable_[lanes_] = count_bits(static_cast<u64>(walkable)) + count_bits(static_cast<u64>(walkable >> 64));
    results_[lanes_++] = &metrics;
  }

  SOFTLOCK_INLINE void put(Layer layer, Bits tiles) {
    layers_[layer][0][lanes_] = static_cast<u64>(tiles);
    layers_[layer][1][lanes_] = static_cast<u64>(tiles >> 64);
  }

  /// Spare lanes hold earlier levels, or none.
  void run() {
    const auto get = [&](Layer layer) {
      return Board{load_as<Words>(layers_[layer][0]), load_as<Words>(layers_[layer][1])};
    };
    const auto width = static_cast<int>(width_);
    const auto grow = [&](Board from) {
      return from | (from & get(north)) >> width | (from & get(east)) << 1 | (from & get(south)) << width |
             (from & get(west)) >> 1;
    };
    const auto is_empty = [](Board board) {
      const Words bits = board.low | board.high;
      return ((bits - 1) & ~bits) >> 63;
    };
    Board entered = get(starts);  // So far, with a key or without.
    Board keyed = entered - entered;
    Words early = Words{} + 1;  // One more than the steps after which no goal had been entered.
    u64 lanes[lane_count];
    for (u64 settled = 0; settled == 0;) {
      const Board before[2] = {entered, keyed};
      keyed = grow(keyed);
      entered = (grow(entered) - get(locks)) | entered | keyed;
      keyed = keyed | (entered & get(keys));
      early = early + is_empty(entered & get(goals));
      store_as(lanes, is_empty((entered - before[0]) | (keyed - before[1])));
      settled = 1;
      for (const u64 lane : lanes) settled &= lane;
    }
    u64 halves[2][lane_count];
    u64 lost[lane_count];
    store_as(halves[0], entered.low);
    store_as(halves[1], entered.high);
    store_as(lost, is_empty(entered & get(goals)));
    store_as(lanes, early);
    for (u32 lane = 0; lane < lanes_; ++lane) {
      Metrics& metrics = *results_[lane];
      metrics.steps = static_cast<std::int32_t>(lanes[lane] | (0 - lost[lane]));
      metrics.progress =
          static_cast<double>(count_bits(halves[0][lane]) + count_bits(halves[1][lane])) / walkable_[lane];
      metrics.undecided = 0;
    }
    lanes_ = 0;
  }

  const FlatLegend& legend_;
  u32 width_;
  u32 area_;
  u32 lanes_ = 0;
  Bits all_;
  Bits west_edge_ = 0;
  u64 layers_[layer_count][2][lane_count] = {};  ///< The first four: whence a step that way is allowed.
  u32 walkable_[lane_count] = {};
  Metrics* results_[lane_count] = {};
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
