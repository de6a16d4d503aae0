#pragma once

#include "host/runtime/cuda/records.hpp"
#include "kernels/cuda/collectives.cuh"

namespace softlock::detail::gpu {

/// Any thread may call this.
SOFTLOCK_DEVICE void push(const Queue& queue, u32 level) { queue.levels[atomicAdd(queue.count, 1U)] = level; }

}  // namespace softlock::detail::gpu
