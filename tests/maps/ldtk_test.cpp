#include "tests/maps/maps.hpp"

namespace softlock::test {
namespace {

std::string int_grid(int width, int height, const std::string& values, int grid = 10,
                     const std::string& name = "Walls") {
  return R"({"__type": "IntGrid", "__identifier": ")" + name + R"(", "__cWid": )" + std::to_string(width) +
         R"(, "__cHei": )" + std::to_string(height) + R"(, "__gridSize": )" + std::to_string(grid) +
         R"(, "intGridCsv": [)" + values + "]}";
}

std::string entity(const std::string& name, const std::string& at, const std::string& pivot, int width,
                   int height, const std::string& lock = "null") {
  return R"({"__identifier": ")" + name + R"(", "px": [)" + at + R"(], "__pivot": [)" + pivot +
         R"(], "width": )" + std::to_string(width) + R"(, "height": )" + std::to_string(height) +
         R"(, "fieldInstances": [{"__identifier": "lock", "__value": )" + lock + "}]}";
}

std::string entities(const std::string& list) {
  return R"({"__type": "Entities", "__identifier": "Things", "entityInstances": [)" + list + "]},";
}

std::string level(const std::string& name, int width, int height, const std::string& layers,
                  const std::string& place = R"("worldX": 0, "worldY": 0)") {
  return R"({"identifier": ")" + name + R"(", "pxWid": )" + std::to_string(width) + R"(, "pxHei": )" +
         std::to_string(height) + ", " + place + R"(, "layerInstances": [)" + layers + "]}";
}

std::string project(const std::string& levels) {
  return R"({"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": {"layers": [{"identifier": "Walls", "intGridValues": [{"value": 9, "identifier": "Wall"}]}]}, "levels": [)" +
         levels + "]}";
}

std::string with_entities(const std::string& list) {
  return levels_in(project(level("A", 40, 30, entities(list) + int_grid(4, 3, "0,0,0,0,0,0,0,0,0,0,0,9"))),
                   map_legend())
      .at(0);
}

TEST(Ldtk, EntitiesHavePivotsSizesAndFields) {
  EXPECT_EQ(with_entities(entity("Door", "10,0", "0,0", 10, 30, "\"a\"")), ".A../.A../.A.#");
  EXPECT_EQ(with_entities(entity("Door", "10,20", "0.5,1", 20, 10, R"(["b", "a"])")), "..../AA../...#");
  EXPECT_EQ(with_entities(entity("Door", "10,0", "0,0", 10, 30)), "..../..../...#");
  EXPECT_EQ(with_entities(entity("Key", "15,15", "0.5,0.5", 24, 24)), "..../.a../...#");
  EXPECT_EQ(with_entities(entity("Player", "15,30", "0.5,1", 10, 30)), "..../..../.S.#");
  EXPECT_EQ(with_entities(entity("Door", "20,10", "0,0", 10, 10, "\"b\"")),
            "x 2, y 1: entity 'Door' (lock=b) on layer 'Things' has no role in the legend");
}

TEST(Ldtk, TheFirstLayerIsOnTopAndTheFinestGridIsUsed) {
  const std::string bytes =
      project(level("A", 20, 10, int_grid(4, 2, "0,0,0,2,0,0,0,4", 5, "Fine") + "," + int_grid(2, 1, "9,0")));
  EXPECT_THAT(levels_in(bytes, map_legend()), ElementsAre("##.#/##.G"));
  EXPECT_THAT(levels_in(bytes, map_legend("[layers]\nFine = 'ignore'")), ElementsAre("#."));
}

TEST(Ldtk, AFinerLayerDoesNotSplitACollapsingTile) {
  const auto under = [](const std::string& fine) {
    const std::string layers =
        int_grid(4, 2, fine + ",0,0,0,0,0,0,0", 5, "Fine") + "," + int_grid(2, 1, "3,8");
    return levels_in(project(level("A", 20, 10, layers)), map_legend("[layers]\nWalls.8 = 'collapsing'"))
        .at(0);
  };
  EXPECT_EQ(under("0"), "S~");
  EXPECT_THAT(under("7"), HasSubstr("collapses as one"));
}

TEST(Ldtk, FloorOnAWallIsRefusedOnAnyLayerOrInAStack) {
  const std::string layers =
      project(level("A", 20, 10, int_grid(2, 1, "1,1", 10, "Rugs") + "," + int_grid(2, 1, "0,9")));
  EXPECT_THAT(levels_in(layers, map_legend()),
              ElementsAre(HasSubstr("x 1, y 0: value 1 on layer 'Rugs' is floor")));
  EXPECT_THAT(levels_in(layers, map_legend("[layers]\nRugs.1 = 'ignore'")), ElementsAre(".#"));
  const std::string stack = project(level(
      "A", 20, 10,
      R"({"__type": "Tiles", "__identifier": "Art", "__cWid": 2, "__cHei": 1, "__gridSize": 10, "gridTiles": [{"px": [10, 0], "t": 0}, {"px": [10, 0], "t": 1}]})"));
  const auto with_top = [&](const std::string& role) {
    return levels_in(stack, map_legend("[layers]\nArt.0 = 'wall'\nArt.1 = " + role)).at(0);
  };
  EXPECT_THAT(with_top("'floor'"), HasSubstr("lies on a wall"));
  EXPECT_EQ(with_top("'ignore'"), ".#");
  EXPECT_EQ(with_top("'opening'"), "..");
}

TEST(Ldtk, EntitiesThatTouchAreSeparateDoors) {
  const Legend legend = parse_legend(
      "spent = ['k']\nids = { 0 = 'floor', 3 = 'start', 4 = 'goal', 5 = { key = 'k' } }\nentities.Door = { "
      "door = { k = 1 } }");
  const auto passes = [&](const std::string& doors) {
    Chunk chunk;
    parse_levels(project(level("A", 50, 10, entities(doors) + int_grid(5, 1, "3,5,0,0,4"))), legend)
        ->read(chunk);
    EXPECT_EQ(chunk.why_invalid(0, legend), "");
    return Validator(legend).check(chunk.level(0)).at(0).passed();
  };
  EXPECT_TRUE(passes(entity("Door", "20,0", "0,0", 20, 10)));
  EXPECT_FALSE(passes(entity("Door", "20,0", "0,0", 10, 10) + "," + entity("Door", "30,0", "0,0", 10, 10)));
}

TEST(Ldtk, TileLayersAreArtUnlessNamed) {
  const std::string tiles =
      R"({"__type": "Tiles", "__identifier": "Art", "__cWid": 2, "__cHei": 1, "__gridSize": 10, "gridTiles": [{"px": [10, 0], "t": 0, "f": 1}]})";
  const std::string bytes =
      project(level("A", 20, 10, tiles + "," + int_grid(2, 1, "9,0")) + "," + level("B", 20, 10, tiles));
  EXPECT_THAT(levels_in(bytes, map_legend()), ElementsAre("#.", HasSubstr("no IntGrid or tile layer")));
  EXPECT_THAT(levels_in(bytes, map_legend("[layers]\nArt.0 = 'one-way-east'")), ElementsAre("#<", ".<"));
}

TEST(Ldtk, JoinsAWorldWhenAsked) {
  const std::string west = level("West", 20, 10, int_grid(2, 1, "3,0"), R"("worldX": -20, "worldY": 10)");
  const std::string east = level("East", 10, 20, int_grid(1, 2, "4,0"));
  const std::string cellar =
      level("Cellar", 10, 10, int_grid(1, 1, "1"), R"("worldX": 0, "worldY": 0, "worldDepth": 1)");
  const std::string bytes = project(west + "," + east + "," + cellar);
  const auto joined = [](const std::string& text) {
    return levels_of(parse_levels(text, map_legend(), "a", {.join_worlds = true}), map_legend());
  };
  EXPECT_THAT(levels_in(bytes, map_legend()), ElementsAre("S.", "G/.", "."));
  EXPECT_THAT(joined(bytes), ElementsAre("##G/S..", "."));
  EXPECT_EQ(origin_of(bytes, {.join_worlds = true}), (Position{-2, 0}));
  EXPECT_THAT(joined(project(east + "," + east)), ElementsAre(HasSubstr("'East' overlaps another")));
  std::string linear = bytes;
  linear.replace(linear.find("Free"), 4, "LinearHorizontal");
  expect_error(ErrorCode::bad_file, "cannot be joined", [&] { joined(linear); });
}

TEST(Ldtk, JoiningPutsNoFloorUnderAPit) {
  const Legend legend = parse_legend("[ids]\n0 = 'floor'\n2 = 'wall'\n[movement]\nview = 'side'");
  const auto joined = [&](const std::string& west) {
    const std::string bytes =
        project(level("West", 20, 10, int_grid(2, 1, west), R"("worldX": -20, "worldY": 0)") + "," +
                level("East", 10, 20, int_grid(1, 2, "0,0")));
    return levels_of(parse_levels(bytes, legend, "a", {.join_worlds = true}), legend);
  };
  EXPECT_THAT(joined("2,2"), ElementsAre("##./##."));
  EXPECT_THAT(joined("2,0"), ElementsAre(HasSubstr("x -1, y 0: a pit leads into the space between levels")));
}

TEST(Ldtk, NamesTheLevelsOfEveryWorld) {
  const std::string one = level("A", 10, 10, int_grid(1, 1, "1"));
  Chunk chunk;
  parse_levels(R"({"jsonVersion": "1", "levels": [], "worlds": [{"identifier": "Up", "levels": [)" + one +
                   R"(]}, {"identifier": "Down", "levels": [)" + one + "]}]}",
               map_legend())
      ->read(chunk);
  ASSERT_EQ(chunk.count, 2U);
  EXPECT_EQ(chunk.title(0), "Up/A");
  EXPECT_EQ(chunk.title(1), "Down/A");
}

TEST(Ldtk, ABadLevelSparesTheRest) {
  EXPECT_THAT(levels_in(project(level("A", 20, 10, int_grid(2, 1, "1")) + "," +
                                level("B", 10, 10, int_grid(1, 1, "0")) + "," +
                                level("C", 10, 10, int_grid(9999, 1, "0")) + "," +
                                level("D", 10, 10, int_grid(1, 1, "1"))),
                        map_legend()),
              ElementsAre(HasSubstr("layer 'Walls': its size is 2 tiles"), HasSubstr("it is empty"),
                          HasSubstr("1 to 4096"), "."));
  expect_refused(project(""), "no levels");
  expect_refused(project("").substr(0, 40), "line 1: not valid JSON");
}

TEST(MapLegends, AreChecked) {
  const auto refused = [](const std::string& text, std::string_view words) {
    expect_error(ErrorCode::bad_legend, words, [&] { parse_legend(text); });
  };
  refused("[classes]\nA = 'wall'\n[entities]\nA = 'floor'", "'A' is listed twice");
  refused("[classes]\nA = 'wall'\nB = { door = { red = 1 } }", "line 3: 'B' needs the key 'red'");
  refused("[layers.Walls]\none = 'wall'", "line 2: an id is a whole number");
  std::string dotted = "a";
  while (dotted.size() < 1'000'000) dotted += ".a";
  refused("\n" + dotted + " = 1", "line 2: the line has over 64 dots");
  refused("[classes]\n'' = 'wall'", "needs a name");
}

}  // namespace
}  // namespace softlock::test
