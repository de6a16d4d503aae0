// The entry points of a CPU back end. pipeline.cpp is compiled once for each.
#pragma once

#include "host/graph/finding.hpp"
#include "host/graph/node_list.hpp"
#include "host/graph/places/grid.hpp"
#include "host/runtime/waves.hpp"
#include "kernels/cpu/buffer.hpp"
#include "kernels/cpu/source.hpp"
#include "kernels/model/compiled_legend.hpp"
#include "softlock/metrics.hpp"
#include "softlock/verdict.hpp"

namespace softlock::detail {

struct Job {
  Source source;
  const CompiledLegend* legend;
  Rules rules;
  u32 budget;
  Grid grid{};
  bool lanes = true;  ///< Tests turn the lane judge off, to compare it with the general one.
};

/// Each works on the calling thread, and writes results for the whole of the job's batch.
struct Pipeline {
  /// It leaves Status::deferred for a level that takes a PlaceJudge. The game must be seen from above.
  void (*check)(const Job&, Scratch&, Verdict* verdicts);
  void (*count_zones)(const Job&, Scratch&, u32* counts);
  void (*decode)(const Job&, Scratch&, TileCode* codes);
  /// Gives each tile 0 if it is in no zone, and otherwise a number that only its zone has in its level.
  void (*label)(const Job&, Scratch&, u32* labels);
  /// Gives `visit` the levels, a few at a time. It counts regions and zones if `counts` has them.
  void (*pack)(const Job&, Scratch&, MetricSet counts, void (*visit)(void*, const PackedLevels&),
               void* context);
  /// The general judge, for a graph that was made elsewhere.
  void (*judge_nodes)(const NodeList&, const Job&, Buffer& storage, Finding&);
  const Waves* waves;
};

extern const Pipeline avx512_pipeline;
extern const Pipeline avx2_pipeline;
extern const Pipeline neon_pipeline;
extern const Pipeline scalar_pipeline;

}  // namespace softlock::detail
