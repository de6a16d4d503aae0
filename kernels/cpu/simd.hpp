// The primitive layer: all that differs between instruction sets. Each one defines
//
//   Bytes, Strips      vectors of 8-bit and of 16-bit values, with the usual operators
//   Mask               a truth value for each byte
//   load_bytes, store_bytes, load_strips, store_strips, repeat_strip
//   without(a, b)      the bits of a that b lacks
//   nonzero_words(p)   a bit for each 64-bit word of the vector at p that is not 0
//   repeat_lane(p)     the 16 bytes at p, in every 16-byte lane
//   repeat_byte(n)     the low byte of n, all along the vector
//   lookup(t, i)       t[i] within each lane, for indices under 16; 0 for those of 128 and up
//   nibble_index(v)    an index that finds v's low nibble, or 0 from 128 up
//   high_nibble(v)
//   has_bit(v, b)      a bitboard of the bytes where v has the single bit that b has
//   expand(p)          a Mask from the bits at p
//   no_mask(), either(m, n), choose(m, yes, no), keep(m, v)
//   nudge(v, up, down) v, plus 1 where `up`, less 1 where `down`
//   zip_{low,high}_{bytes,pairs}(a, b)   interleaves the halves of each lane
#pragma once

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

/// Interleaves byte planes, lowest first, into wider values. Canvas::cell() says where each one lands.
SOFTLOCK_INLINE void store_joined(u16* to, const Bytes (&planes)[2]) {
  store_bytes(reinterpret_cast<u8*>(to), zip_low_bytes(planes[0], planes[1]));
  store_bytes(reinterpret_cast<u8*>(to) + vector_bytes, zip_high_bytes(planes[0], planes[1]));
}

SOFTLOCK_INLINE void store_joined(u32* to, const Bytes (&planes)[3]) {
  const auto store_half = [](u32* at, Bytes low, Bytes high) {
    store_bytes(reinterpret_cast<u8*>(at), zip_low_pairs(low, high));
    store_bytes(reinterpret_cast<u8*>(at) + vector_bytes, zip_high_pairs(low, high));
  };
  store_half(to, zip_low_bytes(planes[0], planes[1]), zip_low_bytes(planes[2], repeat_byte(0)));
  store_half(to + vector_bytes / 2, zip_high_bytes(planes[0], planes[1]),
             zip_high_bytes(planes[2], repeat_byte(0)));
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
