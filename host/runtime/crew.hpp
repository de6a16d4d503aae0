// The one way in which threads are started.
#pragma once

#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace softlock::detail {

/// Threads that help the calling one, and that end before the crew does. The work must not depend on how many
/// there are, and must not throw.
class Crew {
 public:
  /// Returns false if the system allows no more.
  template <class Work>
  bool add(Work work) {
    try {
      threads_.emplace_back(std::move(work));
      return true;
    } catch (const std::system_error&) {
      return false;
    }
  }

  [[nodiscard]] std::size_t size() const { return threads_.size(); }
  void join() { threads_.clear(); }

 private:
  std::vector<std::jthread> threads_;
};

}  // namespace softlock::detail
