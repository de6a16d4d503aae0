// Needs only F, CD, BW, DQ and VL, which every AVX-512 server has.
#pragma once

#define SOFTLOCK_XSIMD_ARCH xsimd::avx512bw

// GCC 12 warns of the deliberately undefined vectors in its own shifts.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop

#include "kernels/cpu/primitives/xsimd.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

using Mask = __mmask64;

SOFTLOCK_INLINE Bytes repeat_lane(const u8* from) {
  return _mm512_maskz_broadcast_i32x4(0xFFFF, _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)));
}

template <class At>
SOFTLOCK_INLINE Bytes join_lanes(At at) {
  const auto half = [&](u32 lane) SOFTLOCK_LAMBDA {
    return _mm256_set_m128i(load_as<__m128i>(at(lane + 1)), load_as<__m128i>(at(lane)));
  };
  return _mm512_inserti64x4(_mm512_castsi256_si512(half(0)), half(2), 1);
}

SOFTLOCK_INLINE Bytes lookup(Bytes table, Bytes index) { return _mm512_shuffle_epi8(table, index); }
SOFTLOCK_INLINE Bytes nibble_index(Bytes values) { return values; }
SOFTLOCK_INLINE Bytes high_nibble(Bytes values) { return Bytes(_mm512_srli_epi16(values, 4)) & Bytes(15); }

template <class Batch>
SOFTLOCK_INLINE Batch without(Batch a, Batch b) {
  return a & ~b;
}

SOFTLOCK_INLINE Shorts with_both(Shorts a, Shorts b, Shorts c) {
  return _mm512_ternarylogic_epi32(a, b, c, 0xF8);
}
SOFTLOCK_INLINE Strips with_both(Strips a, Strips b, Strips c) {
  return _mm512_ternarylogic_epi32(a, b, c, 0xF8);
}

SOFTLOCK_INLINE u64 nonzero_words(const u64* from) {
  return _mm512_test_epi64_mask(load_strips(from), load_strips(from));
}
SOFTLOCK_INLINE u64 equal_bytes(Bytes a, Bytes b) { return _mm512_cmpeq_epi8_mask(a, b); }
SOFTLOCK_INLINE u64 has_bit(Bytes values, Bytes bits) { return _mm512_test_epi8_mask(values, bits); }
SOFTLOCK_INLINE Mask where_bit(Bytes values, Bytes bits) { return _mm512_test_epi8_mask(values, bits); }
SOFTLOCK_INLINE Bytes choose(Mask mask, Bytes yes, Bytes no) { return _mm512_mask_mov_epi8(no, mask, yes); }

SOFTLOCK_INLINE Bytes nudge(Bytes values, Mask up, Mask down) {
  const __m512i raised = _mm512_mask_add_epi8(values, up, values, Bytes(1));
  return _mm512_mask_sub_epi8(raised, down, raised, Bytes(1));
}

SOFTLOCK_INLINE Shorts if_equal(Shorts a, Shorts b, Shorts value) {
  return _mm512_maskz_mov_epi16(_mm512_cmpeq_epi16_mask(a, b), value);
}
SOFTLOCK_INLINE Shorts unless_equal(Shorts a, Shorts b, Shorts value) {
  return _mm512_maskz_mov_epi16(_mm512_cmpneq_epi16_mask(a, b), value);
}
SOFTLOCK_INLINE bool any_bit(Shorts values) { return _mm512_test_epi32_mask(values, values) != 0; }

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
