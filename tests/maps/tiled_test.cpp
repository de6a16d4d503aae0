#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "host/io/formats/paths.hpp"
#include "tests/maps/maps.hpp"

namespace softlock::test {
namespace {

std::string level_in(const std::string& bytes, const std::string& more_legend = "") {
  return levels_in(bytes, map_legend(more_legend)).at(0);
}

/// Objects on an empty map of 4 by 3 cells.
std::string with_objects(const std::string& objects, const std::string& tileset = "") {
  return level_in(tmx(4, 3,
                      tileset + layer("1,0,0,0,0,0,0,0,0,0,0,0") + "<objectgroup name='Things'>" + objects +
                          "</objectgroup>"));
}

TEST(Tiled, EveryEncodingGivesOneGrid) {
  const std::map<std::string, std::string> packed = {
      {"", "AwAAAAEAAAAEAAAAAgAAAAUAAIABAAAA"},
      {"zlib", "eJxjZmBgYARiFiBmAmJWBoYGEB8AA3gAkQ=="},
      {"gzip", "H4sIAAAAAAACA2NmYGBgBGIWIGYCYlYGhgYQHwDFUwjnGAAAAA=="},
      {"zstd", "KLUv/QRYwQAAAwAAAAEAAAAEAAAAAgAAAAUAAIABAAAAASgwyg=="}};
  const auto json = [](const std::string& members) {
    return R"({"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8, "layers": [{"type": "tilelayer", )" +
           members + "}]}";
  };
  const auto xml = [](int height, const std::string& compression, const std::string& data) {
    return tmx(
        3, height,
        "<layer><data encoding='base64' compression='" + compression + "'>\n " + data + "\n</data></layer>");
  };
  const auto members = [](const std::string& compression, const std::string& data) {
    return R"("encoding": "base64", "compression": ")" + compression + R"(", "data": ")" + data + "\"";
  };
  for (const auto& [compression, data] : packed) {
    EXPECT_EQ(level_in(xml(2, compression, data)), "S.G/#<.") << compression;
    EXPECT_EQ(level_in(json(members(compression, data))), "S.G/#<.") << compression;
    expect_refused(xml(1, compression, data), "its size is 3 tiles, but its data has more");
    expect_refused(xml(3, compression, data), "its size is 9 tiles, but its data has 6");
    expect_refused(xml(2, compression, data.substr(0, 20)), compression.empty() ? "has 3" : "truncated");
  }
  EXPECT_EQ(level_in("\xEF\xBB\xBF" + tmx(3, 2, layer("\r\n3,1,4,\r\n2,2147483653,1\r\n"))), "S.G/#<.");
  EXPECT_EQ(level_in(json(R"("data": [3, 1, 4, 2, 2147483653, 1])")), "S.G/#<.");
  EXPECT_EQ(level_in(tmx(2, 1, "<layer><data><tile/><tile gid='2'/></data></layer>")), ".#");
}

TEST(Tiled, FlipsTurnArrows) {
  // By diagonal, vertical and horizontal bit. Diagonal with horizontal is a quarter turn clockwise.
  std::string values;
  for (const std::uint32_t arrow : {5, 6}) {
    for (std::uint32_t flips = 0; flips < 8; ++flips)
      values += std::to_string(arrow | flips << 29 | 1U << 28) + ",";
  }
  EXPECT_EQ(level_in(tmx(8, 2, layer(values))), ">v>^<v<^/^<v<^>v>");
  EXPECT_EQ(with_objects("<object type='Arrow' x='10' y='0' width='10' height='10' rotation='90'/>"
                         "<object gid='2147483653' x='30' y='30' width='10' height='10'/>"
                         "<object gid='5' x='20' y='20' width='10' height='10' rotation='-90'/>"),
            "v.../.^../...<");
  EXPECT_THAT(with_objects("<object type='Arrow' x='5' y='5' rotation='45'/>"),
              HasSubstr("no multiple of 90"));
}

TEST(Tiled, AHouseRuleMissesNoFlippedArrow) {
  const Legend legend = map_legend("[rules.one]\ntiles = 5\ncount = 1");
  const auto with_second = [&](std::uint32_t arrow) {
    return levels_in(tmx(2, 1, layer("5," + std::to_string(arrow))), legend).at(0);
  };
  EXPECT_THAT(with_second(5 | 1U << 31), HasSubstr("house rules and metrics cannot count"));
  EXPECT_EQ(with_second(5 | 1U << 30), ">>");
  EXPECT_EQ(with_second(6 | 1U << 30), ">v");
}

TEST(Tiled, TheTopmostTileCounts) {
  const std::string layers = layer("2,2,2,1,3") + "<group name='Up'><group name='In'>" +
                             layer("0,8,7,2,0", "name='Top' visible='0'") + "</group></group>";
  EXPECT_EQ(level_in(tmx(5, 1, layers), "[layers]\nTop.8 = 'opening'"), "#.##S");
  EXPECT_EQ(level_in(tmx(5, 1, layers), "[layers]\nUp = 'ignore'"), "###.S");
  EXPECT_EQ(level_in(tmx(5, 1, layers), "[layers]\nTop = 'wall'\nGround.2 = 'goal'"), "G###S");
  EXPECT_THAT(level_in(tmx(1, 1, layer("5") + layer("3", "name='Top'"))),
              HasSubstr("x 0, y 0: tile 3 on layer 'Top' lies on a one-way tile"));
  EXPECT_EQ(level_in(tmx(3, 1,
                         layer("1,1,1") + "<group offsetx='7'>" +
                             layer("2,0,0", "offsetx='12' offsety='-2'") + "</group>")),
            "..#");
}

TEST(Tiled, FloorErasesNothingUnlessItIsAnOpening) {
  const std::map<std::string, std::string> beneath = {{"'wall'", "a wall"},
                                                      {"'start'", "a start"},
                                                      {"'goal'", "a goal"},
                                                      {"'one-way-east'", "a one-way tile"},
                                                      {"'collapsing'", "a collapsing tile"},
                                                      {"{ key = 'a' }", "a key"},
                                                      {"{ door = { a = 1 } }", "a door"}};
  const std::string map = tmx(2, 1, layer("1,9") + layer("1,1", "name='Rugs'"));
  for (const auto& [role, noun] : beneath) {
    const std::string legend = "[layers]\nGround.9 = " + role;
    EXPECT_THAT(level_in(map, legend),
                AllOf(HasSubstr("x 1, y 0: tile 1 on layer 'Rugs' is floor, and lies on " + noun),
                      HasSubstr("\"ignore\""), HasSubstr("\"opening\"")));
    EXPECT_EQ(level_in(map, legend + "\nRugs = 'ignore'"), level_in(tmx(2, 1, layer("1,9")), legend));
    EXPECT_EQ(level_in(map, legend + "\nRugs = 'opening'"), "..");
  }
  EXPECT_THAT(
      levels_in(tmx(2, 1, layer("2,2") + layer("0,8")), parse_legend("ids = { 2 = 'wall', 8 = 'opening' }")),
      ElementsAre("#."));
  EXPECT_THAT(level_in(tmx(1, 1, layer("2") + layer("0", "name='Top'")), "[layers]\nTop.0 = 'floor'"),
              HasSubstr("lies on a wall"));
}

TEST(Tiled, FloorThatIsItselfCoveredMayNeedNoAnswer) {
  EXPECT_THAT(level_in(tmx(1, 1, layer("5") + layer("1") + layer("6"))),
              HasSubstr("is floor, and lies on a one-way"));
  EXPECT_EQ(level_in(tmx(3, 1, layer("2,5,2") + layer("1,1,1") + layer("2,5,4"))), "#>G");
  EXPECT_THAT(level_in(tmx(1, 1, layer("2") + layer("1") + layer("3"))),
              HasSubstr("is floor, and lies on a wall"));
}

TEST(Tiled, NoTileOpensAWallOrHidesAKey) {
  const std::string key = "[layers]\nKeys = { key = 'a' }";
  EXPECT_THAT(level_in(tmx(3, 1, layer("3,2,4") + layer("0,9,0", "name='Keys'")), key),
              HasSubstr("would open a way"));
  EXPECT_EQ(level_in(tmx(3, 1, layer("3,2,2") + layer("0,9,0", "name='Keys'")), key), "Sa#");
  EXPECT_THAT(level_in(tmx(1, 1, layer("9", "name='Keys'") + layer("2")), key), HasSubstr("lies on a key"));
}

TEST(Tiled, SpecialFloorOpensAWallOnlyAsAnOpening) {
  const auto over_wall = [](const std::string& tile, const std::string& role) {
    return level_in(tmx(1, 1, layer("2") + layer(tile, "name='Top'")), "[layers]\nTop = " + role);
  };
  EXPECT_THAT(over_wall("9", "'collapsing'"),
              AllOf(HasSubstr("tile 9 on layer 'Top' is a collapsing tile, and lies on a wall"),
                    HasSubstr(R"({ opening = "collapsing" })")));
  EXPECT_EQ(over_wall("9", "{ opening = 'collapsing' }"), "~");
  EXPECT_EQ(over_wall("2147483657", "{ opening = 'one-way-east' }"), "<");
  EXPECT_EQ(over_wall("9", "{ door = { a = 1 } }"), "A");
  EXPECT_EQ(over_wall("9", "'goal'"), "G");
  EXPECT_EQ(level_in(tmx(1, 1, layer("2") + layer("5") + layer("2"))), "#");
  EXPECT_THAT(level_in(tmx(1, 1, layer("2") + layer("5") + layer("4"))), HasSubstr("lies on a wall"));
  EXPECT_THAT(level_in(tmx(1, 1, layer("2") + objects(box("Arrow", 0, 0)))), HasSubstr("lies on a wall"));
  EXPECT_EQ(level_in(tmx(1, 1, layer("1") + objects(box("Ledge", 0, 0) + box("Wall", 0, 0))),
                     "Ledge = { opening = 'one-way-east' }"),
            ">");
  for (const char* legend :
       {"ids.1 = { opening = 'goal' }", "ids.1 = { opening = true }", "tiles.x = { opening = 'collapsing' }"})
    EXPECT_THROW(parse_legend(legend), Error) << legend;
}

TEST(Tiled, OtherMayBeIgnored) {
  const std::string legend = "other = 'ignore'\nclasses = { Player = 'start' }\n[ids]\n2 = 'wall'\n";
  const std::string map =
      tmx(3, 1, layer("9,2,9") + layer("8,8,8") + objects(box("Player", 0, 0) + box("Bat", 1, 0)));
  EXPECT_THAT(levels_in(map, parse_legend(legend + "0 = 'floor'")), ElementsAre("S#."));
  EXPECT_THAT(levels_in(map, parse_legend(legend)),
              ElementsAre(HasSubstr("x 2, y 0: an empty cell has no role")));
}

TEST(Tiled, ALegendCanMatchCollisionShapes) {
  const std::string legend =
      "'[collision-shape=full]' = 'wall'\n'[collision-shape=part]' = 'collapsing'\n[tilesets]\nset = 'floor'";
  const std::string tileset = R"(<tileset firstgid="11" name="set" tilewidth="10" tileheight="10">
    <tile id="0"><objectgroup><object width="10" height="9.75"/><object width="2" height="2"/></objectgroup></tile>
    <tile id="1"><objectgroup><object y="5" width="10" height="5"/></objectgroup></tile>
    <tile id="2"><objectgroup><object><polygon points="0,0 10,0 0,10"/></object></objectgroup></tile>
    <tile id="3"><objectgroup><object x="5" y="5"><point/></object></objectgroup></tile>
    <tile id="4"><image width="10" height="30"/><objectgroup><object width="10" height="10"/></objectgroup></tile>
    <tile id="5"><objectgroup/></tile></tileset>)";
  EXPECT_EQ(level_in(tmx(6, 1, tileset + layer("11,12,13,14,15,16")), legend), "#~~.~.");
  EXPECT_EQ(level_in(R"({"width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, "tilesets": [
    {"firstgid": 11, "name": "set", "tilewidth": 8, "tileheight": 8, "tiles": [
      {"id": 0, "objectgroup": {"objects": [{"x": 0, "y": 0, "width": 8, "height": 8, "point": false}]}}]}],
    "layers": [{"type": "tilelayer", "data": [11, 12]}]})",
                     legend),
            "#.");
}

