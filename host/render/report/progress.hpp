#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace softlock::report {

/// A line on standard error that counts levels. It appears only on a terminal, once a run has proved long.
class Progress {
 public:
  /// Pass false where the run's own output goes to the terminal as it is made.
  explicit Progress(bool wanted);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void show(std::uint64_t levels, std::optional<double> share);

  /// Erases the line, if any is shown, so that a message can take its place. Any thread may call it.
  static void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_ = start_ + std::chrono::milliseconds(500);
};

}  // namespace softlock::report
