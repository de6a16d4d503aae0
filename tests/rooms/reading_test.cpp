#include "tests/rooms/graphs.hpp"
#include "tests/support/errors.hpp"

namespace softlock::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Each level as "a:start b | a>b:locked", or why it is malformed.
std::vector<std::string> read(const std::string& text, const std::string& name = "string") {
  std::vector<std::string> levels;
  const auto reader = parse_levels(text, keep_legend(), name);
  for (Chunk chunk; reader->read(chunk, {.levels = 1});) {
    const RoomGraph& graph = room_graphs(chunk).front();
    std::string& level = levels.emplace_back();
    const auto end = [&](const std::string& label) { level.append(label.empty() ? "" : ":").append(label); };
    for (const auto& [id, label] : graph.rooms) level += id, end(label), level += " ";
    level += "|";
    for (const auto& [from, to, label] : graph.passages) {
      level.append(" ")
          .append(graph.rooms[from].id)
          .append(graph.directed ? ">" : "-")
          .append(graph.rooms[to].id);
      end(label);
    }
    if (!chunk.malformed.empty()) level = chunk.why_invalid(0, keep_legend());
  }
  return levels;
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST(Dot, MeansWhatItDoesToGraphviz) {
  for (const auto& [text, graph] : std::vector<std::pair<std::string, std::string>>{
           {"digraph{a->b->c[label=k]}", "a b c | a>b:k b>c:k"},
           {"\xEF\xBB\xBF// x\n# 1\n/* y */ GRAPH g { a -- b; a -- b }", "a b | a-b a-b"},
           {"strict graph { a -- b [label=k] b -- a [label=c] a -- b }", "a b | a-b:c"},
           {"graph { a -- b [key=0] a -- b [key=1] b -- a [key=0, label=k] }", "a b | a-b:k a-b"},
           {"graph { a; node [label=k]; a; b; { node [label=e] c } d }", "a b:k c:e d:k |"},
           {"graph { edge [label=k] a -- b  b -- c [label=\"\"] }", "a b c | a-b:k b-c"},
           {"digraph { {a b} -> {c; d -> e} [label=k] }",
            "a b c d e | d>e a>c:k a>d:k a>e:k b>c:k b>d:k b>e:k"},
           {"graph { subgraph s { node [label=k] a } subgraph s { b } c -- subgraph s {} }",
            "a:k b:k c | c-a c-b"},
           {"graph { a, b [color=red; label=k][shape=box] label=x graph [label=y] {c} [label=z] }",
            "a:k b:k c |"},
           {"graph { node [label=\"\\N\"] a:p:n -- -1.5:s  \"a\" [label=\"k,\" + \"e\\\n\"] }",
            "a:k,e -1.5 | a--1.5"},
           {"graph { \"x\\\"y\\\\\" -- <<b>z</b>> -- é -- nodes }",
            "x\"y\\\\ <b>z</b> é nodes | x\"y\\\\-<b>z</b> <b>z</b>-é é-nodes"},
           {"digraph { subgraph s { a } -> subgraph s { b } }", "a b | a>a a>b b>a b>b"},
           {"Here it is:\n```dot\ngraph { a }\n```\n", "a |"}})
    EXPECT_THAT(read(text), ElementsAre(graph)) << text;
}

TEST(Dot, MakesABadGraphInvalidAndGoesOn) {
  EXPECT_THAT(read("graph { a }\ngraph {\n a -> b }\ndigraph { a [label=k\n}\ngraph { a\n"
                   "digraph { a -> b [dir=both] }\ngraph { 1a }\ngraph { z } /* ",
                   "a.gv"),
              ElementsAre("a |", "line 3: not valid DOT: '->' is for a digraph, and this is a graph",
                          "line 5: not valid DOT: expected an attribute or ']', but found '}'",
                          HasSubstr("line 7: not valid DOT: expected a statement or '}', but found 'digraph"),
                          HasSubstr("line 7: dir='both' changes only how an edge is drawn"),
                          HasSubstr("line 8: not valid DOT"), "z |",
                          "line 9: not valid DOT: a comment is never closed"));
  expect_error(ErrorCode::bad_file, "a.dot: it holds no graph", [] { read("// nothing\n", "a.dot"); });
}

TEST(Dot, HasLimits) {
  std::string rooms;
  for (int i = 0; i < 700; ++i) rooms.append(" r").append(std::to_string(i));
  EXPECT_THAT(read("graph" + repeated("{", 100'000)), ElementsAre(HasSubstr("nested over 64 deep")));
  EXPECT_THAT(read("graph { {" + rooms + "} -- {" + rooms + "} }"),
              ElementsAre(HasSubstr("over 400,000 passages")));
  EXPECT_EQ(why_invalid({std::vector<RoomGraph::Room>(max_rooms + 1)}, keep_legend()),
            "the graph has over 100,000 rooms, which is the limit");
  EXPECT_THAT(why_invalid({{{"a", repeated("key,", max_room_names + 1)}}}, keep_legend()),
              HasSubstr("1,000,000 names"));
  EXPECT_EQ(why_invalid({{{"a"}}, {{0, 1}}}, keep_legend()), "passage 0: there is no room 1");
}

TEST(RoomGraphs, AreInvalidUnderTheLegendOfAPlatformer) {
  EXPECT_THAT(why_invalid({{{"a"}}}, load_legend("vglc-mario")), HasSubstr("seen from the side"));
}

TEST(NodeLink, IsReadAloneInListsAndInLines) {
  const std::string networkx =
      R"({"directed": true, "multigraph": false, "graph": {"name": "}\""}, "nodes": [{"label": ["a", "b"], )"
      R"("id": [0, 1]}, {"id": 7}], "edges": [{"source": [0, 1], "target": 7, "label": "k"}]})";
  const std::string d3 =
      R"({"links": [{"source": 1, "target": 0}], "nodes": [{"name": "x"}, {"label": null}]})";
  const auto both = ElementsAre("(0, 1):a,b 7 | (0, 1)>7:k", "0 1 | 1-0");
  const std::vector texts = {"[" + networkx + ",\n" + d3 + "]", networkx + "\n\n" + d3};
  for (const std::string& text : texts) {
    EXPECT_THAT(read(text), both);
    EXPECT_THAT(read(text, "a.json"), both);
  }
  EXPECT_THAT(read(d3 + "\n{\"nodes\": [\n" + d3, "a.jsonl"),
              ElementsAre("0 1 | 1-0", HasSubstr("line 2: not valid JSON"), "0 1 | 1-0"));
  expect_error(ErrorCode::bad_file, "line 2: the graph is cut short",
               [&] { read("[" + d3 + ",\n{\"nodes\": ["); });
}

TEST(NodeLink, NamesWhatIsWrong) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"nodes": []})", "a graph must have a list 'edges'"},
           {R"({"nodes": [{"id": 1}, {"id": "1"}], "edges": []})",
            "nodes[1]: an earlier node has the id '1' too"},
           {R"({"nodes": [{}], "edges": [{"source": 0, "target": 1}]})", "edges[0]: no node has the id '1'"},
           {R"({"nodes": [{"label": {}}], "edges": []})",
            "nodes[0]: 'label' must be a string or a list of strings"},
           {R"({"directed": 1, "nodes": [], "edges": []})", "'directed' must be true or false"},
           {R"({"nodes": [], "edges": [], "links": []})", "it has both 'links' and 'edges'"}})
    EXPECT_THAT(read(text), ElementsAre("line 1: " + cause));
}

TEST(RoomChunks, GiveVerdictsAndForgetTheirGraphsWhenReused) {
  Validator validator(keep_legend());
  Chunk chunk;
  parse_levels("graph one { a [label=\"start,exit\"] } graph { a -- b [label=\"x\x1B\"] }", keep_legend())
      ->read(chunk);
  std::vector<Verdict> verdicts(2);
  chunk.check(validator, verdicts);
  EXPECT_THAT(verdicts, ElementsAre(Verdict{}, Verdict{.status = Status::invalid}));
  EXPECT_EQ(chunk.title(0), "one");
  EXPECT_EQ(chunk.why_invalid(1, keep_legend()),
            "the passage from 'a' to 'b': the name 'x\\x1B' has no role in [passages]");
  EXPECT_EQ(validator.check(chunk.level(0)).front().status, Status::invalid);
  parse_levels("S.G", Legend())->read(chunk);
  EXPECT_TRUE(room_graphs(chunk).empty());
}

}  // namespace
}  // namespace softlock::test