TEST(Tiled, AFenceBetweenCellsNeitherShutsAWayNorOpensOne) {
  const auto along_a_corridor = [](const std::string& things) {
    return level_in(tmx(5, 3, layer("1,1,2,1,1,3,1,1,1,4,2,2,2,2,2") + objects(things)));
  };
  const std::string lock = "<properties><property name='lock' value='a'/></properties>";
  for (const std::string& fence :
       Strings{"<object type='Wall' x='10' y='10'><polyline points='0,0 28,0'/></object>",
               "<object type='Wall' x='10' y='10' width='30' height='0'/>",
               "<object type='Wall' x='10' y='10' width='30' height='2'/>",
               "<object type='Wall' x='10' y='10'><polygon points='0,0 30,0 30,1 0,1'/></object>",
               "<object type='Door' x='20' y='10' width='10' height='1'>" + lock + "</object>"}) {
    EXPECT_THAT(along_a_corridor(fence),
                AllOf(HasSubstr("lies between cells"), HasSubstr("would block the way")))
        << fence;
  }
  const std::string across = "<object type='Wall' x='20'><polyline points='0,0 0,29'/></object>";
  EXPECT_EQ(along_a_corridor(across), "..#../S.#.G/#####");
  EXPECT_EQ(with_objects(across + "<object type='Door' x='20' y='10' height='10'>" + lock + "</object>"),
            "..#./..A./..#.");
  EXPECT_THAT(with_objects(across + box("Door", 2, 1, 1, 1, lock)), HasSubstr("would have a gap"));
  EXPECT_EQ(with_objects(across + box("Bridge", 2, 1)), "..#./..../..#.");
  EXPECT_THAT(with_objects(across + "<object gid='4' x='20' y='20' width='10' height='10'/>"),
              HasSubstr("would have a gap"));
}

