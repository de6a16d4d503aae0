#include "tests/cuda/device_data.hpp"

#include "host/runtime/cuda/axes.hpp"
#include "tests/support/compare.hpp"

namespace softlock::test {

DeviceBatch::DeviceBatch(const Batch& host_batch) : batch(host_batch) {
  if (shape_of(batch).count == 0) return;
  const gpu::Axes axes(batch);
  const std::uint8_t* low = axes.data;
  const std::uint8_t* high = axes.data + axes.element_bytes;
  for (std::size_t axis = 0; axis < axes.sizes.size(); ++axis)
    (axes.strides[axis] < 0 ? low : high) +=
        axes.strides[axis] * static_cast<std::ptrdiff_t>(axes.sizes[axis] - 1);
  const std::size_t skew = reinterpret_cast<std::uintptr_t>(low) % 16;
  std::uint8_t* d_low = memory.reserve(skew + (high - low)) + skew;
  gpu::to_device(d_low, low, high - low, nullptr);
  gpu::wait_for(nullptr);
  std::visit(
      [&](auto& view) { view.data = reinterpret_cast<decltype(view.data)>(d_low + (axes.data - low)); },
      batch);
}

std::vector<Verdict> staged_verdicts(const Legend& legend, const Options& options, const Batch& host_batch) {
  const cuda::Stage stage(legend, options);
  const DeviceBatch levels(host_batch);
  const DeviceArray<std::uint8_t> scratch(stage.scratch_bytes(shape_of(host_batch)));
  const DeviceArray<Verdict> verdicts(shape_of(host_batch).count);
  const gpu::OwnStream stream;
  stage.check(scratch.data(), scratch.size(), levels.batch, verdicts.data(), stream);
  return verdicts.read(stream);
}

std::size_t expect_staged_right(const Legend& legend, const Options& options, const Batch& host_batch) {
  const std::vector<Verdict> expected = Validator(legend, options).check(host_batch);
  const std::vector<Verdict> verdicts = staged_verdicts(legend, options, host_batch);
  std::size_t deferred = 0;
  for (std::size_t i = 0; i < verdicts.size() && !testing::Test::HasFailure(); ++i) {
    if (verdicts[i] == Verdict{.status = Status::deferred}) {
      ++deferred;
    } else {
      EXPECT_EQ(verdicts[i], expected[i]) << "level " << i << ", rules " << names_of(options.rules);
    }
  }
  return deferred;
}

Generated with_overcrowded(std::size_t count, std::initializer_list<std::size_t> indices) {
  Generated levels("dungeon", {count, 96, 100});
  for (const std::size_t index : indices) {
    const std::span level = std::span(levels.tiles).subspan(index * levels.shape.area(), levels.shape.area());
    std::ranges::fill(level, index % 2 == 0 ? '>' : '<');  // So that they have different verdicts.
    level[0] = 'S';
    level[99] = 'G';
  }
  return levels;
}

}  // namespace softlock::test
