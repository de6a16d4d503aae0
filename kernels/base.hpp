// The vocabulary that host and device code share.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define SOFTLOCK_HD __host__ __device__
#else
#define SOFTLOCK_HD
#endif

// Code that is compiled once for each instruction set lives in a namespace of that name, so that the linker
// cannot give one back end an inline function that was built for another.
#ifndef SOFTLOCK_ISA
#define SOFTLOCK_ISA portable
#endif

#define SOFTLOCK_INLINE SOFTLOCK_HD inline __attribute__((always_inline))

namespace softlock::detail {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using std::size_t;

inline namespace SOFTLOCK_ISA {

SOFTLOCK_INLINE u32 count_bits(u64 bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return static_cast<u32>(__builtin_popcountll(bits));
#endif
}

/// The index of the lowest bit, of which there must be one.
SOFTLOCK_INLINE u32 lowest_bit(u64 bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return static_cast<u32>(__builtin_ctzll(bits));
#endif
}

SOFTLOCK_INLINE u64 bit(u32 index) { return u64{1} << index; }

/// The lowest `count` bits, for a count of 0 to 64.
SOFTLOCK_INLINE u64 low_bits(u32 count) { return count >= 64 ? ~u64{0} : bit(count) - 1; }

template <class T>
SOFTLOCK_INLINE T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
SOFTLOCK_INLINE T greater(T a, T b) {
  return b < a ? a : b;
}

SOFTLOCK_INLINE size_t ceil_div(size_t value, size_t unit) { return (value + unit - 1) / unit; }

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
