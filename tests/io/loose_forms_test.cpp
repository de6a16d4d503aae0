// Text, CSV and JSON as people, spreadsheets and language models write them.

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "tests/io/reading.hpp"

namespace softlock::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// With a wall, a start, a goal and these other lines.
Legend legend_with(const std::string& settings, const std::string& tiles = "") {
  return parse_legend(settings + "\n[tiles]\n'#' = 'wall'\n'.' = 'floor'\nS = 'start'\nG = 'goal'\n" + tiles);
}

Legend zelda() { return load_legend("pcgrl-zelda"); }

TEST(Fences, HoldTheLevelsAndProseIsPassedOver) {
  for (const char* text : {
           "Here is your level:\n\n```text\n#S\n.G\n```\n\nEnjoy!\n",
           "### Level\r\n```\r\n#S\r\n.G\r\n```\r\n- `#` is a wall\r\n- `.` is floor\r\n",
           "1. The level:\n   ````\n   # S\n   . G\n   ````",
           "\xEF\xBB\xBF```\n#S\n.G",
           "Sure.\n```json\n[\n  \"#S\",\n  \".G\"\n]\n```\n",
       }) {
    EXPECT_THAT(read_as("a.txt", text, {}), ElementsAre("#S/.G")) << text;
  }
  EXPECT_THAT(read_as("-", "Here:\n```csv\n1,2\n0,300\n```\nDone."), ElementsAre("#S/.G"));
}

TEST(Fences, LoseNoCandidateAndKeepLineNumbers) {
  EXPECT_THAT(
      levels_in("One:\n```\nS?\n```\n\n#S\n?G\n\nTwo:\n```\nSG\n\nGS\n```\n"),
      ElementsAre("line 3, column 2: unknown tile '?'", "line 7, column 1: unknown tile '?'", "SG", "GS"));
  EXPECT_THAT(levels_in("Sorry, no level.\n\nSG\n"), ElementsAre(HasSubstr("line 1"), "SG"));
  EXPECT_THAT(levels_in("```\nS.G\n", legend_with("", "'`' = 'wall'")), ElementsAre("###/S.G"));
  expect_refused("Here:\n```\n```\n", "no levels");
}

TEST(Fences, MayBeTildesOrShareALine) {
  for (const char* text : {"Here:\n~~~\nS..\n~~~\nG..\n~~~\nEnjoy", "~~~text\nS..\n~~~\nG..\n~~~\n",
                           "Here it is: ```\nS..\n~~~\nG..\n```\nEnjoy",
                           "Here:\n```\nS..\n~~~\nG..```\nEnjoy", "```S..\n~~~\nG..```"}) {
    EXPECT_THAT(levels_in(text), ElementsAre("S../~~~/G..")) << text;
  }
  EXPECT_THAT(levels_in("~~~\nS.G\n~~~\n"), ElementsAre("~~~/S.G/~~~"));
  EXPECT_THAT(levels_in("~~~\nS.G\n~~~\n", legend_with("")), ElementsAre("S.G"));
  EXPECT_THAT(levels_in("xxS\n~~~\n..G\n~~~\n\nSG"), ElementsAre(HasSubstr("line 1"), "SG"));
  EXPECT_THAT(levels_in("```\nSG```\nS.\n.G\n```GS\n```"), ElementsAre("SG", "S./.G", "GS"));
}

TEST(Fences, AHeadingDoesNotHideALevelOutsideThem) {
  const std::string fenced = "Level 1:\n```\nS.G\n```\n";
  EXPECT_THAT(levels_in(fenced + "**Level 2** (harder)\nS.\n#G\nThe next one is short:\nSG\nEnjoy them."),
              ElementsAre("S.G", "S./#G", "SG"));
  EXPECT_THAT(levels_in(fenced + "Here is one more level:\nS..\nxxx\n..G\n"),
              ElementsAre("S.G", HasSubstr("line 7, column 1: unknown tile 'x'")));
  EXPECT_THAT(levels_in(fenced + "Here is one more level:\nS--\n--G\n", legend_with("other = 'floor'")),
              ElementsAre("S.G", "S../..G"));
}

