// Levels that span files and maps, links that maps name, and hex maps.

#include "tests/cli/shell.hpp"

namespace softlock::test {
namespace {

using testing::AllOf;

constexpr const char* roles = R"(
[tiles]
"#" = "wall"
"." = "floor"
S = "start"
G = "goal"
a = { key = "a" }
A = { door = { a = 1 } }
1 = { stairs = "cellar" }
x = "deadly"
[ids]
0 = "floor"
1 = "floor"
2 = "wall"
3 = "start"
4 = "goal"
5 = { stairs = "cellar" }
6 = "ice"
7 = "deadly"
[classes]
Wall = "wall"
Lava = "deadly"
Ice = "ice"
Spot = "floor"
Player = "start"
Exit = "goal"
Key = { key = "a", count = 2 }
Plank = { opening = "collapsing" }
Arch = { opening = { stairs = "cellar" } }
Stairs = { stairs = "{to}" }
Pad = { teleport = "{to}" }
Landing = { arrival = "{to}" }
)";

/// One digit a tile, with `/` between rows. Cells are 10 pixels each way, unless `grid` says otherwise.
std::string tmx(const std::string& rows, const std::string& objects = "",
                const std::string& grid = "tilewidth='10' tileheight='10'") {
  std::string values;
  for (const char tile : rows) {
    if (tile != '/') values.append(values.empty() ? "" : ",").push_back(tile);
  }
  return "<map " + grid + " width='" + std::to_string(std::min(rows.find('/'), rows.size())) + "' height='" +
         std::to_string(std::ranges::count(rows, '/') + 1) + "'><layer name='Ground'><data encoding='csv'>" +
         values + "</data></layer><objectgroup name='Things'>" + objects + "</objectgroup></map>";
}

/// A point in pixels. Its field "to" is a reference if it is a number.
std::string point(const std::string& type, int id, int x, int y, const std::string& to = "") {
  const bool refers = !to.empty() && to.front() <= '9';
  return "<object type='" + type + "' id='" + std::to_string(id) + "' x='" + std::to_string(x) + "' y='" +
         std::to_string(y) + "'><properties><property name='to' type='" + (refers ? "object" : "string") +
         "' value='" + to + "'/></properties></object>";
}

/// In the first row, with its column and 1 more as its id.
std::string at(int column, const std::string& type, const std::string& to = "") {
  return point(type, column + 1, 10 * column + 5, 5, to);
}

/// A row of three cells, with a Stairs entity in the middle whose iid is the level's name.
std::string ldtk_level(const std::string& name, int depth, const std::string& values, const std::string& to) {
  return R"({"identifier": ")" + name +
         R"(", "pxWid": 30, "pxHei": 10, "worldX": 50, "worldY": 0, "worldDepth": )" + std::to_string(depth) +
         R"(, "layerInstances": [{"__type": "Entities", "__identifier": "Things",
         "entityInstances": [{"__identifier": "Stairs", "iid": ")" +
         name + R"(", "px": [15, 5],
         "fieldInstances": [{"__identifier": "to", "__value": {"entityIid": ")" +
         to + R"("}}]}]},
         {"__type": "IntGrid", "__identifier": "Walls", "__cWid": 3, "__cHei": 1, "__gridSize": 10,
         "intGridCsv": [)" +
         values + "]}]}";
}

class Join : public Shell {
 protected:
  void SetUp() override {
    Shell::SetUp();
    write("l.toml", roles);
    write("top.txt", "S.1AG\n");
    write("cellar.txt", "###\n1.a\n");
  }

  void move(const std::string& setting) const { write("l.toml", roles + ("[movement]\n" + setting)); }

  std::string explained(const std::string& arguments) {
    return output_of("softlock explain --legend l.toml " + arguments);
  }

  std::string explained_map(const std::string& map) {
    write("m.tmx", map);
    return explained("m.tmx");
  }

  void expect_invalid(const std::string& arguments, const std::string& cause) {
    expect_error("softlock explain --legend l.toml " + arguments, cause);
  }

  void expect_invalid_map(const std::string& map, const std::string& cause) {
    write("m.tmx", map);
    expect_invalid("m.tmx", cause);
  }
};

TEST_F(Join, FilesAndTheirLevelsAreFloors) {
  EXPECT_THAT(output_of("softlock check --legend l.toml --join top.txt cellar.txt --metrics --format csv"),
              HasSubstr("top.txt + cellar.txt,0,true,,,,1,2,10,"));
  succeed("(cat top.txt; echo; cat cellar.txt) > both.txt");
  EXPECT_THAT(explained("--join both.txt"), AllOf(HasSubstr("2 floors"), HasSubstr("Won in 10 steps")));
  expect_error("softlock filter --legend l.toml --join both.txt -o good.txt", "nothing to filter");
  expect_invalid("top.txt cellar.txt", "name one file");
  expect_error("softlock check --legend l.toml --join top.txt none.txt", "none.txt");
}