TEST(Tiled, NeitherAnOffsetNorAnIgnoredTileOpensAWayRound) {
  EXPECT_THAT(level_in(tmx(3, 1, layer("3,2,4") + layer("1,1,1", "offsety='-9'"))),
              HasSubstr("outside the level"));
  EXPECT_EQ(level_in(tmx(3, 1, layer("3,1,4") + layer("2,2,2", "offsety='-9'"))), "S.G");
  EXPECT_EQ(level_in(tmx(3, 1, layer("3,2,4", "offsetx='10' offsety='10'"))), "S#G");
  EXPECT_EQ(level_in(tmx(1, 1, layer("<chunk width='3' height='2'>3,2,4,0,7,0</chunk>"), "infinite='1'")),
            "S#G");
}

TEST(Tiled, ALayerCanGiveItsEmptyCellsARole) {
  EXPECT_EQ(level_in(tmx(3, 1, layer("3,0,4")), "[layers]\nGround.0 = 'wall'"), "S#G");
}

TEST(Tiled, AThinPolygonStillBarsTheWay) {
  EXPECT_EQ(with_objects("<object type='Wall' x='20'><polygon points='0,0 4,0 4,30 0,30'/></object>"),
            "..#./..#./..#.");
  EXPECT_EQ(with_objects(
                "<object type='Wall'><polygon points='0,0 40,0 40,30 38,30 38,2 2,2 2,30 0,30'/></object>"),
            "####/#..#/#..#");
}

