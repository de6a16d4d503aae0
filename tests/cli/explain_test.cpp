// explain, show, and what metrics, house rules and --report add to check.
#include "tests/cli/shell.hpp"

namespace softlock::test {
namespace {

using Explain = Shell;

TEST_F(Explain, SaysTheCauseAndDrawsWithoutColour) {
  const std::string text = output_of("softlock explain $DATA/levels/tour.txt --level 4");
  EXPECT_THAT(text, HasSubstr("spends the key 'k' on the door at row 2, column 4"));
  EXPECT_THAT(text, HasSubstr("K!"));
  EXPECT_THAT(text, Not(HasSubstr("\x1B")));
}

TEST_F(Explain, WritesJsonAndSvg) {
  write("a.txt", ".<S.G\n");
  const std::string json = output_of("softlock explain - --format json < a.txt");
  EXPECT_THAT(json, HasSubstr(R"({"file":"-","level":0,)"));
  EXPECT_THAT(json, HasSubstr(R"("win":{"moves":"EE","path":[[0,2],[0,3],[0,4]]},"dead_end":{"moves":"W",)"));
  EXPECT_THAT(json, HasSubstr(R"("trapped":[[0,0],[0,1]])"));
  succeed("softlock explain a.txt -o why.svg");
  EXPECT_THAT(read("why.svg"), testing::StartsWith("<svg xmlns="));
}

TEST_F(Explain, RefusesWhatItCannotDoAndLeavesNoFile) {
  write("a.txt", "S.G\n\nS?G\n");
  expect_error("softlock explain a.txt --level 2 -o why.svg", "has no level 2: it has 2 levels");
  expect_error("softlock explain a.txt --level 1 -o why.svg", "line 3, column 2: unknown tile '?'");
  expect_error("softlock explain a.txt -o why.png", "does not end in .svg");
  expect_error("softlock explain a.txt -o a.txt", "would overwrite the input");
  EXPECT_EQ(files(), Names{"a.txt"});
}

TEST_F(Explain, ALevelIsChosenByItsTitle) {
  write("a.txt", "; hall\nSG\n\n; the cellar\nS#G\n\n; twin\nSG\n\n; twin\nSG\n");
  succeed("{ yes $'S.G\\n' | head -n 140000; cat a.txt; yes $'\\nS.G' | head -n 140000; } > long.txt");
  EXPECT_THAT(output_of("softlock explain long.txt --level 'the cellar'"),
              AllOf(HasSubstr("level 70001 (the cellar)"), HasSubstr("walled off")));
  EXPECT_THAT(output_of("softlock show a.txt --level hall"), HasSubstr("level 0 (hall)"));
  expect_error("softlock explain a.txt --level twin", "levels 2 and 3 both have the title 'twin'");
  expect_error("softlock explain a.txt --level cellar", "it has 'hall', 'the cellar', 'twin'\n");
  expect_error("echo SG | softlock explain - --level -1", "give --level an index from 0");
}

TEST_F(Explain, ANumberIsAnIndexBeforeItIsATitle) {
  write("a.txt", "; 1\nSG\n\n; 7\nS#G\n\n; 2\nS.G\n\n; 9\nSG\n\n; 9\nSG\n");
  EXPECT_THAT(output_of("softlock explain - --level 7 < a.txt"), HasSubstr("level 1 (7)"));
  EXPECT_THAT(
      output_of("softlock show a.txt --level 1 2>&1"),
      AllOf(HasSubstr("level 1 (7)"), HasSubstr("level 1 has the title '7'; --title 1 chooses by title")));
  EXPECT_THAT(output_of("softlock show a.txt --level 2 2>&1"), testing::StartsWith("a.txt: level 2 (2)"));
  EXPECT_THAT(output_of("softlock show a.txt --title 1 2>&1"), testing::StartsWith("a.txt: level 0 (1)"));
  expect_error("softlock explain a.txt --level 9", "levels 3 and 4 both have the title '9'");
  expect_error("softlock explain a.txt --level 8", "has no level 8: it has 5 levels");
  expect_error("softlock explain a.txt --title 0", "has no level with the title '0'");
  expect_error("softlock explain a.txt --title 1 --level 1", "excludes");
}

TEST_F(Explain, ALongTitleIsCutBetweenCharacters) {
  std::string title = "x";
  while (title.size() < 120) title += "é";
  write("a.txt", "; " + title + "\nSG\n");
  EXPECT_THAT(output_of("softlock show a.txt"), HasSubstr("é...)"));
  expect_error("softlock show a.txt --title y", "é...'");
}

TEST_F(Explain, ShowSaysWhatEachValueBecame) {
  write("a.txt", "A1+xg\n");
  const std::string text = output_of("softlock show a.txt --legend gvgai-zelda", 2);
  EXPECT_THAT(text, HasSubstr("0 A.+?g\n"));
  EXPECT_THAT(text, HasSubstr(".  1 tile of '1'          floor"));
  EXPECT_THAT(text, HasSubstr("?  1 tile of 'x'          not in the legend"));
}

TEST_F(Explain, MetricsAreFieldsOfTheRecord) {
  write("a.txt", "a.SAG\n\nS#..G\n\nS?\n");
  const std::string records = output_of("softlock check a.txt --metrics --format jsonl", 2);
  EXPECT_THAT(records,
              HasSubstr(R"("undecided": [], "regions": 1, "zones": 1, "steps": 6, "progress": 1.0})"));
  EXPECT_THAT(records, HasSubstr(R"("regions": 2, "zones": 2, "steps": null, "progress": 0.25})"));
  EXPECT_THAT(records, HasSubstr(R"("regions": null, "zones": null, "steps": null, "progress": null})"));
  EXPECT_THAT(output_of("softlock check a.txt --metrics --format csv", 2),
              HasSubstr("a.txt,1,false,unwinnable,,,2,2,,0.25\n"));
  write("b.txt", "a.bSABG\n");
  EXPECT_THAT(output_of("softlock check b.txt --metrics --format jsonl --budget 2"),
              HasSubstr(R"("pass": true, "broken": [], "undecided": ["steps"])"));
}

TEST_F(Explain, HouseRulesAreReportedAndFiltered) {
  succeed(
      "cp $DATA/legends/builtin.toml my.toml; printf '[rules.long-enough]\\nmin-steps = 3\\n' >> my.toml");
  write("a.txt", "S.G.\n\nS..G\n");
  EXPECT_THAT(output_of("softlock check a.txt --legend my.toml", 1), HasSubstr("breaks long-enough"));
  EXPECT_THAT(output_of("softlock check a.txt --rules long-enough --legend my.toml --format jsonl", 1),
              HasSubstr(R"("broken": ["long-enough"])"));
  succeed("softlock check a.txt --legend my.toml --rules start,goal");
  EXPECT_EQ(output_of("softlock filter a.txt --legend my.toml -o -"), "S..G\n");
}

TEST_F(Explain, EditorsMapsKeepTheirNamesAndPositions) {
  succeed(
      R"(cp $DATA/maps/crypt.toml my.toml; printf '[rules.two-keys]\ntiles = "Key"\ncount = 2\n' >> my.toml)");
  EXPECT_THAT(output_of("softlock explain $DATA/maps/crypt.tmx --legend my.toml"),
              HasSubstr("needs exactly 2 of 'Key', and has 1: at x 8, y 1."));
  EXPECT_THAT(output_of("softlock show $DATA/maps/crypt.tmx --legend my.toml"),
              HasSubstr("1 tile of 'Player'"));
}

TEST_F(Explain, TheReportDoesNotGrowAndDependsOnTheInputAlone) {
  succeed("softlock generate dungeon --size 12x12 --count 300 -o small.npy");
  succeed("softlock generate dungeon --size 12x12 --count 12000 -o '<large>.npy'");
  std::ignore = output_of("softlock check small.npy --report small.html", 1);
  std::ignore = output_of("softlock check '<large>.npy' --report one.html --threads 1", 1);
  std::ignore = output_of("softlock check '<large>.npy' --report three.html --threads 3", 1);
  const std::string page = read("one.html");
  EXPECT_TRUE(page == read("three.html"));
  EXPECT_LT(page.size(), read("small.html").size() * 3 / 2);
  for (const char* part : {"12,000 levels in &#60;large&#62;.npy", "an even sample of 2,000",
                           "key-behind-own-door", "Histogram of steps", ".npy: level "}) {
    EXPECT_NE(page.find(part), std::string::npos) << part;
  }
}

}  // namespace
}  // namespace softlock::test
