// Turns sparse bitboards into lists of bit indices, with few branches that depend on the bits.
#pragma once

#include "kernels/cpu/buffer.hpp"
#include "kernels/cpu/simd.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

struct Indices {
  u32* values;
  u32 count;
};

/// Writes a word's first `Burst` indices whether it has them or not. Adds the words that had any to `busy`.
template <u32 Burst>
SOFTLOCK_INLINE u32 write_indices(const u64* words, u32 count, u32* values, u32& busy) {
  u32* next = values;
  for (size_t first = 0; first < count; first += 64) {
    u64 occupied = 0;
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < 64; i += vector_bytes / 8) occupied |= nonzero_words(words + first + i) << i;
    occupied &= low_bits(count - first);
    busy += count_bits(occupied);
    for (; occupied != 0; occupied &= occupied - 1) {
      const size_t word = first + lowest_bit(occupied);
      u64 bits = words[word];
      u32* out = next;
      next += count_bits(bits);
      do {
        SOFTLOCK_UNROLL
        for (u32 i = 0; i < Burst; ++i) {
          out[i] = static_cast<u32>(word * 64) + lowest_bit_or_any(bits);
          bits &= bits - 1;
          keep_loop();
        }
        out += Burst;
      } while (bits != 0);
    }
  }
  return static_cast<u32>(next - values);
}

/// Lists the set bits in rising order. It reads up to 63 words past the last, and ignores them. The list may
/// be read 16 places past its end.
inline Indices list_bits(const u64* words, u32 count, BitListScratch& scratch) {
  u32* values = scratch.indices.reserve<u32>(size_t{count} * 64 + 16);
  u32 busy = 0;
  const u32 total = scratch.burst == 2   ? write_indices<2>(words, count, values, busy)
                    : scratch.burst == 4 ? write_indices<4>(words, count, values, busy)
                                         : write_indices<7>(words, count, values, busy);
  scratch.burst = 10 * total <= 13 * busy ? 2 : 10 * total <= 26 * busy ? 4 : 7;  // For the next call.
  return {values, total};
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
