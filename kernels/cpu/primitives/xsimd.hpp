// The primitives that xsimd supplies. Define SOFTLOCK_XSIMD_ARCH first.
#pragma once

#include <xsimd/xsimd.hpp>

#include "kernels/base.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

using Bytes = xsimd::batch<u8, SOFTLOCK_XSIMD_ARCH>;
using Words = xsimd::batch<u64, SOFTLOCK_XSIMD_ARCH>;

SOFTLOCK_INLINE Bytes load_bytes(const u8* from) { return Bytes::load_unaligned(from); }
SOFTLOCK_INLINE Bytes repeat_byte(u32 value) { return Bytes(static_cast<u8>(value)); }
SOFTLOCK_INLINE void store_bytes(u8* to, Bytes bytes) { bytes.store_unaligned(to); }
SOFTLOCK_INLINE Words load_words(const u64* from) { return Words::load_unaligned(from); }
SOFTLOCK_INLINE void store_words(u64* to, Words words) { words.store_unaligned(to); }

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
