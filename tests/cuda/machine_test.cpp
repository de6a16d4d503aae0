// What only an emulated machine can be made to do: lack a driver, be small, fail, or have two GPUs.
#include <algorithm>
#include <optional>

#include "host/runtime/cuda/engine.hpp"
#include "host/runtime/cuda/tuning.hpp"
#include "softlock/pool.hpp"
#include "tests/cuda/device_data.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/errors.hpp"

namespace softlock::test {
namespace {

class Machine : public testing::Test {
 protected:
  void SetUp() override { machine = {}; }

  void TearDown() override {
    EXPECT_EQ(machine.allocations, 0);
    machine = {};
  }

  void expect_unavailable(std::string_view cause) {
    EXPECT_FALSE(backends().back().available);
    EXPECT_EQ(Validator().check(dungeons.batch()), expected);
    expect_refused(cause);
  }

  static void expect_refused(std::string_view cause) {
    EXPECT_NE(cuda::why_unavailable().find(cause), std::string::npos);
    EXPECT_EQ(cuda::why_unavailable().find("auto"), std::string::npos) << "no back end reads device memory";
    expect_error(ErrorCode::backend_unavailable, cause, [] { return cuda::Stage(); });
    expect_error(ErrorCode::backend_unavailable, cause, [] { return Validator({}, {.backend = "cuda"}); });
  }

