#include <filesystem>

#include "host/render/svg.hpp"
#include "tests/rooms/graphs.hpp"
#include "tests/support/errors.hpp"

namespace softlock::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

RoomExplanation explained(const std::string& dot, const char* rules = "all") {
  return explain(Validator(keep_legend(), {.rules = parse_rules(rules)}), from_dot(dot));
}

TEST(RoomCauses, OneFaultIsToldOnce) {
  const RoomExplanation why =
      explained("digraph { a [label=start] z [label=exit] k [label=crown] a -> z [label=sealed] z -> k }");
  EXPECT_EQ(std::ranges::count(why.causes, 0U, &RoomCause::same_as), 1) << to_text(why);
  EXPECT_THAT(to_text(why), HasSubstr("\ndownstream, unwinnable, unreachable\n"));
}

TEST(RoomCauses, NameRoomsAndPassagesByTheirIds) {
  struct Case {
    const char* rule;
    const char* statements;
    const char* sentence;
  };
  for (const auto [rule, statements, sentence] : std::initializer_list<Case>{
           {"unwinnable", "z -> a",
            "The goal in room 'z' has no route to it: the one-way passage from 'z' to 'a' points the wrong "
            "way."},
           {"unwinnable", "a -> z [label=window]",
            "The goal in room 'z' is walled off from the start in room 'a'."},
           {"disconnected", "",
            "The rooms fall into 2 regions. Apart from the start's, there is one in room 'z'."},
           {"downstream", "k [label=crown] a -> z [label=sealed] z -> a [label=sealed] z -> k",
            "The key 'crown' in room 'k' lies downstream of the door in the passage between 'a' and 'z', "
            "which needs "
            "it: no route leads back from past the one-way passage from 'z' to 'k'."},
           {"unwinnable", "k [label=crown] a -> z [label=sealed] edge [label=bridge] a -> k -> a",
            "A win would have to cross the collapsing passage between 'a' and 'k' twice."},
           {"dead-end", "a -> z a -> pit",
            "The point of no return is step 1, along the one-way passage from 'a' to 'pit': it leaves 1 room "
            "to walk "
            "in and no way to win."},
           {"dead-end",
            "a [label=\"start,key,crown\"] a -> z [label=locked] edge [label=\"sealed,locked\"] a -> b -> a",
            "The point of no return is step 1, which spends the key 'small' on the door in the passage "
            "between 'a' "
            "and 'b': it leaves 2 rooms to walk in and no way to win. The door in the passage from 'a' to "
            "'z' stays shut: the level has two doors of this kind, and one key."}}) {
    const RoomExplanation why =
        explained(std::string("digraph { a [label=start] z [label=exit] ") + statements + "}", rule);
    ASSERT_EQ(why.causes.size(), 1U) << statements;
    EXPECT_EQ(why.causes[0].sentence, sentence);
  }
}

TEST(RoomGraphs, GiveTheKeyBehindADoorToWhoeverOpensIt) {
  EXPECT_TRUE(explained("digraph { a [label=\"start,key\"] b [label=key] z [label=exit] a -> c "
                        "edge [label=locked] a -> b -> a  c -> z }")
                  .verdict.passed());
}

TEST(RoomGraphs, TellARoomOfTwoKeysFromARoomOfOne) {
  LegendSpec spec = keep_legend().spec();
  spec.passages["all"] = Tile::door({{{"crown", all_keys}}});
  spec.passages["two"] = Tile::door({{{"crown", 2}}});
  const Validator validator{Legend(spec)};
  for (const char* rest :
       {"pair -> pit  pit -> z [label=all]", "a -> pit [label=sealed]  pit -> z [label=two]"}) {
    const std::vector graphs = {
        from_dot(std::string("digraph { a [label=start] z [label=exit] pair [label=\"crown,crown\"] "
                             "one [label=crown] a -> {pair one} -> a ") +
                 rest + "}")};
    EXPECT_THAT(check_rooms(validator, graphs), ElementsAre(Verdict{rule::missable})) << rest;
  }
}

