// Seeded randomness. SOFTLOCK_SEED picks the seed, and SOFTLOCK_EFFORT multiplies the number of trials.
#pragma once

#include <cstdint>
#include <iterator>
#include <utility>

namespace softlock::test {

/// SplitMix64. Unlike the standard distributions, it gives the same numbers everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31);
  }

  int below(std::ptrdiff_t limit) { return static_cast<int>(bits() % static_cast<std::uint64_t>(limit)); }
  int between(int least, int most) { return least + below(most - least + 1); }
  bool percent(int chance) { return below(100) < chance; }

  template <class Range>
  auto pick(const Range& choices) {
    return *std::next(std::begin(choices), below(std::ssize(choices)));
  }

  template <class Range>
  void shuffle(Range& items) {
    for (auto left = std::ssize(items); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

/// The running test's own stream, whichever other tests run. Prints the seed.
Random test_random();

/// A number of trials, scaled by the effort. At least 1.
int trials(int usual);

}  // namespace softlock::test
