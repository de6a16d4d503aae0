// The metric `edits`.
#pragma once

#include "softlock/metrics.hpp"
#include "softlock/repair.hpp"

namespace softlock::detail {

/// Repairs a batch to count its edits. That judges it too, so it also fills `verdicts`, if there are any.
inline void count_edits(Validator& validator, const Batch& batch, std::span<Metrics> metrics,
                        std::span<Verdict> verdicts = {}) {
  const std::vector<Repair> repairs = validator.repair(batch);
  for (std::size_t i = 0; i < repairs.size(); ++i) {
    if (repairs[i].passed) metrics[i].edits = static_cast<std::int32_t>(repairs[i].edits.size());
    if (!verdicts.empty()) verdicts[i] = repairs[i].before;
  }
}

}  // namespace softlock::detail