TEST_F(Join, PlacesAreToldByTheirFloor) {
  write("cellar.txt", "###\n1Aa\n");
  EXPECT_THAT(explained("--join top.txt cellar.txt --format json"),
              AllOf(HasSubstr("row 1, column 2 in 'cellar.txt'"), HasSubstr("[1,2,1]"),
                    HasSubstr(R"({"title":"cellar.txt","height":2,"width":3,"origin":[0,0]})")));
  EXPECT_THAT(explained("--join top.txt cellar.txt --format svg"), HasSubstr(">cellar.txt</text>"));
  write("cellar.txt", "###\n1?a\n");
  expect_invalid("--join top.txt cellar.txt", "in 'cellar.txt': line 2, column 2: unknown tile '?'");
}

TEST_F(Join, TextNumbersAndMapsShareALevel) {
  write("top.txt", "S.1\n");
  write("middle.csv", "5,1,2\n");
  write("m.tmx", tmx("114", at(0, "Stairs", "cellar")));
  EXPECT_THAT(explained("--join top.txt middle.csv m.tmx"), HasSubstr("Won in 5 steps: E2 link E2"));
}

TEST_F(Join, NoStepLeadsFromOneFloorToTheNext) {
  write("top.txt", "S.\n..\n");
  write("cellar.txt", "G.\n..\n");
  for (const std::string grid : {"square", "diagonal", "hex-odd-rows", "hex-odd-columns"}) {
    move("grid = '" + grid + "'");
    EXPECT_THAT(explained("--join top.txt cellar.txt"), HasSubstr("unwinnable")) << grid;
  }
  // Column 1 sits lower, so it touches the row beneath it in column 0.
  write("top.txt", "S1\n");
  write("cellar.txt", "#1\nG#\n");
  EXPECT_THAT(explained("--join top.txt cellar.txt"), HasSubstr("Won in 3 steps"));
  move("wrap = 'x'");
  expect_invalid("--join top.txt cellar.txt", "cannot be joined with 'wrap'");
  move("");
  write("wide.txt", std::string(4094, '.') + "\n");
  expect_invalid("--join top.txt wide.txt", "4,097 tiles wide when laid side by side");
}

TEST_F(Join, WithoutLinksFilesStayApart) {
  write("one.txt", "S.G\n");
  EXPECT_THAT(output_of("softlock check --join one.txt one.txt 2>&1"),
              AllOf(HasSubstr("each is judged alone"), HasSubstr("2 passed")));
}

TEST_F(Join, AStartOrGoalHasAFloor) {
  const std::string both = "--join top.txt cellar.txt ";
  EXPECT_THAT(explained(both + "--start 1,0,0 --goal 1,1"), HasSubstr("Won in 3 steps"));
  expect_invalid(both + "--goal 1,0", "X,Y,FLOOR, where 0 is 'top.txt', 1 is 'cellar.txt'");
  expect_invalid(both + "--goal 1,0,2", "the level has 2 floors");
  expect_invalid(both + "--goal 0,1,1", "in 'cellar.txt': the goal would replace the stairs");
  write("top.txt", "SxG\n");
  expect_invalid("top.txt --start 1,0", "the start would replace the deadly tile");
}

TEST_F(Join, FieldsNameLinks) {
  const std::string rooms = "31121124";
  EXPECT_THAT(explained_map(tmx(rooms + "1", at(2, "Stairs", "up") + at(4, "Stairs", "up") +
                                                 at(5, "Pad", "out") + at(8, "Landing", "out"))),
              AllOf(HasSubstr("E2 link E link W"), HasSubstr("stairs 'up'"), HasSubstr("arrival 'out'")));
  EXPECT_THAT(explained_map(tmx("31214", at(1, "Stairs", "up") + at(3, "Stairs", "down"))),
              HasSubstr("unwinnable"));
  expect_invalid_map(tmx("314", at(1, "Stairs")), "has nothing in its field 'to'");
}

TEST_F(Join, ReferencesLinkDirectly) {
  const std::string won = "Won in 3 steps";
  for (const std::string target : {"Spot", "Pad", "Landing"})
    EXPECT_THAT(explained_map(tmx("31214", at(1, "Pad", "4") + at(3, target))), HasSubstr(won)) << target;
  EXPECT_THAT(explained_map(tmx("41213", at(1, "Pad", "4") + at(3, "Spot"))), HasSubstr("unwinnable"));
  EXPECT_THAT(explained_map(tmx("41213", at(1, "Stairs", "4") + at(3, "Spot"))), HasSubstr(won));
  EXPECT_THAT(explained_map(tmx("41121131", at(2, "Pad", "5") + at(4, "Pad", "3"))),
              HasSubstr("Won in 5 steps"));
  expect_invalid_map(tmx("31214", at(1, "Pad", "4") + at(3, "Pad", "2")), "no plain floor beside it");
  expect_invalid_map(tmx("31214", at(1, "Pad", "9")), "something that is not in this level");
  expect_invalid_map(tmx("31214", at(1, "Pad", "4") + at(3, "Key")), "a cell has one role");
  expect_invalid_map(tmx("31114", at(1, "Pad", "4") + at(2, "Stairs", "4") + at(3, "Spot")), "leads too");
}