  emulator::Machine& machine = emulator::machine();
  Generated dungeons{"dungeon", {20, 16, 16}};
  std::vector<Verdict> expected = Validator().check(dungeons.batch());
};

TEST_F(Machine, WithoutADriver) {
  machine.has_driver = false;
  expect_unavailable("no NVIDIA driver, or it is too old for CUDA 13, which needs driver 580");
}

TEST_F(Machine, WithoutAGpu) {
  machine.devices = 0;
  expect_unavailable("finds no GPU");
}

TEST_F(Machine, WithAnOldGpu) {
  machine.capability = 70;
  expect_unavailable("older than compute capability 7.5");
}

TEST_F(Machine, WithAGpuThatTheBuildLacks) {
  EXPECT_EQ(cuda::why_unavailable(), "");
  machine.has_code = false;
  expect_refused("this build has no code");
}

TEST_F(Machine, LoadsEveryKernelWhenAStageIsMade) {
  const cuda::Stage stage({}, {.rules = rule::all});
  for (const Shape shape : {dungeons.shape, Shape{1, 600, 600}}) {
    const DeviceBatch levels(Generated("dungeon", shape).batch());
    const DeviceArray<std::uint8_t> scratch(stage.scratch_bytes(shape));
    const DeviceArray<Verdict> verdicts(shape.count);
    const DeviceArray<std::int64_t> indices(shape.count + 1);
    const DeviceArray<cuda::Summary> summary(1);
    std::int64_t* const d_selected = indices.data() + shape.count;
    stage.check(scratch.data(), scratch.size(), levels.batch, verdicts.data());
    stage.select(scratch.data(), scratch.size(), verdicts.data(), shape.count, indices.data(), d_selected);
    stage.summarize(scratch.data(), scratch.size(), verdicts.data(), shape.count, summary.data());
    for (const std::size_t bytes : {1, 4, 16})
      stage.gather(std::get<TileBatch>(levels.batch).data, bytes, indices.data(), d_selected, shape.count,
                   scratch.data());
    gpu::wait_for(nullptr);
  }
  EXPECT_EQ(machine.stalls, 0);
}

TEST_F(Machine, TakesScratchMemoryInProportionToTheBatch) {
  machine.multiprocessors = 132;
  const Shape shape = {1000, 16, 16};
  cuda::Validator validator;
  EXPECT_LT(validator.scratch_bytes(shape), 5 << 20);
  EXPECT_LT(cuda::Stage().scratch_bytes(shape), 5 << 20);

  const Generated levels = with_overcrowded(3, {1});
  const DeviceBatch d_levels(levels.batch());
  const DeviceArray<std::uint8_t> scratch(validator.scratch_bytes(levels.shape) + 1);
  machine.memory_bytes = machine.used_bytes;
  std::vector<Verdict> verdicts(3);
  EXPECT_EQ(validator.check(scratch.data() + 1, scratch.size() - 1, d_levels.batch, verdicts), 1);
  EXPECT_EQ(verdicts, Validator().check(levels.batch()));
  expect_error(ErrorCode::bad_batch, "has 100 bytes",
               [&] { return validator.check(scratch.data(), 100, d_levels.batch, verdicts); });
}

TEST_F(Machine, GivesAPoolsThreadsToItsOneValidator) {
  const ValidatorPool pool({}, {.threads = 3, .backend = "cuda"});
  unsigned threads = 0;
  pool.share_out(dungeons.shape,
                 [&](Validator& own, std::size_t, std::size_t) { threads = own.options().threads; });
  EXPECT_EQ(threads, 3);
}

TEST_F(Machine, IsLeftAloneUnlessAskedFor) {
  std::ignore = Validator().check(dungeons.batch());
  std::ignore = backend_names();
  EXPECT_EQ(machine.calls, 0);
}

TEST_F(Machine, WithTheSharedMemoryOfTuring) {
  machine.shared_bytes = 64 << 10;
  for (const Shape shape : {Shape{70, 16, 16}, {5, 64, 64}, {3, 256, 256}})
    EXPECT_EQ(expect_staged_right({}, {.rules = rule::all}, Generated("dungeon", shape).batch()), 0);
}

TEST_F(Machine, WithLessMemoryThanTheBatch) {
  const Shape shape = {gpu::tuning::chunk_bytes * 8 / sizeof(std::int64_t) / 4096, 64, 64};
  const Generated levels("dungeon", shape);
  const std::vector<std::int64_t> wide(levels.tiles.begin(), levels.tiles.end());
  machine.memory_bytes = wide.size() * sizeof(std::int64_t) * 3 / 4;
  EXPECT_EQ(Validator({}, {.backend = "cuda"}).check(TileBatch::of(wide.data(), shape)),
            Validator().check(levels.batch()));
  EXPECT_EQ(machine.most_busy_streams, 2) << "one chunk should be queued before the last is waited for";

  machine.memory_bytes = 100'000;
  expect_error(ErrorCode::device_failure, "cudaMalloc failed: out of memory",
               [&] { return Validator({}, {.backend = "cuda"}).check(levels.batch()); });
}

TEST_F(Machine, WithAFullPoolDefersLevelsAndMisjudgesNone) {
  const Generated levels("dungeon", {300, 16, 16});
  const gpu::Engine engine({}, {.rules = rule::all}, 0);
  const std::vector<Verdict> right = Validator({}, engine.options()).check(levels.batch());
  const DeviceBatch d_levels(levels.batch());
  const DeviceArray<Verdict> d_verdicts(right.size());
  gpu::Memory scratch(gpu::Memory::device);
  gpu::Plan plan = engine.plan(levels.shape, scratch);
  for (const std::size_t bytes : {8'000, 15'000}) {
    plan.pool_bytes = bytes;
    engine.check(plan, d_levels.batch, d_verdicts.data(), gpu::Effort::full, nullptr);
    const std::vector<Verdict> verdicts = d_verdicts.read();
    std::size_t deferred = 0;
    for (std::size_t i = 0; i < right.size(); ++i) {
      deferred += verdicts[i].status == Status::deferred ? 1 : 0;
      ASSERT_TRUE(verdicts[i] == right[i] || verdicts[i] == Verdict{.status = Status::deferred}) << i;
    }
    EXPECT_GT(deferred, 0);
    EXPECT_LT(deferred, right.size());
  }
}

TEST_F(Machine, WithASecondGpuLeavesTheFirstAlone) {
  {
    std::optional<gpu::DeviceScope> second(1);
    const DeviceBatch levels(dungeons.batch());
    const gpu::OwnStream stream;
    second.reset();
    for (const Judge judge : {Judge::device, Judge::host}) {
      cuda::Validator validator({}, {.judge = judge}, 1);
      std::vector<Verdict> verdicts(expected.size());
      validator.check(levels.batch, verdicts, stream);
      EXPECT_EQ(verdicts, expected);
      EXPECT_EQ(validator.device(), 1);
    }
    EXPECT_EQ(cuda::Stage({}, {}, 1).device(), 1);
    EXPECT_EQ(cuda::why_unavailable(1), "");
  }
  EXPECT_FALSE(machine.contexts[0].exists);
  EXPECT_EQ(machine.contexts[1].retained, 0);
  EXPECT_EQ(cuda::Stage().device(), 0) << "the caller's device should be current again";
}

TEST_F(Machine, ReportsAFailureOfAnyCall) {
  const Generated levels = with_overcrowded(2, {1});
  const DeviceBatch d_levels(levels.batch());
  std::vector<Verdict> verdicts(2);
  for (const Judge judge : {Judge::device, Judge::host}) {
    const Options options = {.threads = 1, .backend = "cuda", .judge = judge};
    const auto use = [&] {
      machine.calls = 0;
      Validator({}, options).check(levels.batch(), verdicts);
      cuda::Validator({}, options).check(d_levels.batch, verdicts);
      std::ignore = cuda::Stage();
    };
    machine.failing_call = 0;
    use();  // The first also grows the stack.
    use();
    for (machine.failing_call = machine.calls; machine.failing_call > 0; --machine.failing_call) {
      EXPECT_THROW(use(), Error) << "call " << machine.failing_call;
      ASSERT_EQ(machine.queued, 0) << "call " << machine.failing_call;
      ASSERT_EQ(cudaGetLastError(), cudaSuccess);
    }
  }
}

TEST(EmulatorDeathTest, CatchesABarrierThatSomeThreadsSkip) {
  EXPECT_DEATH(emulator::run_grid(1, 64, 0, [] { threadIdx.x < 63 ? __syncthreads() : void(); }),
               "never come");
}

TEST(Emulator, RunsThreadsOutOfOrder) {
  std::vector<unsigned> order;
  emulator::run_grid(1, 32, 0, [&] { order.push_back(threadIdx.x); });
  EXPECT_EQ(order.size(), 32);
  EXPECT_FALSE(std::ranges::is_sorted(order));
}

}  // namespace
}  // namespace softlock::test
