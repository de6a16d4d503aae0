#include "tests/cli/shell.hpp"

namespace softlock::test {
namespace {

using RepairCommand = Shell;

TEST_F(RepairCommand, ChangesOnlyTheEditedTilesOfText) {
  write("in.txt", "; fine\r\nS.G\r\n\r\n; walled\r\n  # # # # #\r\n  # S # G #\r\n  # # # # #\r\n");
  const std::string said = output_of("softlock repair in.txt -o out.txt");
  EXPECT_EQ(read("out.txt"),
            "; fine\r\nS.G\r\n\r\n; walled\r\n  # # # # #\r\n  # S . G #\r\n  # # # # #\r\n");
  EXPECT_THAT(said, HasSubstr("dig: '#' at row 1, column 2 becomes '.'"));
  EXPECT_THAT(said, HasSubstr("2 levels: 1 passed, 1 repaired, 0 not repaired, 0 invalid"));
}

TEST_F(RepairCommand, KeepsTheFormOfCsvAndJson) {
  write("in.csv", ",a,b,c,d\nr,2,1,3,4\n");
  EXPECT_EQ(output_of("softlock repair in.csv --labels both --legend pcgrl-zelda -o -"),
            ",a,b,c,d\nr,2,0,3,4\n");
  write("in.jsonl", "[\"S#G\"]\n\"S#G\"\n[[\"S\", \"#\", \"G\"]]\n");
  EXPECT_EQ(output_of("softlock repair in.jsonl -o -"), "[\"S.G\"]\n\"S.G\"\n[[\"S\", \".\", \"G\"]]\n");
  write("in.json", "[[[2,3,4]],\n[[2,1,\n3,4]]]");
  EXPECT_EQ(output_of("softlock repair in.json --legend pcgrl-zelda -o -"), "[[[2,3,4]],\n[[2,0,\n3,4]]]");
  EXPECT_EQ(output_of(R"(echo '[ "S#G" ]' | softlock repair - -o -)"), "[ \"S.G\" ]\n");
  write("same.json", R"([["S#G", "###"], ["S#G"], ["S#G"]])");
  EXPECT_EQ(output_of("softlock repair same.json -o -", 1), R"([["S#G", "###"], ["S.G"], ["S.G"]])");
}

TEST_F(RepairCommand, KeepsAllThatLiesAroundTheLevels) {
  for (const std::string_view text : {
           "Here is S#G:\n\n```text\nS@G\n```\nAnd another.\n  ```\n  S.G\n\n  S@G\n  ```\nbye",
           "Two levels: ```###\nS@G\n###```\n```S@G\n```\r\n",
           "\xEF\xBB\xBF\n\n; one\nS@G  \r\n\n\n\nS.G\n; the end",
           "A list:\n```json\n[[\"S@G\"], [\"S.G\"],\n [\"S@G\"]]\n```\n",
           "\"Here you go:\\n```\\nS@G\\n```\\nEnjoy\"\n\n\"S@G\"\n",
       }) {
    std::string before(text);
    std::string after(text);
    std::ranges::replace(before, '@', '#');
    std::ranges::replace(after, '@', '.');
    write("in", before);
    EXPECT_EQ(output_of("softlock repair in -o -"), after);
    EXPECT_EQ(output_of("cat in | softlock repair - -o -"), after);
  }
}

TEST_F(RepairCommand, WritesAShortRowOutAsFarAsItsEdit) {
  write("pad.toml", "pad = 'wall'\n[tiles]\n'#' = 'wall'\n'.' = 'floor'\nS = 'start'\nG = 'goal'\n");
  write("in.txt", "#####\n###S#\n#\n###G#\n#####\n");
  EXPECT_EQ(output_of("softlock repair in.txt --legend pad.toml -o -"), "#####\n###S#\n###.\n###G#\n#####\n");
  write("in.csv", "#,#,S,#\n#\n#,#,G,#\n");
  EXPECT_EQ(output_of("softlock repair in.csv --legend pad.toml -o -"), "#,#,S,#\n#,#,.\n#,#,G,#\n");
  write("in.json", R"([["#","S","#"],["#"],["#","G","#"]])");
  EXPECT_EQ(output_of("softlock repair in.json --legend pad.toml -o -"),
            R"([["#","S","#"],["#","."],["#","G","#"]])");
}

TEST_F(RepairCommand, DoesNotMoveAPlacedEnd) {
  write("in.txt", ".##\n#.G\n###\n");
  EXPECT_THAT(output_of("softlock repair in.txt --start 0,0", 1), HasSubstr("no repair was found"));
}

TEST_F(RepairCommand, AnArrayThenPassesAndIsLeftAloneASecondTime) {
  succeed(
      "softlock generate dungeon --count 200 --size 20x24 -o in.npy && softlock repair in.npy -o out.npy");
  succeed("softlock check out.npy && softlock repair out.npy -o again.npy");
  EXPECT_NE(read("out.npy"), read("in.npy"));
  EXPECT_EQ(read("out.npy"), read("again.npy"));
}

TEST_F(RepairCommand, RecordsGiveEachEditAndTheExitCodeWhetherAllPass) {
  write("in.txt", "S.AGa\n\nS#G\n###\n");
  EXPECT_EQ(
      output_of("softlock repair in.txt -o out.txt --format jsonl", 1),
      R"({"file": "in.txt", "level": 0, "pass": true, "broke": ["unwinnable"], "fewest": true, "edits": )"
      R"([{"edit": "move-key", "row": 0, "column": 1, "old": ".", "new": "a", )"
      R"("from": {"row": 0, "column": 4}}]})"
      "\n"
      R"({"file": "in.txt", "level": 1, "pass": false, "broke": ["unwinnable"], "fewest": false, )"
      R"("edits": []})"
      "\n");
  EXPECT_EQ(read("out.txt"), "SaAG.\n\nS#G\n###\n");
  EXPECT_THAT(
      output_of("softlock repair in.txt --format csv", 1),
      HasSubstr("in.txt,0,true,true,move-key,0,1,,\".\",\"a\",0,4,,\nin.txt,1,false,false,,,,,,,,,,\n"));
  write("bad.txt", "S#G\n\nS?G\n");
  expect_error("softlock repair bad.txt -o out.txt", "unknown tile '?'");
  EXPECT_EQ(read("out.txt"), "S.G\n\nS?G\n");
  EXPECT_THAT(run("softlock repair bad.txt --format csv").out,
              HasSubstr("1,false,false,,,,,,,,,,\"line 3, column 2: unknown tile '?'\"\n"));
}

TEST_F(RepairCommand, ListsTheEditsOfAMapAndWritesNothing) {
  const Result result = run("softlock repair $DATA/maps/crypt.tmx --legend $DATA/maps/crypt.toml -o out.tmx");
  EXPECT_EQ(result.code, 0);
  EXPECT_THAT(result.out, HasSubstr("dig: 'wall' at x 4, y 5 becomes 'floor'"));
  EXPECT_THAT(result.err, HasSubstr("is not rewritten"));
  EXPECT_EQ(files(), Names());
}

TEST_F(RepairCommand, NeverDigsFromOneFloorToAnother) {
  write("top.txt", "#####\n#S.1#\n#####\n");
  write("cellar.txt", "#####\n#...#\n#.G.#\n#####\n");
  const std::string log = run("softlock repair --join top.txt cellar.txt --legend puzzle").out;
  EXPECT_THAT(log, HasSubstr("add-"));
  EXPECT_THAT(log, testing::Not(HasSubstr("dig")));
}

TEST_F(RepairCommand, RefusesItsOwnInputAndARoomGraph) {
  write("in.txt", "S#G\n");
  expect_error("softlock repair in.txt -o in.txt", "in.txt");
  EXPECT_EQ(read("in.txt"), "S#G\n");
  expect_error("softlock repair $DATA/graphs/keep.dot --legend $DATA/graphs/keep.toml", "no tiles to repair");
}

}  // namespace
}  // namespace softlock::test
