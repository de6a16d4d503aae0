// Times repairs beside verdicts, and beside trying every single edit. It writes JSON Lines for repairs.py.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <iostream>

#include "host/analysis/repair/draft.hpp"
#include "softlock/generate.hpp"
#include "softlock/legend_file.hpp"

namespace softlock {
namespace {

/// The least processor time of a few runs, in nanoseconds.
template <class Work>
double time_of(Work work) {
  double least = 1e300;
  for (int run = 0; run < 3; ++run) {
    const std::clock_t begun = std::clock();
    int repeats = 0;
    for (; repeats == 0 || std::clock() - begun < CLOCKS_PER_SEC / 200; ++repeats) work();
    least = std::min(least, 1e9 * static_cast<double>(std::clock() - begun) / CLOCKS_PER_SEC / repeats);
  }
  return least;
}

struct Levels {
  std::vector<std::uint8_t> tiles;
  Shape shape;

  [[nodiscard]] TileBatch batch() const { return TileBatch::of(tiles.data(), shape); }
  [[nodiscard]] auto level(std::size_t i) const {
    return std::span(tiles).subspan(i * shape.area(), shape.area());
  }

  [[nodiscard]] Levels failing(Validator& validator, std::size_t most) const {
    Levels found = {{}, {0, shape.height, shape.width}};
    const std::vector<Verdict> verdicts = validator.check(batch());
    for (std::size_t i = 0; i < shape.count && found.shape.count < most; ++i) {
      if (verdicts[i].passed()) continue;
      found.tiles.insert(found.tiles.end(), level(i).begin(), level(i).end());
      ++found.shape.count;
    }
    return found;
  }
};

/// The baseline. Returns whether any single edit makes a level pass.
bool try_every_edit(Validator& validator, const TileBatch& level) {
  using namespace detail;
  const CompiledLegend& legend = validator.legend().compiled();
  const Palette palette(validator.legend(), level);
  Neighbours neighbours;
  neighbours.reset(Grid::of(level.shape.height, level.shape.width, legend.spec.movement));
  const auto decode = [&](const Batch&, TileCode* codes) {
    for (std::size_t i = 0; i < level.shape.area(); ++i)
      codes[i] = legend.table(Alphabet::ids).find(static_cast<const std::uint8_t*>(level.data)[i]);
  };
  Draft draft;
  draft.reset(legend, palette, neighbours, {decode, {}}, level);
  Changes edits;
  for (u32 tile = 0; tile < draft.grid.area(); ++tile) {
    draft.list_edits_at(tile, edits);
    if (draft.is_free_floor(tile)) draft.list_moves(tile, edits);
  }
  constexpr std::size_t at_a_time = 64;
  std::vector<TileCode> tiles;
  bool found = false;
  for (std::size_t first = 0; first < edits.size(); first += at_a_time) {
    const Shape shape = {std::min(at_a_time, edits.size() - first), level.shape.height, level.shape.width};
    tiles.clear();
    for (std::size_t i = 0; i < shape.count; ++i) {
      tiles.insert(tiles.end(), draft.drawn.begin(), draft.drawn.end());
      edits[first + i].make(&tiles[i * shape.area()]);
    }
    found |= std::ranges::any_of(validator.check(TileBatch::of(tiles.data(), shape, Alphabet::codes)),
                                 &Verdict::passed);
  }
  return found;
}

void measure(const Levels& levels, const std::string& family, const Legend& legend) {
  Validator validator(legend, {.threads = 1});
  std::vector<Verdict> verdicts(levels.shape.count);
  const double verdict =
      time_of([&] { validator.check(levels.batch(), verdicts); }) / static_cast<double>(verdicts.size());
  const Levels failing = levels.failing(validator, SIZE_MAX);
  if (failing.shape.count == 0) return;
  std::vector<Repair> repairs(failing.shape.count);
  const double repair =
      time_of([&] { validator.repair(failing.batch(), repairs); }) / static_cast<double>(repairs.size());

  const std::size_t tried = std::min<std::size_t>(repairs.size(), verdict < 2000 ? 32 : 4);
  const std::clock_t begun = std::clock();
  for (std::size_t i = 0; i < tried; ++i) {
    if (try_every_edit(validator, failing.batch().slice(i, 1)) != (repairs[i].edits.size() == 1))
      throw std::runtime_error("trying every edit disagrees on failing level " + std::to_string(i) + " of " +
                               family);
  }
  const double every =
      1e9 * static_cast<double>(std::clock() - begun) / CLOCKS_PER_SEC / static_cast<double>(tried);

  std::size_t edits = 0;
  for (const Repair& found : repairs) edits += found.edits.size();
  std::printf(
      R"({"family": "%s", "side": %zu, "failing": %zu, "repaired": %td, "fewest": %td, "edits": %zu, )"
      R"("verdict": %.0f, "repair": %.0f, "every": %.0f})"
      "\n",
      family.c_str(), levels.shape.width, repairs.size(), std::ranges::count(repairs, true, &Repair::passed),
      std::ranges::count(repairs, true, &Repair::fewest), edits, verdict, repair, every);
}

/// Some levels that cannot be won, each with the edits that make it winnable.
void list_for_the_solver(const Levels& levels, const std::string& family) {
  Validator validator({}, {.rules = rule::unwinnable, .threads = 1});
  const Levels failing = levels.failing(validator, 10);
  if (failing.shape.count == 0) return;
  std::vector<Repair> repairs(failing.shape.count);
  const double repair =
      time_of([&] { validator.repair(failing.batch(), repairs); }) / static_cast<double>(repairs.size());
  for (std::size_t i = 0; i < repairs.size(); ++i) {
    std::printf(R"({"family": "%s", "side": %zu, "tiles": "%s", "edits": %zu, "fewest": %d, "repair": %.0f})"
                "\n",
                family.c_str(), levels.shape.width,
                std::string(failing.level(i).begin(), failing.level(i).end()).c_str(),
                repairs[i].edits.size(), int{repairs[i].fewest}, repair);
  }
}

}  // namespace
}  // namespace softlock

/// Takes the number of levels of each batch, and perhaps one family and one side.
int main(int argc, char** argv) try {
  using namespace softlock;
  const std::size_t count = argc > 1 ? std::stoul(argv[1]) : 2000;
  for (const std::string_view name : families()) {
    const std::string family(name);
    const std::string preset = family == "puzzle"       ? "puzzle"
                               : family == "platformer" ? "vglc-mario"
                                                        : "builtin";
    for (const std::size_t side : {16, 32, 64}) {
      if ((argc > 2 && family != argv[2]) || (argc > 3 && side != std::stoul(argv[3]))) continue;
      const std::size_t share = preset == "puzzle" ? (count + 3) / 4 : count;  // Their verdicts are slow.
      Levels levels = {std::vector<std::uint8_t>(share * side * side), {share, side, side}};
      generate({.family = family, .height = side, .width = side, .seed = 1}, 0, levels.tiles, 1);
      measure(levels, family, load_legend(preset));
      if (preset == "builtin") list_for_the_solver(levels, family);
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
