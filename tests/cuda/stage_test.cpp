// The stream-ordered calls.
#include "host/runtime/cuda/tuning.hpp"
#include "softlock/cuda_masks.hpp"
#include "tests/cuda/device_data.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/makers.hpp"
#include "tests/support/storage.hpp"

namespace softlock::test {
namespace {

cuda::Summary summary_of(const std::vector<Verdict>& verdicts) {
  cuda::Summary summary;
  for (const Verdict& verdict : verdicts) {
    if (verdict.passed()) ++summary.passed;
    if (verdict.status == Status::invalid) ++summary.invalid;
    if (verdict.status == Status::deferred) ++summary.deferred;
    if (verdict.status == Status::judged && !verdict.passed() && verdict.broken == 0) ++summary.undecided;
    for (std::size_t bit = 0; bit < rule_names.size(); ++bit)
      summary.broken[bit] += verdict.broken >> bit & 1;
  }
  return summary;
}

TEST(Stage, FinishesOrdinaryLevelsOnTheDevice) {
  for (const std::string_view family : families()) {
    if (family == "puzzle" || family == "platformer") continue;  // They are not in the built-in legend.
    for (const Shape shape : {Shape{300, 7, 11}, {130, 16, 16}, {9, 64, 64}, {7, 65, 65}, {2, 256, 256}}) {
      SCOPED_TRACE(testing::Message() << family << ' ' << shape.height);
      const Generated levels(std::string(family), shape);
      for (const Rules rules : {rule::downstream, rule::defaults, rule::all})
        EXPECT_EQ(expect_staged_right({}, {.rules = rules}, levels.batch()), 0);
    }
  }
}

TEST(Stage, FinishesCrowdedLevelsOnTheDevice) {
  Random random = test_random();
  const Legend legend(usual_legend());
  const auto deferred = [&](Maker maker, Size size, int count) {
    return expect_staged_right(legend, {.rules = rule::all, .budget = 200},
                               store_tiles(make(maker, random, usual_legend(), size, count)).batch);
  };
  EXPECT_EQ(deferred(tangle, {9, 13}, 300), 0);  // More sites in a group than a block has threads.
  EXPECT_EQ(deferred(cells, {32, 32}, 20), 0);   // Graphs of more than one word.
  EXPECT_EQ(deferred(cells, {90, 90}, 3), 0);    // Graphs that need a larger arena.
}

TEST(Stage, FinishesLevelsWithTheMostRunsAndMerges) {
  Random random = test_random();
  for (const std::string_view pattern : {".##.", "...#"}) {
    for (const Shape shape : {Shape{70, 15, 16}, {5, 64, 64}, {2, 130, 131}}) {
      Generated levels("dungeon", shape);
      for (std::size_t at = 0; at < levels.tiles.size(); ++at) {
        std::uint8_t& tile = levels.tiles[at];
        if ((tile == '#' || tile == '.') && random.below(50) != 0)
          tile = pattern[at / shape.width % 2 * 2 + at % shape.width % 2];
      }
      EXPECT_EQ(expect_staged_right({}, {.rules = rule::all}, levels.batch()), 0);
    }
  }
}

TEST(Stage, ReadsWideIdsWhetherOrNotTheyAreSmall) {
  const Generated levels("dungeon", {9, 33, 35});
  const auto expect_read = [&]<class Id>(Id large) {
    std::vector<Id> ids(levels.tiles.begin(), levels.tiles.end());
    ids[2000] = ids[7001] = large;  // Its low byte is a floor's, but it makes a level invalid.
    EXPECT_EQ(expect_staged_right({}, {}, TileBatch::of(ids.data(), levels.shape)), 0);
  };
  expect_read(std::int16_t{'.' - 256});
  expect_read(std::uint32_t{'.' + (1 << 16)});
  expect_read('.' + (std::int64_t{1} << 32));
}

TEST(MaskStacker, StacksAsTheCpuDoes) {
  Random random = test_random();
  cuda::MaskStacker stacker;
  for (const Shape shape : {Shape{1, 1, 1}, {5, 7, 11}, {40, 16, 16}}) {
    const std::size_t tiles = shape.count * shape.area();
    std::vector<std::uint8_t> truths(tiles);
    std::vector<std::uint8_t> bytes(2 * tiles);
    std::vector<std::int64_t> wide(tiles);
    for (std::uint8_t& value : truths) value = random.below(2);
    for (std::uint8_t& value : bytes) value = random.below(2) << random.below(8);
    for (std::int64_t& value : wide)
      value = std::int64_t{random.below(8) - 1} * (random.below(9) == 0 ? 1LL << 32 : 1);
    TileBatch spaced = TileBatch::of(bytes.data(), shape);
    spaced.strides = Strides::dense(shape, 2);
    const std::vector<TileBatch> views = {
        TileBatch::of(truths.data(), shape), TileBatch::of(bytes.data(), shape),
        TileBatch::of(bytes.data() + 1, shape), spaced, TileBatch::of(wide.data(), shape)};
    const std::vector<DeviceBatch> d_views(views.begin(), views.end());
    for (std::size_t turn = 0; turn < views.size(); ++turn) {
      const auto masks_of = [&](auto view) {
        const auto layer = [&](std::size_t i) { return view((turn + i) % views.size()); };
        return turn == 0 ? Masks{layer(0), layer(1), layer(2), layer(3)}
                         : Masks{layer(0), layer(1), layer(2), layer(3), layer(4), layer(5), layer(6)};
      };
      std::vector<std::uint8_t> expected(tiles);
      std::vector<std::uint8_t> ids(tiles);
      masks_of([&](std::size_t i) { return views[i]; }).stack(expected);
      const TileBatch d_ids =
          stacker.stack(masks_of([&](std::size_t i) { return std::get<TileBatch>(d_views[i].batch); }));
      gpu::to_host(ids.data(), static_cast<const std::uint8_t*>(d_ids.data), tiles, nullptr);
      gpu::wait_for(nullptr);
      ASSERT_EQ(ids, expected) << shape.width << ", turn " << turn;
    }
  }
}

TEST(Stage, DefersALevelWithTooManySitesAndNoOther) {
  const Generated levels = with_overcrowded(5, {1, 4});
  EXPECT_EQ(expect_staged_right({}, {.rules = rule::all}, levels.batch()), 2);
}

TEST(Stage, DefersALevelWhoseSearchOutgrowsItsArena) {
  // No order of crossing these bridges wins, and there are too many orders to try.
  Grid level = filled({13, 13}, '#');
  for (int at = 0; at < 11 * level.width; ++at)
    level.values[at] = std::string_view(".~~#")[at / level.width % 2 * 2 + at % level.width % 2] & 0x7F;
  level.at(0, 0) = 'S';
  level.at(0, 2) = 'k';
  level.at(11, 0) = level.at(12, 1) = 'K';
  level.at(12, 0) = '.';
  level.at(12, 2) = 'G';
  const Stored stored = store_tiles({level});
  const Legend legend(usual_legend());
  EXPECT_EQ(expect_staged_right(legend, {.rules = rule::unwinnable, .budget = 2000}, stored.batch), 0);
  EXPECT_EQ(expect_staged_right(legend, {.rules = rule::unwinnable, .budget = 500'000}, stored.batch), 1);
}

TEST(Stage, CountsZonesAsTheCpuDoes) {
  Random random = test_random();
  const Legend legend(usual_legend());
  Validator cpu(legend);
  Validator through_device(legend, {.backend = "cuda"});
  const auto expect_same = [&](const Grids& levels) {
    const Stored stored = store_tiles(levels);
    std::vector<std::uint32_t> expected(levels.size());
    std::vector<std::uint32_t> counts(levels.size());
    cpu.count_zones(stored.batch, expected);
    through_device.count_zones(stored.batch, counts);
    ASSERT_EQ(counts, expected) << levels[0].height << 'x' << levels[0].width;
  };
  for (int left = trials(60); left > 0; --left) {
    const Size size = {random.pick(boundary_sides), random.pick(boundary_sides)};
    expect_same(
        make(any_level, random, usual_legend(), size, 2 + random.below(20'000 / (size.height * size.width))));
  }
  // The most runs, and the most merges.
  for (const std::string_view pattern : {".##.", "...#", "...."}) {
    for (const Size size : {Size{64, 64}, {4096, 1}, {1, 4096}, {131, 257}}) {
      Grid level = filled(size, '#');
      for (int at = 0; at < level.area(); ++at)
        level.values[at] = pattern[at / size.width % 2 * 2 + at % size.width % 2] & 0x7F;
      expect_same(Grids(5, level));
    }
  }
}

TEST(Stage, TakesABatchInSeveralPasses) {
  const std::string kinds = "SGS.GG?S";
  std::vector<char> tiles(2 * (gpu::tuning::pass_levels + 77));
  for (std::size_t i = 0; i < tiles.size(); ++i) tiles[i] = kinds[i / 2 % 7 % 4 * 2 + i % 2];
  EXPECT_EQ(expect_staged_right({}, {.rules = rule::start | rule::goal},
                                TileBatch::of(tiles.data(), {tiles.size() / 2, 1, 2})),
            0);
}

TEST(Stage, ValidatesAndCompactsInACapturedGraph) {
  const Shape shape = {150, 16, 16};
  const cuda::Stage stage;
  const DeviceArray<std::uint8_t> block(stage.scratch_bytes(shape) + 1);
  std::uint8_t* const d_scratch = block.data() + 1;  // Any alignment will do.
  const std::size_t bytes = block.size() - 1;
  const DeviceArray<std::uint8_t> tiles(shape.count * shape.area());
  const DeviceArray<std::uint8_t> kept(tiles.size());
  const DeviceArray<Verdict> verdicts(shape.count);
  const DeviceArray<std::int64_t> indices(shape.count);
  const DeviceArray<std::int64_t> selected(1);
  const DeviceArray<cuda::Summary> summary(1);
  const gpu::OwnStream stream;

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  SOFTLOCK_CUDA(cudaStreamBeginCapture, stream, cudaStreamCaptureModeGlobal);
  stage.check(d_scratch, bytes, TileBatch::of(tiles.data(), shape), verdicts.data(), stream);
  stage.select(d_scratch, bytes, verdicts.data(), shape.count, indices.data(), selected.data(), stream);
  stage.gather(tiles.data(), shape.area(), indices.data(), selected.data(), shape.count, kept.data(), stream);
  stage.summarize(d_scratch, bytes, verdicts.data(), shape.count, summary.data(), stream);
  SOFTLOCK_CUDA(cudaStreamEndCapture, stream, &graph);
  SOFTLOCK_CUDA(cudaGraphInstantiate, &executable, graph, 0);

  for (const char* family : {"dungeon", "cave", "dungeon"}) {
    const Generated levels(family, shape);
    const std::vector<Verdict> expected = Validator().check(levels.batch());
    std::vector<std::uint8_t> passing;
    for (std::size_t at = 0; at < levels.tiles.size(); ++at) {
      if (expected[at / shape.area()].passed()) passing.push_back(levels.tiles[at]);
    }
    gpu::to_device(tiles.data(), levels.tiles.data(), tiles.size(), stream);
    SOFTLOCK_CUDA(cudaGraphLaunch, executable, stream);
    EXPECT_EQ(verdicts.read(stream), expected);
    EXPECT_EQ(kept.read(stream, selected.read(stream)[0] * shape.area()), passing);
    EXPECT_EQ(summary.read(stream)[0], summary_of(expected));
  }
  SOFTLOCK_CUDA(cudaGraphExecDestroy, executable);
  SOFTLOCK_CUDA(cudaGraphDestroy, graph);
}

TEST(Stage, SelectsGathersAndCountsAnyVerdicts) {
  Random random = test_random();
  const cuda::Stage stage;
  const std::vector<Verdict> kinds = {{},
                                      {},
                                      {rule::start | rule::disconnected},
                                      {0, rule::dead_end},
                                      {rule::downstream, rule::unwinnable},
                                      {0, 0, Status::invalid},
                                      {0, 0, Status::deferred},
                                      {rule::all}};
  for (const auto& [count, level_bytes] :
       {std::pair{0, 16}, {1, 1}, {700, 77}, {300, 12}, {40, 8192}, {30'000, 4}}) {
    std::vector<Verdict> given(count);
    std::vector<std::uint8_t> bytes(given.size() * level_bytes);
    std::vector<std::int64_t> passed;
    std::vector<std::uint8_t> passing;
    for (std::uint8_t& byte : bytes) byte = random.below(256);
    for (int i = 0; i < count; ++i) {
      given[i] = random.pick(kinds);
      if (!given[i].passed()) continue;
      passed.push_back(i);
      passing.insert(passing.end(), bytes.begin() + i * level_bytes, bytes.begin() + (i + 1) * level_bytes);
    }
    const DeviceArray<std::uint8_t> scratch(stage.scratch_bytes({given.size(), 1, 1}));
    const DeviceArray<Verdict> verdicts(given);
    const DeviceArray<std::uint8_t> levels(bytes);
    const DeviceArray<std::uint8_t> kept(bytes.size());
    const DeviceArray<std::int64_t> indices(given.size());
    const DeviceArray<std::int64_t> selected(std::vector<std::int64_t>{-1});
    const DeviceArray<cuda::Summary> summary(std::vector<cuda::Summary>{{.passed = 99}});
    stage.select(scratch.data(), scratch.size(), verdicts.data(), count, indices.data(), selected.data());
    stage.gather(levels.data(), level_bytes, indices.data(), selected.data(), count, kept.data());
    stage.summarize(scratch.data(), scratch.size(), verdicts.data(), count, summary.data());
    ASSERT_EQ(selected.read()[0], std::ssize(passed));
    EXPECT_EQ(indices.read(nullptr, passed.size()), passed);
    EXPECT_EQ(kept.read(nullptr, passing.size()), passing);
    EXPECT_EQ(summary.read()[0], summary_of(given));
  }
}

TEST(Stage, RefusesWhatItCannotUse) {
  const cuda::Stage stage;
  const Shape shape = {2, 4, 4};
  const DeviceArray<std::uint8_t> scratch(stage.scratch_bytes(shape));
  const DeviceArray<std::int32_t> tiles(40);
  const DeviceArray<Verdict> verdicts(shape.count);
  const auto refuses = [&](std::string_view words, std::size_t bytes, const Batch& batch,
                           Verdict* d_verdicts) {
    expect_error(ErrorCode::bad_batch, words, [&] { stage.check(scratch.data(), bytes, batch, d_verdicts); });
  };
  TileBatch batch = TileBatch::of(tiles.data(), shape);
  refuses("has 100 bytes", 100, batch, verdicts.data());
  refuses("null", scratch.size(), batch, nullptr);
  refuses("4096", scratch.size(), TileBatch::of(tiles.data(), {1, 0, 4}), verdicts.data());
  batch.strides.row = 18;
  refuses("multiples of 4", scratch.size(), batch, verdicts.data());
  expect_error(ErrorCode::bad_batch, "4096", [&] { return stage.scratch_bytes({1, 5000, 1}); });
  expect_error(ErrorCode::bad_option, "budget", [] { return cuda::Stage({}, {.budget = 0}); });
  expect_error(ErrorCode::backend_unavailable, "GPU 99", [] { return cuda::Stage({}, {}, 99); });
  stage.check(nullptr, 0, TileBatch::of(tiles.data(), {0, 4, 4}), nullptr);
}

}  // namespace
}  // namespace softlock::test
