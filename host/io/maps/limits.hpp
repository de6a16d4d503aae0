// Limits on editors' files, which docs/formats.md lists. Together they keep a run under 1 GB.
#pragma once

#include <cstdint>

#include "host/io/formats/grid.hpp"

namespace softlock::maps {

using io::Fault;

inline constexpr std::size_t max_depth = 200;
inline constexpr std::size_t max_nodes = 4'000'000;

/// A quantity that is used up. Past its limit, it throws a Fault.
class Allowance {
 public:
  /// For a level's layers, objects and tilesets once they are decoded, in bytes.
  static Allowance memory() {
    return {std::uint64_t{300} << 20,
            "its layers and objects take over 300 MB when decoded, which is the limit"};
  }

  /// For a whole project, in cells painted and bytes read: a few seconds' work.
  static Allowance work() {
    return {std::uint64_t{1} << 29,
            "its levels and objects cover over 500 million cells in all, which is the limit"};
  }

  /// Each file of a project earns more work, so that a large one is limited only by its size.
  void earn(std::uint64_t file_bytes) { left_ += 16 * file_bytes; }

  void spend(std::uint64_t amount) {
    if (amount > left_) throw Fault(cause_);
    left_ -= amount;
  }

 private:
  Allowance(std::uint64_t limit, const char* cause) : left_(limit), cause_(cause) {}

  std::uint64_t left_;
  const char* cause_;
};

}  // namespace softlock::maps