TEST_F(Join, FromTheSideTeleportsThatLeadToEachOtherNeedGround) {
  write("l.toml",
        "[movement]\nview = 'side'\n[ids]\n1 = 'floor'\n2 = 'wall'\n3 = 'start'\n4 = 'goal'\n"
        "[classes]\nPad = { teleport = '{to}' }");
  const std::string pads = at(2, "Pad", "5") + at(4, "Pad", "3");
  EXPECT_THAT(explained_map(tmx("41121131/22222222", pads)), HasSubstr("Won in 5 steps"));
  expect_invalid_map(tmx("41121131/22122222/22222222", pads), "not all of it is on the ground");
  expect_invalid_map(tmx("41121131/21222222/22222222", pads), "no plain floor beside it to stand on");
}

TEST_F(Join, HouseRulesSeeThroughFloorsAndLinks) {
  write("l.toml", roles + std::string(R"([rules]
    one-pad = { tiles = ["Pad"], count = 1 }
    two-keys = { tiles = ["a", 7], count = 2, spacing = 4 })"));
  write("top.txt", "S1a\n");
  write("cellar.txt", "a1.\n");
  write("m.tmx", tmx("51214", at(1, "Pad", "4") + at(3, "Spot")));
  EXPECT_THAT(explained("--join top.txt cellar.txt m.tmx"), HasSubstr("Breaks no rule"));
  EXPECT_THAT(explained("--join top.txt m.tmx"), HasSubstr("Breaks two-keys."));
}

TEST_F(Join, InitFollowsReferences) {
  write("m.tmx",
        tmx("111111", at(0, "Teleporter", "2") + at(1, "Teleporter", "1") + at(2, "Button", "4") +
                          "<object type='Door' id='4' x='35' y='5'/><object type='Key' x='45' y='5'/>"));
  EXPECT_THAT(output_of("softlock init m.tmx"),
              AllOf(HasSubstr(R"(suggestion: { teleport = "{to}" })"), HasSubstr(R"(# "Door" = "?")"),
                    HasSubstr("Another object refers to it")));
}

TEST_F(Join, RunningOutOfLinksIsAnError) {
  std::string stairs;
  for (int i = 0; i < 250; ++i) stairs += at(i, "Stairs", "s" + std::to_string(i));
  expect_invalid_map(tmx(std::string(250, '1') + "34", stairs), "is one link too many");
}

TEST_F(Join, DepthsAndLinearLevelsOfLdtkAreFloors) {
  const std::string levels =
      ldtk_level("Up", 0, "3,0,2", "Down") + "," + ldtk_level("Down", 1, "2,0,4", "Up");
  for (const std::string layout : {"Free", "LinearHorizontal"}) {
    std::string project = R"({"jsonVersion": "1.5.3", "worldLayout": ")";
    write("w.ldtk", project.append(layout).append(R"(", "levels": [)").append(levels).append("]}"));
    EXPECT_THAT(
        explained("--join w.ldtk"),
        AllOf(HasSubstr("Won in 3 steps"), HasSubstr(layout == "Free" ? "World at depth 1\n" : "Down\n")));
    expect_invalid("w.ldtk", "--join reads them as one");
  }
}

TEST_F(Join, ATiledWorldPlacesItsMaps) {
  write("m0_0.tmx", tmx("3121", at(1, "Pad", "4") + at(3, "Spot")));
  write("m1_0.tmx", tmx("1121", at(1, "Pad", "4") + at(3, "Spot")));
  write("end.tmx", tmx("14"));
  write("w.world", R"({"type": "world", "maps": [{"fileName": "end.tmx", "x": 80, "y": 0}],
                       "patterns": [{"regexp": "m(\\d+)_(\\d+)\\.tmx", "multiplierX": 40}]})");
  EXPECT_THAT(explained("--join w.world"), HasSubstr("Won in 7 steps: E link E2 link E2"));
  EXPECT_THAT(output_of("softlock check --legend l.toml w.world", 1), HasSubstr("3 levels"));
  write("end.tmx", tmx("19"));
  expect_invalid("--join w.world", "x 1, y 0 in 'end.tmx': tile 9");
  write("w.world", R"({"patterns": [{"regexp": "m(\\d+"}]})");
  expect_invalid("--join w.world", "not a regular expression");
  write("w.world", R"({"patterns": [{"regexp": "((a?){150}){100}"}]})");
  expect_invalid("--join w.world", "beyond the limit");
  // Each number is 1 once it has overflowed.
  for (const std::string tail :
       {"{18446744073709551617}", "{0,18446744073709551617}", R"(\\18446744073709551617)"}) {
    write("w.world", R"({"patterns": [{"regexp": "m(\\d+)_(\\d+).)" + tail + R"("}]})");
    expect_invalid("--join w.world", "over four digits");
  }
}

