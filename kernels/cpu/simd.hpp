// The primitive layer: all that differs between instruction sets. Each one defines
//
//   Bytes, Shorts, Strips   vectors of 8-bit, 16-bit and 32-bit values, with the usual operators
//   Mask               a truth value for each byte
//   load_bytes, store_bytes, load_strips, store_strips, repeat_byte, repeat_short, repeat_strip
//   without(a, b)      the bits of a that b lacks
//   nonzero_words(p)   a bit for each 64-bit word of the vector at p that is not 0
//   repeat_lane(p)     the 16 bytes at p, in every 16-byte lane
//   join_lanes(at)     the 16 bytes at `at(i)`, in lane i
//   lookup(t, i)       t[i] within each lane, for indices under 16; 0 for those of 128 and up
//   nibble_index(v)    an index that finds v's low nibble, or 0 from 128 up
//   high_nibble(v)
//   equal_bytes(a, b)  a bitboard of the bytes where they are equal
//   has_bit(v, b)      a bitboard of the bytes where v has the single bit that b has
//   where_bit(v, b)    the same, as a Mask
//   choose(m, yes, no)
//   nudge(v, up, down) v, plus 1 where `up`, less 1 where `down`
//   if_equal(a, b, v), unless_equal(a, b, v)   for Shorts: v where that holds, and 0 elsewhere
//   any_bit(v)
//   where_any(v), where_less(a, b)   for Shorts and Strips: all ones where v is not 0, or where a < b
//   least(a, b)
#pragma once

#include <utility>

#if defined(SOFTLOCK_AVX512)
#include "kernels/cpu/primitives/avx512.hpp"
#elif defined(SOFTLOCK_AVX2)
#include "kernels/cpu/primitives/avx2.hpp"
#elif defined(SOFTLOCK_NEON)
#include "kernels/cpu/primitives/neon.hpp"
#else
#include "kernels/cpu/primitives/scalar.hpp"
#endif

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

inline constexpr u32 vector_bytes = sizeof(Bytes);
inline constexpr u32 vector_words = vector_bytes / 8;

template <class T, u32 Size = vector_bytes>
struct VectorType {
  using Type __attribute__((vector_size(Size))) = T;
};

/// The compiler's own vector of the same size, for fixed shuffles, which it can choose instructions for.
template <class T>
using Vector = typename VectorType<T>::Type;

template <class T>
using Elements = std::make_integer_sequence<u32, vector_bytes / sizeof(T)>;

template <class Any>
SOFTLOCK_INLINE Bytes as_bytes(Any vector) {
  return load_bytes(reinterpret_cast<const u8*>(&vector));
}

/// `a | (b & c)`. An instruction set may have its own, since GCC fuses a chain of these badly.
template <class Bits>
SOFTLOCK_INLINE Bits with_both(Bits a, Bits b, Bits c) {
  return a | (b & c);
}

/// 0, 1, 2 and so on.
template <class T>
SOFTLOCK_INLINE Vector<T> ascending() {
  return []<u32... I>(std::integer_sequence<u32, I...>) SOFTLOCK_LAMBDA { return Vector<T>{I...}; }
  (Elements<T>{});
}

/// Interleaves the first or the second `Half` of each 16-byte lane of two vectors.
template <class T, u32 Half>
SOFTLOCK_INLINE Vector<T> zip_in_lanes(Vector<T> a, Vector<T> b) {
  constexpr u32 lane = 16 / sizeof(T);
  return [&]<u32... I>(std::integer_sequence<u32, I...>) SOFTLOCK_LAMBDA {
    return __builtin_shufflevector(
        a, b, (I / lane * lane + (Half * lane + I % lane) / 2 + I % 2 * sizeof...(I))...);
  }
  (Elements<T>{});
}

/// Interleaves the first or the second `Half` of two whole vectors.
template <class T, u32 Half>
SOFTLOCK_INLINE Vector<T> zip(Vector<T> a, Vector<T> b) {
  const auto low = reinterpret_cast<Vector<u64>>(zip_in_lanes<T, 0>(a, b));
  const auto high = reinterpret_cast<Vector<u64>>(zip_in_lanes<T, 1>(a, b));
  return [&]<u32... I>(std::integer_sequence<u32, I...>) SOFTLOCK_LAMBDA {
    constexpr u32 first = Half * vector_words;
    return reinterpret_cast<Vector<T>>(__builtin_shufflevector(
        low, high, ((first + I) / 4 * 2 + I % 2 + (first + I) / 2 % 2 * vector_words)...));
  }
  (Elements<u64>{});
}

/// Interleaves byte planes, lowest first, into wider values.
SOFTLOCK_INLINE void store_joined(u16* to, const Bytes (&planes)[2]) {
  const auto low = load_as<Vector<u8>>(planes);
  const auto high = load_as<Vector<u8>>(planes + 1);
  store_as(to, zip<u8, 0>(low, high));
  store_as(to + vector_bytes / 2, zip<u8, 1>(low, high));
}

SOFTLOCK_INLINE void store_joined(u32* to, const Bytes (&planes)[3]) {
  const auto store_half = [&]<u32 Half>() SOFTLOCK_LAMBDA {
    const auto plane = [&](u32 i) SOFTLOCK_LAMBDA { return load_as<Vector<u8>>(planes + i); };
    const auto low = reinterpret_cast<Vector<u16>>(zip<u8, Half>(plane(0), plane(1)));
    const auto high = reinterpret_cast<Vector<u16>>(zip<u8, Half>(plane(2), Vector<u8>{}));
    store_as(to + 2 * Half * (vector_bytes / 4), zip<u16, 0>(low, high));
    store_as(to + (2 * Half + 1) * (vector_bytes / 4), zip<u16, 1>(low, high));
  };
  store_half.template operator()<0>();
  store_half.template operator()<1>();
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
