#include "bench/workload.hpp"

#include <algorithm>
#include <stdexcept>

#include "softlock/files.hpp"
#include "softlock/generate.hpp"

namespace softlock::bench {
namespace {

Workload read_workload(const std::filesystem::path& path, const Legend& legend) {
  const auto reader = open_levels(path.string(), legend);
  const auto chunk = std::make_shared<Chunk>();
  const std::size_t size = file_size(path);
  Chunk rest;
  if (!reader->read(*chunk, {.bytes = size, .levels = size}) || chunk->batches.size() != 1 ||
      reader->read(rest)) {
    throw std::runtime_error(path.string() + ": expected one batch of levels of one size");
  }
  return {path.stem().string(), chunk->batches[0], chunk};
}

}  // namespace

std::vector<Workload> generated_workloads() {
  constexpr std::size_t bytes = std::size_t{4} << 20;
  std::vector<Workload> workloads;
  for (const std::string family : {"dungeon", "cave", "maze", "noise"}) {
    for (const std::size_t side : {16, 32, 64, 256}) {
      const auto tiles = std::make_shared<std::vector<std::uint8_t>>(bytes);
      generate({.family = family, .height = side, .width = side, .seed = 1}, 0, *tiles);
      workloads.push_back({family + '-' + std::to_string(side),
                           TileBatch::of(tiles->data(), {bytes / (side * side), side, side}), tiles});
    }
  }
  return workloads;
}

std::vector<Workload> read_workloads(const std::filesystem::path& path, const Legend& legend) {
  if (!is_directory(path)) return {read_workload(path, legend)};
  std::vector<Workload> workloads;
  for (const auto& entry : std::filesystem::directory_iterator(path)) {
    if (entry.path().extension() == ".npy") workloads.push_back(read_workload(entry.path(), legend));
  }
  if (workloads.empty()) throw std::runtime_error(path.string() + " has no .npy files");
  std::ranges::sort(workloads, {}, [](const Workload& workload) {  // cave-16, cave-64, cave-256
    const std::string& name = workload.name;
    return std::tuple(name.substr(0, name.find_first_of("0123456789")), name.size(), name);
  });
  return workloads;
}

}  // namespace softlock::bench
