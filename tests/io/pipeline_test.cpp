#include "softlock/generate.hpp"
#include "tests/io/npy_bytes.hpp"
#include "tests/io/reading.hpp"

namespace softlock::test {
namespace {

class Pipeline : public testing::Test {
 protected:
  Pipeline() { generate({.height = 16, .width = 16}, 0, tiles_); }

  [[nodiscard]] std::unique_ptr<LevelReader> reader() const {
    return parse_levels(npy_bytes("|u1", "(5000, 16, 16)", std::string(tiles_.begin(), tiles_.end())), {});
  }

  std::vector<std::uint8_t> tiles_ = std::vector<std::uint8_t>(5000 * 16 * 16);
};

TEST_F(Pipeline, DeliversEveryVerdictInOrderOnAnyNumberOfThreads) {
  const auto expected = Validator().check(TileBatch::of(tiles_.data(), {5000, 16, 16}));
  for (const unsigned threads : {1, 2, 7}) {
    std::vector<Verdict> got;
    check_levels(*reader(), {}, {.threads = threads},
                 [&](const Chunk& chunk, std::span<const Verdict> verdicts) {
                   EXPECT_EQ(chunk.first, got.size());
                   got.insert(got.end(), verdicts.begin(), verdicts.end());
                 });
    EXPECT_EQ(got, expected) << threads;
  }
}

TEST_F(Pipeline, StopsAtTheSinksFirstError) {
  int calls = 0;
  const auto sink = [&](const Chunk&, std::span<const Verdict>) {
    if (++calls == 9) throw Error(ErrorCode::bad_file, "full");
  };
  expect_error(ErrorCode::bad_file, "full", [&] { check_levels(*reader(), {}, {.threads = 5}, sink); });
  EXPECT_EQ(calls, 9);
}

TEST(Files, AnUnreadableFileComesAfterTheLevelsBeforeIt) {
  const std::string tour = SOFTLOCK_SOURCE_DIR "/data/levels/tour.txt";
  const auto reader = open_levels({tour, tour, tour, tour + ".absent", tour}, {}, nullptr);
  std::size_t levels = 0;
  const auto sink = [&](const Chunk& chunk, std::span<const Verdict>) { levels += chunk.count; };
  expect_error(ErrorCode::bad_file, "tour.txt.absent: No such file",
               [&] { check_levels(*reader, {}, {.threads = 3}, sink); });
  EXPECT_EQ(levels, 18U);
}

}  // namespace
}  // namespace softlock::test
