// One fault may break several rules: the misplaced key of `GA.S>.a` breaks `downstream`, `unwinnable` and
// `unreachable`. Faults that blame the same thing count as one.
#pragma once

#include <span>

#include "host/analysis/explain/fault.hpp"

namespace softlock::detail {

/// Two sorts of culprit are not spots. The lack of any win is no_win_culprit, and a region is region_culprit
/// + 1 + its label.
inline constexpr u32 region_culprit = u32{1} << 31;
inline constexpr u32 no_win_culprit = region_culprit;

/// Why one rule is broken.
struct Diagnosed {
  Rules rule;
  Fault fault;
  std::vector<u32> culprits;  ///< The spots of the locks and obstacles that are to blame, or the above.
};

/// The culprits that a fault names itself.
std::vector<u32> culprits_of(const Fault& fault);

/// The barrier that a fault is or has, or null.
const fault::Barrier* barrier_of(const Fault& fault);

/// For each fault, the rule of the one that is told in its place, or 0.
std::vector<Rules> find_repeats(std::span<const Diagnosed> faults);

}  // namespace softlock::detail
