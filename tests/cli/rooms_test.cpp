#include "tests/cli/shell.hpp"

namespace softlock::test {
namespace {

using RoomCommands = Shell;

TEST_F(RoomCommands, CheckExplainShowAndReport) {
  const std::string keep = R"( "$DATA"/graphs/keep.dot --legend "$DATA"/graphs/keep.toml)";
  EXPECT_THAT(output_of("softlock check --metrics --format csv --report r.html" + keep, 1),
              HasSubstr("keep.dot,0,false,dead-end,,,1,4,7,1.0\n"));
  EXPECT_THAT(read("r.html"), AllOf(HasSubstr("wasted-key"), HasSubstr(">cellar</text>")));
  EXPECT_THAT(output_of("softlock explain -o a.svg" + keep), HasSubstr("Trapped in: "));
  EXPECT_THAT(read("a.svg"), HasSubstr("between 'yard' and 'cellar'"));
  EXPECT_THAT(output_of("softlock explain --format json" + keep),
              HasSubstr(R"("passages":[{"from":"yard","to":"cellar","edge":3},{"from":"hall",)"));
  EXPECT_THAT(output_of("softlock show" + keep), HasSubstr("door that uses up the key 'small'"));
  expect_error(R"(softlock check "$DATA"/graphs/keep.dot)",
               "room 'gate': the name 'start' has no role in [rooms]");
  expect_error("softlock check --start 0,0" + keep, "it holds room graphs");
  expect_error("softlock bench" + keep, "it holds room graphs");
}

TEST_F(RoomCommands, FilterCopiesEachGraphAsItWasWritten) {
  const std::string dot = "// Sound.\ngraph { a [label=\"s,t\"] }\n";
  const std::string json = R"({"nodes": [{"label": "s,t"}], "edges": []})";
  const std::string unsound = R"({"nodes": [{"label": "s"}], "edges": []})";
  write("in.dot", dot + "graph { -- }\ngraph { a }\n" + dot);
  write("in.jsonl", unsound + "\n" + json + "\n");
  write("in.json", "[" + json + ", " + unsound + "]");
  succeed("for x in dot jsonl json; do softlock filter in.$x --legend vglc-zelda -o out.$x || exit; done");
  EXPECT_EQ(read("out.dot"), dot + "\n" + dot);
  EXPECT_EQ(read("out.jsonl"), json + "\n");
  EXPECT_EQ(read("out.json"), "[\n" + json + "\n]\n");
  EXPECT_THAT(output_of("cat out.dot | softlock check - out.json* --legend vglc-zelda"),
              HasSubstr("4 passed"));
}

TEST_F(RoomCommands, InitAsksAboutEachName) {
  const std::string legend = output_of(R"(softlock init "$DATA"/graphs/keep.dot -o -)");
  EXPECT_THAT(legend, testing::ContainsRegex(R"(\[rooms\].*# "crown" = "\?".*"start" = "start".*)"
                                             R"(\[passages\].*# "locked" = "\?" +# suggestion: \{ door)"));
}

}  // namespace
}  // namespace softlock::test
