// Times `steps` and `path` beside a breadth-first search with a queue.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <deque>
#include <iostream>
#include <stdexcept>

#include "bench/queue_search.hpp"
#include "bench/timings.hpp"
#include "softlock/generate.hpp"
#include "softlock/validator.hpp"

namespace softlock::bench {
namespace {

/// One row of the table.
class Trial {
 public:
  Trial(Timings& timings, const std::string& backend, const std::string& family, std::size_t side)
      : name_(family + "-" + std::to_string(side)),
        shape_{(std::size_t{1} << 20) / side / side, side, side},
        tiles_(shape_.count * shape_.area()),
        validator_({}, {.threads = 1, .backend = backend}),
        search_(shape_),
        metrics_(shape_.count),
        searched_(shape_.count) {
    generate({.family = family, .height = side, .width = side}, 0, tiles_);
    for (const MetricSet asked : {metric::steps, metric::path}) {
      const std::string name = name_ + (asked == metric::steps ? "/steps" : "/path");
      const auto measure = [=, this] {
        validator_.measure(TileBatch::of(tiles_.data(), shape_), metrics_, asked);
      };
      times_.push_back(&timings.add(name + "/softlock", shape_.count, measure));
      times_.push_back(&timings.add(name + "/queue", shape_.count, [=, this] { search(asked); }));
      measure();
      search(asked);
      if (!agree(asked)) throw std::runtime_error(name + ": the queue search gives other answers");
    }
  }

  [[nodiscard]] double gain(std::size_t column) const {
    return times_[2 * column + 1]->cpu / times_[2 * column]->cpu;
  }
  [[nodiscard]] std::size_t side() const { return shape_.width; }

  void print() const {
    std::printf("| %s | %.0f | %.0f | %.1f | %.0f | %.0f | %.1f |\n", name_.c_str(), times_[0]->cpu,
                times_[1]->cpu, gain(0), times_[2]->cpu, times_[3]->cpu, gain(1));
  }

 private:
  [[nodiscard]] const std::uint8_t* level(std::size_t i) const { return &tiles_[i * shape_.area()]; }

  void search(MetricSet asked) {
    for (std::size_t i = 0; i < shape_.count; ++i)
      searched_[i] = asked == metric::steps ? search_.steps(level(i)) : search_.path(level(i));
  }

  /// A collapsing tile can make a win longer or impossible, which the queue search does not know.
  [[nodiscard]] bool agree(MetricSet asked) const {
    for (std::size_t i = 0; i < shape_.count; ++i) {
      const auto own =
          static_cast<std::uint32_t>(asked == metric::steps ? metrics_[i].steps : metrics_[i].path);
      const auto peers = static_cast<std::uint32_t>(searched_[i]);
      const bool excused = asked == metric::steps && std::count(level(i), level(i) + shape_.area(), '~') != 0;
      if (metrics_[i].undecided != 0 || own < peers || (own > peers && !excused)) return false;
    }
    return true;
  }

  std::string name_;
  Shape shape_;
  std::vector<std::uint8_t> tiles_;
  Validator validator_;
  QueueSearch search_;
  std::vector<Metrics> metrics_;
  std::vector<std::int32_t> searched_;
  std::vector<const Time*> times_;
};

void run(const std::string& backend) {
  constexpr std::size_t most_in_mean = 64;
  Timings timings;
  std::deque<Trial> trials;
  for (const std::size_t side : {13, 16, 32, 64, 256}) {
    for (const char* family : {"dungeon", "cave", "maze", "noise"})
      trials.emplace_back(timings, backend, family, side);
  }
  timings.run();
  std::puts("| nanoseconds a level | steps | queue | queue / steps | path | queue | queue / path |");
  std::puts("|---|--:|--:|--:|--:|--:|--:|");
  double logs[2] = {};
  int count = 0;
  for (const Trial& trial : trials) {
    trial.print();
    if (trial.side() > most_in_mean) continue;
    for (const std::size_t column : {0, 1}) logs[column] += std::log(trial.gain(column));
    ++count;
  }
  std::printf("| geometric mean, up to 64 | | | %.1f | | | %.1f |\n", std::exp(logs[0] / count),
              std::exp(logs[1] / count));
}

}  // namespace
}  // namespace softlock::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  softlock::bench::run(argc > 1 ? argv[1] : "auto");
} catch (const std::exception& error) {
  std::cerr << "softlock-metrics: " << error.what() << '\n';
  return 2;
}
