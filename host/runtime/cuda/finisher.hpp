#pragma once

#include <deque>
#include <span>

#include "softlock/validator.hpp"

namespace softlock::detail::gpu {

/// Judges on the CPU the levels that the device has deferred. They are few and slow, so threads take them one
/// at a time.
class Finisher {
 public:
  /// The options must have their thread count filled in.
  Finisher(Legend legend, Options options) : legend_(std::move(legend)), options_(std::move(options)) {}

  void check(const Batch& batch, std::span<Verdict> verdicts);

 private:
  Legend legend_;
  Options options_;
  std::deque<Validator> validators_;  ///< One for each thread that has been needed.
};

}  // namespace softlock::detail::gpu
