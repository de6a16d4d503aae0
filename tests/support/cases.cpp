#include "tests/support/cases.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "softlock/files.hpp"

namespace softlock::test {
namespace {

/// The files of cases hold bytes.
Grid grid_of(const TileBatch& batch) {
  if (size_of(batch.type) != 1) throw std::runtime_error("the tiles are wider than a byte");
  Grid level = filled({static_cast<int>(batch.shape.height), static_cast<int>(batch.shape.width)}, 0);
  const auto* tiles = static_cast<const std::uint8_t*>(batch.data);
  for (int at = 0; at < level.area(); ++at) {
    level.values[at] = tiles[at / level.width * batch.strides.row + at % level.width * batch.strides.column];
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
    for (Verdict& verdict : verdicts) {
      if (!std::getline(answers, line)) throw std::runtime_error(expected.string() + " has too few answers");
      std::ranges::replace(line, ' ', ',');
      if (line != "-") verdict.broken = parse_rules(line);
    }
    cases.push_back({std::move(levels), std::move(verdicts)});
  }
  if (std::getline(answers, line)) throw std::runtime_error(expected.string() + " has too many answers");
  return cases;
}

}  // namespace softlock::test