TEST(Tiled, AListPropertyMatchesByAnyItem) {
  EXPECT_EQ(with_objects("<object type='Door'><properties><property name='lock' type='list'><item value='b'/>"
                         "<item type='list'><item value='a'/></item></property></properties></object>"),
            "A.../..../....");
  EXPECT_EQ(level_in(R"({"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [
    {"type": "tilelayer", "data": [1]}, {"type": "objectgroup", "objects": [{"type": "Door", "properties": [
      {"name": "lock", "type": "list", "value": [{"type": "string", "value": "a"}]}]}]}]})"),
            "A");
}

TEST(Tiled, InfiniteMapsKeepTheEditorsPositions) {
  const auto map = [](const std::string& last) {
    return tmx(
        99, 99,
        "<layer name='L'><data encoding='csv'><chunk x='-4' y='-2' width='2' height='2'>0,0,0,3</chunk>"
        "<chunk x='0' y='0' width='2' height='1'>" +
            last + ",0</chunk></data></layer>",
        "infinite='1'");
  };
  EXPECT_EQ(level_in(map("4")), "S.../...G");
  EXPECT_EQ(origin_of(map("4")), (Position{-3, -1}));
  EXPECT_EQ(level_in(map("99")), "x 0, y 0: tile 99 on layer 'L' has no role in the legend");
  EXPECT_THAT(levels_of(parse_levels(map("1"), map_legend(), "a", {.goals = {{-1, -1}}}), map_legend()),
              ElementsAre("S.G./...."));
}

