// A tile is the channel with the highest score: the lowest such channel, and none if a score is NaN.
#include <gtest/gtest.h>

#include <numeric>

#include "tests/support/compare.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/makers.hpp"
#include "tests/support/storage.hpp"

namespace softlock::test {
namespace {

/// The bit patterns of a floating-point type, by rank in a short ladder from -infinity to infinity.
class Ladder {
 public:
  static constexpr int top = 10;

  explicit Ladder(ScoreType type) : sign_(std::uint64_t{1} << (8 * size_of(type) - 1)) {
    const int fraction_bits = std::array{23, 10, 7, 52}.at(static_cast<std::size_t>(type));
    infinity_ = (sign_ - 1) >> fraction_bits << fraction_bits;
    one_ = (sign_ / 2 - 1) >> fraction_bits << fraction_bits;
  }

  /// The rungs include the least subnormal, and neighbours that any narrower type would confuse.
  std::uint64_t number(Random& random, int rank) const {
    const std::array<std::uint64_t, 6> magnitudes = {0, 1, one_, one_ + 1, infinity_ - 1, infinity_};
    const bool negative = rank == top / 2 ? random.percent(50) : rank < top / 2;  // The two zeros tie.
    return magnitudes.at(std::abs(rank - top / 2)) | (negative ? sign_ : 0);
  }

  std::uint64_t nan(Random& random) const {
    return random.pick(std::array{infinity_ + 1, sign_ - 1}) | (random.percent(50) ? sign_ : 0);
  }

 private:
  std::uint64_t sign_;
  std::uint64_t infinity_ = 0;
  std::uint64_t one_ = 0;
};

class Scores : public testing::TestWithParam<ScoreType> {
 protected:
  /// Makes levels and scores for them, in which the winner ties with later channels as often as not.
  void make_levels(Size size, int channel_count) {
    channels = channel_count;
    levels = make(any_level, random, usual_legend(), size, 5);
    expected = verdicts_of(Legend(usual_legend()), levels);
    std::vector<std::int64_t> ids(channels);
    std::iota(ids.begin(), ids.end(), 0);
    legend = Legend(renumber(random, usual_legend(), ids, levels));
    bits.clear();
    for (const Grid& level : levels) {
      for (const std::int64_t id : level.values) {
        const int best = random.between(id == 0 ? 0 : 1, Ladder::top);
        for (int channel = 0; channel < channels; ++channel) {
          const int most = channel < id ? best - 1 : best;
          bits.push_back(
              ladder.number(random, channel == id || random.percent(30) ? most : random.below(most + 1)));
        }
      }
    }
  }

  std::uint64_t& score(int level, int channel, int at) {
    return bits[(level * levels[0].area() + at) * channels + channel];
  }

  void expect_right_in(const Layout& layout) {
    SCOPED_TRACE(describe(layout));
    const Stored stored =
        store_scores(shape_of(levels), channels, GetParam(), layout,
                     [&](int level, int channel, int at) { return score(level, channel, at); });
    expect_verdicts(legend, levels, stored.batch, expected);
  }

  Random random = test_random();
  Ladder ladder{GetParam()};
  Legend legend;
  int channels = 0;
  Grids levels;
  std::vector<Verdict> expected;
  std::vector<std::uint64_t> bits;
};

constexpr Size sizes[] = {{1, 1}, {3, 5}, {7, 11}, {4, 16}, {2, 67}};

TEST_P(Scores, TiesTakeTheLowestChannel) {
  for (const Size size : sizes) {
    make_levels(size, static_cast<int>(usual_legend().tiles.size()));
    for (const Layout& layout : layouts(random)) expect_right_in(layout);
  }
}

TEST_P(Scores, MoreChannelsThanAByteCounts) {
  make_levels({4, 9}, 300);
  expect_right_in({});
  expect_right_in({.order = {0, 2, 3, 1}});
}

TEST_P(Scores, ANanMakesItsLevelInvalid) {
  for (int left = trials(6); left > 0; --left) {
    for (const Size size : sizes) {
      make_levels(size, 30);
      // Not even a role for unlisted tiles makes sense of a NaN.
      LegendSpec spec = legend.spec();
      if (left % 2 == 0) spec.other = Tile{Role::floor};
      legend = Legend(spec);
      const int level = random.below(std::ssize(levels));
      const int channel = random.pick(std::array{0, channels - 1, random.below(channels)});
      const int at = random.below(levels[0].area());
      score(level, channel, at) = ladder.nan(random);
      expected[level] = {.status = Status::invalid};
      expect_right_in({});
      expect_right_in(random.pick(layouts(random)));
    }
  }
}

TEST_P(Scores, AWinningChannelWithNoRoleMakesItsLevelInvalid) {
  make_levels({3, 5}, 40);
  int unlisted = 0;
  while (legend.spec().ids.contains(unlisted)) ++unlisted;
  for (int channel = 0; channel < channels; ++channel) {
    score(2, channel, 14) = ladder.number(random, channel == unlisted ? 8 : 7);
  }
  expected[2] = {.status = Status::invalid};
  expect_right_in({});
}

std::string type_name(const testing::TestParamInfo<ScoreType>& type) {
  return std::array{"float32", "float16", "bfloat16", "float64"}.at(type.index);
}

INSTANTIATE_TEST_SUITE_P(Of, Scores,
                         testing::Values(ScoreType::float32, ScoreType::float16, ScoreType::bfloat16,
                                         ScoreType::float64),
                         type_name);

}  // namespace
}  // namespace softlock::test
