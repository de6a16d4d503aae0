// The judge on the host, over graphs that the device has extracted.
#pragma once

#include <span>
#include <vector>

#include "host/runtime/cuda/engine.hpp"

namespace softlock::detail::gpu {

class HostJudge {
 public:
  /// Queues copies of a pass's records, after the kernels that write them.
  void fetch(const Plan& plan, size_t count, cudaStream_t stream);

  /// Once those have arrived, fetches the graphs, and settles what is pending in the device's verdicts.
  /// Levels that have no graph stay deferred.
  void judge(const Engine& engine, Shape shape, std::span<Verdict> verdicts, cudaStream_t stream);

 private:
  const u8* d_pool_ = nullptr;
  size_t pool_bytes_ = 0;
  Memory counters_{Memory::pinned};
  Memory findings_{Memory::pinned};
  Memory graphs_{Memory::pinned};
  Memory pool_{Memory::pinned};
  std::vector<std::vector<u64>> arenas_;  ///< One a thread.
};

}  // namespace softlock::detail::gpu
