#pragma once

#define SOFTLOCK_XSIMD_ARCH xsimd::neon64
#include "kernels/cpu/primitives/xsimd.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

using Mask = Bytes;

SOFTLOCK_INLINE Bytes repeat_lane(const u8* from) { return load_bytes(from); }
SOFTLOCK_INLINE Bytes lookup(Bytes table, Bytes index) { return vqtbl1q_u8(table, index); }
SOFTLOCK_INLINE Bytes nibble_index(Bytes values) { return values & Bytes(0x8F); }
SOFTLOCK_INLINE Bytes high_nibble(Bytes values) { return vshrq_n_u8(values, 4); }
SOFTLOCK_INLINE Strips without(Strips a, Strips b) { return vbicq_u16(a, b); }
SOFTLOCK_INLINE u64 nonzero_words(const u64* from) { return u64{from[0] != 0} | u64{from[1] != 0} << 1; }
SOFTLOCK_INLINE Bytes bit_of_byte() { return vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201)); }

SOFTLOCK_INLINE u64 has_bit(Bytes values, Bytes bits) {
  uint8x16_t sums = vandq_u8(vtstq_u8(values, bits), bit_of_byte());
  for (int round = 0; round < 3; ++round) sums = vpaddq_u8(sums, sums);
  return vgetq_lane_u16(vreinterpretq_u16_u8(sums), 0);
}

SOFTLOCK_INLINE Mask expand(const u8* from) {
  return vtstq_u8(vcombine_u8(vdup_n_u8(from[0]), vdup_n_u8(from[1])), bit_of_byte());
}

SOFTLOCK_INLINE Mask no_mask() { return repeat_byte(0); }
SOFTLOCK_INLINE Bytes keep(Mask mask, Bytes values) { return values & mask; }
SOFTLOCK_INLINE Mask either(Mask a, Mask b) { return a | b; }
SOFTLOCK_INLINE Bytes choose(Mask mask, Bytes yes, Bytes no) { return vbslq_u8(mask, yes, no); }
SOFTLOCK_INLINE Bytes nudge(Bytes values, Mask up, Mask down) { return values - up + down; }

SOFTLOCK_INLINE Bytes zip_low_bytes(Bytes a, Bytes b) { return vzip1q_u8(a, b); }
SOFTLOCK_INLINE Bytes zip_high_bytes(Bytes a, Bytes b) { return vzip2q_u8(a, b); }
SOFTLOCK_INLINE Bytes zip_low_pairs(Bytes a, Bytes b) {
  return vreinterpretq_u8_u16(vzip1q_u16(vreinterpretq_u16_u8(a), vreinterpretq_u16_u8(b)));
}
SOFTLOCK_INLINE Bytes zip_high_pairs(Bytes a, Bytes b) {
  return vreinterpretq_u8_u16(vzip2q_u16(vreinterpretq_u16_u8(a), vreinterpretq_u16_u8(b)));
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
