// Other people's files, from the optional shared folder.

#include <filesystem>
#include <numeric>

#include "tests/maps/maps.hpp"

namespace softlock::test {
namespace {

class Real : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(path(""))) GTEST_SKIP() << path("") << " is absent";
  }

  static std::string path(const std::string& name) { return SOFTLOCK_SHARED_DIR "/real/" + name; }

  static Strings read(const std::string& name, const Legend& legend, const ReadOptions& options = {}) {
    return levels_of(open_levels(path(name), legend, options), legend);
  }

  static Rules broken(const std::string& name, const Legend& legend, const ReadOptions& options) {
    Chunk chunk;
    open_levels(path(name), legend, options)->read(chunk);
    const Verdict verdict = Validator(legend).check(chunk.level(0)).front();
    EXPECT_EQ(verdict.status, Status::judged) << chunk.why_invalid(0, legend);
    return verdict.broken;
  }

  /// The first level's ids, for a legend that lists none.
  static std::vector<int> ids(const std::string& name, const std::string& ignored = "") {
    const Legend legend = parse_legend(
        "other = 'floor'\n[layers]\n'Object Layer 1' = 'ignore'\n'Object group' = 'ignore'\n" + ignored);
    Chunk chunk;
    open_levels(path(name), legend)->read(chunk);
    const auto level = std::get<TileBatch>(chunk.level(0));
    EXPECT_EQ(chunk.why_invalid(0, legend), "") << name;
    EXPECT_EQ(level.type, TileType::uint8) << name;
    const auto* values = static_cast<const std::uint8_t*>(level.data);
    return {values, values + level.shape.area()};
  }
};

TEST_F(Real, CopiesOfOneMapGiveOneGrid) {
  const std::string second_layer = "'Tile Layer 2' = 'ignore'";
  const std::vector<int> first = ids("rs-tiled/tiled_csv.tmx", second_layer);
  EXPECT_EQ(first.size(), 10'000U);
  EXPECT_EQ(std::accumulate(first.begin(), first.end(), 0), 5963);
  for (const std::string encoding : {"", "_gzip", "_zlib", "_zstandard", "_external"}) {
    EXPECT_EQ(ids("rs-tiled/tiled_base64" + encoding + ".tmx", second_layer), first) << encoding;
  }
  std::vector<int> counting(48);
  std::iota(counting.begin(), counting.end(), 1);
  for (const char* folder :
       {"all_layer_types", "b64", "b64_gzip", "b64_zlib", "b64_zstd", "infinite_map", "infinite_map_b64"}) {
    for (const char* file : {"/map.tmx", "/map.json"}) {
      EXPECT_EQ(ids(std::string("pytiled-parser/layer_tests/").append(folder).append(file)), counting)
          << folder << file;
    }
  }
}

TEST_F(Real, EveryMapIsReadOrRefusedForATrueReason) {
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path(""))) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() != ".tmx" && file.extension() != ".ldtk" && file.filename() != "map.json") continue;
    SCOPED_TRACE(file);
    ++files;
    try {
      const Legend legend = parse_legend("other = 'floor'\nids = { 0 = 'floor' }");
      for (const std::string& level : levels_of(open_levels(file.string(), legend), legend)) {
        if (level.find_first_not_of("./") == std::string::npos && !level.empty()) continue;
        EXPECT_THAT(level, testing::AnyOf(testing::StartsWith("it is empty"),
                                          testing::StartsWith("the map's grid is hex-odd-rows")));
      }
      EXPECT_NO_THROW(parse_legend(starter_legend({file.string()})));
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("has no tile layer"));
    }
  }
  EXPECT_GT(files, 70);
}

TEST_F(Real, LdtkProjectsGiveAllTheirLevels) {
  const Legend legend = parse_legend("other = 'floor'\nentities = { walls = 'wall', Player = 'start' }");
  EXPECT_EQ(read("ldtk/tests/multiWorldsTest.ldtk", legend).size(), 13U);
  const Strings separate = read("ldtk/SeparateLevelFiles.ldtk", legend);
  ASSERT_EQ(separate.size(), 3U);
  EXPECT_THAT(separate[1], HasSubstr("#"));
  EXPECT_THAT(
      read("ldtk/SeparateLevelFiles/World_Level_1.ldtkl", parse_legend("ids = { 0 = 'floor', 1 = 'wall' }")),
      ElementsAre(separate[1]));
  // Its walls are value 0 of a sparse list, and its player stands at the foot of x 0, y 12 in a level 18
  // wide.
  const std::string old = read("ldtk/tests/oldVersions/0.5.0 demo.ldtk", legend).at(0);
  EXPECT_EQ(old.substr(0, 2), "##");
  EXPECT_EQ(old.find('S'), 12U * 19);
}

