// The stages on their own, against flood fill.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "tests/reference/judge.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/makers.hpp"
#include "tests/support/storage.hpp"

namespace softlock::test {
namespace {

using reference::Level;

bool in_zone(Role role) { return role == Role::floor || role == Role::key || role == Role::start; }

std::vector<std::uint32_t> flood_zones(const Legend& legend, const Grid& grid) {
  return label_regions(Level::read(legend.spec(), grid).value(), in_zone);
}

ZoneGraph plain_graph(const Legend& legend, const Grid& grid) {
  const Level level = Level::read(legend.spec(), grid).value();
  const std::vector<std::uint32_t> labels = label_regions(level, in_zone);
  ZoneGraph graph;
  std::vector<std::uint32_t> node_of(level.area());
  const auto node = [&](int at, TileCode tile) {
    return ZoneGraph::Node{tile, static_cast<std::uint32_t>(at / grid.width),
                           static_cast<std::uint32_t>(at % grid.width)};
  };
  for (int at = 0; at < level.area(); ++at) {
    if (labels[at] == 0) continue;
    node_of[at] = labels[at] - 1;
    if (labels[at] > graph.nodes.size()) graph.nodes.push_back(node(at, static_cast<TileCode>(Role::floor)));
    const ZoneGraph::Node item = node(at, legend.code(grid.values[at]));
    if (level.role(at) != Role::floor) graph.items.push_back({item.tile, item.row, item.column, node_of[at]});
  }
  for (int at = 0; at < level.area(); ++at) {
    if (labels[at] != 0 || level.role(at) == Role::wall) continue;
    node_of[at] = level.whole(at) == at ? graph.nodes.size() : node_of[level.whole(at)];
    if (level.whole(at) == at) graph.nodes.push_back(node(at, legend.code(grid.values[at])));
  }
  std::set<ZoneGraph::Link> links;
  for (int at = 0; at < level.area(); ++at) {
    for (const reference::Direction direction : reference::directions) {
      const int to = level.route_step(at, direction);
      if (to != reference::nowhere && node_of[at] != node_of[to]) links.insert({node_of[at], node_of[to]});
    }
  }
  graph.links.assign(links.begin(), links.end());
  return graph;
}

/// The nodes, the links and the items, in a form that compares and prints.
std::array<std::vector<std::array<std::uint32_t, 4>>, 3> fields(const ZoneGraph& graph) {
  std::array<std::vector<std::array<std::uint32_t, 4>>, 3> all;
  for (const auto& [tile, row, column] : graph.nodes) all[0].push_back({tile, row, column});
  for (const auto& [from, to] : graph.links) all[1].push_back({from, to});
  for (const auto& [tile, row, column, node] : graph.items) all[2].push_back({tile, row, column, node});
  return all;
}

class Stages : public testing::Test {
 protected:
  Stages() {
    for (const Subject& backend : available_backends()) {
      validators.emplace_back(legend, Options{.backend = backend.name});
    }
  }

  /// Batches of each width near a boundary, and a few large ones.
  std::vector<Grids> batches(int tiles_each) {
    std::vector<Size> sizes = {{256, 256}, {257, 300}, {3, 4096}, {4096, 3}};
    for (const int width : boundary_sides) {
      for (int left = trials(3); left > 0; --left) sizes.push_back({random.pick(boundary_sides), width});
    }
    std::vector<Grids> all;
    for (const Size size : sizes) {
      const int count = std::clamp(tiles_each / (size.height * size.width), 1, random.between(20, 40));
      all.push_back(make(random.percent(40) ? terrain : any_level, random, legend.spec(), size, count));
    }
    return all;
  }

