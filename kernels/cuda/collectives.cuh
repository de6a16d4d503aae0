// Bit tricks for one thread, and sums over a warp or a block. Blocks are one-dimensional, of whole warps.
#pragma once

#include <cuda_runtime.h>

#include "kernels/cuda/workspace.hpp"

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

/// The lowest `count` bits, for any count: none if it is negative.
SOFTLOCK_DEVICE u32 bits_below(int count) { return __funnelshift_lc(~0U, 0, greater(count, 0)); }

/// A block's workspace. A *spot* is a 32-bit stand-in for an address in it. In shared memory it is the
/// address itself, so following one takes no addition.
struct Workspace {
  u8* base;
  bool is_shared;  ///< Known when the kernel is compiled.

  [[nodiscard]] SOFTLOCK_DEVICE u32 spot(u32 offset) const {
    return is_shared ? static_cast<u32>(__cvta_generic_to_shared(base)) + offset : offset;
  }

  /// The compiler cancels the base. With __cvta_shared_to_generic instead, nvcc 13.0 never finishes.
  [[nodiscard]] SOFTLOCK_DEVICE u32& word_at(u32 place) const {
    return *reinterpret_cast<u32*>(base + (place - spot(0)));
  }

  /// A bit of the workspace is known by eight times the spot of its word, plus its place in that.
  [[nodiscard]] SOFTLOCK_DEVICE u32 first_bit_of(Slice<u32> board) const { return 8 * spot(board.offset); }

  [[nodiscard]] SOFTLOCK_DEVICE const u32* word_with(u32 bit) const { return &word_at(bit / 32 * 4); }

  /// The 32 bits from one on.
  [[nodiscard]] SOFTLOCK_DEVICE u32 bits_from(u32 bit) const {
    return __funnelshift_r(word_with(bit)[0], word_with(bit)[1], bit);
  }

  /// How many of `length` bits from one on are set. The length is not 0.
  [[nodiscard]] SOFTLOCK_DEVICE u32 count_from(u32 bit, u32 length) const {
    u32 count = 0;
    SOFTLOCK_ROLLED
    for (; length > 32; bit += 32, length -= 32) count += __popc(bits_from(bit));
    return count + __popc(bits_from(bit) << (32 - length));
  }

  [[nodiscard]] SOFTLOCK_DEVICE BlockNotes& notes() const { return *reinterpret_cast<BlockNotes*>(base); }

  template <class T>
  [[nodiscard]] SOFTLOCK_DEVICE T* operator[](Slice<T> slice) const {
    return reinterpret_cast<T*>(base + slice.offset);
  }
};

SOFTLOCK_DEVICE u32 lane() { return threadIdx.x % 32; }
SOFTLOCK_DEVICE u32 warp() { return threadIdx.x / 32; }
SOFTLOCK_DEVICE u32 warps() { return blockDim.x / 32; }

/// The lowest bit, of which there must be one, and all below it.
SOFTLOCK_DEVICE u32 through_lowest(u32 bits) { return bits ^ (bits - 1); }

SOFTLOCK_DEVICE u32 first_bit(u32 bits) { return __popc(through_lowest(bits)) - 1; }

/// Takes out the highest bit, of which there must be one, and returns its index.
SOFTLOCK_DEVICE u32 pop_last_bit(u32& bits) {
#ifdef __CUDA_ARCH__
  u32 last;
  asm("bfind.u32 %0, %1;" : "=r"(last) : "r"(bits));  // With __clz, nvcc would subtract from 31 twice.
#else
  const u32 last = highest_bit(bits);
#endif
  bits ^= 1U << last;
  return last;
}

SOFTLOCK_DEVICE bool has_bit(const u32* board, u32 index) {
  return (board[index / 32] >> index % 32 & 1) != 0;
}

/// For each of `marks`, the first of `bits` at or above it. A mark's borrow runs up to that bit.
///
///     marks   . # . . . . # . # . . .      (the lowest bit is on the left)
///     bits    # . . # # . . . . # . #
///     result  . . . # . . . . . # . .
SOFTLOCK_DEVICE u32 first_from(u32 marks, u32 bits) { return (~(bits - (marks & ~bits)) | marks) & bits; }

/// The whole warp calls this, and each lane gets the sum.
SOFTLOCK_DEVICE u32 warp_sum(u32 value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
  SOFTLOCK_UNROLL
  for (int step = 1; step < 32; step *= 2) value += __shfl_xor_sync(whole_warp, value, step);
  return value;
#else
  return __reduce_add_sync(whole_warp, value);
#endif
}

struct BlockSum {
  u32 before;  ///< Over the threads before this one.
  u32 total;
};

/// The whole block calls this, and it holds a barrier. Another must come between two calls with the same
/// `warp_sums`.
SOFTLOCK_DEVICE BlockSum block_sum(u32 own, u32* warp_sums) {
  u32 through = own;
  SOFTLOCK_UNROLL
  for (u32 step = 1; step < 32; step *= 2) {
#ifdef __CUDA_ARCH__
    // The shuffle itself says whether there is such a lane.
    asm volatile("{ .reg .b32 t; .reg .pred p; shfl.sync.up.b32 t|p, %0, %1, 0, -1; @p add.u32 %0, %0, t; }"
                 : "+r"(through)
                 : "r"(step));
#else
    const u32 earlier = __shfl_up_sync(whole_warp, through, step);
    if (lane() >= step) through += earlier;
#endif
  }
  if (lane() == 31) warp_sums[warp()] = through;
  __syncthreads();
  const u32 sum = lane() < warps() ? warp_sums[lane()] : 0;
  return {through - own + warp_sum(lane() < warp() ? sum : 0), warp_sum(sum)};
}

}  // namespace softlock::detail::gpu
