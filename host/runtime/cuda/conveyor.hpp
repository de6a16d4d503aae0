// Takes a batch through the device a chunk at a time, and brings the results to the host.
#pragma once

#include <array>

#include "host/runtime/cuda/host_judge.hpp"

namespace softlock::detail::gpu {

/// Chunks alternate between two lanes, each with its own stream and buffers. While the device computes for
/// one, the host fills or empties the other, whose copies run too. Memory does not grow with the batch.
///
/// The engine's device must be current for every call. None leaves work queued, even if it throws.
class Conveyor {
 public:
  enum Origin : u8 { host, device };

  explicit Conveyor(const Engine& engine) : engine_(engine) {}

  /// May leave levels deferred.
  void check(const Batch& batch, Origin origin, std::span<Verdict> verdicts);
  void count_zones(const Batch& batch, std::span<u32> counts);

 private:
  struct Lane {
    Memory levels{Memory::pinned};
    Memory d_levels{Memory::device};
    Memory d_scratch{Memory::device};
    Memory d_results{Memory::device};
    Memory results{Memory::pinned};
    HostJudge judge;
    OwnStream stream;
  };

  template <class Result, class Start, class Finish>
  void convey(const Batch& batch, Origin origin, std::span<Result> results, Start start, Finish finish);

  Batch upload(Lane& lane, const Batch& chunk) const;

  const Engine& engine_;
  std::array<Lane, 2> lanes_;
};

}  // namespace softlock::detail::gpu