TEST(Fences, LoseNoCandidateInAnyNotation) {
  for (const std::string level :
       {"1,2\n0,300", "1 2\n0 300", "[[1,2],[0,300]]", "[\n [1, 2],\n [0, 300]\n]"}) {
    const std::string text = std::string("First:\n").append(level).append("\n\nSecond:\n```\n").append(level);
    EXPECT_THAT(read_as("-", text + "\n```\nBoth are 2 by 2."), ElementsAre("#S/.G", "#S/.G")) << text;
  }
  const std::string fenced = "\n\nSecond:\n```\nS,G\n```\n";
  EXPECT_THAT(levels_in("First:\n#,S,#\n.,.,G" + fenced), ElementsAre("#S#/..G", "SG"));
  EXPECT_THAT(levels_in("First:\n`#S#`\n`..G`" + fenced), ElementsAre(HasSubstr("unknown tile '`'"), "SG"));
}

TEST(Gaps, AndIndentsAreNoTiles) {
  for (const char* text : {"# S .\n. # G\n", "    #S.\n    .#G\n", "\t#\tS\t.\n\t.\t#\tG\t\n",
                           " #  S  .\n .  #  G", "#, S, .\n., #, G\n", "#S.\n  .#G\n  "}) {
    EXPECT_THAT(levels_in(text), ElementsAre("#S./.#G")) << text;
  }
  EXPECT_THAT(levels_in("█ S\n█ G", legend_with("", "'█' = 'wall'")), ElementsAre("#S/#G"));
  EXPECT_THAT(
      levels_in("  # S .\n  . ? G\n\n# S .\n.   G"),
      ElementsAre("line 2, column 5: unknown tile '?'", HasSubstr("line 5, column 3: unknown tile ' '")));
  EXPECT_THAT(read_as("a.json", R"(["# S", ". G"])", {}), ElementsAre("#S/.G"));
}

TEST(Gaps, NeverBecomeCorridors) {
  const std::string spaced = "# # #\nS #  \n# G #\n";
  const Legend spaces = legend_with("", "' ' = 'floor'");
  EXPECT_THAT(levels_in(spaced, spaces), ElementsAre(HasSubstr("line 1: there is a space after every tile")));
  EXPECT_THAT(read_as("a.json", R"(["S #", "# G"])", spaces),
              ElementsAre(HasSubstr("a space after every tile")));
  EXPECT_THAT(levels_in("S #\n# G\n", legend_with("other = 'floor'")), ElementsAre("S#/#G"));
  EXPECT_THAT(levels_in("S G\n\n S#\n  G\n\nS  \n  G\n", spaces), ElementsAre("S.G", ".S#/..G", "S../..G"));
}

TEST(Gaps, ThatAreWideOrUnevenAreRefused) {
  for (const auto& [settings, tiles] :
       {std::pair{"other = 'floor'\npad = 'wall'", ""}, {"pad = 'wall'", "' ' = 'floor'"}}) {
    for (const char* text :
         {"S   .   .\n#   #   #\nG   .   .", "S    .\n#    #\nG    .", "S . .\n# # #\nG .  .",
          "S . .\n# ##\nG . .", " S . .\n# # #\nG . .", "S . .\n #  # #\nG . .\n#"}) {
      EXPECT_THAT(levels_in(text, legend_with(settings, tiles)),
                  ElementsAre(HasSubstr("blanks after every tile")))
          << text;
    }
  }
}

TEST(Marks, BetweenOrBesideTilesAreNotTakenForOther) {
  const Legend open = legend_with("other = 'floor'\npad = 'wall'");
  for (const auto& [text, words] : {
           std::pair{"S|.|.\n#|#|#\nG|.|.", "'|' between"},
           {"S | .\n--|--\n# | #\nG | .", "'|' between"},
           {"S;.\n#;#\nG;.", "';' between"},
           {"S-.-.\n#-#-#\nG-.-.", "'-' between"},
           {"S\u00A0.\n#\u00A0#\nG\u00A0.", "(U+00A0) between"},
           {"| S | . |\n|---|---|\n| # | # |\n| G | . |", "begin with marks such as '|'"},
           {"+--+\n|S.|\n|##|\n|G.|\n+--+", "begin with marks such as '|'"},
           {"['S', '.']\n['#', '#']\n['G', '.']", "begin with marks such as '['"},
           {"\"S..\",\n\"###\",\n\"G..\"", "begin with marks such as '\"'"},
           {"S..,\n###,\nG..", "end with marks such as ','"},
           {"0 S..\n1 ###\n2 G..", "numbers beside"},
           {"S..3\n###2\nG..1", "numbers beside"},
           {"  0 1 2\n0 S . .\n1 # # #\n2 G . .", "numbers of the columns"},
           {"S#G\n.#.\n012", "line 3: the row has the numbers of the columns"},
           {"- S..\n- ###\n- G..", "labels before"},
       }) {
    EXPECT_THAT(levels_in(text, open), ElementsAre(HasSubstr(words))) << text;
  }
}

TEST(Marks, AreNotSeenInRoomsWithPillarsOrRegularWalls) {
  const Legend open = legend_with("other = 'floor'");
  EXPECT_THAT(levels_in("S-#-#\n-----\n#-#-G\n\n-S-\n-#-\n-G-\n\nSx#x#\n#x#xG\n\n0S0\n0G0", open),
              ElementsAre("S.#.#/...../#.#.G", ".S./.#./.G.", "S.#.#/#.#.G", ".S./.G."));
  EXPECT_THAT(levels_in("+-+-+\n|S..|\n+.+.+\n|.|G|\n+-+-+", legend_with("other = 'wall'")),
              ElementsAre("#####/#S..#/#.#.#/#.#G#/#####"));
  EXPECT_THAT(levels_in("S|.\n#|G", legend_with("other = 'floor'", "'|' = 'wall'")), ElementsAre("S#./##G"));
  EXPECT_THAT(levels_in("#####\n# S #\n# # #\n# G #\n####\n\nS   #\n#   #\n#   G\n\nS # #\n # # \n# # G",
                        legend_with("pad = 'wall'", "' ' = 'floor'")),
              ElementsAre("#####/#.S.#/#.#.#/#.G.#/#####", "S...#/#...#/#...G", "S.#.#/.#.#./#.#.G"));
}

TEST(BlankRows, DoNotSplitALevelOfText) {
  EXPECT_THAT(levels_in("  S.G\n   \n  .S.\n\n  SG\n  \n  GS"),
              ElementsAre(HasSubstr("line 2: the line has only blanks"), "SG", "GS"));
  EXPECT_THAT(levels_in("S..\n   \n   \n..G\n\nSG\n  \nS.G\n   \n; title\nG.S\n   \n"),
              ElementsAre(HasSubstr("line 2: the line has only blanks"), "SG", "S.G", "G.S"));
}

TEST(BlankRows, OfAnyWidthSeparateOnlyLevelsThatEachHaveAStart) {
  for (const char* text : {"S.G\n\t\n###\n...\n\nSG", "###\n\t\n...\nS.G\n\nSG", "S.G\n     \n###\n\nSG",
                           "S.G\r\n \t\r\n###\r\n\r\nSG", "S.G\n\t\n \n###\n; title\nSG"}) {
    EXPECT_THAT(read_as("a.txt", text, {}), ElementsAre(HasSubstr("line 2: the line has only"), "SG"))
        << text;
  }
  EXPECT_THAT(read_as("a.txt", "S.G\n\t\n###\nG.S\n \n?.", {}),
              ElementsAre("S.G", "###/G.S", HasSubstr("line 6,")));
}

TEST(BlankRows, DoNotSplitALevelOfCsv) {
  for (const char* text : {"#,#\nS,.\n,\n.,G\n\nS,G", "#,#\nS,.\n  \n.,G\n\nS,G",
                           "#;#\nS;.\n\"\";\"\"\n;\n.;G\n\nS;G", "S\t.\n.\tG\n\t\n#\t#\n\t\nS\tG"})
    EXPECT_THAT(read_as("a.csv", text, {}),
                ElementsAre(HasSubstr("line 3: the row's cells are all empty"), "SG"))
        << text;
  EXPECT_THAT(read_as("a.csv", "S,G,\n,,\nG,S,\n,,\n#,#,#\n,,\nnext,,\n.,.,.\n,,\n", {}),
              ElementsAre("SG", "GS", "###", "..."));
}

TEST(BlankRows, DoNotSplitOffAHalfThatCannotBeRead) {
  for (const char* text :
       {"S,.,G\n,,\n#,#,#\n#,#", "S,.,G\n,,\n#,#\n#,#,#", "S,.,G\n,,\n#,1.5,#", "#,1.5,#\n,,\nS,.,G"})
    EXPECT_THAT(read_as("a.csv", text, {}), ElementsAre(HasSubstr("line 2: the row's cells are all")))
        << text;
  EXPECT_THAT(read_as("a.csv", "S,.,G\n,,\n#,1.5,#\n#,S,G\n,,\nG,.,S", {}),
              ElementsAre("S.G", HasSubstr("line 3, column 2"), "G.S"));
  for (const char* text : {"###\n##\n   \nS.G", "S.G\n   \n##\n###"})
    EXPECT_THAT(levels_in(text), ElementsAre(HasSubstr("the line has only blanks"))) << text;
}

TEST(Titles, AreNotRowsWithATileOutsideAscii) {
  const Legend legend = legend_with("", "'é' = 'floor'");
  for (const char* text : {". é .\nS . G\n", "é é é\nS . G\n", "第1面\n. é .\nS . G\n"})
    EXPECT_THAT(read_as("a.csv", text, legend), ElementsAre(".../S.G")) << text;
  EXPECT_THAT(read_as("a.csv", "S . G\n# é #\n", legend), ElementsAre("S.G/#.#"));
}

TEST(BlankRows, DoNotKeepInitFromListingTiles) {
  const Legend walls = parse_legend("tiles = { '#' = 'wall' }");
  EXPECT_THAT(read_as("a.csv", "#,#\n,\n#,#", walls), ElementsAre("##", "##"));
  EXPECT_THAT(read_as("a.txt", "##\n  \n##", walls), ElementsAre("##", "##"));
}

TEST(Padding, GivesShortRowsARole) {
  const Legend walls = legend_with("pad = 'wall'", "' ' = 'floor'\n[ids]\n0 = 'floor'\n2 = 'start'");
  EXPECT_THAT(read_as("a.txt", " #\nS..G\n.\n\nSG\n", walls), ElementsAre(".###/S..G/.###", "SG"));
  EXPECT_THAT(read_as("a.csv", "0\n2,0,0\n0,0,\n", walls), ElementsAre(".##/S../..#"));
  EXPECT_THAT(read_as("a.jsonl", "[[0], [2, 0]]\n[\"S.\", \"G\"]", walls), ElementsAre(".#/S.", "S./G#"));
  EXPECT_THAT(levels_in("S.G\n \nG.S\n", walls), ElementsAre(HasSubstr("line 2: the line has only blanks")));
}

TEST(Labels, UnderACornerThatIsNoTileArePassedOver) {
  for (const char* text :
       {",0,1,2\n0,2,3,4\n1,1,1,0\n", "Unnamed: 0,0,1,2\n0,2,3,4\n1,1,1,0\n", ";A;B;C\n1;2;3;4\n2;1;1;0\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",2,3,4\n\"2\",1,1,0\n", ",left,middle,right\n0,2,3,4\n1,1,1,0\n"}) {
    EXPECT_THAT(read_as("a.csv", text, zelda()), ElementsAre("SaG/##.")) << text;
  }
  EXPECT_THAT(read_as("a.csv", ",0,1\n0,2,4\n1,1,9\n", zelda()),
              ElementsAre("line 3, column 3: unknown tile 9"));
}

TEST(Labels, ThatMayBeTilesMakeTheLevelInvalid) {
  const std::string header = "0,1,2\n1,1,1\n";
  const std::string index = "1,1,1\n2,1,1\n3,1,0\n";
  EXPECT_THAT(read_as("a.csv", header + "\n" + index, zelda()),
              ElementsAre(HasSubstr("line 1: the row looks as if it numbers"), HasSubstr("--labels index")));
  EXPECT_THAT(read_as("a.csv", "row,left\n0,2\n1,4\n", zelda()), ElementsAre(HasSubstr("--labels index")));
  EXPECT_THAT(read_as("a.csv", "A,B,C\nS,.,G\n", {}), ElementsAre(HasSubstr("--labels header")));
  EXPECT_THAT(read_as("a.csv", "0,0,1,2\n0,1,1,1\n1,1,1,1\n", zelda()),
              ElementsAre(HasSubstr("--labels both")));
  EXPECT_THAT(read_as("a.csv", header, zelda(), {.labels = CsvLabels::header}), ElementsAre("###"));
  EXPECT_THAT(read_as("a.csv", header, zelda(), {.labels = CsvLabels::none}), ElementsAre(".#S/###"));
  EXPECT_THAT(read_as("a.csv", index, zelda(), {.labels = CsvLabels::index}), ElementsAre("##/##/#."));
  EXPECT_THAT(read_as("a.csv", "2,3,4\n1,1,1\n", zelda()), ElementsAre("SaG/###"));
}

TEST(Labels, OfSlicedOrJoinedTablesAreNoticed) {
  for (const char* text : {"0,1\n1,1\n2,1\n3,1\n4,1\n0,1\n1,1\n", "0,1\n1,1\n2,1\n3,1\n4,1\n7,1\n",
                           "0,1\n1,1\n0,1\n1,1\n2,1\n", "2,1\n3,1\n4,1\n5,1\n", "2,1,1\n3,1,1\n4,1,1\n"})
    EXPECT_THAT(read_as("a.csv", text, zelda()), ElementsAre(HasSubstr("--labels index"))) << text;
  EXPECT_THAT(read_as("a.csv", "2,3,4\n1,1,1\n1,1,1\n", zelda()), ElementsAre(HasSubstr("--labels header")));
  EXPECT_THAT(read_as("a.csv", "0,1,2,3,4\n\n2,3,4\n\n2,3,0,4\n\n1,2,3,4\n", zelda()),
              ElementsAre(HasSubstr("line 1: the row looks as if it numbers"), "SaG", "Sa.G", "#SaG"));
  EXPECT_THAT(read_as("a.csv", "0,1,2,3,4\n", zelda(), {.labels = CsvLabels::none}), ElementsAre(".#SaG"));
}

TEST(Labels, OfTinyOrShuffledTablesAreNoticed) {
  EXPECT_THAT(read_as("a.csv", "0,1\n2,4\n3,0\n", zelda()), ElementsAre(HasSubstr("--labels header")));
  for (const char* text :
       {"0,2,3,4\n1,1,1,1\n", "2,1,1\n0,3,4\n1,1,1\n", "3,1\n0,1\n2,1\n1,1\n", "7,1\n2,1\n4,1\n0,1\n3,1\n"})
    EXPECT_THAT(read_as("a.csv", text, zelda()), ElementsAre(HasSubstr("--labels index"))) << text;
  EXPECT_THAT(read_as("a.csv", ",0,1\n2,3,4\n", zelda()), ElementsAre(HasSubstr("--labels")));
  EXPECT_THAT(read_as("a.csv", ",0,1\n2,2,3\n0,1,4\n1,0,0\n", zelda()), ElementsAre("Sa/#G/.."));
  EXPECT_THAT(read_as("a.csv", "0,1\n\n2\n0\n3\n1\n4\n\n2,0\n3,1\n4,1\n\n1,2\n0,4", zelda()),
              ElementsAre(".#", "S/./a/#/G", "S./a#/G#", "#S/.G"));
}

TEST(Csv, ASpreadsheetsErrorIsNoComment) {
  EXPECT_THAT(read_as("a.csv", "#DIV/0!,1\n2,4\n", zelda()), ElementsAre(HasSubstr("'#DIV/0!'")));
}

TEST(Savetxt, HeadersAndFootersAreTitles) {
  for (const char* text :
       {"# level 1\n1 1 1\n2 3 4\n", "# 2 3\n# \n1.0e+00 1.0e+00 1.0e+00\n2.0e+00 3.0e+00 4.0e+00\n# x\n",
        "level 1\n1 1 1\n2 3 4\n", "# a,b,c\n1,1,1\n2,3,4\n"}) {
    EXPECT_THAT(read_as("a.txt", text, zelda()), ElementsAre("###/SaG")) << text;
  }
  EXPECT_THAT(read_as("a.txt", "# seed 7\n83 46 71\n", {}), ElementsAre("S.G"));
}

TEST(JsonStrings, OfSeveralLinesAreLevels) {
  for (const char* name : {"a.json", "-"}) {
    EXPECT_THAT(read_as(name, R"("#S\n.G")", {}), ElementsAre("#S/.G"));
    EXPECT_THAT(read_as(name, R"(["no", "#S\r\n.G\r\n", "Here:\n```\nS G\n```", null, "S\n\nG"])", {}),
                ElementsAre(HasSubstr("unknown tile 'n'"), "#S/.G", "SG", HasSubstr("null"),
                            HasSubstr("exactly one level")));
    EXPECT_THAT(read_as(name, "\"S\\nG\"\n\"S.\\nG\"\n\"\"\n", {}),
                ElementsAre("S/G", HasSubstr("line 2: in the string, line 2: ragged"), HasSubstr("empty")));
  }
  EXPECT_THAT(read_as("a.json", R"(["S.\n", "#G\n"])", {}), ElementsAre(HasSubstr("line break")));
  EXPECT_THAT(read_as("a.json", R"("\"S\\nG\"")", {}), ElementsAre(HasSubstr("within a string")));
}

TEST(Json, ABadFirstTileSpoilsOnlyItsLevel) {
  EXPECT_THAT(read_as("a.json", R"([[["n/a",3,4],[0,0,1]],[[2,4,3],[1,1,1]]])", zelda()),
              ElementsAre(HasSubstr("'n/a'"), "SGa/###"));
  EXPECT_THAT(read_as("a.json", R"([["n/a",3,4],[0,0,1]])", zelda()), ElementsAre(HasSubstr("'n/a'")));
  EXPECT_THAT(read_as("a.json", "[null, [], [[2, 4]]]", zelda()),
              ElementsAre(HasSubstr("null"), HasSubstr("no rows"), "SG"));
}

TEST(EmptyBatches, DifferFromFilesThatWereNeverWritten) {
  for (const char* name : {"a.txt", "a.csv", "-"})
    EXPECT_THAT(read_as(name, "; no levels\n"), IsEmpty()) << name;
  EXPECT_THAT(read_as("a.json", "[\n]\n"), IsEmpty());
  EXPECT_THAT(read_as("a.jsonl", ""), IsEmpty());
  for (const char* name : {"a.txt", "a.csv", "a.npy", "a.json", "-"})
    expect_refused_as(name, "", "it is empty");
}

TEST(Files, ThatShrinkWhileTheyAreReadAreAnError) {
  for (const auto& [extension, level] :
       {std::pair{".txt", "S.G\n\n"}, {".csv", "S,G\n\n"}, {".jsonl", "[\"SG\"]\n"}}) {
    const std::string path =
        testing::TempDir() + "/softlock-shrinks-" + std::to_string(::getpid()) + extension;
    std::ofstream file(path);
    for (int i = 0; i < 100'000; ++i) file << level;
    file.close();
    const auto reader = open_levels(path, {});
    std::filesystem::resize_file(path, std::filesystem::file_size(path) / 2);
    expect_error(ErrorCode::bad_file, "truncated while it was being read", [&] {
      for (Chunk chunk; reader->read(chunk);) EXPECT_TRUE(chunk.malformed.empty());
    });
    std::filesystem::remove(path);
  }
}

}  // namespace
}  // namespace softlock::test
