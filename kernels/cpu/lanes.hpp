// The lane type of host/graph/lanes/ for a CPU: a 16-bit value for each level, in one vector.
#pragma once

#include "kernels/cpu/simd.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

struct Lanes {
  static constexpr u32 count = vector_bytes / 2;

  Shorts shorts;

  Lanes() = default;
  SOFTLOCK_INLINE explicit Lanes(u32 value) : shorts(repeat_short(static_cast<u16>(value))) {}
  SOFTLOCK_INLINE explicit Lanes(Shorts values) : shorts(values) {}

  SOFTLOCK_INLINE Lanes operator&(Lanes other) const { return Lanes(shorts & other.shorts); }
  SOFTLOCK_INLINE Lanes operator|(Lanes other) const { return Lanes(shorts | other.shorts); }
  SOFTLOCK_INLINE Lanes operator^(Lanes other) const { return Lanes(shorts ^ other.shorts); }
  SOFTLOCK_INLINE Lanes operator+(Lanes other) const { return Lanes(shorts + other.shorts); }
  SOFTLOCK_INLINE Lanes operator-(Lanes other) const { return Lanes(shorts - other.shorts); }
  SOFTLOCK_INLINE Lanes operator*(Lanes other) const { return Lanes(shorts * other.shorts); }
  SOFTLOCK_INLINE Lanes operator>>(int by) const { return Lanes(shorts >> by); }
};

SOFTLOCK_INLINE Lanes without(Lanes a, Lanes b) { return Lanes(without(a.shorts, b.shorts)); }
SOFTLOCK_INLINE Lanes if_equal(Lanes a, Lanes b, Lanes value) {
  return Lanes(if_equal(a.shorts, b.shorts, value.shorts));
}
SOFTLOCK_INLINE Lanes if_none(Lanes test, Lanes value) { return if_equal(test, Lanes(0), value); }
SOFTLOCK_INLINE Lanes if_any(Lanes test, Lanes value) {
  return Lanes(unless_equal(test.shorts, repeat_short(0), value.shorts));
}
SOFTLOCK_INLINE Lanes if_less(Lanes a, Lanes b, Lanes value) {
  return if_any((a - b) & Lanes(0x8000), value);
}
SOFTLOCK_INLINE bool any(Lanes set) { return any_bit(set.shorts); }

SOFTLOCK_INLINE Lanes count_bits(Lanes set) {
  set = set - ((set >> 1) & Lanes(0x5555));
  set = (set & Lanes(0x3333)) + ((set >> 2) & Lanes(0x3333));
  return (((set + (set >> 4)) & Lanes(0x0F0F)) * Lanes(0x0101)) >> 8;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
