#include "softlock/legend_file.hpp"

#include "tests/support/errors.hpp"

namespace softlock::test {
namespace {

void expect_refused(std::string_view text, std::string_view words) {
  expect_error(ErrorCode::bad_legend, words, [&] { parse_legend(text, "my.toml"); });
}

TEST(LegendFile, TheBuiltinPresetIsTheBuiltinLegend) {
  const Legend preset = load_legend("builtin");
  EXPECT_EQ(preset.spec().tiles, Legend().spec().tiles);
  EXPECT_EQ(preset.spec().spent, Legend().spec().spent);
  EXPECT_EQ(load_legend(SOFTLOCK_SOURCE_DIR "/data/legends/builtin.toml").tiles(), Legend().tiles());
}

TEST(LegendFile, InZeldaTheDoorIsAGoalThatNeedsTheKey) {
  const Tile door = Tile::locked_goal({{{"key", 1}}});
  EXPECT_EQ(load_legend("pcgrl-zelda").spec().ids.at(4), door);
  EXPECT_EQ(load_legend("gvgai-zelda").spec().tiles.at('g'), door);
}

TEST(LegendFile, ReadsEachAndPad) {
  const std::string key = "tiles.k = { key = 'k' }\n";
  const Legend legend = parse_legend(key +
                                     "pad = 'collapsing'\ntiles.K = { door = { k = 1 }, each = true }\n"
                                     "tiles.L = { door = { k = 1 }, each = false }\nids.1 = 'floor'");
  EXPECT_EQ(legend.tiles().at(legend.code('K', Alphabet::characters)), Tile::door({{{"k", 1}}}, true));
  EXPECT_EQ(legend.tiles().at(legend.code('L', Alphabet::characters)), Tile::door({{{"k", 1}}}));
  for (const Alphabet alphabet : {Alphabet::ids, Alphabet::characters})
    EXPECT_EQ(legend.tiles().at(legend.code(pad_id, alphabet)).role, Role::collapsing);
  EXPECT_EQ(parse_legend("[classes]\npad = 'floor'").spec().named.at(0).name, "pad");
  for (const char* role :
       {"{ goal = { k = 1 }, each = true }", "{ door = { k = 1 }, each = 1 }", "{ each = true }"})
    expect_refused(key + "tiles.K = " + role, "line 2: 'each' is true or false, and goes beside a door");
  expect_refused("[tiles]\npad = 'wall'", "line 2: 'pad' belongs at the top");
  expect_refused(key + "pad = 'ignore'", "line 2: 'ignore' is only for");
}

TEST(LegendFile, ReadsEveryForm) {
  const Legend legend = parse_legend(
      "\xEF\xBB\xBFspent = ['small']\r\n"
      R"(other = "wall"
         [tiles]
         "→" = "one-way-east"
         r = { key = "red" }
         k = { key = "small" }
         X = { door = [{ red = 2, gem = 1 }, { red = "all" }] }
         [tiles.Z]
         goal = { gem = "all" }
         [ids]
         -5 = "collapsing"
         70000 = { key = "gem" })");
  const LegendSpec& spec = legend.spec();
  EXPECT_EQ(spec.spent, std::set<std::string>{"small"});
  EXPECT_EQ(spec.other, Tile{Role::wall});
  EXPECT_EQ(spec.tiles.at(U'→'), Tile{Role::one_way_east});
  EXPECT_EQ(spec.tiles.at('X'), Tile::door({{{"red", 2}, {"gem", 1}}, {{"red", all_keys}}}));
  EXPECT_EQ(spec.tiles.at('Z'), Tile::locked_goal({{{"gem", all_keys}}}));
  EXPECT_EQ(spec.ids.at(-5), Tile{Role::collapsing});
  EXPECT_EQ(spec.ids.at(70000), Tile::key("gem"));
}

TEST(LegendFile, AnErrorNamesTheFileLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"x = 'flor'", "unknown role 'flor'"},
      {"x = { dor = { a = 1 } }", "unknown role 'dor'"},
      {"x = { key = 'a', door = { a = 1 } }", "exactly one role"},
      {"x = { key = 3 }", "names its kind"},
      {"x = { door = {} }", "empty lock"},
      {"x = { goal = [] }", "empty lock"},
      {"x = { door = 'a' }", "a lock counts keys"},
      {"x = { door = { a = 0 } }", "the count of 'a'"},
      {"x = { door = { a = 1.5 } }", "the count of 'a'"},
      {"x = { door = { a = true } }", "the count of 'a'"},
      {"x = { door = { a = 4294967297 } }", "the count of 'a'"},
      {"x = { door = { red = 1 } }", "'red', which no tile supplies"},
      {"x = { door = { a = 1, k = 1 } }", "spent key 'k'"},
      {"x = 'stairs'", R"(write 'stairs' as { stairs = "hall" })"},
      {"x = { ice = 'a' }", R"(write 'ice' as "ice")"},
      {"x = { teleport = '' }", "a link has a name"},
      {"x = { raised = 1 }", "names its colour"},
      {"x = { key = 'a', count = 0 }", "the count of 'a'"},
      {"x = { key = 'a', count = 'all' }", "the count of 'a'"},
      {"x = { stairs = 'a', count = 2 }", "'count' goes beside a key"},
      {"x = 'ladder'", "seen from the side"},
      {"holds = { a = 1 }", "top of the file"},
      {"xy = 'wall'", "one character"},
      {"a = 'wall'", "not valid TOML"},
      {"other = 'wall'", "top of the file"},
      {"[tile]", "unknown name 'tile'"},
      {"[ids.one]", "whole number"},
  };
  for (const auto& bad : cases) {
    const std::string text = "spent = ['k']\n[tiles]\na = { key = 'a' }\nk = { key = 'k' }\n" + bad.first;
    expect_refused(text, "my.toml, line 5: ");
    expect_refused(text, bad.second);
  }
}

