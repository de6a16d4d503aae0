// Repairs the failing levels of a batch on one thread.
#pragma once

#include <functional>

#include "host/analysis/repair/draft.hpp"

namespace softlock::detail {

/// The back end's first stages, for a batch of one level. See Pipeline.
struct Stages {
  std::function<void(const Batch&, TileCode*)> decode;
  std::function<void(const Batch&, u32*)> label;
};

class Repairer {
 public:
  Repairer(const Legend& legend, const Options& options, Stages stages);

  /// Each Repair::before has been filled in, and nothing else.
  void repair(const Batch& batch, std::span<Repair> repairs);

 private:
  Validator validator_;
  Stages stages_;
};

}  // namespace softlock::detail
