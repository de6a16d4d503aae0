#include "softlock/validator.hpp"
#include "tests/cli/shell.hpp"

namespace softlock::test {
namespace {

using Commands = Shell;
using testing::ContainsRegex;

TEST_F(Commands, GenerateWritesTheSameLevelsInBothFormats) {
  succeed(
      R"(for out in a.npy a.txt; do softlock generate cave --count 9000 --size 12x20 --seed 010 -o $out --threads 1; done
             softlock generate cave --count 9000 --size 12x20 --seed 10 --threads 5 | cmp - a.npy)");
  EXPECT_THAT(read("a.npy"),
              HasSubstr("{'descr': '|u1', 'fortran_order': False, 'shape': (9000, 12, 20), }"));
  std::string text = read("a.txt");
  EXPECT_EQ(text.size(), 9000U * (12 * 21 + 1) - 1);
  std::erase(text, '\n');
  EXPECT_TRUE(text == npy_data(read("a.npy")));
}

TEST_F(Commands, GenerateSetsTheShareOfFaults) {
  EXPECT_THAT(output_of("softlock generate dungeon --count 50 --faults 0 | softlock check -"),
              HasSubstr("50 passed"));
  EXPECT_THAT(output_of("softlock generate dungeon --count 50 --faults 1 | softlock check -", 1),
              HasSubstr("50 failed"));
}

TEST_F(Commands, GenerateRefusesBadOptionsAndWritesNothing) {
  expect_error("softlock generate forest -o a", "dungeon, cave, maze, noise");
  expect_error("softlock generate cave --size 3by4 -o a", "--size");
  expect_error("softlock generate cave --size 0x4 -o a", "1 to 4096");
  expect_error("softlock generate cave --count -1 -o a", "--count");
  expect_error("softlock generate cave --faults 0.5 -o a", "puzzles and platformers only");
  expect_error("softlock generate dungeon --faults nan -o a", "from 0 to 1");
  EXPECT_EQ(files(), Names{});
}

TEST_F(Commands, BenchReportsBothTimes) {
  EXPECT_THAT(
      output_of("softlock bench \"$DATA\"/levels/tour.txt --format jsonl --backend scalar --threads 1"),
      AllOf(HasSubstr(R"("levels": 6,)"), HasSubstr(R"("backend": "scalar", "threads": 1,)"),
            HasSubstr(R"("passed": 2,)"),
            ContainsRegex(R"("ns_per_level": [0-9]+\.[0-9]+, "label_ns_per_level": [0-9]+\.[0-9]+)")));
  expect_error("echo xyz | softlock bench -", "unknown tile 'x'");
}

TEST_F(Commands, InfoListsTheBackEndsAndTheOneChosen) {
  const std::string info = output_of("softlock info");
  for (const Backend& backend : backends()) {
    EXPECT_THAT(info,
                ContainsRegex(std::string(backend.name) + (backend.available ? " +available" : " +not")));
  }
  EXPECT_THAT(info, ContainsRegex("chosen: +" + Validator().options().backend));
}

TEST_F(Commands, HelpHasExamples) {
  for (const char* command : {"", "check", "filter", "generate", "bench"}) {
    EXPECT_THAT(output_of(std::string("softlock ") + command + " --help"),
                HasSubstr(std::string("Examples:\n  softlock ") + command));
  }
  expect_error("softlock", "Usage");
  expect_error("softlock chekc a.txt", "unknown command 'chekc'");
}

}  // namespace
}  // namespace softlock::test
