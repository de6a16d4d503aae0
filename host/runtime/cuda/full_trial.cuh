// The general judge on the device: the CPU's own source, a thread to a level, with arenas in global memory.
//
// The driver reserves the largest kernel's stack for every thread that the card can hold, and 1 KiB in any
// case. To stay within that, each kind of graph has its own kernel.
#pragma once

#include "host/runtime/cuda/kernels.hpp"
#include "host/runtime/cuda/queue.cuh"
#include "host/runtime/cuda/tuning.hpp"

namespace softlock::detail::gpu {

template <class Graph>
__global__ void __maxnreg__(tuning::full_trial_registers)
    full_trial_kernel(const __grid_constant__ FullTrial job) {
  // Levels go to different warps before they share one. If all are full, neighbours in the queue are the
  // most alike.
  const u32 count = *job.in.count;
  const bool is_full = lesser(count, job.threads) >= gridDim.x * blockDim.x;
  const u32 thread = is_full ? blockIdx.x * blockDim.x + threadIdx.x : threadIdx.x * gridDim.x + blockIdx.x;
  if (thread >= job.threads || count < job.fewest_levels) return;
  const Arena arena(job.arenas + size_t{thread} * job.arena_bytes, job.arena_bytes);
  for (u32 index = thread; index < count; index += job.threads) {
    SOFTLOCK_REJOIN;
    const u32 level = job.in.levels[index];
    const Attempt attempt =
        job.records.judge_fully<Graph>(level, job.legend, job.budget, arena, job.is_short);
    if (attempt == Attempt::too_wide) push(job.wide, level);
    if (attempt == Attempt::failed && job.out.levels != nullptr) push(job.out, level);
  }
}

template <class Graph>
void launch_full_trial(FullTrial trial, const Device& device, cudaStream_t stream) {
  // Blocks are single warps, so that one slow level keeps few others' registers. Each thread has a fixed
  // share of the queue, so a block that had to wait for room would double the time.
  constexpr u32 block_threads = 32;
  constexpr u32 shared_bytes = Graph::any_size ? block_threads * sizeof(SetPool::State) : 0;
  const u32 blocks = lesser(trial.threads, device.multiprocessors * tuning::full_trial_warps);
  trial.threads = lesser(trial.threads, blocks * block_threads);
  launch(full_trial_kernel<Graph>, {blocks, block_threads, shared_bytes}, stream, trial);
}

}  // namespace softlock::detail::gpu
