// Floating-point scores compared as integers, which serves every format alike and needs no conversion.
#pragma once

#include <type_traits>

#include "kernels/base.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// An IEEE-style format, read as the signed integer `Bits`. `Infinity` is the pattern of that value.
template <class Integer, Integer Infinity>
struct ScoreFormat {
  using Bits = Integer;

  SOFTLOCK_INLINE static Bits magnitude(Bits bits) {
    return static_cast<Bits>(bits & static_cast<Bits>(static_cast<std::make_unsigned_t<Bits>>(-1) >> 1));
  }
  SOFTLOCK_INLINE static bool is_nan(Bits bits) { return magnitude(bits) > Infinity; }

  /// Ranks are ordered as the scores are, and both zeros have the same one.
  SOFTLOCK_INLINE static Bits rank(Bits bits) {
    return bits < 0 ? static_cast<Bits>(-magnitude(bits)) : bits;
  }
};

using Float16 = ScoreFormat<std::int16_t, 0x7C00>;
using BFloat16 = ScoreFormat<std::int16_t, 0x7F80>;
using Float32 = ScoreFormat<std::int32_t, 0x7F800000>;
using Float64 = ScoreFormat<std::int64_t, 0x7FF0000000000000>;

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
