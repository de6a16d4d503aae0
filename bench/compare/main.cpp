// Measures the validator against A* and against the reference, and prints JSON Lines for compare.py.
#include <chrono>
#include <iostream>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "bench/compare/a_star.hpp"
#include "bench/compare/faults.hpp"
#include "softlock/generate.hpp"
#include "softlock/validator.hpp"
#include "tests/reference/judge.hpp"

namespace softlock::bench {
namespace {

using Json = nlohmann::json;

/// Each level's best time in nanoseconds. A round takes the levels in turn, so that the branch predictor
/// cannot learn any one of them.
template <class Judge>
std::vector<double> time_each(std::size_t count, Judge judge) {
  using Clock = std::chrono::steady_clock;
  std::vector<double> best(count, std::numeric_limits<double>::infinity());
  for (int round = 0; round < 5; ++round) {
    for (std::size_t level = 0; level < count; ++level) {
      const auto begun = Clock::now();
      judge(level);
      best[level] =
          std::min(best[level], std::chrono::duration<double, std::nano>(Clock::now() - begun).count());
    }
  }
  return best;
}

void time_dungeons(std::size_t side, bool broken, std::size_t count, std::size_t samples) {
  const std::size_t area = side * side;
  std::vector<std::uint8_t> tiles(count * area);
  generate({"dungeon", side, side, 7, broken ? 1'000'000U : 0U}, 0, tiles);
  const TileBatch batch = TileBatch::of(tiles.data(), {count, side, side});
  const auto tiles_of = [&](std::size_t level) { return std::span(tiles).subspan(level * area, area); };

  std::vector<Verdict> verdicts(count);
  const auto time_rules = [&](Rules rules) {
    Validator validator({}, {.rules = rules, .threads = 1});
    return time_each(count, [&](std::size_t i) { validator.check(batch.slice(i, 1), {&verdicts[i], 1}); });
  };
  const std::vector<double> downstream = time_rules(rule::downstream);
  const std::vector<double> defaults = time_rules(rule::defaults);
  AStar search;
  std::vector<char> winnable(count);
  const std::vector<double> searched = time_each(count, [&](std::size_t i) {
    winnable[i] = static_cast<char>(search.can_win(tiles_of(i), static_cast<std::uint32_t>(side)));
  });

  Validator validator;
  for (std::size_t i = 0; i < count; ++i) {
    if (verdicts[i].undecided != 0 || ((verdicts[i].broken & rule::unwinnable) == 0) != (winnable[i] != 0)) {
      throw std::runtime_error("A* disagrees on level " + std::to_string(i) + " of side " +
                               std::to_string(side));
    }
    const ZoneGraph graph = validator.graph(batch, i);
    Json record = {
        {"side", side},
        {"broken", broken},
        {"winnable", winnable[i] != 0},
        {"zones",
         std::ranges::count(graph.nodes, static_cast<TileCode>(Role::floor), &ZoneGraph::Node::tile)},
        {"transitions", graph.links.size()},
        {"ns", {{"downstream", downstream[i]}, {"default rules", defaults[i]}, {"A*", searched[i]}}}};
    if (i < samples) record["tiles"] = std::string(tiles_of(i).begin(), tiles_of(i).end());
    std::cout << record << '\n';
  }
}

/// A level is truly broken if the reference finds that some player cannot win it.
void judge_fault(const Fault& fault, std::size_t count) {
  constexpr int side = 32;
  const LegendSpec spec = fault_legend();
  Validator validator{Legend(spec)};
  for (std::size_t i = 0; i < count; ++i) {
    generators::Random random(7, i);
    const reference::Grid grid = lay_out(i % 2 == 0 ? fault.faulty : fault.sound, side, random);
    const reference::Answer truth = reference::judge(spec, grid, 1'000'000);
    constexpr Rules fatal = rule::unwinnable | rule::dead_end | rule::missable;
    if ((truth.too_big & fatal) != 0) throw std::runtime_error("a level is too big for the reference");
    const Verdict verdict = validator.check(TileBatch::of(grid.values.data(), {1, side, side}))[0];
    std::cout << Json{{"fault", fault.name},
                      {"broken", (truth.broken & fatal) != 0},
                      {"flagged",
                       {{"downstream", (verdict.broken & rule::downstream) != 0},
                        {"default rules", !verdict.passed()}}}}
              << '\n';
  }
}

}  // namespace
}  // namespace softlock::bench

int main(int argc, char** argv) try {
  using namespace softlock::bench;
  if (argc != 3)
    throw std::runtime_error("usage: softlock-compare LEVELS LARGEST_SIDE; ./run compare calls it");
  const std::size_t count = std::stoul(argv[1]);
  for (std::size_t side = 16; side <= std::stoul(argv[2]); side *= 2) {
    // The constraint solver takes seconds on a large level, so it gets a sample.
    for (const bool broken : {false, true}) time_dungeons(side, broken, count, std::min(count, 1600 / side));
  }
  for (const Fault& fault : faults) judge_fault(fault, count);
} catch (const std::exception& error) {
  std::cerr << "softlock-compare: " << error.what() << '\n';
  return 2;
}