TEST(LegendFile, ReadsEveryRoleWhereverOneMayStand) {
  const std::vector<std::pair<std::string, Tile>> roles = {
      {"{ key = 'bomb', count = 3 }", Tile::key("bomb", 3)},
      {"{ door = [{ bomb = 1 }, { master = 1 }] }", Tile::door({{{"bomb", 1}}, {{"master", 1}}})},
      {"{ stairs = 'cellar' }", {Role::stairs, "cellar"}},
      {"{ teleport = 'hall' }", {Role::teleport, "hall"}},
      {"{ arrival = 'hall' }", {Role::arrival, "hall"}},
      {"'ice'", {Role::ice}},
      {"{ switch = 'red' }", {Role::block_switch, "red"}},
      {"{ raised = 'red' }", {Role::raised, "red"}},
      {"{ lowered = 'red' }", {Role::lowered, "red"}},
      {"'deadly'", {Role::deadly}},
  };
  for (const auto& [role, tile] : roles) {
    for (const char* place : {"tiles.x", "ids.7", "classes.A", "entities.A", "layers.A", "layers.A.3",
                              "tilesets.A", "tilesets.A.3", "other", "pad"}) {
      const std::string head = "spent = ['bomb']\nholds = { bomb = 2, master = 1 }\ntiles.w = 'wall'\n";
      const Legend legend = parse_legend(std::string(head).append(place).append(" = ").append(role));
      EXPECT_NE(legend.find(tile), unknown_tile) << place << " = " << role;
      EXPECT_EQ(legend.spec().holds, (KeyCounts{{"bomb", 2}, {"master", 1}}));
    }
  }
}

TEST(LegendFile, ReadsTheMovementAndRoomGraphs) {
  const Movement wrapped =
      parse_legend("ids.0 = 'wall'\n[movement]\ngrid = 'diagonal'\nwrap = 'y'").spec().movement;
  EXPECT_EQ(wrapped.grid, Movement::Grid::diagonal);
  EXPECT_EQ(wrapped.wrap, Movement::Wrap::y);
  EXPECT_EQ(parse_legend("ids.0 = 'wall'\nmovement.grid = 'hex-odd-columns'").spec().movement.grid,
            Movement::Grid::hex_odd_columns);
  const Legend graph = parse_legend("rooms.k = { key = 'small' }\npassages.k = { door = { small = 1 } }");
  EXPECT_EQ(graph.spec().rooms.at("k"), Tile::key("small"));
  EXPECT_EQ(graph.spec().passages.at("k"), Tile::door({{{"small", 1}}}));
}

TEST(LegendFile, AnErrorOfMovementNamesItsLine) {
  const std::string jump = "movement.view = 'side'\n[[movement.jumps]]\n";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"movement = 3", "line 2: 'movement' is a table"},
      {"movement.grid = 'hex'", R"(line 2: 'grid' is one of "square", "diagonal")"},
      {"movement.speed = 2", "line 2: unknown name 'speed'"},
      {"movement.drift = false", R"(line 2: 'drift' is only for view = "side")"},
      {"[movement]\ngrid = 'hex-odd-rows'\nwrap = 'x'", "line 2: a hex grid cannot wrap"},
      {"movement.grid = 'hex-odd-rows'\ntiles.v = 'one-way-south'", "line 3: tile 'v' points along no step"},
      {"[movement]\nview = 'side'\nwrap = 'y'\ntop = 'wall'", "line 5: 'top' cannot be set"},
      {jump, "line 3: each jump is"},
      {jump + "arcs = [[0, -1]]", "line 4: 'arcs' lists arcs"},
      {jump + "arcs = [[[0, -1], [2, -1]]]", "line 4: an arc goes from [0, -1] to [2, -1]"},
      {"holds = ['a']", "line 2: 'holds' counts keys"},
      {"holds = { a = 'all' }", "line 2: the count of 'a'"},
      {"holds = { '' = 1 }", "line 2: 'holds' has a key with no kind"},
      {"rooms.a = 'floor'\nrooms.b = 'ice'", "line 3: the room name 'b' must be"},
      {"passages.a = 'start'", "line 2: the passage name 'a' must be"},
      {"[tiles]\na.switch = 'a'\nb.raised = 'b'\nc.switch = 'c'\nd.lowered = 'd'\ne.switch = 'e'",
       "line 7: the legend has switches and blocks of 5 colours"},
  };
  for (const auto& [text, words] : cases) expect_refused("ids.0 = 'wall'\n" + text, words);
}

TEST(LegendFile, RefusesWhatIsWrongAsAWhole) {
  expect_refused("", "my.toml: the legend defines no tiles");
  expect_refused("\nspent = ['x']\n[ids]\n0 = 'wall'", "line 2: 'spent' names the key 'x'");
  expect_refused("[ids]\n1 = 'wall'\n01 = 'floor'", "id 1 is listed twice");
  expect_error(ErrorCode::bad_legend, "pcgrl-zelda, gvgai-zelda", [] { load_legend("zelda"); });
}

}  // namespace
}  // namespace softlock::test
