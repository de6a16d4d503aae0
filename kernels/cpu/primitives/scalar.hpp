// For any CPU: one 16-byte lane, in the compiler's own generic vectors.
#pragma once

#include <utility>

#include "kernels/base.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

using Bytes = u8 __attribute__((vector_size(16)));
using Strips = u16 __attribute__((vector_size(16)));
using Mask = Bytes;

SOFTLOCK_INLINE Bytes bytes_of(u64 low, u64 high) {
  using Pair = u64 __attribute__((vector_size(16)));
  return reinterpret_cast<Bytes>(Pair{low, high});
}

SOFTLOCK_INLINE Bytes load_bytes(const u8* from) { return load_as<Bytes>(from); }
SOFTLOCK_INLINE Strips load_strips(const void* from) { return load_as<Strips>(from); }
SOFTLOCK_INLINE void store_strips(void* to, Strips strips) { store_as(to, strips); }
SOFTLOCK_INLINE Strips repeat_strip(u16 value) { return Strips{} + value; }
SOFTLOCK_INLINE Strips without(Strips a, Strips b) { return a & ~b; }
SOFTLOCK_INLINE u64 nonzero_words(const u64* from) { return u64{from[0] != 0} | u64{from[1] != 0} << 1; }
SOFTLOCK_INLINE Bytes repeat_lane(const u8* from) { return load_bytes(from); }

SOFTLOCK_INLINE Bytes repeat_byte(u32 value) { return Bytes{} + static_cast<u8>(value); }
SOFTLOCK_INLINE void store_bytes(u8* to, Bytes bytes) { store_as(to, bytes); }

SOFTLOCK_INLINE Bytes lookup(Bytes table, Bytes index) {
  // From memory, each byte is one load. Left in registers, each would be extracted anew.
  u8 entries[16];
  u8 nibbles[16];
  store_as(entries, table);
  store_as<Bytes>(nibbles, index & 15);
  asm("" : "+m"(entries), "+m"(nibbles));
  u64 halves[2] = {};
  SOFTLOCK_UNROLL
  for (u32 i = 0; i < 8; ++i) {
    halves[0] |= u64{entries[nibbles[i]]} << 8 * i;
    halves[1] |= u64{entries[nibbles[i + 8]]} << 8 * i;
  }
  return bytes_of(halves[0], halves[1]) & reinterpret_cast<Bytes>(index < 128);
}

SOFTLOCK_INLINE Bytes nibble_index(Bytes values) { return values; }
SOFTLOCK_INLINE Bytes high_nibble(Bytes values) { return values >> 4; }
SOFTLOCK_INLINE Bytes bit_of_byte() { return bytes_of(0x8040201008040201, 0x8040201008040201); }

SOFTLOCK_INLINE u64 has_bit(Bytes values, Bytes bits) {
  const Bytes weights = reinterpret_cast<Bytes>((values & bits) != 0) & bit_of_byte();
  const auto sum = [&](size_t at) {
    return load_as<u64>(reinterpret_cast<const u8*>(&weights) + at) * 0x0101010101010101 >> 56;
  };
  return sum(0) | sum(8) << 8;
}

SOFTLOCK_INLINE Mask expand(const u8* from) {
  constexpr u64 ones = 0x0101010101010101;
  return reinterpret_cast<Mask>((bytes_of(from[0] * ones, from[1] * ones) & bit_of_byte()) != 0);
}

SOFTLOCK_INLINE Mask no_mask() { return repeat_byte(0); }
SOFTLOCK_INLINE Bytes keep(Mask mask, Bytes values) { return values & mask; }
SOFTLOCK_INLINE Mask either(Mask a, Mask b) { return a | b; }
SOFTLOCK_INLINE Bytes choose(Mask mask, Bytes yes, Bytes no) { return (yes & mask) | (no & ~mask); }
SOFTLOCK_INLINE Bytes nudge(Bytes values, Mask up, Mask down) { return values - up + down; }

/// Takes `Size` bytes from `a` and from `b` in turn, beginning at byte `From`.
template <u32 Size, u32 From, u32... I>
SOFTLOCK_INLINE Bytes zip(Bytes a, Bytes b, std::integer_sequence<u32, I...> /*bytes*/) {
  return __builtin_shufflevector(a, b, (I / Size % 2 * 16 + From + I / Size / 2 * Size + I % Size)...);
}

template <u32 Size, u32 From>
SOFTLOCK_INLINE Bytes zip(Bytes a, Bytes b) {
  return zip<Size, From>(a, b, std::make_integer_sequence<u32, 16>{});
}

SOFTLOCK_INLINE Bytes zip_low_bytes(Bytes a, Bytes b) { return zip<1, 0>(a, b); }
SOFTLOCK_INLINE Bytes zip_high_bytes(Bytes a, Bytes b) { return zip<1, 8>(a, b); }
SOFTLOCK_INLINE Bytes zip_low_pairs(Bytes a, Bytes b) { return zip<2, 0>(a, b); }
SOFTLOCK_INLINE Bytes zip_high_pairs(Bytes a, Bytes b) { return zip<2, 8>(a, b); }

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
