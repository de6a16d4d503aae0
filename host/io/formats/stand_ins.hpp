// Readers stand in for malformed levels with a batch of unknown codes. It gets verdicts, and nothing more may
// be asked of it: it has no characters or ids to name tiles by, and its size is not always the level's.
#pragma once

#include <algorithm>

#include "softlock/files.hpp"

namespace softlock::io {

/// Calls `visit(batch, first)` for each of a chunk's batches but the stand-ins. `first` is its first level's
/// index.
template <class Visit>
void for_each_grid_batch(const Chunk& chunk, Visit visit) {
  const auto malformed_from = [&](std::size_t level) {
    return std::ranges::lower_bound(chunk.malformed, level, {}, &Chunk::Malformed::level);
  };
  std::size_t first = 0;
  for (const Batch& batch : chunk.batches) {
    const std::size_t count = shape_of(batch).count;
    const auto malformed = static_cast<std::size_t>(malformed_from(first + count) - malformed_from(first));
    if (count == 0 || malformed != count) visit(batch, first);
    first += count;
  }
}

}  // namespace softlock::io
