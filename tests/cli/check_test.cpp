#include "tests/cli/shell.hpp"
#include "tests/io/npy_bytes.hpp"

namespace softlock::test {
namespace {

using Check = Shell;

TEST_F(Check, SummarisesForPeople) {
  EXPECT_EQ(output_of("cd \"$DATA\"/levels; softlock check tour.txt", 1),
            R"(6 levels in tour.txt: 2 passed, 4 failed, 0 undecided, 0 invalid

  rule             broken  undecided
  start                 0          0
  goal                  0          0
  downstream            1          0
  unwinnable            2          0
  dead-end              2          0
  missable              0          0

Failures:
  tour.txt: level 1 (downstream: the key lies past a drop, and its door before), line 9: breaks downstream, unwinnable
    tour.txt:12:13: The key 'a' at row 3, column 12 lies downstream of the door at row 2, column 4, which needs it: no route leads back from past the one-way tile at row 2, column 10.
  tour.txt: level 3 (unwinnable: each key is behind the other's door), line 23: breaks unwinnable
    tour.txt:24:11: The locks form a cycle: the door at row 1, column 10 needs the key 'b' at row 1, column 2, which lies behind the door at row 1, column 4, which needs the key 'a' at row 1, column 12, which lies behind the first door.
  tour.txt: level 4 (dead-end: the only small key can be spent on the wrong door), line 31: breaks dead-end
    tour.txt:33:5: The point of no return is step 4, which spends the key 'k' on the door at row 2, column 4: it leaves 17 tiles to walk on and no way to win. The door at row 2, column 10 stays shut: the level has two doors of this kind, and one key.
  tour.txt: level 5 (dead-end: the bridge to the side room falls behind the player), line 37: breaks dead-end
    tour.txt:40:6: The point of no return is step 6, to row 3, column 5, as the collapsing tile at row 2, column 5 falls behind the player: it leaves 5 tiles to walk on and no way to win.
)");
}

TEST_F(Check, WritesARecordALevelInOrder) {
  write("a.txt", "SG\n\nGA.S>.a\n\nS?G\n");
  write("b.npy", npy_bytes("|u1", "(1, 2)", "S."));
  EXPECT_EQ(output_of("softlock check a.txt - --format jsonl --verdicts v.npy < b.npy", 2),
            R"({"file": "a.txt", "level": 0, "pass": true, "broken": [], "undecided": []}
{"file": "a.txt", "level": 1, "pass": false, "broken": ["downstream", "unwinnable"], "undecided": []}
{"file": "a.txt", "level": 2, "pass": false, "broken": [], "undecided": [], "invalid": true, "cause": "line 5, column 2: unknown tile '?'"}
{"file": "-", "level": 0, "pass": false, "broken": ["goal"], "undecided": []}
)");
  EXPECT_THAT(read("v.npy"), HasSubstr("'shape': (4,)"));
  EXPECT_EQ(npy_data(read("v.npy")), widened({"\0\0\0\14\0\0\0\0\1\2\0\0", 12}, 4));
  EXPECT_EQ(output_of("softlock check a.txt --format csv", 2), R"(file,level,pass,broken,undecided,invalid
a.txt,0,true,,,
a.txt,1,false,downstream unwinnable,,
a.txt,2,false,,,"line 5, column 2: unknown tile '?'"
)");
}

TEST_F(Check, AnnotatesEveryFailureForGitHub) {
  write("a.txt", "SG\n\n; spaced\n  . . .\n  S # #\n  # # G\n\nS?G\n\nS.\n");
  write("b.csv", "S,.\n#,#\nG,.\n");
  write("c.jsonl", "[\"SG\"]\n[\"S\", \"#\", \"G\"]\n");
  const std::string walled = " is walled off from the start at row ";
  EXPECT_EQ(
      output_of("softlock check ./a.txt b.csv c.jsonl absent.txt --format github", 2),
      "::error file=a.txt,line=6,col=7,title=softlock%3A unwinnable::./a.txt: level 1 (spaced): The goal at "
      "row 2, column 2" +
          walled +
          "1, column 0.\n"
          "::error file=a.txt,line=8,col=2,title=softlock%3A invalid::./a.txt: level 2, line 8, column 2: "
          "unknown tile '?'\n"
          "::error file=a.txt,line=10,title=softlock%3A goal::./a.txt: level 3: The level has no goal.\n"
          "::error file=b.csv,line=3,title=softlock%3A unwinnable::b.csv: level 0: The goal at row 2, column "
          "0" +
          walled +
          "0, column 0.\n"
          "::error file=c.jsonl,line=2,title=softlock%3A unwinnable::c.jsonl: level 1: The goal at row 2, "
          "column 0" +
          walled +
          "0, column 0.\n"
          "::error title=softlock::absent.txt: No such file or directory\n"
          "7 levels: 2 passed, 4 failed, 0 undecided, 1 invalid\n");
  EXPECT_EQ(output_of("for i in $(seq 70); do printf 'GA.S>.a\\n\\n'; done | softlock check - --format "
                      "github | grep -c ^::error"),
            "70\n");
  const std::string here = on_windows() ? "." : "\"$(pwd -P)\"";
  write("hard.txt", "#.#.#.#.###\n#K#K#K#K###\nSkkkk....KG\n#K#K#K#K###\n#k#k#k#k###\n");
  EXPECT_THAT(
      output_of("softlock check " + here + "/hard.txt --rules dead-end --budget 1 --format github", 1),
      HasSubstr("::warning file=hard.txt,line=1,title=softlock%3A undecided on dead-end::"));
}

TEST_F(Check, WritesSarif) {
  write("a b.txt", "SG\n\nGA.S>.a\n");
  const std::string place =
      R"({"physicalLocation":{"artifactLocation":{"uri":"a%20b.txt"},"region":{"startLine":3,)";
  EXPECT_THAT(output_of("softlock check 'a b.txt' --format sarif", 1),
              AllOf(HasSubstr(R"("version":"2.1.0")"), HasSubstr(R"({"id":"downstream",)"),
                    HasSubstr("[\n{\"ruleId\":\"downstream\",\"level\":\"error\","),
                    HasSubstr(R"("locations":[)" + place + R"("startColumn":7,"endColumn":8)"),
                    HasSubstr(R"("relatedLocations":[)" + place + R"("startColumn":2,)"),
                    testing::EndsWith("}\n],\"invocations\":[{\"executionSuccessful\":true}]}]}\n")));
  EXPECT_THAT(output_of("echo SG | softlock check - absent.txt --format sarif", 2),
              HasSubstr("\"results\":[\n],\"invocations\":[{\"executionSuccessful\":false,"));
  expect_error("softlock bench 'a b.txt' --format sarif", "one of text, jsonl, csv, not");
}

TEST_F(Check, AnnotationsKeepNamesAndTitlesAsText) {
  if (on_windows()) GTEST_SKIP() << "Windows forbids such a name";
  write("a,b:\n%0A.txt", "; 100% {0} [see](map)\nS#G\n");
  EXPECT_THAT(
      output_of("softlock check *.txt --format github", 1),
      testing::StartsWith(R"(::error file=a%2Cb%3A%0A%250A.txt,line=2,col=3,title=softlock%3A unwinnable::)"
                          R"(a,b:\x0A%250A.txt: level 0 (100%25 {0} [see](map)): The goal)"));
  EXPECT_THAT(output_of("softlock check *.txt --format sarif", 1),
              AllOf(HasSubstr(R"("uri":"a%2Cb%3A%0A%250A.txt")"), HasSubstr("(100% {{0}} [see] (map))")));
}

TEST_F(Check, AnOptionMakesAnEdgeTheGoal) {
  write("a.txt", "..#.\n.S#.\n");
  succeed("softlock check a.txt --goal west");
  EXPECT_THAT(output_of("softlock check a.txt --goal east", 1), HasSubstr("walled off"));
  succeed("softlock explain a.txt --goal east --start 3,1 | grep 'Won in 1 step: N'");
  write("mario.txt", "----X-\n----X-\n----X-\nXXXXXX\n");
  EXPECT_THAT(output_of("softlock check mario.txt --legend vglc-mario", 1), HasSubstr("breaks unwinnable"));
  EXPECT_EQ(output_of("softlock filter mario.txt --legend vglc-mario --goal west -o -"), read("mario.txt"));
  write("lode.txt", "MG.B.\nBBBBB\n");
  succeed("softlock check lode.txt --legend lode-runner");
  EXPECT_THAT(output_of("softlock check lode.txt --legend lode-runner --goal 4,0", 1),
              HasSubstr("unwinnable"));
  expect_error("softlock check a.txt --goal right", "north, east, south, west");
  expect_error("softlock check a.txt --goal east --goal 1,1", "must be the only --goal");
}

/// Runs the recipes of docs/guide.md as they stand there, in a project with one map.
class Recipe : public Shell {
 protected:
  void SetUp() override {
    Shell::SetUp();
    succeed(R"(mkdir maps; cp "$DATA"/maps/crypt.t?x maps; cp "$DATA"/maps/crypt.toml maps/legend.toml)");
  }

  /// From the first line that begins so, to the end of its block of code.
  [[nodiscard]] std::string from_guide(const std::string& opening) const {
    return output_of(R"(sed -n '\|^)" + opening + R"(|,/^```/p' "$DATA"/../docs/guide.md | sed '/^```/,$d')");
  }
};

TEST_F(Recipe, TheHookJudgesWhatIsStaged) {
  if (run("git --version").code != 0) GTEST_SKIP() << "git is absent";
  succeed(
      "git init -q --template= . && mkdir .git/hooks && git config user.name a && git config user.email a@b");
  write(".git/hooks/pre-commit", from_guide("#!/bin/sh"));
  const std::string commit = "git -c core.hooksPath=.git/hooks -c commit.gpgsign=false commit -qm maps";
  EXPECT_THAT(run("chmod +x .git/hooks/pre-commit; git add maps; " + commit).err,
              HasSubstr("maps/crypt.tmx: level 0: breaks downstream"));
  succeed(
      R"(sed -i 's/one-way-east/floor/' maps/legend.toml; softlock check maps/*.tmx --legend maps/legend.toml --rules unwinnable)");
  EXPECT_NE(run(commit).code, 0);
  succeed("git add maps; " + commit);
}

TEST_F(Recipe, TheEditorsCommandsRun) {
  succeed(
      R"(cp "$DATA"/../tests/fuzz/corpus/ldtk/world.ldtk .; echo 'other = "floor"' > legend.toml; cat "$DATA"/legends/builtin.toml >> legend.toml)");
  EXPECT_THAT(run(from_guide("softlock check world.ldtk")).out, HasSubstr(" in world.ldtk: "));
}

TEST_F(Check, ExitCodesTellPassingFailingAndInvalidApart) {
  succeed("echo SG | softlock check -");
  EXPECT_EQ(run("echo S#G | softlock check -").code, 1);
  succeed("echo S#G | softlock check - --rules start,goal");
  expect_error("printf 'S#G\\n\\nSG\\n.\\n\\nS?\\n' | softlock check -",
               "2 invalid levels; the first is standard input: level 1, line 4: ragged row");
}

TEST_F(Check, AnUndecidedLevelDoesNotPass) {
  write("hard.txt", "#.#.#.#.###\n#K#K#K#K###\nSkkkk....KG\n#K#K#K#K###\n#k#k#k#k###\n");
  EXPECT_THAT(output_of("softlock check hard.txt --rules dead-end --budget 1", 1),
              HasSubstr("0 failed, 1 undecided"));
  EXPECT_THAT(output_of("softlock check hard.txt --rules dead-end --budget 1 --format jsonl", 1),
              HasSubstr(R"("pass": false, "broken": [], "undecided": ["dead-end"])"));
}

TEST_F(Check, AnUnreadableFileIsAnErrorAndTheOthersAreStillJudged) {
  write("good.txt", "SG");
  write("empty.txt", "");
  const Result result = run("softlock check absent.txt empty.txt . good.txt --verdicts v.npy");
  EXPECT_EQ(result.code, 2);
  EXPECT_THAT(result.out, HasSubstr("1 level in good.txt: 1 passed"));
  EXPECT_THAT(result.err, HasSubstr("absent.txt: No such file"));
  EXPECT_THAT(result.err, HasSubstr("empty.txt: it is empty"));
  EXPECT_THAT(result.err, HasSubstr(".: it is a folder"));
  EXPECT_EQ(files(), (Names{"empty.txt", "good.txt"}));
}

TEST_F(Check, APipeIsHeldToItsHeader) {
  write("a.npy", npy_bytes("|u1", "(2, 1, 2)", "SSGG", true));
  succeed("cat a.npy | softlock check -");
  expect_error("head -c -1 a.npy | softlock check -", "standard input: it is truncated");
  succeed("softlock generate maze --count 100 -o b.npy");
  expect_error("head -c -1024 b.npy | softlock check -",
               "promises 100 levels, but it has the bytes of only 99");
  expect_error("cat b.npy b.npy | softlock check -", "more data after");
}

TEST_F(Check, AnswersASlowPipeWithoutWaitingForItsEnd) {
  EXPECT_THAT(output_of(R"(coproc softlock check - --format jsonl
                           printf 'S.....G\n\n' >&${COPROC[1]}
                           read -r -t 60 line <&${COPROC[0]} && echo "$line")"),
              HasSubstr(R"("level": 0, "pass": true)"));
}

TEST_F(Check, RefusesBadOptionsByName) {
  write("a.txt", "SG");
  write("bad.toml", "[tiles]\nS = 'strat'\n");
  expect_error("softlock check a.txt --rules downstrem", "downstrem");
  expect_error("softlock check a.txt --backend sse9", "sse9");
  expect_error("softlock check a.txt --format xml", "text, jsonl, csv");
  expect_error("softlock check a.txt --budget 0", "--budget");
  expect_error("softlock check a.txt --budget 4294967297", "--budget");
  expect_error("softlock check a.txt --threads -1", "--threads");
  expect_error("softlock check a.txt --legend bad.toml", "bad.toml, line 2: unknown role 'strat'");
  expect_error("softlock check a.txt --verdicts a.txt", "would overwrite the input");
  expect_error("softlock check a.txt > /dev/full", "No space left");
  expect_error("softlock check", "FILE is required");
}

TEST_F(Check, NamesAndTitlesStayText) {
  write("=a\"b,\x1B\xFF.txt", "; \x1B[2J\nS#G\n");
  EXPECT_THAT(output_of("softlock check *.txt", 1), AllOf(HasSubstr("(\\x1B[2J)"), Not(HasSubstr("\x1B"))));
  EXPECT_THAT(output_of("softlock check *.txt --format jsonl", 1), HasSubstr(R"("=a\"b,\u001b\ufffd.txt")"));
  EXPECT_THAT(output_of("softlock check *.txt --format csv", 1),
              HasSubstr("\n\"./=a\"\"b,\\x1B\xEF\xBF\xBD.txt\",0,"));
}

TEST_F(Check, ReadsTheZeldaSample) {
  EXPECT_THAT(output_of("softlock check \"$DATA\"/levels/zelda.txt --legend gvgai-zelda", 1),
              HasSubstr("1 passed, 1 failed"));
}

TEST_F(Check, PassesTheFiftyPlayableZeldaLevels) {
  const std::string folder = SOFTLOCK_SHARED_DIR "/real/control-pcgrl";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << folder << " is absent";
  EXPECT_THAT(output_of("softlock check --legend gvgai-zelda '" + folder + "'/zelda_lvl*.txt"),
              HasSubstr("50 levels in 50 files: 50 passed"));
}

}  // namespace
}  // namespace softlock::test
