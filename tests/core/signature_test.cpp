// One number for a fixed workload, the same on every back end and machine. A commit that changes it says so.
#include <gtest/gtest.h>

#include "tests/support/compare.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/makers.hpp"
#include "tests/support/storage.hpp"

namespace softlock::test {
namespace {

TEST(Signature, IsPinned) {
  const Legend legend(usual_legend());
  for (const Subject& subject : subjects()) {
    Random random(2024);
    std::uint64_t signature = 0;
    for (const Size size : {Size{4, 6}, {7, 11}, {16, 16}, {21, 32}, {30, 64}, {17, 131}}) {
      const Grids levels =
          make(any_level, random, usual_legend(), size, 100'000 / (size.height * size.width));
      for (const Verdict& verdict : subject.check(legend, {.rules = rule::all}, store_tiles(levels).batch)) {
        signature = Random(signature + verdict.broken + (verdict.undecided << 8)).bits();
      }
    }
    EXPECT_EQ(signature, 13'499'945'374'246'319'375U) << subject.name;
  }
}

}  // namespace
}  // namespace softlock::test