TEST_F(Join, HexMapsHaveTheirOwnSteps) {
  const auto hexes = [](const std::string& axis, const std::string& index) {
    return "orientation='hexagonal' tilewidth='20' tileheight='20' hexsidelength='10' staggeraxis='" + axis +
           "' staggerindex='" + index + "'";
  };
  expect_invalid_map(tmx("23/42", "", hexes("y", "odd")), R"(write grid = "hex-odd-rows" under [movement])");
  EXPECT_THAT(output_of("softlock init m.tmx"), HasSubstr("[movement]\ngrid = \"hex-odd-rows\""));
  // The middles of the hexes at x 1, y 0 and x 0, y 1, in pixels.
  const auto walk = [&](const std::string& axis, const std::string& index, int x0, int y0, int x1, int y1) {
    move("grid = 'hex-" + index + (axis == "y" ? "-rows'" : "-columns'"));
    return explained_map(tmx("21/12", point("Player", 1, x0 + 4, y0 - 4) + point("Exit", 2, x1 - 4, y1 + 4),
                             hexes(axis, index)));
  };
  EXPECT_THAT(walk("y", "odd", 30, 10, 20, 25), HasSubstr("Won in 1 step"));
  EXPECT_THAT(walk("y", "even", 40, 10, 10, 25), HasSubstr("unwinnable"));
  EXPECT_THAT(walk("x", "odd", 25, 20, 10, 30), HasSubstr("Won in 1 step"));
  EXPECT_THAT(walk("x", "even", 25, 10, 10, 40), HasSubstr("unwinnable"));
  expect_invalid_map(tmx("34"), R"(write grid = "square")");

  move("grid = 'hex-odd-rows'");
  const auto wall = [&](const std::string& shape) {
    return tmx("3114/1111", "<object type='Wall' " + shape + "</object>", hexes("y", "odd"));
  };
  EXPECT_THAT(explained_map(wall("x='21' y='0' width='24' height='35'>")), HasSubstr("unwinnable"));
  EXPECT_THAT(explained_map(wall("x='30' y='10'><polyline points='0,0 10,15'/>")), HasSubstr("unwinnable"));
  expect_invalid_map(wall("x='40' y='5'><polyline points='0,0 0,10'/>"), "runs between hexes");
}

TEST_F(Join, NewRolesOpenNoWallByAccident) {
  expect_invalid_map(tmx("324", at(1, "Ice")), R"(is ice, and lies on a wall)");
  expect_invalid_map(tmx("324", at(1, "Stairs", "up")), "would open a way through it");
  expect_invalid_map(tmx("374", at(1, "Stairs", "up")), R"({ opening = { stairs = "{to}" } })");
  expect_invalid_map(tmx("374", at(1, "Key")), "lies on a deadly tile");
  expect_invalid_map(tmx("364", at(1, "Key")), "lies on ice");
  expect_invalid_map(tmx("354", at(1, "Wall")), "lies on stairs");
  for (const std::string& map :
       {tmx("374", at(1, "Plank")), tmx("324", at(1, "Arch")), tmx("364", at(1, "Spot"))})
    EXPECT_THAT(explained_map(map), HasSubstr("Won in 2 steps"));
  for (const std::string& map : {tmx("374", at(1, "Spot")), tmx("314", at(1, "Lava"))})
    EXPECT_THAT(explained_map(map), HasSubstr("unwinnable"));
  EXPECT_THAT(explained_map(tmx("32224", at(1, "Stairs", "up") + at(3, "Stairs", "up"))),
              HasSubstr("Won in 3 steps"));

  const std::string half_in_a_wall =
      "<object type='Stairs' x='10' y='0' width='20' height='20'><properties><property name='to' "
      "value='up'/></properties></object>";
  EXPECT_THAT(explained_map(tmx("2222/3114", half_in_a_wall)), HasSubstr("Won in 3 steps"));

  move("grid = 'diagonal'");
  expect_invalid_map(
      tmx("113/111/411", "<object type='Wall' x='5' y='5'><polyline points='0,0 20,20'/></object>"),
      "would let a diagonal step through");
}

}  // namespace
}  // namespace softlock::test
