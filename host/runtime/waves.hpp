// What a CPU back end measures by waves, on a square grid that does not wrap. waves.cpp is compiled for each.
#pragma once

#include "kernels/cpu/buffer.hpp"
#include "kernels/cpu/packed_levels.hpp"
#include "softlock/metrics.hpp"

namespace softlock::detail {

/// What is asked about the plays of some levels, and where the answers go.
struct PlayJob {
  const FlatLegend* legend;
  u32 budget;
  MetricSet asked;       ///< Of steps and progress.
  Metrics* metrics;      ///< It clears the bits of `undecided` that it settles.
  std::int8_t* entered;  ///< If not null, it gets each tile of the levels whose progress is settled.
  Buffer* kept;          ///< For what the first group of a batch works out, and the others use.
};

/// Each writes one result a level, or one a tile. The levels of the last two come from a marking legend.
struct Waves {
  /// It skips a level that is invalid or no plain walk.
  void (*play)(const PackedLevels&, const PlayJob&, Buffer&);
  void (*path)(const PackedLevels&, Buffer&, std::int32_t* lengths);
  /// From the sources to the nearest target, or between the first of each. -1 if there is no way.
  void (*distance)(const PackedLevels&, bool first, Buffer&, std::int32_t* steps);
  void (*field)(const PackedLevels&, Buffer&, std::int32_t* steps);
};

extern const Waves avx512_waves;
extern const Waves avx2_waves;
extern const Waves neon_waves;
extern const Waves scalar_waves;

}  // namespace softlock::detail
