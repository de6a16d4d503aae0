// What a starter legend fills in, and what it asks.

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "tests/maps/maps.hpp"

namespace softlock::test {
namespace {

using testing::Contains;
using testing::Not;
using testing::Pair;

/// Roles by entry, without quotes. A question is "? " and its suggestion.
using Entries = std::map<std::string, std::string>;

std::string starter_for(const std::string& bytes) {
  const std::string path = testing::TempDir() + "/softlock-starter-" + std::to_string(getpid());
  std::ofstream(path) << bytes;
  std::string text = starter_legend({path});
  std::filesystem::remove(path);
  return text;
}

Entries entries_for(const std::string& bytes) {
  std::string text = starter_for(bytes);
  EXPECT_NO_THROW(parse_legend(text)) << text;
  std::erase(text, '"');
  Entries entries;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const auto between = [&](const std::string& before, const std::string& after) {
      const std::size_t from = line.find(before) + before.size();
      return line.substr(from, line.find(after, from) - from);
    };
    if (line.find("# suggestion: ") != std::string::npos)
      entries[between("# ", " = ?")] = "? " + between("suggestion: ", ";");
    if (line.find("# a guess;") != std::string::npos) entries[between("", " = ")] = between(" = ", "  ");
  }
  return entries;
}

std::string properties(const std::map<std::string, std::string>& fields) {
  std::string text = "<properties>";
  for (const auto& [name, value] : fields)
    text.append("<property name='").append(name).append("' value='").append(value).append("'/>");
  return text + "</properties>";
}

std::string thing(const std::string& type, const std::map<std::string, std::string>& fields = {}) {
  return box(type, 0, 0, 1, 1, properties(fields));
}

/// Tiles 1 and 2 are floor and wall.
std::string tileset(const std::string& more = "") {
  return "<tileset firstgid='1' name='set' tilewidth='10' tileheight='10'><tile id='0' type='floor'/><tile "
         "id='1' type='wall'/>" +
         more + "</tileset>";
}

Entries entries_of_objects(const std::string& things) {
  return entries_for(tmx(1, 1, tileset() + layer("1") + objects(things)));
}

std::string numbers(int first, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += std::to_string(first + i) + ",";
  return text;
}

TEST(Starter, OneKeyOpensOneDoor) {
  const auto passes = [](const std::string& map) {
    const Legend legend = parse_legend(starter_for(map));
    Chunk chunk;
    parse_levels(map, legend)->read(chunk);
    EXPECT_EQ(chunk.why_invalid(0, legend), "");
    return Validator(legend).check(chunk.level(0)).at(0).passed();
  };
  const auto map = [](const std::string& tiles, const std::string& doors) {
    return tmx(6, 1,
               tileset("<tile id='2' type='Door'/>") + layer("1,1," + tiles + ",1") +
                   objects(box("Player", 0, 0) + box("SmallKey", 1, 0) + box("Exit", 5, 0) + doors));
  };
  EXPECT_TRUE(passes(map("1,1,1", box("Door", 2, 0, 2))));
  EXPECT_FALSE(passes(map("1,1,1", box("Door", 2, 0) + box("Door", 4, 0))));
  EXPECT_FALSE(passes(map("3,3,1", "")));
}

TEST(Starter, EmptyCellsAreFloorOnlyWhereNothingElseCanBe) {
  EXPECT_EQ(entries_for(tmx(2, 1, tileset() + layer("2,0"))).at("0"), "floor");
  EXPECT_EQ(entries_for(tmx(2, 1, tileset() + layer("1,0"))).at("0"), "? wall");
  EXPECT_EQ(entries_for(tmx(2, 1, tileset() + layer("9,0"))).at("0"), "? floor");
}

TEST(Starter, TheLockIsTheFieldThatNamesAKey) {
  const Entries entries =
      entries_of_objects(thing("Item", {{"type", "Key"}}) + thing("Door", {{"requireAllDead", "true"}}) +
                         thing("Door", {{"requireAllDead", "false"}, {"requiredItem", "Key"}}));
  EXPECT_EQ(entries.at("Door[requiredItem=Key]"), "{ door = { Key = 1 } }");
  EXPECT_EQ(entries.at("Door[requiredItem=null]"), "? floor");
}

TEST(Starter, WhatMayBeHarderThanItsNameIsAQuestion) {
  const std::string key = thing("Key");
  const std::string door = thing("Door");
  const std::string red = thing("Key", {{"colour", "red"}});
  const std::vector<std::array<std::string, 3>> cases = {
      {key + thing("Door", {{"cost", "2"}}), "Door", "? { door = { Key = 1 } }"},
      {key + thing("BossDoor"), "BossDoor", "? { door = { Key = 1 } }"},
      {red + thing("Door", {{"colour", "blue"}}), "Door[colour=blue]", "? { door = { red = 1 } }"},
      {red + thing("BossKey", {{"colour", "red"}}), "Key[colour=red]", "? { key = Key red }"},
      {door + thing("KeyHole"), "KeyHole", "? { key = KeyHole }"},
      {door + thing("KeyHole"), "Door", "? { door = { KeyHole = 1 } }"},
      {door + thing("Guard", {{"needs", "Key"}}), "Guard[needs=Key]", "? { key = Key }"},
      {key + thing("Exit"), "Exit", "? { goal = { Key = 1 } }"},
      {thing("Exit", {{"minCoins", "3"}}), "Exit", "? goal"},
      {thing("Exit") + thing("Goal"), "Exit", "? goal"},
      {thing("spawn_1", {{"item", "Key"}}), "spawn_1", "? floor"},
      {thing("Player", {{"items", "Boots"}}), "Player", "? start"},
      {thing("Spawn"), "Spawn", "? start"},
      {thing("Enemy"), "Enemy", "? floor"},
      {thing("floor", {{"solid", "true"}}), "floor[solid=true]", "? wall"},
      {thing("Statue"), "Statue", "? wall"}};
  for (const auto& [things, entry, role] : cases)
    EXPECT_THAT(entries_of_objects(things), Contains(Pair(entry, role)));
}

TEST(Starter, SuggestsLinksIceAndSwitchesButFillsInOnlyWhatIsNeverEntered) {
  const Entries expected = {{"Lava", "deadly"},
                            {"Spikes", "? deadly"},
                            {"Ice", "? ice"},
                            {"IceWall", "? wall"},
                            {"ladder", "? ladder"},
                            {"StairsUp", "? { stairs = stairs }"},
                            {"stairs_down", "? { stairs = stairs }"},
                            {"Portal", "? { teleport = portal }"},
                            {"BlueWarp", "? { teleport = blue }"},
                            {"BlueWarpTarget", "? { arrival = blue }"},
                            {"DoorLever", "? { switch = plain }"},
                            {"RedSwitch", "? { switch = red }"},
                            {"RedSwitchBlock", "? { raised = red }"},
                            {"red_block_lowered", "? { lowered = red }"}};
  for (const auto& [name, role] : expected)
    EXPECT_THAT(entries_of_objects(thing(name)), Contains(Pair(name, role)));
  EXPECT_THAT(entries_of_objects(thing("Switch", {{"colour", "green"}})),
              Contains(Pair("Switch[colour=green]", "? { switch = green }")));
  EXPECT_THAT(entries_of_objects(thing("Lava", {{"timer", "3"}})), Contains(Pair("Lava", "? deadly")));
}

TEST(Starter, AFieldThatTellsLinksApartNamesThem) {
  for (const std::string field :
       {"flight", "channel", "link", "target", "pair", "to", "portalId", "name", "Treppe"}) {
    for (const std::string type : {"Stairs", "Portal"}) {
      EXPECT_EQ(entries_of_objects(thing(type, {{field, "A"}}) + thing(type, {{field, "B"}})).at(type),
                "? { stairs = {" + field + "} }");
    }
  }
  EXPECT_THAT(entries_of_objects(thing("Warp", {{"name", "west"}, {"target", "A"}}) +
                                 thing("WarpTarget", {{"name", "A"}})),
              AllOf(Contains(Pair("Warp", "? { teleport = {target} }")),
                    Contains(Pair("WarpTarget", "? { arrival = {name} }"))));
  EXPECT_EQ(entries_of_objects(thing("Stairs", {{"sprite", "a"}, {"linked", "true"}}) +
                               thing("Stairs", {{"sprite", "b"}}))
                .at("Stairs"),
            "? { stairs = stairs }");
}

TEST(Starter, FalseIsHarmlessOnlyWhereItIsUnderstood) {
  const std::vector<std::array<std::string, 4>> cases = {{"floor", "canWalk", "false", "? floor"},
                                                         {"floor", "access", "none", "? floor"},
                                                         {"floor", "target", "cellar", "? floor"},
                                                         {"floor", "damage", "0", "floor"},
                                                         {"floor", "note", "", "floor"},
                                                         {"crumble", "steps", "0", "? collapsing"},
                                                         {"Exit", "open", "false", "? goal"},
                                                         {"Exit", "nextEnabled", "false", "? goal"},
                                                         {"Exit", "target", "cellar", "goal"},
                                                         {"Player", "ammo", "0", "start"},
                                                         {"Key", "active", "false", "? { key = Key }"}};
  for (const auto& [name, field, value, role] : cases)
    EXPECT_THAT(entries_of_objects(thing(name, {{field, value}})), Contains(Pair(name, role))) << field;
  const std::vector<std::array<std::string, 4>> selected = {
      {"Exit", "locked", "false", "goal"},         {"Exit", "unlock", "false", "? goal"},
      {"floor", "walkable", "true", "floor"},      {"floor", "walkable", "0", "? floor"},
      {"floor", "solid", "false", "floor"},        {"floor", "solid", "1", "? floor"},
      {"crumble", "solid", "true", "? collapsing"}};
  for (const auto& [name, field, value, role] : selected) {
    EXPECT_THAT(
        entries_of_objects(thing(name, {{field, value}})),
        Contains(
            Pair(std::string(name).append("[").append(field).append("=").append(value).append("]"), role)));
  }
}

TEST(Starter, KeysAndDoorsThatDifferAreNotOneKind) {
  const std::string tiles = tileset(
      "<tile id='2' type='Key'/><tile id='3' type='Key'/><tile id='4' type='Door'/><tile id='5' "
      "type='Door'/>");
  const auto painted = [&](const std::string& row) { return entries_for(tmx(4, 1, tiles + layer(row))); };
  EXPECT_EQ(painted("3,3,5,5").at("Door"), "{ door = { Key = 1 }, each = true }");
  EXPECT_EQ(painted("3,3,5,6").at("Door"), "? { door = { Key = 1 }, each = true }");
  EXPECT_EQ(painted("3,4,5,5").at("Key"), "? { key = Key }");
  EXPECT_EQ(painted("3,4,5,5").at("Door"), "? { door = { Key = 1 }, each = true }");

  for (const std::string& things :
       {thing("Key", {{"sprite", "red_key.png"}}) + thing("Door", {{"sprite", "blue_door.png"}}),
        thing("Key", {{"target", "doorB"}}) + thing("Door", {{"label", "doorA"}}),
        thing("Key", {{"name", "key1"}}) + thing("Door", {{"name", "door2"}}),
        thing("Key") + thing("Door") + thing("Door", {{"image", "boss.png"}}),
        thing("Key") + thing("Door") + thing("Gate")})
    EXPECT_EQ(entries_of_objects(things).at("Door"), "? { door = { Key = 1 } }") << things;
  EXPECT_EQ(
      entries_of_objects(thing("Key", {{"sound", "click"}}) + thing("Door", {{"sound", "click"}})).at("Door"),
      "{ door = { Key = 1 } }");
  EXPECT_EQ(entries_of_objects(thing("Key", {{"colour", "red"}, {"sprite", "key.png"}}) +
                               thing("Door", {{"colour", "red"}, {"sprite", "door.png"}}))
                .at("Door[colour=red]"),
            "{ door = { red = 1 } }");
}

TEST(Starter, ALayersNameMayGainsayAClass) {
  const auto with = [](const std::string& top) {
    return entries_for(
        tmx(2, 1, tileset("<tile id='2' type='crumble'/><tile id='3' type='Exit'/>") + layer("1,1") + top));
  };
  EXPECT_EQ(with(layer("0,1", "name='Collision'")),
            (Entries{{"0", "? wall"}, {"floor", "? floor"}, {"Collision", "? wall"}, {"wall", "wall"}}));
  EXPECT_EQ(with("<group name='Obstacles'>" + layer("0,3", "name='A'") + "</group>").at("crumble"),
            "? collapsing");
  EXPECT_EQ(
      with("<group>" + properties({{"collides", "true"}}) + layer("0,1", "name='A'") + "</group>").at("A"),
      "? wall");
  EXPECT_EQ(with(layer("0,4", "name='Decor'")).at("Exit"), "? goal");
  EXPECT_EQ(with(layer("0,4", "name='Walls'")).at("Exit"), "goal");
}

TEST(Starter, AsksAboutAllThatWouldOpenAWall) {
  const auto under = [](const std::string& top, const std::string& name = "name='Top'") {
    const std::string tiles =
        "<tile id='2' type='crumble'/><tile id='3' type='Door'/><tile id='4' type='Exit'/>";
    return entries_for(tmx(2, 1, tileset(tiles) + layer("1,2") + layer(top, name) + objects(thing("Key"))));
  };
  EXPECT_EQ(under("0,3").at("Top.3"), "? wall");
  EXPECT_EQ(under("0,3", "name='Decor'").at("Decor.3"), "? ignore");
  EXPECT_FALSE(under("3,0").contains("Top.3"));
  EXPECT_EQ(under("0,4").at("Door"), "? { door = { Key = 1 }, each = true }");
  EXPECT_EQ(under("4,5").at("Door"), "{ door = { Key = 1 }, each = true }");
  EXPECT_EQ(under("4,5").at("Exit"), "goal");
}

TEST(Starter, LdtkIsAskedAboutLikeTiled) {
  const auto grid = [](const std::string& name, const std::string& values) {
    return R"({"__type": "IntGrid", "__cWid": 3, "__cHei": 1, "__gridSize": 8, "__identifier": ")" + name +
           R"(", "intGridCsv": [)" + values + "]},";
  };
  const Entries entries = entries_for(
      R"({"jsonVersion": "1.5.3", "defs": {"layers": [
        {"identifier": "Top", "intGridValues": [{"value": 1, "identifier": "crumble"}]},
        {"identifier": "Collisions", "intGridValues": [{"value": 1, "identifier": "wall"},
          {"value": 2, "identifier": "floor"}]}]},
      "levels": [{"identifier": "A", "pxWid": 24, "pxHei": 8, "worldX": 0, "worldY": 0, "layerInstances": [
        {"__type": "Entities", "__identifier": "Things", "entityInstances": [{"__identifier": "Exit", "px": [0, 0],
          "__pivot": [0, 0], "width": 8, "height": 8, "fieldInstances": [{"__identifier": "open", "__value": false}]}]},)" +
      grid("Top", "1,0,0") + grid("Collisions", "1,2,2") +
      R"({"__type": "Tiles", "__cWid": 3, "__cHei": 1, "__gridSize": 8, "__identifier": "Walls",
          "gridTiles": [{"px": [8, 0], "t": 4, "f": 0}]}]}]})");
  EXPECT_EQ(entries, (Entries{{"0", "? wall"},
                              {"Exit", "? goal"},
                              {"Top.1", "? wall"},
                              {"Collisions.1", "wall"},
                              {"Collisions.2", "? floor"},
                              {"Walls", "wall"}}));
}

