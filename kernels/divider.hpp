#pragma once

#include "kernels/base.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Divides numbers under 2^24 by a fixed one, with a multiplication. Quotients must be under 2^15.
class Divider {
 public:
  SOFTLOCK_INLINE explicit Divider(u32 divisor) : inverse_(bit(48) / divisor + 1) {}
  SOFTLOCK_INLINE u32 operator()(u32 value) const { return static_cast<u32>(value * inverse_ >> 48); }

 private:
  u64 inverse_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