TEST_F(Real, TheTopDownSampleNeedsBothKeysInTurn) {
  const auto legend = [](const std::string& first_door) {
    return parse_legend(R"(ids = { 0 = "floor", 1 = "wall" }
      [entities]
      Player = "start"
      Item = "floor"
      Button = "floor"
      Door = "floor"
      SecretWall = "floor"
      "Item[type=KeyA]" = { key = "A" }
      "Item[type=KeyB]" = { key = "B" }
      "Door[lockedWith=KeyB]" = { door = { B = 1 } }
      "Door[lockedWith=KeyA]" = { door = { )" +
                        first_door + " = 1 } }");
  };
  const std::string name = "ldtk/Typical_TopDown_example.ldtk";
  const ReadOptions to_the_rifle{.goals = {{57, 5}}, .join_worlds = true};
  EXPECT_EQ(broken(name, legend("A"), to_the_rifle), 0U);
  EXPECT_NE(broken(name, legend("B"), to_the_rifle) & rule::unwinnable, 0U);
}

// Its mechanisms open the doors: a trigger, a button, and the death of an enemy. The exit is beyond a
// teleporter.
TEST_F(Real, TheEntitiesSampleIsWonByItsTeleporter) {
  const auto legend = [](const std::string& teleporter) {
    return parse_legend(R"(other = "ignore"
      ids = { 0 = "floor", 1 = "wall" }
      [entities]
      PlayerStart = "start"
      Exit = "goal"
      Button = { key = "button" }
      "Enemy[type=Fighter]" = { key = "fight" }
      "TriggerArea[iid=f80f0f10-66b0-11ec-b121-cbb2b35a0142]" = { key = "trigger" }
      "Door[locked=false]" = { door = { trigger = 1 } }
      Door = { door = { button = 1 } }
      "Door[iid=478c88a0-7820-11ed-96e3-cb21df51f96c]" = { door = { fight = 1 } }
      Teleporter = )" + teleporter);
  };
  EXPECT_EQ(broken("ldtk/Entities.ldtk", legend(R"({ teleport = "{destination}" })"), {}), 0U);
  EXPECT_NE(broken("ldtk/Entities.ldtk", legend(R"("floor")"), {}) & rule::unwinnable, 0U);
}

TEST_F(Real, WorldsThatReferToEachOtherAreOneLevel) {
  const Legend legend = parse_legend(R"(other = "floor"
    ids = { 0 = "floor" }
    entities = { Teleport = { stairs = "{Entity_ref}" } })");
  Chunk chunk;
  open_levels(path("ldtk/tests/multiWorldsTest.ldtk"), legend, {.join_worlds = true})->read(chunk);
  EXPECT_EQ(chunk.count, 1U);
  EXPECT_EQ(chunk.why_invalid(0, legend), "");
}

TEST_F(Real, SixMovesIsReadByItsTilesTypes) {
  std::string text = starter_legend({path("six-moves/levels/key2.tmx"), path("six-moves/levels/trap1.tmx")});
  const Legend legend = parse_legend(text.insert(text.find("# \"tile\""), "tile = 'floor'\n"));
  const ReadOptions options{.start = Position{0, 0}};
  EXPECT_THAT(read("six-moves/levels/key2.tmx", legend, options),
              ElementsAre("S>>>a/.#>>v/A.>>>/.####/..G##"));
  EXPECT_NE(broken("six-moves/levels/key2.tmx", legend, options) & rule::unwinnable, 0U);
  EXPECT_THAT(read("six-moves/levels/trap1.tmx", legend),
              ElementsAre(HasSubstr("'trap' on layer 'Hidden Traps' has no role")));
}

}  // namespace
}  // namespace softlock::test