TEST(Starter, OffersCollisionShapesAndProperties) {
  const auto solid = [](const std::string& tile, const std::string& height) {
    return "<tile " + tile + "><objectgroup><object width='10' height='" + height +
           "'/></objectgroup></tile>";
  };
  const std::string tiles = solid("id='2'", "10") + solid("id='3'", "10") + solid("id='4'", "4") +
                            solid("id='5' type='Exit'", "10") + solid("id='6' type='floor'", "4") +
                            "<tile id='7'>" + properties({{"path", "door.tscn"}}) + "</tile>";
  EXPECT_EQ(entries_for(tmx(8, 1, tileset(tiles) + layer(numbers(1, 8)))),
            (Entries{{"0", "? wall"},
                     {"wall", "wall"},
                     {"[collision-shape=full]", "wall"},
                     {"[collision-shape=part]", "? wall"},
                     {"Exit[collision-shape=full]", "goal"},
                     {"floor[collision-shape=null]", "floor"},
                     {"floor[collision-shape=part]", "? floor"},
                     {"[path=door.tscn]", "? wall"}}));
}

TEST(Starter, AsksOnceForManyLikeTiles) {
  EXPECT_EQ(entries_for(tmx(80, 1,
                            tileset() + layer(numbers(10, 80)) + layer(numbers(100, 80), "name='Decor'") +
                                layer(numbers(200, 80), "name='Walls'"))),
            (Entries{{"0", "? wall"}, {"Ground", "? floor"}, {"Decor", "? ignore"}, {"Walls", "wall"}}));
  std::string labelled;
  for (int id = 2; id < 240; ++id)
    labelled +=
        "<tile id='" + std::to_string(id) + "'>" + properties({{"label", std::to_string(id)}}) + "</tile>";
  EXPECT_EQ(entries_for(tmx(240, 1, tileset(labelled) + layer(numbers(1, 240)))),
            (Entries{{"0", "? wall"}, {"floor", "floor"}, {"wall", "wall"}, {"set", "? wall"}}));
}

TEST(Starter, AsksAboutFloorOnAWall) {
  const auto under = [](const std::string& top) {
    return entries_for(tmx(2, 1, tileset() + layer("1,2") + layer(top, "name='Top'")));
  };
  EXPECT_THAT(under("1,1"), Contains(Pair("Top", "? ignore")));
  EXPECT_THAT(under("2,1"), Contains(Pair("Top.1", "? ignore")));
  EXPECT_THAT(under("1,0"), Not(Contains(testing::Key("Top"))));
}

TEST(Starter, LettersAndMarksAreQuestions) {
  EXPECT_EQ(entries_for("#S.~dG"), (Entries{{"#", "wall"},
                                            {".", "floor"},
                                            {"S", "start"},
                                            {"G", "goal"},
                                            {"~", "? collapsing"},
                                            {"d", "? { key = d }"}}));
}

}  // namespace
}  // namespace softlock::test
