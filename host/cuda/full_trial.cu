#define SOFTLOCK_COMPACT
#include "host/cuda/trial.cuh"

namespace softlock::detail::gpu {
namespace {

__global__ void __maxnreg__(255) full_trial_kernel(const __grid_constant__ Trial job) {
  try_levels<true>(job, job.arenas + size_t{trial_thread(job)} * job.arena_bytes);
}

}  // namespace

void launch_full_trial(const Trial& trial, const Device& device, cudaStream_t stream) {
  constexpr u32 resident_warps = 8;  // Even at 255 registers a thread.
  const size_t blocks = greater<size_t>(ceil_div(trial.threads, trial_block_threads),
                                        lesser(trial.threads, device.multiprocessors * resident_warps));
  launch(full_trial_kernel, {blocks, trial_block_threads}, stream, trial);
}

}  // namespace softlock::detail::gpu
