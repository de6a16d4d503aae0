// Options, errors and the life of a validator.
#include <gtest/gtest.h>
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <future>

#include "tests/support/compare.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/makers.hpp"
#include "tests/support/storage.hpp"

namespace softlock::test {
namespace {

TEST(Validator, GivesTheVerdictsInItsOwnExample) {
  const char tiles[] = "GA.S>.aS.a>.AG";
  EXPECT_EQ(Validator().check(TileBatch::of(tiles, {2, 1, 7})),
            (std::vector<Verdict>{{rule::downstream | rule::unwinnable}, {}}));
}

TEST(Validator, PassesOnlyAJudgedLevelWithNothingBrokenOrUndecided) {
  EXPECT_TRUE(Verdict{}.passed());
  EXPECT_FALSE(Verdict{.broken = rule::goal}.passed());
  EXPECT_FALSE(Verdict{.undecided = rule::dead_end}.passed());
  EXPECT_FALSE(Verdict{.status = Status::invalid}.passed());
}

TEST(Validator, ParsesRules) {
  for (std::size_t bit = 0; bit < rule_names.size(); ++bit)
    EXPECT_EQ(parse_rules(rule_names[bit]), 1U << bit);
  EXPECT_EQ(parse_rules("all"), rule::all);
  EXPECT_EQ(parse_rules("default,unreachable"), rule::defaults | rule::unreachable);
  EXPECT_EQ(parse_rules("default, -missable"), rule::defaults & ~rule::missable);
  EXPECT_EQ(parse_rules("-missable"), rule::defaults & ~rule::missable);
  EXPECT_EQ(parse_rules("all,-default,goal"), rule::unreachable | rule::disconnected | rule::goal);
  expect_error(ErrorCode::bad_option, "no rule is left", [] { return parse_rules("start,-start"); });
  expect_error(ErrorCode::bad_option, "'misable'", [] { return parse_rules("default,-misable"); });
  expect_error(ErrorCode::bad_option, "dead-ends", [] { return parse_rules("start,dead-ends"); });
  expect_error(ErrorCode::bad_option, "rule", [] { return parse_rules(""); });
}

TEST(Validator, ALevelNeverPassesARuleThatCannotBeJudged) {
  const auto broken = [](const Legend& legend, Rules rules, const char* row) {
    return Validator(legend, {.rules = rules}).check(TileBatch::of(row, {1, 1, 3})).front().broken;
  };
  for (const Rules rules : {rule::unwinnable, rule::dead_end, rule::missable}) {
    EXPECT_EQ(broken({}, rules, ".#."), rule::start | rule::goal);
    EXPECT_EQ(broken({}, rules, "SSG"), rule::start);
  }
  EXPECT_EQ(broken({}, rule::unreachable, ".#a"), rule::start);
  EXPECT_EQ(broken({}, rule::downstream | rule::disconnected, "..."), 0U);

  LegendSpec spec = Legend().spec();
  spec.house_rules = {{.name = "loot", .tiles = {U'a'}, .reachable = true},
                      {.name = "long", .least_steps = 5}};
  EXPECT_EQ(broken(Legend(spec), parse_rules("loot", Legend(spec)), ".#a"), rule::start);
  EXPECT_EQ(broken(Legend(spec), parse_rules("long", Legend(spec)), "S.."), rule::goal);
}

TEST(Validator, WalkingPastAKeyFailsByDefault) {
  EXPECT_EQ(Validator().check(TileBatch::of("a.S>.AG", {1, 1, 7})).front().broken, rule::missable);
}

TEST(Validator, ChoosesTheFirstAvailableBackEnd) {
  const std::vector<Backend> known = backends();
  EXPECT_EQ(Validator().options().backend, std::ranges::find_if(known, &Backend::available)->name);
  EXPECT_GE(Validator().options().threads, 1);
  for (const std::string_view name : {"avx512", "avx2", "neon", "scalar"}) {
    EXPECT_EQ(std::ranges::count(known, name, &Backend::name), 1) << name;
  }
  for (const Backend& backend : known) {
    const Options options{.backend = std::string(backend.name)};
    if (backend.available) {
      EXPECT_EQ(Validator({}, options).options().backend, backend.name);
    } else {
      EXPECT_NE(backend.name, "scalar");
      expect_error(ErrorCode::backend_unavailable, backend.name, [&] { return Validator({}, options); });
    }
  }
}

TEST(Validator, RefusesBadOptions) {
  expect_error(ErrorCode::bad_option, "sse9", [] { return Validator({}, {.backend = "sse9"}); });
  expect_error(ErrorCode::bad_option, "budget", [] { return Validator({}, {.budget = 0}); });
  expect_error(ErrorCode::bad_option, "rule", [] { return Validator({}, {.rules = 1U << 30}); });
}

TEST(Validator, RefusesBadBatches) {
  Validator validator;
  const std::vector<std::uint64_t> zeros(4097);
  const auto refuses = [&](const Batch& batch, std::string_view words) {
    expect_error(ErrorCode::bad_batch, words, [&] { return validator.check(batch); });
  };
  for (const Shape shape : {Shape{1, 0, 4}, {1, 4, 0}, {1, 1, 4097}, {1, 4097, 1}}) {
    refuses(TileBatch::of(zeros.data(), shape), "4096");
  }
  refuses(ScoreBatch::of(zeros.data(), ScoreType::float32, {1, 2, 2}, 0), "channel");
  refuses(ScoreBatch::of(zeros.data(), ScoreType::float32, {1, 2, 2}, 1), "every tile would be id 0");
  refuses(LayerBatch{zeros.data(), {1, 2, 2}, 3}, "layers");

  const TileBatch batch = TileBatch::of(zeros.data(), {2, 2, 2});
  for (const std::size_t size : {1, 9}) {
    std::vector<Verdict> verdicts(size);
    std::vector<std::uint32_t> counts(size);
    std::vector<TileCode> codes(size);
    const std::string words = std::to_string(size);
    expect_error(ErrorCode::bad_batch, words, [&] { validator.check(batch, verdicts); });
    expect_error(ErrorCode::bad_batch, words, [&] { validator.count_zones(batch, counts); });
    expect_error(ErrorCode::bad_batch, words, [&] { validator.decode(batch, codes); });
  }
}

TEST(Validator, KeepsNothingFromOneCallToTheNext) {
  Random random = test_random();
  const Legend legend(usual_legend());
  for (const Subject& backend : available_backends()) {
    const Options options{.rules = rule::all, .budget = 30, .backend = backend.name};
    Validator reused(legend, options);
    for (int left = trials(100); left > 0; --left) {
      const Size size = {random.pick(boundary_sides), random.pick(boundary_sides)};
      const Grids levels = make(any_level, random, usual_legend(), size, random.between(1, 5));
      const Stored stored = store_tiles(levels, static_cast<TileType>(random.below(8)));
      if (random.percent(20)) std::ignore = reused.graph(stored.batch);
      std::vector<Verdict> verdicts(levels.size(), {rule::all, rule::all, Status::deferred});
      reused.check(stored.batch, verdicts);
      ASSERT_EQ(verdicts, verdicts_of(legend, levels, options)) << backend.name << '\n' << to_text(levels[0]);
    }
  }
}

class Threaded : public testing::Test {
 protected:
  Random random = test_random();
  Legend legend{usual_legend()};
  Stored stored = store_tiles(make(rooms, random, usual_legend(), {16, 16}, 4000));
  Validator validator{legend, {.threads = 3}};
  std::vector<Verdict> expected = validator.check(stored.batch);
};

TEST_F(Threaded, ValidatorsShareALegend) {
  const auto check = [&] { return Validator(legend, {.threads = 2}).check(stored.batch); };
  auto elsewhere = std::async(std::launch::async, check);
  EXPECT_EQ(check(), expected);
  EXPECT_EQ(elsewhere.get(), expected);
}

TEST_F(Threaded, AValidatorWorksAfterAMove) {
  Validator moved;
  moved = std::move(validator);
  EXPECT_EQ(moved.check(stored.batch), expected);
}

#ifndef _WIN32
TEST_F(Threaded, AValidatorWorksAfterFork) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);  // A hang becomes a failure.
    _exit(validator.check(stored.batch) == expected ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}
#endif

}  // namespace
}  // namespace softlock::test
