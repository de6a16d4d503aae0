#include "host/runtime/cuda/axes.hpp"

#include <cstring>

namespace softlock::detail::gpu {
namespace {

using Offset = std::ptrdiff_t;

template <size_t Bytes>
void copy_elements(const u8* from, Offset stride, size_t count, u8* to) {
  for (size_t i = 0; i < count; ++i)
    std::memcpy(to + i * Bytes, from + static_cast<Offset>(i) * stride, Bytes);
}

/// Copies all that lies within one step of the axis before `axis`, and returns the end of the copy.
u8* copy_from(const Axes& axes, size_t axis, const u8* from, u8* to) {
  size_t bytes = axes.element_bytes;
  for (size_t inner = axis; inner < axes.sizes.size(); ++inner) bytes *= axes.sizes[inner];
  if (axes.is_dense(axis)) {
    std::memcpy(to, from, bytes);
  } else if (axis + 1 == axes.sizes.size()) {
    constexpr std::array by_size = {copy_elements<1>, copy_elements<2>, copy_elements<4>, copy_elements<8>};
    by_size[highest_bit(axes.element_bytes)](from, axes.strides[axis], axes.sizes[axis], to);
  } else {
    u8* next = to;
    for (size_t i = 0; i < axes.sizes[axis]; ++i)
      next = copy_from(axes, axis + 1, from + static_cast<Offset>(i) * axes.strides[axis], next);
  }
  return to + bytes;
}

}  // namespace

Axes::Axes(const Batch& batch) {
  const Shape shape = shape_of(batch);
  data = std::visit(
      [](const auto& view) { return static_cast<const u8*>(static_cast<const void*>(view.data)); }, batch);
  if (const auto* tiles = std::get_if<TileBatch>(&batch)) {
    element_bytes = size_of(tiles->type);
    sizes = {shape.count, 1, shape.height, shape.width};
    strides = {tiles->strides.level, 0, tiles->strides.row, tiles->strides.column};
  } else if (const auto* scores = std::get_if<ScoreBatch>(&batch)) {
    element_bytes = size_of(scores->type);
    sizes = {shape.count, scores->channels, shape.height, shape.width};
    strides = {scores->strides.level, scores->channel_stride, scores->strides.row, scores->strides.column};
  } else {
    const auto& packed = std::get<LayerBatch>(batch);
    element_bytes = sizeof(u64);
    sizes = {shape.count, packed.layers, 1, packed.words_per_layer()};
    strides = {static_cast<Offset>(level_bytes()), static_cast<Offset>(sizes[3] * sizeof(u64)), 0,
               sizeof(u64)};
  }
}

bool Axes::is_aligned() const {
  auto bits = reinterpret_cast<std::uintptr_t>(data);
  for (size_t axis = 0; axis < sizes.size(); ++axis) bits |= sizes[axis] > 1 ? strides[axis] : 0;
  return bits % element_bytes == 0;
}

bool Axes::is_dense(size_t first_axis) const {
  size_t bytes = element_bytes;
  for (size_t axis = sizes.size(); axis-- > first_axis; bytes *= sizes[axis]) {
    if (sizes[axis] != 1 && strides[axis] != static_cast<Offset>(bytes)) return false;
  }
  return true;
}

void Axes::copy(size_t first, size_t count, u8* to) const {
  Axes part = *this;
  part.sizes[0] = count;
  copy_from(part, 0, data + static_cast<Offset>(first) * strides[0], to);
}

Batch dense_like(const Batch& batch, const void* data, size_t count) {
  const Shape shape = {count, shape_of(batch).height, shape_of(batch).width};
  if (const auto* tiles = std::get_if<TileBatch>(&batch))
    return TileBatch{data, tiles->type, shape, Strides::dense(shape, size_of(tiles->type)), tiles->alphabet};
  if (const auto* scores = std::get_if<ScoreBatch>(&batch))
    return ScoreBatch::of(data, scores->type, shape, scores->channels);
  return LayerBatch{static_cast<const u64*>(data), shape, std::get<LayerBatch>(batch).layers};
}

}  // namespace softlock::detail::gpu
