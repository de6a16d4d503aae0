#pragma once

#define SOFTLOCK_XSIMD_ARCH xsimd::avx2
#include "kernels/cpu/primitives/xsimd.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

using Mask = Bytes;

SOFTLOCK_INLINE Bytes repeat_lane(const u8* from) {
  return _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
}
SOFTLOCK_INLINE Bytes repeat_quad(const void* from) { return _mm256_set1_epi32(load_as<int>(from)); }
SOFTLOCK_INLINE Bytes lookup(Bytes table, Bytes index) { return _mm256_shuffle_epi8(table, index); }
SOFTLOCK_INLINE Bytes nibble_index(Bytes values) { return values; }
SOFTLOCK_INLINE Bytes high_nibble(Bytes values) { return Bytes(_mm256_srli_epi16(values, 4)) & Bytes(15); }

SOFTLOCK_INLINE u64 has_bit(Bytes values, Bytes bits) {
  return static_cast<u32>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(values & bits, bits)));
}

SOFTLOCK_INLINE Mask expand(const u8* from) {
  constexpr long long ones = 0x0101010101010101;
  const Bytes bits = _mm256_set1_epi64x(static_cast<long long>(0x8040201008040201));
  return _mm256_cmpeq_epi8(lookup(repeat_quad(from), _mm256_setr_epi64x(0, ones, 2 * ones, 3 * ones)) & bits,
                           bits);
}

SOFTLOCK_INLINE Mask either(Mask a, Mask b) { return a | b; }
SOFTLOCK_INLINE Bytes choose(Mask mask, Bytes yes, Bytes no) { return _mm256_blendv_epi8(no, yes, mask); }
SOFTLOCK_INLINE Bytes nudge(Bytes values, Mask up, Mask down) { return values - up + down; }

/// Stores the first lanes of `a` and `b` at `to`, and their second lanes `gap` vectors further on.
SOFTLOCK_INLINE void store_lanes(void* to, size_t gap, __m256i a, __m256i b) {
  _mm256_storeu_si256(static_cast<__m256i*>(to), _mm256_permute2x128_si256(a, b, 0x20));
  _mm256_storeu_si256(static_cast<__m256i*>(to) + gap, _mm256_permute2x128_si256(a, b, 0x31));
}

SOFTLOCK_INLINE void store_joined(u16* to, const Bytes (&planes)[2]) {
  store_lanes(to, 1, _mm256_unpacklo_epi8(planes[0], planes[1]), _mm256_unpackhi_epi8(planes[0], planes[1]));
}

SOFTLOCK_INLINE void store_joined(u32* to, const Bytes (&planes)[3]) {
  const auto store_half = [](u32* at, __m256i low, __m256i high) {
    store_lanes(at, 2, _mm256_unpacklo_epi16(low, high), _mm256_unpackhi_epi16(low, high));
  };
  store_half(to, _mm256_unpacklo_epi8(planes[0], planes[1]), _mm256_unpacklo_epi8(planes[2], Bytes(0)));
  store_half(to + 8, _mm256_unpackhi_epi8(planes[0], planes[1]), _mm256_unpackhi_epi8(planes[2], Bytes(0)));
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