  void expect_zone_counts(const Grids& levels, const std::vector<std::uint32_t>& expected,
                          const Batch& batch) {
    for (Validator& validator : validators) {
      std::vector<std::uint32_t> counts(levels.size());
      validator.count_zones(batch, counts);
      for (std::size_t i = 0; i < levels.size(); ++i) {
        ASSERT_EQ(counts[i], expected[i])
            << validator.options().backend << ", level " << i << " of " << levels.size() << '\n'
            << to_text(levels[i]).substr(0, 20'000);
      }
    }
  }

  Random random = test_random();
  Legend legend{usual_legend()};
  std::vector<Validator> validators;
};

TEST_F(Stages, CountZones) {
  for (const Grids& levels : batches(40'000)) {
    std::vector<std::uint32_t> expected;
    for (const Grid& level : levels) expected.push_back(std::ranges::max(flood_zones(legend, level)));
    ASSERT_NO_FATAL_FAILURE(expect_zone_counts(levels, expected, store_tiles(levels).batch));
    ASSERT_NO_FATAL_FAILURE(expect_zone_counts(levels, expected, pack_plainly(legend, levels).view()));
  }
}

TEST_F(Stages, CountZonesOfACheckerboard) {
  for (const int side : {16, 32, 64, 65, 128, 400}) {
    Grid level = filled({side, side}, '#');
    for (int at = 0; at < level.area(); ++at) level.values[at] = (at / side + at % side) % 2 == 0 ? '.' : '#';
    const Grids levels(5, level);
    expect_zone_counts(levels, std::vector<std::uint32_t>(5, (level.area() + 1) / 2),
                       store_tiles(levels).batch);
  }
}

TEST_F(Stages, CountZonesTakesUnknownTilesAsWall) {
  const Grids levels = {from_rows({".?.a?S"}), from_rows({"??????"})};
  expect_zone_counts(levels, {3, 0}, store_tiles(levels).batch);
}

TEST_F(Stages, Decode) {
  for (Grids& levels : batches(2000)) {
    levels.back().values.back() = '?';
    std::vector<TileCode> expected;
    for (const Grid& level : levels) {
      for (const std::int64_t value : level.values) expected.push_back(legend.code(value));
    }
    ASSERT_EQ(expected.back(), unknown_tile);
    const auto type = static_cast<TileType>(random.below(8));
    const Layout layout = random.pick(layouts(random));
    const Stored stored = store_tiles(levels, type, layout);
    for (Validator& validator : validators) {
      std::vector<TileCode> codes(expected.size());
      validator.decode(stored.batch, codes);
      ASSERT_EQ(codes, expected) << validator.options().backend << ", " << describe(layout);
    }
  }
}

TEST_F(Stages, Pack) {
  for (const Grids& levels : batches(2000)) {
    const Layers expected = pack_plainly(legend, levels);
    for (Validator& validator : validators) {
      const Layers packed = validator.pack(store_tiles(levels).batch);
      ASSERT_EQ(packed.shape, expected.shape);
      ASSERT_EQ(packed.layers, expected.layers);
      ASSERT_EQ(packed.words, expected.words) << validator.options().backend << '\n' << to_text(levels[0]);
    }
  }
}

TEST_F(Stages, LabelAndGraph) {
  for (const Grids& levels : batches(2000)) {
    const Stored stored = store_tiles(levels);
    for (std::size_t i = 0; i < levels.size(); ++i) {
      const std::vector<std::uint32_t> labels = flood_zones(legend, levels[i]);
      const auto graph = fields(plain_graph(legend, levels[i]));
      for (Validator& validator : validators) {
        const ZoneLabels zones = validator.label(stored.batch, i);
        const std::string& backend = validator.options().backend;
        ASSERT_EQ(zones.labels, labels) << backend << '\n' << to_text(levels[i]);
        ASSERT_EQ(zones.count, std::ranges::max(labels)) << backend << '\n' << to_text(levels[i]);
        ASSERT_EQ(fields(validator.graph(stored.batch, i)), graph) << backend << '\n' << to_text(levels[i]);
      }
    }
  }
}

TEST_F(Stages, RefuseAnUnknownTileOrLevel) {
  Grids levels(3, filled({9, 12}, '.'));
  levels[2].at(5, 8) = '?';
  const Stored stored = store_tiles(levels);
  for (Validator& validator : validators) {
    expect_error(ErrorCode::bad_batch, "row 5", [&] { return validator.pack(stored.batch); });
    expect_error(ErrorCode::bad_batch, "column 8", [&] { return validator.label(stored.batch, 2); });
    expect_error(ErrorCode::bad_batch, "level 2", [&] { return validator.graph(stored.batch, 2); });
    expect_error(ErrorCode::bad_batch, "3", [&] { return validator.label(stored.batch, 3); });
    EXPECT_EQ(validator.label(stored.batch, 1).count, 1);
  }
}

}  // namespace
}  // namespace softlock::test