TEST(RoomGraphs, DecideAHubOfManyClosets) {
  std::string dot =
      "graph { hub [label=\"start,key\"] z [label=exit] node [label=key] edge [label=locked] hub -- z";
  for (int i = 0; i < 40; ++i) dot.append(" hub -- closet").append(std::to_string(i));
  EXPECT_TRUE(explained(dot + "}", "default").verdict.passed());
}

TEST(RoomGraphs, JudgeHouseRulesOnStepsAndRefuseThoseOnTiles) {
  LegendSpec spec = keep_legend().spec();
  spec.tiles['e'] = {Role::floor};
  spec.house_rules = {{.name = "long", .least_steps = 3}, {.name = "few", .tiles = {'e'}, .most_count = 1}};
  const Legend legend(spec);
  const std::vector graphs = {from_dot("graph { a [label=\"start,key\"] z [label=exit] a -- z }"),
                              from_dot("graph { a [label=start] z [label=exit] a -- b -- z }")};
  expect_error(ErrorCode::bad_option, "'few' is about tiles",
               [&] { std::ignore = check_rooms(Validator(legend), graphs); });
  const Validator validator(legend, {.rules = parse_rules("default,-few", legend)});
  EXPECT_THAT(check_rooms(validator, graphs), ElementsAre(Verdict{parse_rules("long", legend)}, Verdict{}));
  EXPECT_EQ(explain(validator, graphs[0]).causes.at(0).sentence,
            "The goal in room 'z' can be entered in 2 steps, and a win must take at least 3.");
}

TEST(RoomPictures, KeepIdsAsTextAndShowAPartOfALargeGraph) {
  RoomGraph graph = {{{"<b>&\x1B", "start"}}};
  for (std::uint32_t room = 1; room < 5000; ++room) {
    graph.rooms.push_back({std::to_string(room), room == 4999 ? "exit" : ""});
    graph.passages.push_back({room - 1, room});
  }
  const RoomExplanation why = explain(Validator(keep_legend()), graph);
  EXPECT_EQ(why.metrics.steps, 5000);
  EXPECT_EQ(why.metrics.zones, 1U);
  EXPECT_THAT(to_svg(why),
              AllOf(HasSubstr("150 of 5,000 rooms"), HasSubstr("&#60;b&#62;&#38;"), Not(HasSubstr("<b>"))));
  EXPECT_THAT(to_text(why) + to_json(why) + show(keep_legend(), graph), Not(HasSubstr("\x1B")));
}

TEST(RoomPictures, ShadeWhereThePlayerCanGet) {
  const RoomExplanation why =
      explained("graph { a [label=start] b z [label=exit] a -- b  b -- z [label=locked] }");
  EXPECT_THAT(why.reached, ElementsAre(0, 1));
  const std::string svg = to_svg(why);
  const auto is_shaded = [&](const std::string& id) {
    return svg.compare(svg.find("fill=", svg.find("<title>room '" + id)) + 6, 7, draw::paint::reached) == 0;
  };
  EXPECT_TRUE(is_shaded("a") && is_shaded("b") && !is_shaded("z"));
  EXPECT_THAT(svg, HasSubstr("where the player can get"));
  EXPECT_THAT(to_text(why), HasSubstr("The player can get to: a, b\n"));
  EXPECT_THAT(to_json(why), HasSubstr(R"("reached":["a","b"])"));
  EXPECT_THAT(to_svg(explained("graph { a [label=start] z [label=exit] a -- z }")),
              Not(HasSubstr("where the player can get")));
}

TEST(RealRoomGraphs, AreAllJudgedAndDrawn) {
  const std::filesystem::path folder = SOFTLOCK_SHARED_DIR "/real/vglc-zelda-graphs";
  if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
  const Validator validator(load_legend("vglc-zelda"), {.rules = rule::all});
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() != ".dot") continue;
    Chunk chunk;
    open_levels(file.path().string(), validator.legend())->read(chunk);
    const RoomExplanation why = explain(validator, room_graphs(chunk).front());
    EXPECT_EQ(why.verdict, Verdict{why.verdict.broken}) << file;
    EXPECT_THAT(to_svg(why), Not(HasSubstr("A part"))) << file;
    ++count;
  }
  EXPECT_EQ(count, 30);
}

}  // namespace
}  // namespace softlock::test
