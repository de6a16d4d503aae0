// The lane judge on the device: a thread to a level, with its whole state in registers.
#include "host/runtime/cuda/kernels.hpp"
#include "host/runtime/cuda/queue.cuh"
#include "host/runtime/cuda/tuning.hpp"

namespace softlock::detail::gpu {
namespace {

__global__ void __maxnreg__(tuning::lane_trial_registers)
    lane_trial_kernel(const __grid_constant__ LaneTrial job) {
  const u32 level = blockIdx.x * blockDim.x + threadIdx.x;
  if (level >= job.count || !job.records.judge_quickly(level, job.legend)) return;
  if (job.records.graphs[level].gate_count <= tuning::most_small_gates) return push(job.small, level);
  push(job.large, level);
}

}  // namespace

void prepare_lane_trial() { load_kernels(lane_trial_kernel); }

void launch_lane_trial(const LaneTrial& trial, cudaStream_t stream) {
  launch(lane_trial_kernel, {ceil_div(trial.count, tuning::lane_trial_threads), tuning::lane_trial_threads},
         stream, trial);
}

}  // namespace softlock::detail::gpu
