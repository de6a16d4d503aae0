#include <cstring>

#include "tests/cli/shell.hpp"
#include "tests/io/npy_bytes.hpp"

namespace softlock::test {
namespace {

using Filter = Shell;

TEST_F(Filter, KeepsTextAsItWas) {
  write("in.txt", "; one\r\nS.G  \r\n\r\n\r\n; two\r\nS#G\r\n\r\nS?G\r\n; four\r\nS\r\nG");
  const Result result = run("softlock filter in.txt -o good.txt --rejects bad.txt --indices kept.txt");
  EXPECT_EQ(result.code, 0);
  EXPECT_THAT(result.out, HasSubstr("2 passed, 1 failed, 0 undecided, 1 invalid"));
  EXPECT_THAT(result.err, HasSubstr("in.txt: level 2, line 8, column 2: unknown tile '?'"));
  EXPECT_EQ(read("good.txt"), "; one\r\nS.G  \r\n\r\n; four\r\nS\r\nG\r\n");
  EXPECT_EQ(read("bad.txt"), "; two\r\nS#G\r\n\r\nS?G\r\n");
  EXPECT_EQ(read("kept.txt"), "0\n3\n");
}

TEST_F(Filter, KeepsAnArraysType) {
  write("in.npy", npy_bytes(">i2", "(3, 1, 2)", widened("SSGG#S", 2, true), true));
  succeed("softlock filter in.npy -o good.npy --rejects bad.npy --indices kept.npy");
  EXPECT_THAT(read("good.npy"), HasSubstr("{'descr': '>i2', 'fortran_order': False, 'shape': (2, 1, 2), }"));
  EXPECT_EQ(npy_data(read("good.npy")), widened("SGGS", 2, true));
  EXPECT_EQ(npy_data(read("bad.npy")), widened("S#", 2, true));
  EXPECT_EQ(npy_data(read("kept.npy")), widened({"\0\2", 2}, 8));
}

TEST_F(Filter, PipesGiveTheSameBytesAsFiles) {
  for (const char* format : {"npy", "text"}) {
    succeed(std::string("set -e -o pipefail; make() { softlock generate dungeon --count 3000 --format ") +
            format + R"( "$@"; }
            make -o in
            softlock filter in -o direct --threads 1
            softlock check direct
            make -o - | softlock filter - -o - --threads 3 | cmp - direct
            softlock filter in -o $NULL --rejects $NULL)");
    if (on_windows()) continue;
    succeed(R"(set -e; test -c /dev/null
            softlock filter in -o /dev/stdout > redirected; cmp redirected direct
            mkfifo fifo; softlock filter in -o fifo & cmp fifo direct; wait $!; test -p fifo; rm fifo)");
  }
}

TEST_F(Filter, PipesCarryTheBytesThatEndALineOrAFileOfText) {
  write("legend.toml", "ids = { 10 = 'start', 13 = 'floor', 26 = 'goal' }");
  const std::string levels = "\r\n\x1A\x1A\r\n";
  write("in.npy", npy_bytes("|u1", "(2, 1, 3)", levels));
  EXPECT_EQ(npy_data(output_of("cat in.npy | softlock filter - -o - --legend legend.toml | cat")), levels);
}

TEST_F(Filter, PathsMayBeOutsideAscii) {
  const Result result = run(R"(set -e; mkdir 地図; cp "$DATA"/maps/* 地図; mv 地図/crypt.toml légende.toml
      sed -i s/crypt.tsx/ā.tsx/ 地図/crypt.tmx; mv 地図/crypt.tsx 地図/ā.tsx
      echo SG > 地図/🗝.txt; echo old > 地図/Ω.txt
      softlock filter 地図/🗝.txt -o 地図/Ω.txt
      softlock check 地図/crypt.tmx --legend légende.toml --rules start)");
  EXPECT_EQ(result.code, 0) << result.err;
  EXPECT_THAT(result.out, AllOf(HasSubstr("Wrote 1 level to 地図/Ω.txt"), HasSubstr("in 地図/crypt.tmx")));
  EXPECT_EQ(read("地図/Ω.txt"), "SG\n");
  expect_error("softlock init 地図/Ω.txt -o légende.toml", "légende.toml exists");
  expect_error("softlock check 地図/ñ.txt", "地図/ñ.txt: No such file");
  expect_error("softlock filter 地図/Ω.txt -o 地図/../地図/Ω.txt", "would overwrite the input");
}

TEST_F(Filter, OnWindowsItExpandsWildcardsAndIgnoresCase) {
  if (!on_windows()) GTEST_SKIP() << "SOFTLOCK_EXE is not set";
  write("a.txt", "SG");
  write("b.txt", "S.G");
  EXPECT_THAT(output_of("softlock check '*.txt'"), HasSubstr("2 passed"));
  expect_error("softlock filter a.txt -o A.TXT", "would overwrite the input");
  expect_error(R"(softlock filter a.txt -o é --rejects '.\É')", "give each its own file");
  for (const char* rest : {"- -o a.txt < a.txt", "a.txt -o - >> a.txt"}) {
    expect_error(std::string(R"(wine cmd /c "$(winepath -w "$SOFTLOCK_EXE") filter )") + rest + '"',
                 "would overwrite the input");
  }
  EXPECT_EQ(files(), (Names{"a.txt", "b.txt"}));
}

TEST_F(Filter, OnWindowsAKilledRunLeavesNothing) {
  if (!on_windows()) GTEST_SKIP() << "SOFTLOCK_EXE is not set";
  // The levels are far more than the pipe holds, so the outputs are open by the time that they have gone in.
  succeed(R"(mkfifo ../in; softlock filter - -o out --rejects bad < ../in & exec 3> ../in
             softlock generate dungeon --count 3000 --format text >&3
             kill -KILL $!; wait $!; test $? = 137 || exit 1
             for try in $(seq 100); do ls -A | grep -q . || break; sleep 0.1; done)");
  EXPECT_EQ(files(), Names{});
}

TEST_F(Filter, NoPassingLevelGivesAnEmptyOutput) {
  write("in.npy", npy_bytes("|u1", "(1, 1, 3)", "S#G"));
  succeed("softlock filter in.npy -o out.npy && echo S#G | softlock filter - -o out.txt");
  EXPECT_THAT(read("out.npy"), HasSubstr("'shape': (0, 1, 3)"));
  EXPECT_EQ(npy_data(read("out.npy")), "");
  EXPECT_EQ(read("out.txt"), "; no levels\n");
}

TEST_F(Filter, ItsEmptyOutputIsAnInputOfNoLevels) {
  write("in.txt", "S#G\n");
  write("in.csv", "S,#,G\n");
  write("in.json", "[[\"S#G\"]]");
  write("in.jsonl", "[\"S#G\"]\n");
  write("in.npy", npy_bytes("|u1", "(1, 1, 1, 3)", "S#G"));
  succeed("cp \"$DATA\"/../tests/fuzz/corpus/arrays/side-arrays.npz in.npz");
  for (const char* extension : {"txt", "csv", "json", "jsonl", "npy", "npz"}) {
    const Result result = run(std::string("set -e -o pipefail; e=") + extension + R"(
        softlock filter in.$e -o $NULL --rejects none.$e --rules start > /dev/null
        softlock filter none.$e -o again.$e --indices kept > /dev/null
        test ! -s kept; cmp none.$e again.$e
        test $e = jsonl || softlock filter none.$e -o - | softlock check - > /dev/null
        softlock check again.$e --metrics --report page.html --verdicts verdicts.npy)");
    EXPECT_EQ(result.code, 0) << extension << result.err;
    EXPECT_THAT(result.out, HasSubstr(std::string("0 levels in again.") + extension));
    EXPECT_THAT(result.err, HasSubstr(std::string("again.") + extension + " holds no levels"));
  }
  expect_error("softlock bench none.npy", "no levels");
}

TEST_F(Filter, KeepsAnArraysChannels) {
  write("in.npy", npy_bytes("|u1", "(2, 1, 2, 3)", "S#G###S.G###"));
  succeed("softlock filter in.npy -o good.npy");
  EXPECT_THAT(read("good.npy"), HasSubstr("'shape': (1, 1, 2, 3)"));
  EXPECT_EQ(npy_data(read("good.npy")), "S.G###");
}

TEST_F(Filter, OptionsSettleWhatIsAmbiguous) {
  write("one.npy", npy_bytes("|u1", "(2, 2, 1)", "S.#G"));
  expect_error("softlock check one.npy", "--channel-axis -1");
  EXPECT_THAT(output_of("softlock check one.npy --channel-axis -1"), HasSubstr("1 passed, 0 failed"));
  write("in.csv", "0,1,2\n2,3,4\n");
  expect_error("softlock check in.csv --legend pcgrl-zelda", "--labels header");
  succeed("softlock filter in.csv -o out.csv --legend pcgrl-zelda --labels header");
  EXPECT_EQ(read("out.csv"), read("in.csv"));
}

TEST_F(Filter, NoCommandReplacesAFileIfItsReportFails) {
  write("in.txt", "S.G\n");
  write("out", "old");
  for (const char* command : {"filter in.txt -o out", "check in.txt --verdicts out",
                              "check in.txt --report out", "explain in.txt -o out"}) {
    expect_error(std::string("softlock ") + command + " > /dev/full", "cannot write standard output");
    EXPECT_EQ(read("out"), "old") << command;
  }
  expect_error("softlock init in.txt -o new.toml > /dev/full", "cannot write standard output");
  EXPECT_EQ(files(), (Names{"in.txt", "out"}));
}

TEST_F(Filter, NeverOverwritesAnInput) {
  const std::string levels = "SG\n\nS#G\n";
  write("in.txt", levels);
  succeed("ln -s in.txt soft; ln in.txt hard; cp \"$DATA\"/legends/builtin.toml my.toml");
  for (const char* rest :
       {"in.txt -o in.txt", "in.txt -o ./soft", "soft -o hard", "- -o in.txt < in.txt",
        "in.txt -o - >> in.txt", "in.txt -o out --rejects hard", "in.txt --legend my.toml -o my.toml"}) {
    // Wine knows no drive for what Linux's shell opens. Windows' own shell is tried above.
    if (on_windows() && std::strpbrk(rest, "<>") != nullptr) continue;
    expect_error(std::string("softlock filter ") + rest, "would overwrite the input");
  }
  EXPECT_EQ(read("in.txt"), levels);
  EXPECT_EQ(files(), (Names{"hard", "in.txt", "my.toml", "soft"}));
}

TEST_F(Filter, TwoOutputsCannotShareAFile) {
  write("in.txt", "SG");
  succeed("ln -s out link");
  for (const char* rest :
       {"-o out --rejects ./out", "-o out --indices link", "-o - --rejects -", "-o out --verdicts out"}) {
    if (on_windows() && std::string_view(rest).ends_with("link")) continue;  // Wine hides a link to nothing.
    expect_error(std::string("softlock filter in.txt ") + rest, "give each its own file");
  }
  EXPECT_EQ(files(), (Names{"in.txt", "link"}));
}

TEST_F(Filter, ReplacesAFileThroughItsLinkAndKeepsItsMode) {
  if (on_windows()) GTEST_SKIP() << "Windows has no modes";
  write("in.txt", "SG\n");
  EXPECT_EQ(output_of(R"(echo old > out; chmod 600 out; ln -s out link; umask 022
                         softlock filter in.txt -o link --rejects new > /dev/null
                         test -L link && stat -c %a out new)"),
            "600\n644\n");
  EXPECT_EQ(read("out"), "SG\n");
}

TEST_F(Filter, AFailedRunLeavesWhatWasThere) {
  succeed("softlock generate dungeon --count 3000 -o in.npy; echo old > out");
  expect_error("head -c 2000000 in.npy | softlock filter - -o out --rejects bad", "truncated");
  if (!on_windows()) {
    expect_error("softlock filter in.npy -o out --rejects /dev/full", "No space left");
    expect_error("ulimit -f 100; softlock filter in.npy -o out", "File too large");
    expect_error("softlock filter in.npy -o out --format csv >&-", "cannot write standard output");
  }
  expect_error("softlock filter in.npy -o out --rejects absent/bad", "cannot write absent/bad");
  expect_error("softlock filter in.npy -o out --rejects .", "Is a directory");
  expect_error("softlock filter in.npy -o out --legend pcgrl-zelda", "no level is valid");
  EXPECT_NE(run("set -o pipefail; softlock filter in.npy -o out --rejects - | true").code, 0);
  EXPECT_EQ(read("out"), "old\n");
  EXPECT_EQ(files(), (Names{"in.npy", "out"}));
}

TEST_F(Filter, AnInterruptedRunLeavesNothing) {
  if (on_windows()) GTEST_SKIP() << "Windows has no such signals";
  // The levels are far more than the pipe holds, so the signal comes once most have been read, and before the
  // end.
  for (const auto& [signal, code] : {std::pair{"INT", 130}, {"TERM", 143}}) {
    const Result result = run(std::string(R"(set -m; mkfifo in
        softlock filter in -o out --rejects bad & exec 3> in
        softlock generate dungeon --count 3000 --format text >&3
        kill -)") + signal + " $!; rm in; wait $!");
    EXPECT_EQ(result.code, code);
    EXPECT_EQ(files(), Names{});
  }
}

}  // namespace
}  // namespace softlock::test
