// Any batch as one strided array, for code that moves levels without reading them.
#pragma once

#include <array>

#include "kernels/base.hpp"
#include "softlock/validator.hpp"

namespace softlock::detail::gpu {

/// The axes are level, channel, row and column. Layers are channels of one row of words.
struct Axes {
  explicit Axes(const Batch& batch);

  const u8* data = nullptr;
  size_t element_bytes = 0;
  std::array<size_t, 4> sizes{};
  std::array<std::ptrdiff_t, 4> strides{};

  [[nodiscard]] size_t level_bytes() const { return sizes[1] * sizes[2] * sizes[3] * element_bytes; }
  [[nodiscard]] bool is_aligned() const;

  /// Whether the axes from `first_axis` on are in C order, with no gaps.
  [[nodiscard]] bool is_dense(size_t first_axis = 0) const;

  /// Copies levels from host memory, in C order.
  void copy(size_t first, size_t count, u8* to) const;
};

/// A view of `count` levels like those of `batch`, in C order at `data`.
Batch dense_like(const Batch& batch, const void* data, size_t count);

}  // namespace softlock::detail::gpu
