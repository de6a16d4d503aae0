// Needs only F, CD, BW, DQ and VL, which every AVX-512 server has.
#pragma once

#define SOFTLOCK_XSIMD_ARCH xsimd::avx512bw
#include "kernels/cpu/primitives/xsimd.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

using Mask = __mmask64;

SOFTLOCK_INLINE Bytes repeat_lane(const u8* from) {
  return _mm512_maskz_broadcast_i32x4(0xFFFF, _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
}
SOFTLOCK_INLINE Bytes repeat_quad(const void* from) { return _mm512_set1_epi32(load_as<int>(from)); }
SOFTLOCK_INLINE Bytes lookup(Bytes table, Bytes index) { return _mm512_shuffle_epi8(table, index); }
SOFTLOCK_INLINE Bytes nibble_index(Bytes values) { return values; }
SOFTLOCK_INLINE Bytes high_nibble(Bytes values) { return Bytes(_mm512_srli_epi16(values, 4)) & Bytes(15); }
SOFTLOCK_INLINE u64 has_bit(Bytes values, Bytes bits) { return _mm512_test_epi8_mask(values, bits); }
SOFTLOCK_INLINE Mask expand(const u8* from) { return load_as<Mask>(from); }
SOFTLOCK_INLINE Mask either(Mask a, Mask b) { return _kor_mask64(a, b); }
SOFTLOCK_INLINE Bytes choose(Mask mask, Bytes yes, Bytes no) { return _mm512_mask_blend_epi8(mask, no, yes); }

SOFTLOCK_INLINE Bytes nudge(Bytes values, Mask up, Mask down) {
  const __m512i raised = _mm512_mask_add_epi8(values, up, values, Bytes(1));
  return _mm512_mask_sub_epi8(raised, down, raised, Bytes(1));
}

/// Takes lanes from `a` and `b` in turn: from their first halves, or from their second.
template <int Half>
SOFTLOCK_INLINE __m512i zip_lanes(__m512i a, __m512i b) {
  constexpr int at = 4 * Half;
  return _mm512_permutex2var_epi64(
      a, _mm512_set_epi64(at + 11, at + 10, at + 3, at + 2, at + 9, at + 8, at + 1, at), b);
}

SOFTLOCK_INLINE void store_joined(u16* to, const Bytes (&planes)[2]) {
  const __m512i low = _mm512_unpacklo_epi8(planes[0], planes[1]);
  const __m512i high = _mm512_unpackhi_epi8(planes[0], planes[1]);
  _mm512_storeu_si512(to, zip_lanes<0>(low, high));
  _mm512_storeu_si512(to + 32, zip_lanes<1>(low, high));
}

SOFTLOCK_INLINE void store_joined(u32* to, const Bytes (&planes)[3]) {
  const auto store_half = [](u32* at, __m512i low, __m512i high) {
    const __m512i first = _mm512_unpacklo_epi16(low, high);
    const __m512i second = _mm512_unpackhi_epi16(low, high);
    _mm512_storeu_si512(at, zip_lanes<0>(first, second));
    _mm512_storeu_si512(at + 16, zip_lanes<1>(first, second));
  };
  const __m512i low[] = {_mm512_unpacklo_epi8(planes[0], planes[1]),
                         _mm512_unpackhi_epi8(planes[0], planes[1])};
  const __m512i high[] = {_mm512_unpacklo_epi8(planes[2], Bytes(0)),
                          _mm512_unpackhi_epi8(planes[2], Bytes(0))};
  store_half(to, zip_lanes<0>(low[0], low[1]), zip_lanes<0>(high[0], high[1]));
  store_half(to + 32, zip_lanes<1>(low[0], low[1]), zip_lanes<1>(high[0], high[1]));
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