TEST(Tiled, ObjectsTakeTheCellsThatTheyCover) {
  EXPECT_EQ(with_objects("<object type='Wall' x='10' y='0' width='20' height='20'/>"), ".##./.##./....");
  EXPECT_EQ(with_objects("<object type='Wall' x='11' y='0' width='2' height='30'/>"), ".#../.#../.#..");
  EXPECT_EQ(with_objects("<object type='Wall' x='20' y='0' width='30' height='10' rotation='90'/>"),
            ".#../.#../.#..");
  EXPECT_EQ(with_objects("<object name='Wall' x='10' y='10'><point/></object>"), "..../.#../....");
  EXPECT_EQ(with_objects("<object class='Wall' width='40' height='30'><ellipse/></object>"),
            ".##./####/.##.");
  EXPECT_EQ(with_objects("<object type='Wall'><polygon points='0,0 32,0 0,32'/></object>"), "###./##../#...");
  EXPECT_EQ(with_objects("<object type='Wall' x='5' y='5'><polyline points='0,0 20,0 20,20'/></object>"),
            "###./..#./..#.");
  EXPECT_EQ(with_objects("<object type='Key' width='30' height='30'/><object type='Player' x='30' y='10' "
                         "width='10' height='20'/>"),
            "..../.a../...S");
  EXPECT_EQ(with_objects("<object gid='2' x='10' y='20' width='10' height='10'/>"), "..../.#../....");
  EXPECT_EQ(with_objects("<object gid='2' x='10' y='20'/>",
                         "<tileset firstgid='1' tilewidth='20' tileheight='10' objectalignment='topleft'/>"),
            "..../..../.##.");
  EXPECT_EQ(with_objects("<object x='1' y='1'><text>A note</text></object>"), "..../..../....");
  EXPECT_THAT(with_objects("<object type='Key' x='-5' y='5'/>"),
              AllOf(HasSubstr("x -1, y 0"), HasSubstr("outside the level")));
}

TEST(Tiled, OnlyAnOpeningMakesFloorOfAWall) {
  EXPECT_EQ(with_objects("<object type='Key' x='35' y='5'/><object type='Wall' width='40' height='10'/>"
                         "<object type='Enemy' width='10' height='10'/><object type='Enemy' x='35' "
                         "y='5'/><object type='Bridge' x='15' y='5'/>"),
            "#.#a/..../....");
}

TEST(Tiled, NoObjectOpensAWallOrIsLost) {
  const std::string key = "<object type='Key' x='15' y='15'/>";
  const std::string wall = "<object type='Wall' x='10' width='10' height='30'/>";
  EXPECT_THAT(with_objects(wall + key), AllOf(HasSubstr("x 1, y 1"), HasSubstr("would open a way")));
  EXPECT_THAT(with_objects(wall + "<object type='Player' x='15' y='15'/>"), HasSubstr("would open a way"));
  EXPECT_THAT(with_objects(key + key), HasSubstr("would be lost"));
  EXPECT_THAT(level_in(tmx(2, 1, layer("1,3") + "<objectgroup>" + wall + "</objectgroup>")),
              HasSubstr("lies on a start"));

  const std::string enemy = "<object type='Enemy' x='15' y='15'/>";
  const auto counting_enemies = [](const std::string& objects) {
    return level_in(tmx(2, 2, layer("1,1,1,1") + "<objectgroup>" + objects + "</objectgroup>"),
                    "[rules.one]\ntiles = 'Enemy'\ncount = 1");
  };
  EXPECT_EQ(counting_enemies(enemy), "../..");
  for (const std::string& objects : {enemy + enemy, enemy + key, key + enemy, wall + enemy}) {
    EXPECT_THAT(counting_enemies(objects), HasSubstr("would be lost")) << objects;
  }
  EXPECT_THAT(level_in(tmx(2, 2, layer("1,1,1,1") + "<objectgroup>" + enemy + key + "</objectgroup>"),
                       "[metrics.foes]\ncount = 'Enemy'"),
              HasSubstr("would be lost"));
  EXPECT_THAT(counting_enemies("<object type='Enemy' x='99' y='5'/>"), HasSubstr("outside the level"));
}

