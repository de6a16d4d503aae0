// Repairs the failing levels of a batch on one thread.
#pragma once

#include <memory>

#include "host/analysis/repair/draft.hpp"

namespace softlock::detail {

/// The legend with no edit that adds or removes a start, or a goal, if the caller places those.
Legend with_fixed_ends(const Legend& legend, bool start, bool goals);

class Repairer {
 public:
  Repairer(const Legend& legend, const Options& options, Stages stages);
  ~Repairer();

  /// Each Repair::before has been filled in, and nothing else.
  void repair(const Batch& batch, std::span<Repair> repairs);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace softlock::detail
