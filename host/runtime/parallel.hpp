// Shares a batch out among threads. They are started for each call, since pools do not survive fork().
#pragma once

#include <cstddef>
#include <functional>

#include "softlock/batch.hpp"

namespace softlock::detail {

/// The cores that this process may use.
unsigned usable_cores();

/// How many of `threads` are worth starting for a batch.
unsigned useful_threads(const Shape& shape, unsigned threads);

/// Calls `work(thread, first, count)` for slices that cover the batch, on `threads` threads of which the
/// caller's is number 0. Rethrows the first exception, once all have stopped.
void for_each_slice(const Shape& shape, unsigned threads,
                    const std::function<void(unsigned, std::size_t, std::size_t)>& work);

}  // namespace softlock::detail