TEST(Tiled, AHouseRuleCountsAClassByItsFields) {
  const auto item = [](int x, const std::string& type) {
    return "<object type='Item' y='5' x='" + std::to_string(x) +
           "'><properties><property name='type' value='" + type + "'/></properties></object>";
  };
  const std::string map = tmx(3, 1,
                              layer("1,1,1") + "<objectgroup>" + item(5, "Wood") + item(15, "Gold") +
                                  item(25, "Wood") + "</objectgroup>");
  const auto legend_for = [](const std::string& tiles) {
    return map_legend(
        "'Item[type=Wood]' = 'floor'\n'Item[type=Gold]' = 'floor'\n[rules.two]\ncount = 2\ntiles = '" +
        tiles + "'");
  };
  const auto has_two = [&](const std::string& tiles) {
    Validator validator(legend_for(tiles), {.rules = rule::house});
    Chunk chunk;
    parse_levels(map, validator.legend())->read(chunk);
    return validator.check(chunk.level(0)).at(0).passed();
  };
  EXPECT_TRUE(has_two("Item[type=Wood]"));
  EXPECT_FALSE(has_two("Item[type=Gold]"));
  EXPECT_FALSE(has_two("Item"));
  EXPECT_THROW(legend_for("Item[type=Iron]"), Error);
}

TEST(Tiled, IsometricObjectsAreInTheMapsOwnUnits) {
  const std::string start =
      "<map orientation='isometric' width='2' height='2' tilewidth='20' tileheight='10'>";
  EXPECT_EQ(level_in(start + layer("1,1,1,1") +
                     "<objectgroup><object gid='3' x='20' y='10' width='20' height='30'/>"
                     "<object type='Wall' y='10' width='10' height='10'/></objectgroup></map>"),
            ".S/#.");
  EXPECT_THAT(level_in(start + layer("1,1,1,2147483653") + "</map>"), HasSubstr("isometric"));
}

TEST(Tiled, RolesComeFromClassesPropertiesAndTilesets) {
  const std::string tileset = R"(<tileset firstgid="11" name="set"><tile id="0" type="Wall"/>
    <tile id="1"><properties><property name="type" value="Key"/></properties></tile>
    <tile id="2" class="Door"><properties><property name="lock" value="a"/><property name="big" value="true"/></properties></tile>
    <tile id="3" type="Door"/>
    <tile id="4"><properties><property name="body" type="class"><properties><property name="solid" value="true"/></properties></property></properties></tile>
    </tileset>)";
  const std::string map = tmx(6, 1, tileset + layer("11,12,13,14,15,16"));
  EXPECT_EQ(level_in(map, "'[body.solid=true]' = 'wall'\n[tilesets.set]\n5 = 'goal'\n0 = 'start'"), "SaA.#G");
  EXPECT_THAT(level_in(map), HasSubstr("x 4, y 0: tile 15 (body.solid=true) on layer 'Ground' has no role"));
  EXPECT_THAT(level_in(map, "'Door[big=true]' = 'wall'"), HasSubstr("has two roles"));
  EXPECT_EQ(level_in(map, "'Door[big=true][lock=a]' = 'goal'\n[tilesets]\nset = 'floor'"), "#aG...");
  EXPECT_EQ(with_objects("<object gid='14' y='10' width='10' height='10'><properties><property name='lock' "
                         "value='a'/></properties></object>",
                         tileset),
            "A.../..../....");
}

