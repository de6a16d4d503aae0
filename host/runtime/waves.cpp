#include "host/runtime/waves.hpp"

#include "host/runtime/worlds.hpp"
#include "kernels/cpu/lane_distances.hpp"
#include "kernels/cpu/legs.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {
namespace {

/// Calls `use(Row{})` with the smallest block that holds a level, unless that takes too many vectors. Where
/// there are several blocks they must be smaller still, since a maze has only a tile or two of its front in
/// each.
template <class Use>
void with_block(const PackedLevels& levels, Use use) {
  const u32 side = greater(levels.height, levels.width);
  if constexpr (BlockLines<u64>::part_count <= 8) {
    if (side > 32 && (side <= 64 || BlockLines<u64>::part_count <= 4)) return use(u64{});
  }
  side <= 16 ? use(u16{}) : use(u32{});
}

constexpr u32 fewest_in_lanes = 3;  ///< Fewer levels are quicker one by one.

/// Calls `use(Row{})` with the narrowest lane that holds a level's rows, if lanes are of use.
template <class Use>
void with_lanes(const PackedLevels& levels, Use use) {
  if (levels.count < fewest_in_lanes || levels.height > most_lane_rows) return;
  if (levels.width <= 16) return use(u16{});
  if constexpr (LaneWave<u32>::lanes >= 8) {
    if (levels.width <= 32) use(u32{});
  }
}

/// Calls `use(first, count)` for as many levels at a time as there are lanes. Returns the first that is left.
template <class Row, class Use>
u32 for_each_bundle(const PackedLevels& levels, Use use) {
  constexpr u32 lanes = LaneWave<Row>::lanes;
  u32 first = 0;
  for (; first + fewest_in_lanes <= levels.count; first += lanes)
    use(first, lesser(lanes, levels.count - first));
  return first;
}

/// Writes what `measure(lanes, first, count)` gives for each bundle. Returns the first level that is left.
template <class Measure>
u32 measure_in_lanes(const PackedLevels& levels, Buffer& storage, std::int32_t* results, Measure measure) {
  u32 done = 0;
  with_lanes(levels, [&]<class Row>(Row) {
    LaneDistances<Row>& lanes = *storage.reserve<LaneDistances<Row>>(1);
    done = for_each_bundle<Row>(levels, [&](u32 first, u32 count) {
      std::make_signed_t<Row> found[LaneWave<Row>::lanes];
      store_as(found, measure(lanes, first, count));
      for (u32 lane = 0; lane < count; ++lane) results[first + lane] = found[lane];
    });
  });
  return done;
}

SOFTLOCK_INLINE void settle_steps(Metrics& metrics, std::int32_t steps) {
  metrics.steps = steps;
  metrics.undecided &= ~metric::steps;
}

/// It settles only levels that would fit in `worlds`, so that no result depends on whether it is called.
void play_in_lanes(const PackedLevels& levels, const PlayJob& job, u32 worlds) {
  with_lanes(levels, [&]<class Row>(Row) {
    Legs<Row>& legs = *job.kept->reserve<Legs<Row>>(1);
    if (levels.first == 0) legs.prepare(*job.legend);
    for_each_bundle<Row>(levels, [&](u32 first, u32 count) {
      legs.search(levels, first, count, highest_bit(worlds),
                  [metrics = job.metrics](u32 level, std::int32_t steps)
                      SOFTLOCK_LAMBDA { settle_steps(metrics[level], steps); });
    });
  });
}

template <class Row>
void write_entered(const WaveKernel<Row>& wave, const PackedLevels& levels, std::int8_t* entered) {
  for (u32 y = 0; y < levels.height; ++y) {
    for (u32 x = 0; x < levels.width; ++x) *entered++ = wave.has_seen(y, x) ? 1 : 0;
  }
}

void play(const PackedLevels& levels, const PlayJob& job, Buffer& storage) {
  constexpr u32 most_tiles = 1U << 26;  // Of all worlds together.
  const u32 room = lesser(lesser(job.budget, most_worlds), most_tiles / levels.area());
  const bool whole = (job.asked & metric::progress) != 0;
  if (!whole) play_in_lanes(levels, job, room);
  with_block(levels, [&]<class Row>(Row) {
    Worlds<Row> worlds(levels, *job.legend, room, storage);
    for (u32 level = 0; level < levels.count; ++level) {
      Metrics& metrics = job.metrics[level];
      if ((metrics.undecided & (metric::steps | metric::progress)) == 0 || !levels.is_plain_walk(level) ||
          levels.first_site[level + 1] - levels.first_site[level] > Worlds<Row>::most_sites)
        continue;
      const bool finished = whole && worlds.search(level, true);
      if ((job.asked & metric::steps) != 0 && (finished || worlds.search(level, false)))
        settle_steps(metrics, static_cast<std::int32_t>(worlds.steps));
      if (!finished) continue;
      const u32 open = worlds.wave.open_count();
      metrics.progress = static_cast<double>(open - worlds.wave.unseen_count()) / greater(open, 1U);
      metrics.undecided &= ~metric::progress;
      if (job.entered != nullptr)
        write_entered(worlds.wave, levels, job.entered + size_t{level} * levels.area());
    }
  });
}

/// Regions do not meet, so world 0 serves for the first sweep of all, and world 1 for the second.
template <class Row>
u32 double_sweep(WaveKernel<Row>& wave) {
  wave.open_world(1);
  wave.see_lone_tiles();
  const auto sweep = [&](u32 world, u32 y, u32 x) SOFTLOCK_LAMBDA {
    u32 steps = 0;
    wave.enter_world(world);
    wave.seed(y, x);
    wave.run(steps);
    return steps;
  };
  u32 longest = 0;
  for (u32 y = 0, x = 0; wave.find_unseen(y, x); wave.enter_world(0)) {
    if (2 * sweep(0, y, x) <= longest) continue;  // No two of its tiles are further apart than that.
    u32 farthest = ~u32{0};
    wave.for_each_in_front([&](u32 row, u32 column)
                               SOFTLOCK_LAMBDA { farthest = lesser(farthest, row << 16 | column); });
    longest = greater(longest, sweep(1, farthest >> 16, farthest & 0xFFFF));
  }
  return longest;
}

void path(const PackedLevels& levels, Buffer& storage, std::int32_t* lengths) {
  const u32 done = measure_in_lanes(levels, storage, lengths, [&](auto& lanes, u32 first, u32 count) {
    return lanes.double_sweep(levels, first, count);
  });
  with_block(levels, [&]<class Row>(Row) {
    WaveKernel<Row> wave(levels.height, levels.width, 2, storage);
    for (u32 level = done; level < levels.count; ++level) {
      wave.load(levels.walkable, size_t{level} * levels.area());
      lengths[level] = static_cast<std::int32_t>(double_sweep(wave));
    }
  });
}

/// Calls `use(wave, level, ends)` for each level from `begin` on, once its sources are seeded and its targets
/// marked.
template <class Use>
void from_sources(const PackedLevels& levels, u32 begin, bool first, Buffer& storage, Use use) {
  const Divider by_width(levels.width);
  with_block(levels, [&]<class Row>(Row) {
    WaveKernel<Row> wave(levels.height, levels.width, 1, storage);
    for (u32 level = begin; level < levels.count; ++level) {
      wave.load(levels.walkable, size_t{level} * levels.area());
      const Ends ends = for_each_end(levels, level, first, [&](u32 tile, bool source, bool target) {
        const u32 y = by_width(tile);
        if (source) wave.seed(y, tile - y * levels.width);
        wave.mark(y, tile - y * levels.width, target);
      });
      use(wave, level, ends);
    }
  });
}

void distance(const PackedLevels& levels, bool first, Buffer& storage, std::int32_t* steps) {
  const u32 done = measure_in_lanes(levels, storage, steps, [&](auto& lanes, u32 level, u32 count) {
    return lanes.distance(levels, level, count, first);
  });
  from_sources(levels, done, first, storage, [&](auto& wave, u32 level, Ends ends) {
    u32 taken = 0;
    const bool found = ends.meet || (ends.has_target && wave.run(taken));
    steps[level] = found ? static_cast<std::int32_t>(taken) : no_steps;
  });
}

void field(const PackedLevels& levels, Buffer& storage, std::int32_t* steps) {
  __builtin_memset(steps, 255, sizeof *steps * levels.count * levels.area());
  from_sources(levels, 0, false, storage, [&](auto& wave, u32 level, Ends) {
    std::int32_t* const tiles = steps + size_t{level} * levels.area();
    const u32 width = levels.width;
    for (u32 taken = 0, written = 0; written == taken; ++written, wave.run(taken, 1)) {
      wave.for_each_in_front(
          [&](u32 y, u32 x) SOFTLOCK_LAMBDA { tiles[y * width + x] = static_cast<std::int32_t>(written); });
    }
  });
}

}  // namespace
}  // namespace SOFTLOCK_ISA

const Waves SOFTLOCK_WAVES = {play, path, distance, field};

}  // namespace softlock::detail
