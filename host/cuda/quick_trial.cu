#include "host/cuda/trial.cuh"

namespace softlock::detail::gpu {
namespace {

// Shared memory allows ten warps at most, so registers are plentiful. Left to itself, ptxas would spill.
__global__ void __maxnreg__(192) quick_trial_kernel(const __grid_constant__ Trial job) {
  try_levels<false>(job, shared_memory() + threadIdx.x * job.arena_bytes);
}

}  // namespace

void prepare_quick_trial(const Device& device) { allow_all_shared_memory(quick_trial_kernel, device); }

void launch_quick_trial(const Trial& trial, cudaStream_t stream) {
  launch(quick_trial_kernel,
         {ceil_div(trial.threads, trial_block_threads), trial_block_threads,
          trial_block_threads * trial.arena_bytes},
         stream, trial);
}

}  // namespace softlock::detail::gpu
