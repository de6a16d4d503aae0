// Storage that the judge's caller supplies.
#pragma once

#include "kernels/base.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Hands out pieces of one 8-byte-aligned block. Copy it to give pieces back.
class Arena {
  using Address = std::uintptr_t;

 public:
  SOFTLOCK_INLINE Arena(void* block, size_t bytes)
      : next_(reinterpret_cast<Address>(block)), end_(next_ + bytes) {}

  /// Room for `count` values. If there is none, ran_out() becomes true and the piece must not be used.
  template <class T>
  SOFTLOCK_INLINE T* take(size_t count) {
    T* piece =
        reinterpret_cast<T*>(next_);  // NOLINT(performance-no-int-to-ptr): a pointer may not pass the end.
    next_ += ceil_div(count * sizeof(T), 8) * 8;
    return piece;
  }

  [[nodiscard]] SOFTLOCK_INLINE bool ran_out() const { return next_ > end_; }
  [[nodiscard]] SOFTLOCK_INLINE size_t left() const { return ran_out() ? 0 : end_ - next_; }

 private:
  Address next_;
  Address end_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
