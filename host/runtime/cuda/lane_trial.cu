// The lane judge on the device: a thread to a level, with its whole state in registers. A warp runs
// every branch that any of its threads takes, so each block first sorts its levels by what they hold.
#include "host/runtime/cuda/kernels.hpp"
#include "host/runtime/cuda/queue.cuh"
#include "host/runtime/cuda/tuning.hpp"

namespace softlock::detail::gpu {
namespace {

constexpr u32 block_threads = 128;

/// Levels of one kind take much the same branches, here or in the next trial. There are as many kinds as a
/// block has threads.
SOFTLOCK_DEVICE u32 kind_of(const GraphRecord& graph) {
  constexpr u32 arrows = role_bit(Role::one_way_north) | role_bit(Role::one_way_east) |
                         role_bit(Role::one_way_south) | role_bit(Role::one_way_west);
  if (graph.gate_count > most_lane_gates) return 96 + lesser((graph.gate_count - most_lane_gates) / 4, 31U);
  const u32 features = (graph.touching ? 4 : 0) | ((graph.roles & role_bit(Role::collapsing)) != 0 ? 2 : 0) |
                       ((graph.roles & arrows) != 0 ? 1 : 0);
  return features * 12 + lesser<u32>(graph.zone_count, 11);
}

/// A counting sort of a block's levels, in its shared memory.
struct Sorter {
  u32 warp_sums[block_threads / 32];
  u32 counts[block_threads];
  u16 order[tuning::lane_trial_levels];

  /// The whole block calls this. It puts those with a rule pending in `order`, by kind, and returns their
  /// number.
  SOFTLOCK_DEVICE u32 sort(const Records& records, u32 first, u32 levels) {
    const auto for_each_pending = [&](auto visit) {
      SOFTLOCK_ROLLED
      for (u32 i = threadIdx.x; i < levels; i += block_threads) {
        if ((records.findings[first + i].pending & zone_rules) != 0)
          visit(i, counts[kind_of(records.graphs[first + i])]);
      }
      __syncthreads();
    };
    counts[threadIdx.x] = 0;
    __syncthreads();
    for_each_pending([](u32 /*level*/, u32& count) { atomicAdd(&count, 1U); });
    const BlockSum sum = block_sum(counts[threadIdx.x], warp_sums);
    counts[threadIdx.x] = sum.before;
    __syncthreads();
    for_each_pending([&](u32 level, u32& next) { order[atomicAdd(&next, 1U)] = static_cast<u16>(level); });
    return sum.total;
  }
};

__global__ void __maxnreg__(tuning::lane_trial_registers)
    lane_trial_kernel(const __grid_constant__ LaneTrial job) {
  Sorter& sorter = *reinterpret_cast<Sorter*>(shared_memory());
  const u32 first = blockIdx.x * job.block_levels;
  const u32 count = sorter.sort(job.records, first, lesser(job.block_levels, job.count - first));
  SOFTLOCK_ROLLED
  for (u32 index = threadIdx.x; index < count; index += block_threads) {
    SOFTLOCK_REJOIN;
    const u32 level = first + sorter.order[index];
    if (!job.records.judge_quickly(level, job.legend)) continue;
    push(job.records.graphs[level].gate_count <= tuning::most_small_gates ? job.small : job.large, level);
  }
}

}  // namespace

void prepare_lane_trial() { load_kernels(lane_trial_kernel); }

void launch_lane_trial(LaneTrial trial, const Device& device, cudaStream_t stream) {
  // The more levels a block sorts, the more alike are a warp's. But every multiprocessor must have work.
  const size_t rounds =
      ceil_div(trial.count, size_t{block_threads} * tuning::lane_trial_blocks * device.multiprocessors);
  trial.block_levels = static_cast<u32>(lesser<size_t>(rounds * block_threads, tuning::lane_trial_levels));
  launch(lane_trial_kernel, {ceil_div(trial.count, trial.block_levels), block_threads, sizeof(Sorter)},
         stream, trial);
}

}  // namespace softlock::detail::gpu
