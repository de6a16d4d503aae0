#include "tests/fuzz/targets.hpp"

#include <gtest/gtest.h>

#include <bit>

#include "softlock/files.hpp"
#include "softlock/legend_file.hpp"
#include "softlock/rooms.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/legends.hpp"

namespace softlock::test {
namespace {

/// Each level's tile codes and the cause of its being invalid. A refusal is the only entry.
std::vector<std::string> read_all(const std::string& bytes, const std::string& name, const Legend& legend,
                                  const ReadOptions& options, ChunkLimit limit) {
  Validator validator(legend, {.budget = 50, .threads = 1});
  std::vector<std::string> levels;
  try {
    const auto reader = parse_levels(bytes, legend, name, options);
    for (Chunk chunk; reader->read(chunk, limit);) {
      EXPECT_EQ(chunk.first, levels.size());
      std::vector<Verdict> verdicts(chunk.count);
      chunk.check(validator, verdicts);
      for (std::size_t i = 0; i < chunk.count; ++i) {
        std::vector<TileCode> codes(shape_of(chunk.level(i)).area());
        validator.decode(chunk.level(i), codes);
        const std::string cause = chunk.why_invalid(i, legend);
        EXPECT_EQ(cause.empty(), verdicts[i].status == Status::judged) << cause;
        levels.emplace_back(codes.begin(), codes.end())
            .append(cause)
            .append(chunk.title(i))
            .append(chunk.bytes(i));
      }
    }
    const bool may_be_empty_batch = bytes.find("; no levels") != std::string::npos ||
                                    bytes.find('[') != std::string::npos || bytes.starts_with("\x93NUMPY") ||
                                    bytes.starts_with("PK");
    EXPECT_TRUE(!levels.empty() || may_be_empty_batch) << "an empty read must be refused";
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ErrorCode::bad_file) << error.what();
    EXPECT_TRUE(std::string_view(error.what()).starts_with(name)) << error.what();
    return {error.what()};
  }
  return levels;
}

/// A file gives levels or a refusal that names it, and the same ones however it is cut into chunks. Its
/// length decides whether worlds are joined and a start is placed.
FuzzTarget reader_target(const std::string& name, const Legend& legend = {}) {
  return [=](const std::string& bytes) {
    ReadOptions options{.join_worlds = bytes.size() % 2 == 0};
    if (bytes.size() % 8 == 7) options.start = Position{1, 0};
    EXPECT_EQ(read_all(bytes, name, legend, options, {}), read_all(bytes, name, legend, options, {1, 1}));
  };
}

/// As reader_target, and each graph that is read can be explained and drawn.
FuzzTarget room_target(const std::string& name) {
  const Legend legend = load_legend(SOFTLOCK_SOURCE_DIR "/data/graphs/keep.toml");
  return [=](const std::string& bytes) {
    reader_target(name, legend)(bytes);
    const Validator validator(legend, {.rules = rule::all, .budget = 50, .threads = 1});
    Chunk chunk;
    try {
      parse_levels(bytes, legend, name)->read(chunk);
    } catch (const Error&) {
      return;
    }
    for (const RoomGraph& graph : room_graphs(chunk)) {
      const RoomExplanation why = explain(validator, graph);
      EXPECT_EQ(std::ssize(why.causes), std::popcount(why.verdict.broken));
      EXPECT_EQ((to_text(why) + show(legend, graph) + to_json(why)).find('\x1B'), std::string::npos);
      EXPECT_EQ(to_svg(why).find("nan\""), std::string::npos);
    }
  };
}

void fuzz_legend(const std::string& bytes) {
  try {
    const Legend legend = parse_legend(bytes);
    for (const auto& [id, tile] : legend.spec().ids)
      EXPECT_EQ(legend.tiles().at(legend.code(id)).role, tile.role);
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ErrorCode::bad_legend) << error.what();
  }
}

/// The first byte gives the width and the second the budget. Each of the others is a tile.
void fuzz_backends(const std::string& bytes) {
  constexpr std::size_t most_tiles = 160;
  constexpr std::string_view common = "##....SG^>v<~~";
  if (bytes.size() < 3) return;
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  const auto tiles = static_cast<int>(std::min(bytes.size() - 2, most_tiles));
  const int width = 1 + byte(0) % tiles;
  Grid level = filled({tiles / width, width}, '#');
  for (int at = 0; at < level.area(); ++at) {
    const unsigned char tile = byte(at + 2);
    level.values[at] = usual_legend().tiles.contains(tile) ? tile : common[tile % common.size()];
  }
  expect_right(usual_legend(), {level}, byte(1) % 4 == 1 ? byte(1) : default_budget);
}

}  // namespace

const std::vector<Subject>& subjects() {
  static const std::vector<Subject> all = available_backends();
  return all;
}

const std::map<std::string, FuzzTarget>& fuzz_targets() {
  static const Legend for_maps = load_legend(SOFTLOCK_SOURCE_DIR "/tests/fuzz/corpus/legend/maps.toml");
  static const Legend for_hexes = parse_legend(R"(movement.grid = "hex-odd-rows"
    ids = { 0 = "wall", 1 = "floor", 2 = "deadly", 3 = "start", 4 = "goal", 5 = "ice" }
    classes = { Wall = "wall", Spot = "floor", Pad = { teleport = "{to}" }, Stairs = { stairs = "{to}" } })");
  static const Legend padded =
      parse_legend("pad = 'wall'\ntiles = { ' ' = 'floor', '#' = 'wall', S = 'start' }");
  static const std::map<std::string, FuzzTarget> targets = {{"arrays", reader_target("fuzz.npy")},
                                                            {"backends", fuzz_backends},
                                                            {"csv", reader_target("fuzz.csv")},
                                                            {"hexes", reader_target("fuzz.tmx", for_hexes)},
                                                            {"dot", room_target("fuzz.dot")},
                                                            {"node_link", room_target("fuzz.json")},
                                                            {"json", reader_target("fuzz.json")},
                                                            {"ldtk", reader_target("fuzz.ldtk", for_maps)},
                                                            {"legend", fuzz_legend},
                                                            {"padded", reader_target("fuzz", padded)},
                                                            {"text", reader_target("fuzz.txt")},
                                                            {"tiled", reader_target("fuzz.tmx", for_maps)},
                                                            {"world", reader_target("fuzz.world", for_maps)}};
  return targets;
}

}  // namespace softlock::test
