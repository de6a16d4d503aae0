#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "softlock/files.hpp"
#include "softlock/pool.hpp"

namespace softlock::python {

/// The result of a call, in host memory.
struct Verdicts {
  std::vector<Verdict> levels;
  std::string first_invalid;  ///< The index, place and cause of the first invalid level.

  /// Makes room for `count` more levels, and calls `judge(verdicts)` to fill it. `why_invalid` takes an index
  /// among those.
  template <class Judge, class WhyInvalid>
  void append(std::size_t count, Judge judge, WhyInvalid why_invalid) {
    const std::size_t before = levels.size();
    levels.resize(before + count);
    const std::span<Verdict> added = std::span(levels).subspan(before);
    judge(added);
    if (!first_invalid.empty()) return;
    const auto index =
        static_cast<std::size_t>(std::ranges::find(added, Status::invalid, &Verdict::status) - added.begin());
    if (index != count) first_invalid = "level " + std::to_string(before + index) + ": " + why_invalid(index);
  }
};

/// Appends the verdicts on a chunk. It needs no GIL.
void check_chunk(const ValidatorPool& pool, const Chunk& chunk, Verdicts& verdicts,
                 const ValidatorPool::Poll& poll);

}  // namespace softlock::python
