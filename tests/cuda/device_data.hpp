// Test data on a device, real or emulated.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "host/runtime/cuda/runtime.hpp"
#include "softlock/cuda.hpp"
#include "softlock/generate.hpp"

namespace softlock::test {

namespace gpu = detail::gpu;

/// An allocation of exactly its values' size.
template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t count) : count_(count) { memory_.reserve<T>(count); }
  explicit DeviceArray(std::span<const T> values) : DeviceArray(values.size()) {
    gpu::to_device(data(), values.data(), count_, nullptr);
    gpu::wait_for(nullptr);
  }

  [[nodiscard]] T* data() const { return memory_.data<T>(); }
  [[nodiscard]] std::size_t size() const { return count_; }

  /// The first values, once the stream's work is done.
  [[nodiscard]] std::vector<T> read(cudaStream_t stream = nullptr, std::size_t count = SIZE_MAX) const {
    std::vector<T> values(std::min(count, count_));
    gpu::to_host(values.data(), data(), values.size(), stream);
    gpu::wait_for(stream);
    return values;
  }

 private:
  gpu::Memory memory_{gpu::Memory::device};
  std::size_t count_;
};

/// A copy of a batch with the same strides, and the same address modulo 16.
struct DeviceBatch {
  explicit DeviceBatch(const Batch& host_batch);

  Batch batch;
  gpu::Memory memory{gpu::Memory::device};
};

/// What the stream-ordered call gives.
std::vector<Verdict> staged_verdicts(const Legend& legend, const Options& options, const Batch& host_batch);

/// Expects the CPU's verdict for each level that the stream-ordered call does not defer. Returns how many it
/// does.
std::size_t expect_staged_right(const Legend& legend, const Options& options, const Batch& host_batch);

/// Generated levels in the built-in legend.
struct Generated {
  Generated(const std::string& family, Shape size) : shape(size), tiles(size.count * size.area()) {
    generate({.family = family, .height = size.height, .width = size.width}, 0, tiles);
  }

  [[nodiscard]] TileBatch batch() const { return TileBatch::of(tiles.data(), shape); }

  Shape shape;
  std::vector<std::uint8_t> tiles;
};

/// Dungeons, of which those at the given indices have too many sites for a device.
Generated with_overcrowded(std::size_t count, std::initializer_list<std::size_t> indices);

}  // namespace softlock::test
