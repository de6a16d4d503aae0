// For any CPU: one 16-byte lane, in the compiler's own generic vectors.
#pragma once

#include "kernels/base.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

using Bytes = u8 __attribute__((vector_size(16)));
using Shorts = u16 __attribute__((vector_size(16)));
using Strips = u32 __attribute__((vector_size(16)));
using Words = u64 __attribute__((vector_size(16)));
using Mask = Bytes;

SOFTLOCK_INLINE Bytes bytes_of(u64 low, u64 high) { return reinterpret_cast<Bytes>(Words{low, high}); }

SOFTLOCK_INLINE Bytes load_bytes(const u8* from) { return load_as<Bytes>(from); }
SOFTLOCK_INLINE Strips load_strips(const void* from) { return load_as<Strips>(from); }
SOFTLOCK_INLINE void store_strips(void* to, Strips strips) { store_as(to, strips); }
SOFTLOCK_INLINE Shorts repeat_short(u16 value) { return Shorts{} + value; }
SOFTLOCK_INLINE Strips repeat_strip(u32 value) { return Strips{} + value; }
SOFTLOCK_INLINE Shorts without(Shorts a, Shorts b) { return a & ~b; }
SOFTLOCK_INLINE Strips without(Strips a, Strips b) { return a & ~b; }
SOFTLOCK_INLINE u64 nonzero_words(const u64* from) { return u64{from[0] != 0} | u64{from[1] != 0} << 1; }
SOFTLOCK_INLINE Bytes repeat_lane(const u8* from) { return load_bytes(from); }

template <class At>
SOFTLOCK_INLINE Bytes join_lanes(At at) {
  return load_bytes(reinterpret_cast<const u8*>(at(0)));
}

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

SOFTLOCK_INLINE u64 equal_bytes(Bytes a, Bytes b) {
  const Bytes weights = reinterpret_cast<Bytes>(a == b) & bit_of_byte();
  const auto sum = [&](size_t at) {
    return load_as<u64>(reinterpret_cast<const u8*>(&weights) + at) * 0x0101010101010101 >> 56;
  };
  return sum(0) | sum(8) << 8;
}

SOFTLOCK_INLINE u64 has_bit(Bytes values, Bytes bits) { return equal_bytes(values & bits, bits); }
SOFTLOCK_INLINE Mask where_bit(Bytes values, Bytes bits) {
  return reinterpret_cast<Mask>((values & bits) != 0);
}
SOFTLOCK_INLINE Bytes choose(Mask mask, Bytes yes, Bytes no) { return (yes & mask) | (no & ~mask); }
SOFTLOCK_INLINE Bytes nudge(Bytes values, Mask up, Mask down) { return values - up + down; }

SOFTLOCK_INLINE Shorts if_equal(Shorts a, Shorts b, Shorts value) {
  return reinterpret_cast<Shorts>(a == b) & value;
}
SOFTLOCK_INLINE Shorts unless_equal(Shorts a, Shorts b, Shorts value) {
  return without(value, reinterpret_cast<Shorts>(a == b));
}

template <class Batch>
SOFTLOCK_INLINE Batch where_any(Batch values) {
  return reinterpret_cast<Batch>(values != 0);
}
template <class Batch>
SOFTLOCK_INLINE Batch where_less(Batch a, Batch b) {
  return reinterpret_cast<Batch>(a < b);
}
template <class Batch>
SOFTLOCK_INLINE Batch least(Batch a, Batch b) {
  return a < b ? a : b;
}

SOFTLOCK_INLINE bool any_bit(Shorts values) {
  const auto words = reinterpret_cast<Words>(values);
  return (words[0] | words[1]) != 0;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