TEST(Tiled, FollowsTilesetsAndTemplatesFromTheirOwnFolders) {
  const std::filesystem::path root =
      io::path_of(testing::TempDir() + "/softlock-地図-" + std::to_string(getpid()));
  std::filesystem::create_directories(root / "parts");
  std::ofstream(root / "parts/set.tsj")
      << R"({"name": "set", "tilewidth": 10, "tiles": [{"id": 1, "type": "Door"}]})";
  std::ofstream(root / "parts/other.tsx") << "<tileset name='other'/>";
  std::ofstream(root / "parts/door.tx")
      << "<template><tileset firstgid='1' source='set.tsj'/><object gid='2' width='20' height='10'>"
         "<properties><property name='lock' value='a'/></properties></object></template>";
  std::ofstream(root / "parts/wall.tj")
      << R"({"tileset": {"firstgid": 8, "source": "other.tsx"}, "object": {"gid": 9, "width": 10, "height": 10}})";
  const std::string map =
      tmx(5, 1,
          "<tileset firstgid='1' source='parts/other.tsx'/><tileset firstgid='20' source='parts/set.tsj'/>" +
              layer("0,0,0,0,21") +
              "<objectgroup><object template='parts/door.tx' y='10'/><object template='parts/wall.tj' x='20' "
              "y='10'/>"
              "<object template='parts/door.tx' x='30' y='10' width='10'><properties><property name='lock' "
              "value='null'/></properties></object></objectgroup>");
  std::ofstream(root / "map.tmx") << map;
  const auto read = [&] {
    return levels_of(open_levels((root / "map.tmx").string(), map_legend()), map_legend());
  };
  EXPECT_THAT(read(), ElementsAre("AA#.."));
  std::filesystem::remove(root / "parts/door.tx");
  expect_error(ErrorCode::bad_file, "template 'parts/door.tx': cannot open", read);
  std::filesystem::remove_all(root);
  expect_refused(map, "not itself a file");
}

TEST(Tiled, RefusesByName) {
  expect_refused(tmx(1, 1, layer("1"), "orientation='hexagonal' staggeraxis='z'"), "'staggeraxis' is 'z'");
  expect_refused(tmx(1, 1, layer("1"), "orientation='staggered'"), "staggered");
  expect_refused(tmx(1, 1, "<objectgroup/>"), "no tile layer");
  expect_refused("<tileset name='a'/>", "tileset, not a map");
  expect_refused(tmx(1, 1, "\n<layer>"), "line 2: not valid XML");
  expect_refused(tmx(1, 1, layer("x")), "layer 'Ground': 'x' is not a tile's number");
  expect_refused(tmx(1, 1, "<layer><data encoding='base64' compression='lz4'/></layer>"), "'lz4'");
  EXPECT_THAT(level_in(tmx(2, 1, layer("0,7"))), HasSubstr("it is empty"));
  EXPECT_THAT(levels_in(tmx(2, 1, layer("1,0")), parse_legend("ids = { 1 = 'floor' }")),
              ElementsAre(HasSubstr("x 1, y 0: an empty cell has no role")));
}

TEST(Tiled, RefusesWhatIsPastTheLimits) {
  expect_refused(tmx(4097, 1, layer("1")), "1 to 4096");
  std::string walls;
  for (int i = 0; i < 1000; ++i) walls += "<object type='Wall' width='10000' height='10000'/>";
  EXPECT_THAT(level_in(tmx(1000, 1000,
                           layer("1", "width='1' height='1'") + "<objectgroup>" + walls + "</objectgroup>")),
              HasSubstr("500 million cells"));
  std::string groups;
  for (int i = 0; i < 10'000; ++i) groups.insert(0, "<group>").append("</group>");
  expect_refused(tmx(1, 1, groups), "nested over 200 deep");
  expect_refused("{\"layers\": " + std::string(10'000, '['), "nested over 200 deep");
  EXPECT_THAT(
      level_in(tmx(1, 1,
                   "<layer><data encoding='csv'><chunk width='1' height='1'>1</chunk>"
                   "<chunk x='2000000000' y='-2000000000' width='1' height='1'>1</chunk></data></layer>",
                   "infinite='1'")),
      HasSubstr("1 to 4096"));
}

}  // namespace
}  // namespace softlock::test
