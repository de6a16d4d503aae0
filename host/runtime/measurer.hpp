// One thread's metrics, distance fields and entered tiles. Waves settle most levels, and an Explorer the
// rest.
#pragma once

#include <map>

#include "host/analysis/grid_walk.hpp"
#include "host/runtime/pipeline.hpp"
#include "softlock/validator.hpp"

namespace softlock::detail {

class Measurer {
 public:
  /// The validator must have one thread, and outlive it.
  Measurer(Validator& validator, const Pipeline& pipeline) : validator_(validator), pipeline_(pipeline) {}

  // Each takes a batch, and the validator's job for it.

  /// All but `edits`.
  void measure(const Batch& batch, const Job& job, MetricSet asked, Metrics* metrics);

  /// Finds `steps` where waves can, and leaves it undecided elsewhere.
  void try_steps(const Job& job, Metrics* metrics);

  // As Validator's.
  void distances(const Batch& batch, Job job, const TileNames& from, const TileNames& walls,
                 std::int32_t* steps);
  void entered(const Batch& batch, const Job& job, std::int8_t* tiles);

 private:
  /// The legend's own metrics that a call needs, with the marking of each that is no sum.
  struct OwnPlan {
    MetricSet asked = 0;
    MetricSet needed = 0;
    std::array<const CompiledLegend*, max_own_metrics> markings;
  };

  template <class Visit>
  void for_each_group(const Job& job, Scratch& scratch, MetricSet counts, Visit visit);

  void measure_group(const Job& job, const PackedLevels& levels, MetricSet asked, Metrics* metrics);

  OwnPlan plan_own(MetricSet asked, Alphabet given);
  void measure_own(const Job& job, const OwnMetric& own, std::int32_t* values);
  void add_own(const OwnPlan& plan, Job job, const PackedLevels& levels, Metrics* metrics);

  /// A metric's marking_legend(). It is kept for the next call.
  const CompiledLegend* marking(const OwnMetric& own, Alphabet given);

  Validator& validator_;
  const Pipeline& pipeline_;
  Scratch scratch_;
  Scratch marked_scratch_;  ///< For a group that is marked while `scratch_` holds it.
  Buffer storage_;
  Buffer kept_;
  GridWalk walk_;
  std::vector<std::int32_t> values_;
  std::map<std::string, std::pair<OwnMetric, Legend>> markings_;  ///< By name. Distance fields have none.
};

}  // namespace softlock::detail
