// Storage that the judge's caller supplies.
#pragma once

#include "kernels/base.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Hands out pieces of one 8-byte-aligned block. Copy it to give pieces back.
class Arena {
 public:
  SOFTLOCK_INLINE Arena(void* block, size_t bytes) : next_(static_cast<u8*>(block)), left_(bytes) {}

  /// Room for `count` values. If there is none, ran_out() becomes true and the piece must not be used.
  template <class T>
  SOFTLOCK_INLINE T* take(size_t count) {
    T* piece = reinterpret_cast<T*>(next_);
    const size_t bytes = ceil_div(count * sizeof(T), 8) * 8;
    if (bytes > left_) {
      ran_out_ = true;
    } else {
      next_ += bytes;
      left_ -= bytes;
    }
    return piece;
  }

  [[nodiscard]] SOFTLOCK_INLINE size_t left() const { return left_; }
  [[nodiscard]] SOFTLOCK_INLINE bool ran_out() const { return ran_out_; }

 private:
  u8* next_;
  size_t left_;
  bool ran_out_ = false;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
