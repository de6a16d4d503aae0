#pragma once

#define SOFTLOCK_XSIMD_ARCH xsimd::avx2
#include "kernels/cpu/primitives/xsimd.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

using Mask = Bytes;

SOFTLOCK_INLINE Bytes repeat_lane(const u8* from) {
  return _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
}
SOFTLOCK_INLINE Bytes lookup(Bytes table, Bytes index) { return _mm256_shuffle_epi8(table, index); }
SOFTLOCK_INLINE Bytes nibble_index(Bytes values) { return values; }
SOFTLOCK_INLINE Bytes high_nibble(Bytes values) { return Bytes(_mm256_srli_epi16(values, 4)) & Bytes(15); }

SOFTLOCK_INLINE Strips without(Strips a, Strips b) { return _mm256_andnot_si256(b, a); }

SOFTLOCK_INLINE u64 nonzero_words(const u64* from) {
  const __m256i zero = _mm256_cmpeq_epi64(load_strips(from), _mm256_setzero_si256());
  return static_cast<u32>(_mm256_movemask_pd(_mm256_castsi256_pd(zero))) ^ 15;
}

SOFTLOCK_INLINE u64 has_bit(Bytes values, Bytes bits) {
  return static_cast<u32>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(values & bits, bits)));
}

SOFTLOCK_INLINE Mask expand(const u8* from) {
  constexpr long long ones = 0x0101010101010101;
  const Bytes copies =
      lookup(_mm256_set1_epi32(load_as<int>(from)), _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones));
  const Bytes bits = _mm256_set1_epi64x(static_cast<long long>(0x8040201008040201));
  return _mm256_cmpeq_epi8(copies & bits, bits);
}

SOFTLOCK_INLINE Mask no_mask() { return repeat_byte(0); }
SOFTLOCK_INLINE Bytes keep(Mask mask, Bytes values) { return values & mask; }
SOFTLOCK_INLINE Mask either(Mask a, Mask b) { return a | b; }

// Not the intrinsic, to which GCC adds a comparison when it cannot see where the mask came from.
SOFTLOCK_INLINE Bytes choose(Mask mask, Bytes yes, Bytes no) {
  __m256i chosen;
  asm("vpblendvb %3, %2, %1, %0" : "=x"(chosen) : "x"(no.data), "x"(yes.data), "x"(mask.data));
  return chosen;
}

SOFTLOCK_INLINE Bytes nudge(Bytes values, Mask up, Mask down) { return values - up + down; }

SOFTLOCK_INLINE Bytes zip_low_bytes(Bytes a, Bytes b) { return _mm256_unpacklo_epi8(a, b); }
SOFTLOCK_INLINE Bytes zip_high_bytes(Bytes a, Bytes b) { return _mm256_unpackhi_epi8(a, b); }
SOFTLOCK_INLINE Bytes zip_low_pairs(Bytes a, Bytes b) { return _mm256_unpacklo_epi16(a, b); }
SOFTLOCK_INLINE Bytes zip_high_pairs(Bytes a, Bytes b) { return _mm256_unpackhi_epi16(a, b); }

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
