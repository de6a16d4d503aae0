// The general judge on the device: the CPU's own source, a thread to a level, with arenas in global memory.
#include "host/runtime/cuda/kernels.hpp"
#include "host/runtime/cuda/queue.cuh"
#include "host/runtime/cuda/tuning.hpp"

namespace softlock::detail::gpu {
namespace {

/// Blocks are single warps, so that one slow level keeps few others' registers.
constexpr u32 block_threads = 32;

__global__ void __maxnreg__(tuning::full_trial_registers)
    full_trial_kernel(const __grid_constant__ FullTrial job) {
  // Queued levels are unlike each other, so they go to different warps before they share one.
  const u32 thread = threadIdx.x * gridDim.x + blockIdx.x;
  const u32 count = *job.in.count;
  if (thread >= job.threads || count < job.fewest_levels) return;
  const Arena arena(job.arenas + size_t{thread} * job.arena_bytes, job.arena_bytes);
  for (u32 index = thread; index < count; index += job.threads) {
    SOFTLOCK_REJOIN;
    const u32 level = job.in.levels[index];
    if (!job.records.judge_fully(level, job.legend, job.budget, arena, job.is_short) &&
        job.out.levels != nullptr)
      push(job.out, level);
  }
}

}  // namespace

void prepare_full_trial() { load_kernels(full_trial_kernel); }

void launch_full_trial(FullTrial trial, const Device& device, cudaStream_t stream) {
  // Each thread has a fixed share of the queue, so a block that had to wait for room would double the time.
  const u32 blocks = lesser(trial.threads, device.multiprocessors * tuning::full_trial_warps);
  trial.threads = lesser(trial.threads, blocks * block_threads);
  launch(full_trial_kernel, {blocks, block_threads}, stream, trial);
}

}  // namespace softlock::detail::gpu
