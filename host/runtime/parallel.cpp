#include "host/runtime/parallel.hpp"

#ifdef __linux__
#include <sched.h>
#endif

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstdint>
#include <exception>
#include <thread>

#include "host/runtime/crew.hpp"

namespace softlock::detail {
namespace {

constexpr std::size_t tiles_per_slice = std::size_t{1} << 15;
constexpr std::size_t slices_per_thread = 4;  // Fewer take less time than starting the thread does.

/// A slice is sized to take about this long, but is at most so many times the first. That spreads what a
/// slice costs to set up, and still lets a caller notice Ctrl-C soon when the levels turn slow.
constexpr std::chrono::microseconds usual_slice{400};
constexpr std::size_t most_growth = 16;

/// Several threads end on short slices, and so end together. Shorter ones would leave the lanes half empty.
constexpr std::chrono::microseconds last_slice{60};

/// A helper leaves this much work to the caller, who would otherwise only wait for the helper to end.
constexpr std::chrono::microseconds time_to_end{20};

using Clock = std::chrono::steady_clock;

/// A power of two, to fill the labeller's groups. It fills the lanes too, unless that would leave few slices.
std::size_t least_slice(const Shape& shape, unsigned threads) {
  constexpr std::size_t most_lanes = 32;
  const std::size_t by_work = tiles_per_slice / std::max<std::size_t>(shape.area(), 64);
  const std::size_t by_lanes = std::min(most_lanes, shape.count / (4 * slices_per_thread * threads));
  return std::bit_floor(std::max({by_work, by_lanes, std::size_t{1}}));
}

}  // namespace

unsigned usable_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<unsigned>(CPU_COUNT(&allowed));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

unsigned useful_threads(const Shape& shape, unsigned threads) {
  const std::size_t by_work =
      shape.count * std::max<std::size_t>(shape.area(), 64) / (tiles_per_slice * slices_per_thread);
  return static_cast<unsigned>(std::clamp<std::size_t>(std::min(by_work, shape.count), 1, threads));
}

void for_each_slice(const Shape& shape, unsigned threads,
                    const std::function<void(unsigned, std::size_t, std::size_t)>& work) {
  const std::size_t least = least_slice(shape, threads);
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> finished = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
  const auto run = [&](unsigned thread) {
    try {
      for (std::size_t levels = least, first = 0; (first = next.fetch_add(levels)) < shape.count;) {
        const Clock::time_point began = Clock::now();
        work(thread, first, std::min(levels, shape.count - first));
        const Clock::duration taken = Clock::now() - began;
        const std::size_t left = shape.count - std::min(next.load(), shape.count);
        if (thread != 0 && taken * left < time_to_end * levels) break;
        const auto levels_in = [&](Clock::duration time) {
          return static_cast<std::size_t>(time * levels / (taken + Clock::duration(1)));
        };
        const std::size_t share =
            threads == 1 ? SIZE_MAX : std::max(left / (2 * std::size_t{threads}), levels_in(last_slice));
        levels =
            std::clamp(std::bit_floor(std::min(share, levels_in(usual_slice))), least, most_growth * least);
      }
    } catch (...) {
      next = shape.count;
      if (!failed.test_and_set()) failure = std::current_exception();
    }
    ++finished;
  };
  {
    Crew helpers;
    for (unsigned thread = 1; thread < threads && helpers.add([&run, thread] { run(thread); });) ++thread;
    run(0);
    // The last slices are about to end, and waking from a sleep would take longer than they do.
    const auto patience = Clock::now() + std::chrono::microseconds(100);
    while (finished <= helpers.size() && Clock::now() < patience) std::this_thread::yield();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace softlock::detail
