// The calls that wait, and finish every level.
#include <future>

#include "host/runtime/cuda/tuning.hpp"
#include "softlock/files.hpp"
#include "tests/cuda/device_data.hpp"
#include "tests/support/compare.hpp"

namespace softlock::test {
namespace {

class Blocking : public testing::TestWithParam<Judge> {
 protected:
  Options options{.rules = rule::all, .threads = 2, .backend = "cuda", .judge = GetParam()};
  Validator cpu{{}, {.rules = rule::all}};
};

TEST_P(Blocking, FinishesDeferredLevelsOnTheHost) {
  const Generated levels = with_overcrowded(6, {0, 3, 4});
  const std::vector<Verdict> expected = cpu.check(levels.batch());
  ASSERT_NE(expected[3], expected[4]);
  EXPECT_EQ(Validator({}, options).check(levels.batch()), expected);

  const DeviceArray<Verdict> verdicts(expected.size());
  EXPECT_EQ(cuda::Validator({}, options).check(DeviceBatch(levels.batch()).batch, verdicts.data()), 3);
  EXPECT_EQ(verdicts.read(), expected);
}

TEST_P(Blocking, FollowsTheCallersStreamAndKeepsNothingBetweenCalls) {
  cuda::Validator validator({}, options);
  const gpu::OwnStream stream;
  for (const Shape shape : {Shape{3, 20, 20}, {200, 16, 16}, {0, 5, 5}, {2, 130, 130}, {50, 9, 13}}) {
    const Generated levels("dungeon", shape);
    const DeviceArray<std::uint8_t> tiles(levels.tiles.size());
    gpu::to_device(tiles.data(), levels.tiles.data(), tiles.size(), stream);
    std::vector<Verdict> verdicts(shape.count);
    EXPECT_EQ(validator.check(TileBatch::of(tiles.data(), shape), verdicts, stream), 0);
    EXPECT_EQ(verdicts, cpu.check(levels.batch()));
  }
}

TEST_P(Blocking, TakesALargeBatchInChunks) {
  const Shape shape = {gpu::tuning::chunk_bytes * 5 / 2 / sizeof(std::int64_t) / 4096, 64, 64};
  const Generated levels("dungeon", shape);
  const std::vector<std::int64_t> wide(levels.tiles.begin(), levels.tiles.end());
  options.rules = rule::defaults;
  EXPECT_EQ(Validator({}, options).check(TileBatch::of(wide.data(), shape)),
            Validator().check(levels.batch()));
}

TEST_P(Blocking, ThreadsHaveAValidatorEach) {
  const Generated levels("dungeon", {100, 16, 16});
  const auto check = [&] { return Validator({}, options).check(levels.batch()); };
  auto elsewhere = std::async(std::launch::async, check);
  EXPECT_EQ(check(), cpu.check(levels.batch()));
  EXPECT_EQ(elsewhere.get(), cpu.check(levels.batch()));
}

TEST_P(Blocking, JudgesAFileOfMixedSizes) {
  const auto verdicts_with = [](const Options& chosen) {
    std::vector<Verdict> all;
    check_levels(*parse_levels("GA.S>.a\n\nS.a>.AG\n\nS.\n?G\n\nS#\n.G\n", {}), {}, chosen,
                 [&](const Chunk&, std::span<const Verdict> part) {
                   all.insert(all.end(), part.begin(), part.end());
                 });
    return all;
  };
  ASSERT_EQ(verdicts_with(cpu.options()).size(), 4);
  EXPECT_EQ(verdicts_with(options), verdicts_with(cpu.options()));
}

INSTANTIATE_TEST_SUITE_P(Judge, Blocking, testing::Values(Judge::device, Judge::host),
                         [](const auto& judge) { return judge.param == Judge::host ? "Host" : "Device"; });

TEST(Waiting, LeavesHardLevelsToTheHostOnlyIfTheyAreFew) {
  const Options options = {.threads = 1};
  cuda::Validator validator({}, options);
  constexpr std::size_t many = gpu::tuning::hard_levels_per_core + 1;
  // Arrows make few nodes, and keys so many that the graph is wide.
  for (const auto& [hard, tile] : {std::pair{std::size_t{3}, '>'}, {many, '>'}, {3, 'a'}, {many, 'a'}}) {
    Generated levels("dungeon", {hard + 40, 16, 16});
    for (std::size_t level = 0; level < hard; ++level) {
      const auto first = levels.tiles.begin() + static_cast<std::ptrdiff_t>(level * levels.shape.area());
      std::fill_n(first, levels.shape.area(), tile);
      first[0] = 'S';
      first[15] = 'G';
    }
    std::vector<Verdict> verdicts(levels.shape.count);
    EXPECT_EQ(validator.check(DeviceBatch(levels.batch()).batch, verdicts), hard == 3 ? hard : 0);
    EXPECT_EQ(verdicts, Validator({}, options).check(levels.batch()));
  }
}

TEST(Waiting, GivesALongSearchTheWholeBudgetOnHostOrDevice) {
  const std::string level =
      "S~.~.~.###"
      "~#~#~#~###"
      ".~.~.~.###"
      "~#~#~#~###"
      "k~.~.~.KKK"
      "#########."
      "#######GK.";
  const Options options = {.rules = rule::unwinnable, .threads = 1};
  const TileBatch one = TileBatch::of(level.data(), {1, 7, 10});
  ASSERT_NE(
      Validator({}, {.rules = options.rules, .budget = gpu::tuning::short_budget}).check(one)[0].undecided,
      0);
  const Verdict expected = Validator({}, options).check(one)[0];
  ASSERT_EQ(expected.undecided, 0);
  for (const std::size_t count : {std::size_t{1}, gpu::tuning::hard_levels_per_core + 1}) {
    TileBatch copies = TileBatch::of(level.data(), {count, 7, 10});
    copies.strides.level = 0;
    std::vector<Verdict> verdicts(count);
    EXPECT_EQ(cuda::Validator({}, options).check(DeviceBatch(copies).batch, verdicts), count == 1 ? 1 : 0);
    EXPECT_EQ(verdicts, std::vector(count, expected));
  }
}

TEST(CudaBackend, IsListedButNeverChosenUnasked) {
  EXPECT_EQ(backends().back().name, "cuda");
  EXPECT_TRUE(backends().back().available);
  EXPECT_NE(Validator().options().backend, "cuda");
  EXPECT_EQ(Validator({}, {.backend = "cuda"}).options().backend, "cuda");
}

}  // namespace
}  // namespace softlock::test
