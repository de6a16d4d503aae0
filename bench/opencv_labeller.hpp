// The baseline: OpenCV's connectedComponents, which only labels.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "softlock/validator.hpp"

namespace softlock::bench {

class OpenCvLabeller {
 public:
  /// Prepares a mask of the tiles that zones are made of, and the label image, so that neither is timed.
  OpenCvLabeller(const Legend& legend, const Batch& batch);

  /// Labels each level, 4-connected, on one thread.
  void count_zones(std::span<std::uint32_t> counts);

  static std::string version();

 private:
  Shape shape_;
  std::vector<std::uint8_t> masks_;
  std::vector<std::int32_t> labels_;
};

}  // namespace softlock::bench
