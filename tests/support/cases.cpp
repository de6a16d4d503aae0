#include "tests/support/cases.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include "softlock/files.hpp"
#include "softlock/legend_file.hpp"
#include "softlock/metrics.hpp"

namespace softlock::test {
namespace {

/// The files of cases hold bytes, or characters.
Grid grid_of(const TileBatch& batch) {
  const bool characters = batch.type == TileType::uint32;
  if (size_of(batch.type) != 1 && !characters) throw std::runtime_error("the tiles are wider than a byte");
  Grid level = filled({static_cast<int>(batch.shape.height), static_cast<int>(batch.shape.width)}, 0);
  for (int at = 0; at < level.area(); ++at) {
    const auto* tile = static_cast<const std::uint8_t*>(batch.data) + at / level.width * batch.strides.row +
                       at % level.width * batch.strides.column;
    std::uint32_t value = *tile;
    if (characters) std::memcpy(&value, tile, sizeof value);
    level.values[at] = value;
  }
  return level;
}

}  // namespace

std::filesystem::path data_file(const std::string& name) {
  return std::filesystem::path(SOFTLOCK_SOURCE_DIR) / "tests/data" / name;
}

std::filesystem::path shared_file(const std::string& name) {
  return std::filesystem::path(SOFTLOCK_SHARED_DIR) / name;
}

std::vector<Grids> read_levels(const std::filesystem::path& path, const Legend& legend) {
  std::vector<Grids> all;
  const auto reader = open_levels(path.string(), legend);
  for (Chunk chunk; reader->read(chunk);) {
    for (const Batch& batch : chunk.batches) {
      Grids& levels = all.emplace_back();
      for (std::size_t i = 0; i < softlock::shape_of(batch).count; ++i) {
        levels.push_back(grid_of(std::get<TileBatch>(batch).slice(i, 1)));
      }
    }
  }
  return all;
}

std::vector<Case> read_cases(const std::filesystem::path& expected, const Legend& legend) {
  std::filesystem::path path = expected;
  if (!exists(path.replace_extension(".npy"))) path.replace_extension(".txt");
  std::ifstream answers(expected);
  std::string line;
  std::vector<Case> cases;
  for (Grids& levels : read_levels(path, legend)) {
    std::vector<Verdict> verdicts(levels.size());
    std::vector<std::int32_t> steps;
    for (Verdict& verdict : verdicts) {
      if (!std::getline(answers, line)) throw std::runtime_error(expected.string() + " has too few answers");
      if (const std::size_t bar = line.find(" | "); bar != std::string::npos) {
        steps.push_back(line.ends_with('-') ? no_steps : std::stoi(line.substr(bar + 3)));
        line.resize(bar);
      }
      std::ranges::replace(line, ' ', ',');
      if (line != "-") verdict.broken = parse_rules(line);
    }
    cases.push_back({std::move(levels), std::move(verdicts), std::move(steps)});
  }
  if (std::getline(answers, line)) throw std::runtime_error(expected.string() + " has too many answers");
  return cases;
}

void for_movement_cases(const std::filesystem::path& folder, View view,
                        const std::function<void(const Legend&, const Case&)>& expect) {
  if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
  std::size_t levels = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::filesystem::path path = entry.path();
    const bool side = path.filename().string().starts_with("side");
    if (path.extension() != ".toml" || side != (view == View::side)) continue;
    SCOPED_TRACE(path);
    const Legend legend = load_legend(path.string());
    for (const Case& known : read_cases(path.replace_extension(".expected"), legend)) {
      expect(legend, known);
      if (testing::Test::HasFailure()) return;
      levels += known.levels.size();
    }
  }
  EXPECT_GT(levels, 0);
}

}  // namespace softlock::test
