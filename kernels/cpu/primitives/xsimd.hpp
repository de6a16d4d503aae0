// The primitives that xsimd supplies. Define SOFTLOCK_XSIMD_ARCH first.
#pragma once

#include <xsimd/xsimd.hpp>

#include "kernels/base.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

using Bytes = xsimd::batch<u8, SOFTLOCK_XSIMD_ARCH>;
using Shorts = xsimd::batch<u16, SOFTLOCK_XSIMD_ARCH>;
using Strips = xsimd::batch<u32, SOFTLOCK_XSIMD_ARCH>;

SOFTLOCK_INLINE Bytes load_bytes(const u8* from) { return Bytes::load_unaligned(from); }
SOFTLOCK_INLINE Bytes repeat_byte(u32 value) { return Bytes(static_cast<u8>(value)); }
SOFTLOCK_INLINE void store_bytes(u8* to, Bytes bytes) { bytes.store_unaligned(to); }
SOFTLOCK_INLINE Shorts repeat_short(u16 value) { return Shorts::broadcast(value); }
SOFTLOCK_INLINE Strips repeat_strip(u32 value) { return Strips::broadcast(value); }

template <class Batch>
SOFTLOCK_INLINE Batch where_any(Batch values) {
  return xsimd::select(values == Batch(0), Batch(0), ~Batch(0));
}
template <class Batch>
SOFTLOCK_INLINE Batch where_less(Batch a, Batch b) {
  return xsimd::select(a < b, ~Batch(0), Batch(0));
}
template <class Batch>
SOFTLOCK_INLINE Batch least(Batch a, Batch b) {
  return xsimd::min(a, b);
}

// The memory is 64-bit words, so these copy bytes.
SOFTLOCK_INLINE Strips load_strips(const void* from) {
  Strips strips;
  memcpy(&strips.data, from, sizeof strips);
  return strips;
}
SOFTLOCK_INLINE void store_strips(void* to, Strips strips) { memcpy(to, &strips.data, sizeof strips); }

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
