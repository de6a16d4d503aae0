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
SOFTLOCK_INLINE Bytes lookup(Bytes table, Bytes index) { return _mm512_shuffle_epi8(table, index); }
SOFTLOCK_INLINE Bytes nibble_index(Bytes values) { return values; }
SOFTLOCK_INLINE Bytes high_nibble(Bytes values) { return Bytes(_mm512_srli_epi16(values, 4)) & Bytes(15); }
SOFTLOCK_INLINE Strips without(Strips a, Strips b) { return a & ~b; }
SOFTLOCK_INLINE u64 nonzero_words(const u64* from) {
  return _mm512_test_epi64_mask(load_strips(from), load_strips(from));
}
SOFTLOCK_INLINE u64 has_bit(Bytes values, Bytes bits) { return _mm512_test_epi8_mask(values, bits); }
SOFTLOCK_INLINE Mask expand(const u8* from) { return load_as<Mask>(from); }
SOFTLOCK_INLINE Mask no_mask() { return 0; }
SOFTLOCK_INLINE Bytes keep(Mask mask, Bytes values) { return _mm512_maskz_mov_epi8(mask, values); }
SOFTLOCK_INLINE Mask either(Mask a, Mask b) { return _kor_mask64(a, b); }
SOFTLOCK_INLINE Bytes choose(Mask mask, Bytes yes, Bytes no) { return _mm512_mask_blend_epi8(mask, no, yes); }

SOFTLOCK_INLINE Bytes nudge(Bytes values, Mask up, Mask down) {
  const __m512i raised = _mm512_mask_add_epi8(values, up, values, Bytes(1));
  return _mm512_mask_sub_epi8(raised, down, raised, Bytes(1));
}

SOFTLOCK_INLINE Bytes zip_low_bytes(Bytes a, Bytes b) { return _mm512_unpacklo_epi8(a, b); }
SOFTLOCK_INLINE Bytes zip_high_bytes(Bytes a, Bytes b) { return _mm512_unpackhi_epi8(a, b); }
SOFTLOCK_INLINE Bytes zip_low_pairs(Bytes a, Bytes b) { return _mm512_unpacklo_epi16(a, b); }
SOFTLOCK_INLINE Bytes zip_high_pairs(Bytes a, Bytes b) { return _mm512_unpackhi_epi16(a, b); }

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
