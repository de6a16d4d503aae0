// The primitive layer: all that differs between instruction sets. Each one defines
//
//   Bytes, Words       vectors of 8-bit and of 64-bit values, with the usual operators
//   Mask               a truth value for each byte
//   load_bytes, load_words, store_words
//   repeat_lane(p)     the 16 bytes at p, in every 16-byte lane
//   repeat_quad(p)     the 4 bytes at p, all along the vector
//   lookup(t, i)       t[i] within each lane, for indices under 16; 0 for those of 128 and up
//   nibble_index(v)    an index that finds v's low nibble, or 0 from 128 up
//   high_nibble(v)
//   has_bit(v, b)      a bitboard of the bytes where v has the single bit that b has
//   expand(p)          a Mask from the bits at p
//   either(m, n), choose(m, yes, no)
//   nudge(v, up, down) v, plus 1 where `up`, less 1 where `down`
//   store_joined(...)  interleaves byte planes, lowest first, into 16-bit or 32-bit values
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
inline constexpr u32 vector_words = sizeof(Words) / sizeof(u64);

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
