// Bit tricks for one thread, and sums over a warp or a block. Blocks are one-dimensional, of whole warps.
#pragma once

#include <cuda_runtime.h>

#include "kernels/base.hpp"

#define SOFTLOCK_DEVICE __device__ __forceinline__

namespace softlock::detail::gpu {

inline constexpr u32 whole_warp = 0xFFFFFFFF;

#ifdef __CUDACC__
/// The block's dynamic shared memory.
SOFTLOCK_DEVICE u8* shared_memory() {
  extern __shared__ uint4 block_memory[];
  return reinterpret_cast<u8*>(block_memory);
}
#endif

SOFTLOCK_DEVICE u32 lane() { return threadIdx.x % 32; }
SOFTLOCK_DEVICE u32 warp() { return threadIdx.x / 32; }
SOFTLOCK_DEVICE u32 warps() { return blockDim.x / 32; }

/// The lowest `count` bits, for any count: none if it is negative.
SOFTLOCK_DEVICE u32 bits_below(int count) {
  return count <= 0 ? 0 : count >= 32 ? whole_warp : (1U << count) - 1;
}

/// The lowest bit, of which there must be one, and all below it.
SOFTLOCK_DEVICE u32 through_lowest(u32 bits) { return bits ^ (bits - 1); }

SOFTLOCK_DEVICE u32 first_bit(u32 bits) { return __popc(through_lowest(bits)) - 1; }

SOFTLOCK_DEVICE bool has_bit(const u32* board, u32 index) {
  return (board[index / 32] >> index % 32 & 1) != 0;
}

/// How many bits of a word lie below `index % 32`.
SOFTLOCK_DEVICE u32 count_below(u32 word, u32 index) { return __popc(word & ((1U << index % 32) - 1)); }

/// The whole warp calls this. Each lane gets the sum over itself and those before it.
SOFTLOCK_DEVICE u32 warp_running_sum(u32 value) {
  SOFTLOCK_UNROLL
  for (u32 step = 1; step < 32; step *= 2) {
    const u32 earlier = __shfl_up_sync(whole_warp, value, step);
    if (lane() >= step) value += earlier;
  }
  return value;
}

}  // namespace softlock::detail::gpu
