// The vocabulary that host and device code share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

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
#define SOFTLOCK_LAMBDA __attribute__((always_inline))
#define SOFTLOCK_OUTLINE SOFTLOCK_HD __attribute__((noinline))

// A part of the general judge. A CPU has too few registers for one huge function, and nvcc would take minutes
// to compile it.
#define SOFTLOCK_PART SOFTLOCK_OUTLINE

// Begins an outlined part. A GPU's threads that part ways in one would otherwise stay apart after it.
#ifdef __CUDA_ARCH__
#define SOFTLOCK_REJOIN const ::softlock::detail::Rejoin rejoin
#else
#define SOFTLOCK_REJOIN static_cast<void>(0)
#endif

// For a loop that is inlined in hundreds of places, all of which nvcc would unroll.
#ifdef __CUDA_ARCH__
#define SOFTLOCK_ROLLED _Pragma("unroll 1")
#else
#define SOFTLOCK_ROLLED
#endif

#if defined(__CUDA_ARCH__) || defined(__clang__)
#define SOFTLOCK_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define SOFTLOCK_UNROLL
#else
#define SOFTLOCK_UNROLL _Pragma("GCC unroll 8")
#endif

#define SOFTLOCK_RARELY(condition) (__builtin_expect(static_cast<long>(condition), 0) != 0)

namespace softlock::detail {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using std::size_t;

#ifdef __CUDA_ARCH__
struct Rejoin {
  u32 threads = __activemask();
  __device__ ~Rejoin() { __syncwarp(threads); }
};
#endif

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
  const bool high = static_cast<u32>(bits) == 0;
  return __clz(__brev(static_cast<u32>(high ? bits >> 32 : bits))) + (high ? 32 : 0);
#else
  return static_cast<u32>(__builtin_ctzll(bits));
#endif
}

/// The index of the lowest bit, or any number if there is none.
SOFTLOCK_INLINE u32 lowest_bit_or_any(u64 bits) {
#if defined(__BMI__) && !defined(__CUDACC__)
  return static_cast<u32>(__builtin_ia32_tzcnt_u64(bits));
#else
  return lowest_bit(bits | u64{1} << 63);
#endif
}

/// The index of the highest bit, of which there must be one.
SOFTLOCK_INLINE u32 highest_bit(u64 bits) {
#ifdef __CUDA_ARCH__
  return 63 - __clzll(static_cast<long long>(bits));
#else
  return static_cast<u32>(63 - __builtin_clzll(bits));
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

/// `condition ? yes : no` for unsigned values, by arithmetic: for conditions that no predictor could guess.
template <class T>
SOFTLOCK_INLINE T pick(bool condition, T yes, T no) {
#ifdef __CUDA_ARCH__
  return condition ? yes : no;
#else
  return static_cast<T>(no ^ ((yes ^ no) & (T{0} - static_cast<T>(condition))));
#endif
}

SOFTLOCK_INLINE u64 each_byte(u8 value) { return u64{0x0101010101010101} * value; }

/// Bit `i` is the lowest bit of byte `i`.
SOFTLOCK_INLINE u64 odd_bytes(u64 bytes) { return (bytes & each_byte(1)) * 0x0102040810204080 >> 56; }

/// Bit `i` says whether byte `i` is not zero.
SOFTLOCK_INLINE u64 nonzero_bytes(u64 bytes) {
  return odd_bytes((((bytes & each_byte(127)) + each_byte(127)) | bytes) >> 7);
}

/// Reads a value from any address.
template <class T>
SOFTLOCK_INLINE T load_as(const void* from) {
  T value;
  memcpy(&value, from, sizeof(T));
  return value;
}

template <class T>
SOFTLOCK_INLINE void store_as(void* to, T value) {
  memcpy(to, &value, sizeof(T));
}

/// Mixes a word's bits, for hashing.
SOFTLOCK_INLINE u64 scramble(u64 bits) {
  bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15;
  return bits ^ bits >> 32;
}

/// Stops the compiler from turning the short loop that holds it into a library call or a long vector loop.
SOFTLOCK_INLINE void keep_loop() {
#ifndef __CUDA_ARCH__
  asm volatile("");
#endif
}

/// Stops the compiler from merging the stores before it with those after.
SOFTLOCK_INLINE void keep_memory() {
#ifndef __CUDA_ARCH__
  asm volatile("" ::: "memory");
#endif
}

SOFTLOCK_INLINE size_t ceil_div(size_t value, size_t unit) { return (value + unit - 1) / unit; }

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
