// What only a real driver can show.
#include <future>

#include "tests/cuda/device_data.hpp"
#include "tests/support/compare.hpp"

namespace softlock::test {
namespace {

/// Stalls a stream until it is released. It gives up in the end, so that a call that waits for it returns.
class Stall {
 public:
  explicit Stall(cudaStream_t stream) : stream_(stream) {
    SOFTLOCK_CUDA(cudaLaunchHostFunc, stream, hold, this);
  }
  Stall(const Stall&) = delete;
  Stall& operator=(const Stall&) = delete;

  ~Stall() {
    release_.set_value();
    gpu::drain(stream_);
  }

 private:
  static void hold(void* stall) { static_cast<Stall*>(stall)->released_.wait_for(std::chrono::seconds(10)); }

  cudaStream_t stream_;
  std::promise<void> release_;
  std::future<void> released_ = release_.get_future();
};

// A larger limit would take memory for every thread that the card can hold.
TEST(Card, NoKernelNeedsMoreThanTheDefaultStack) {
  const cuda::Stage stage;
  std::size_t bytes = 0;
  SOFTLOCK_CUDA(cudaDeviceGetLimit, &bytes, cudaLimitStackSize);
  EXPECT_LE(bytes, 1024);
}

// Kernels are loaded once in a process, so this shows most when it runs alone, as under ctest.
TEST(Card, AStagesFirstCallsDoNotWait) {
  const Generated levels("dungeon", {40'000, 16, 16});
  const std::size_t count = levels.shape.count;
  const cuda::Stage stage({}, {.rules = rule::all});
  const DeviceArray<std::uint8_t> scratch(stage.scratch_bytes(levels.shape));
  const DeviceArray<std::uint8_t> tiles(levels.tiles);
  const DeviceArray<std::uint8_t> kept(tiles.size());
  const DeviceArray<Verdict> verdicts(count);
  const DeviceArray<std::int64_t> indices(count + 1);
  const DeviceArray<cuda::Summary> summary(1);
  std::int64_t* const d_selected = indices.data() + count;
  const gpu::OwnStream stream;
  {
    const Stall stall(stream);
    stage.check(scratch.data(), scratch.size(), TileBatch::of(tiles.data(), levels.shape), verdicts.data(),
                stream);
    stage.select(scratch.data(), scratch.size(), verdicts.data(), count, indices.data(), d_selected, stream);
    stage.gather(tiles.data(), levels.shape.area(), indices.data(), d_selected, count, kept.data(), stream);
    stage.summarize(scratch.data(), scratch.size(), verdicts.data(), count, summary.data(), stream);
    EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady);
  }
  EXPECT_EQ(verdicts.read(stream), Validator({}, {.rules = rule::all}).check(levels.batch()));
}

}  // namespace
}  // namespace softlock::test
