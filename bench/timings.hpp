// Times functions with Google Benchmark, and keeps the best repetition of each.
#pragma once

#include <functional>
#include <limits>
#include <map>
#include <string>

namespace softlock::bench {

/// Nanoseconds a level. It is infinite for what a filter left out.
struct Time {
  double cpu = std::numeric_limits<double>::infinity();
  double wall = std::numeric_limits<double>::infinity();
};

class Timings {
 public:
  /// Adds a function that handles `levels` levels. The reference that is returned holds its time after run().
  const Time& add(const std::string& name, std::size_t levels, const std::function<void()>& function);

  void run();

 private:
  struct Entry {
    std::size_t levels = 0;
    Time best{};
  };
  class Collector;

  std::map<std::string, Entry> entries_;
};

}  // namespace softlock::bench
