#include "softlock/generate.hpp"

#include <algorithm>

#include "host/generate/generator.hpp"
#include "host/io/formats/strings.hpp"
#include "host/runtime/parallel.hpp"
#include "softlock/error.hpp"

namespace softlock {
namespace {

struct Family {
  std::string_view name;
  std::unique_ptr<generators::Generator> (*make)(const Recipe&);
};

constexpr std::array<Family, 8> known_families = {{{"dungeon", generators::make_dungeon},
                                                   {"cave", generators::make_cave},
                                                   {"maze", generators::make_maze},
                                                   {"noise", generators::make_noise},
                                                   {"wfc", generators::make_wfc},
                                                   {"world", generators::make_world},
                                                   {"puzzle", generators::make_puzzle},
                                                   {"platformer", generators::make_platformer}}};

const Family& checked_family(const Recipe& recipe) {
  const auto refuse = [](const std::string& cause) { throw Error(ErrorCode::bad_option, cause); };
  const auto* family = std::ranges::find(known_families, recipe.family, &Family::name);
  if (family == known_families.end()) {
    refuse("unknown family " + io::in_quotes(recipe.family) + "; the families are " +
           io::join(families(), ", "));
  }
  if (std::min(recipe.height, recipe.width) < 1 || std::max(recipe.height, recipe.width) > max_side) {
    refuse("cannot generate levels of " + std::to_string(recipe.height) + "x" + std::to_string(recipe.width) +
           ": each side is 1 to " + std::to_string(max_side));
  }
  if (recipe.faults_per_million > 1'000'000) refuse("the share of faults is more than all of the levels");
  return *family;
}

}  // namespace

std::vector<std::string_view> families() {
  std::vector<std::string_view> names(known_families.size());
  std::ranges::transform(known_families, names.begin(), &Family::name);
  return names;
}

void generate(const Recipe& recipe, std::uint64_t first, std::span<std::uint8_t> tiles, unsigned threads) {
  const Family& family = checked_family(recipe);
  const std::size_t area = recipe.height * recipe.width;
  if (tiles.size() % area != 0) {
    throw Error(ErrorCode::bad_batch, io::counted(tiles.size(), "tile") +
                                          " are no whole number of levels of " + io::counted(area, "tile"));
  }
  const std::size_t count = tiles.size() / area;
  if (count == 0) return;
  const Shape shape = {count, recipe.height, recipe.width};
  std::vector<decltype(family.make(recipe))> makers(
      detail::useful_threads(shape, threads != 0 ? threads : detail::usable_cores()));
  detail::for_each_slice(shape, makers.size(), [&](unsigned thread, std::size_t begin, std::size_t levels) {
    if (!makers[thread]) makers[thread] = family.make(recipe);
    for (std::size_t level = begin; level < begin + levels; ++level) {
      generators::Random random(recipe.seed, first + level);
      makers[thread]->draw(random, tiles.subspan(level * area, area));
    }
  });
}

}  // namespace softlock
