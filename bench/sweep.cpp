// The sweep's C++ column, for the features that `softlock bench` does not time.
#include <benchmark/benchmark.h>

#include <iostream>
#include <stdexcept>

#include "bench/timings.hpp"
#include "bench/workload.hpp"
#include "softlock/explain.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::bench {
namespace {

double time_of(std::size_t levels, const std::function<void()>& function) {
  Timings timings;
  const Time& time = timings.add("feature", levels, function);
  timings.run();
  return time.wall;
}

double time_reading(Validator& validator, const std::string& path) {
  std::size_t levels = 0;
  const auto read = [&] {
    levels = 0;
    check_levels(*open_levels(path, validator.legend()), validator.legend(), validator.options(),
                 [&](const Chunk& chunk, auto) { levels += chunk.count; });
  };
  read();
  return time_of(levels, read);
}

double time_checking(Validator& validator, const Batch& batch) {
  std::vector<Verdict> verdicts(shape_of(batch).count);
  return time_of(verdicts.size(), [&] { validator.check(batch, verdicts); });
}

/// The levels hold each channel's scores in turn, as integers with the bits of floats.
double time_scores(Validator& validator, const TileBatch& bits, std::size_t channels) {
  const ScoreType type = bits.type == TileType::uint16   ? ScoreType::float16
                         : bits.type == TileType::uint32 ? ScoreType::float32
                                                         : ScoreType::float64;
  const Shape shape = {bits.shape.count / channels, bits.shape.height, bits.shape.width};
  return time_checking(validator, ScoreBatch::of(bits.data, type, shape, channels));
}

double time_feature(std::string_view feature, Validator& validator, const std::string& path,
                    std::size_t channels) {
  if (feature == "read") return time_reading(validator, path);
  const Workload workload = read_workloads(path, validator.legend()).front();
  const Batch& batch = workload.batch;
  if (feature == "scores") return time_scores(validator, std::get<TileBatch>(batch), channels);
  if (feature == "packed") return time_checking(validator, validator.pack(batch).view());
  if (feature != "explain" && feature != "zones") throw std::runtime_error("there is no such feature");
  const std::size_t levels = shape_of(batch).count;
  return time_of(levels, [&] {
    for (std::size_t level = 0; level < levels; ++level) {
      if (feature == "explain") {
        benchmark::DoNotOptimize(explain(validator, batch, level));
      } else {
        benchmark::DoNotOptimize(validator.graph(batch, level));
      }
    }
  });
}

}  // namespace
}  // namespace softlock::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 4 && argc != 5)
    throw std::runtime_error("usage: softlock-sweep read|scores|packed|explain|zones FILE LEGEND [CHANNELS]");
  softlock::Validator validator(softlock::load_legend(argv[3]), {.threads = 1});
  std::cout << softlock::bench::time_feature(argv[1], validator, argv[2], argc == 5 ? std::stoul(argv[4]) : 1)
            << '\n';
} catch (const std::exception& error) {
  std::cerr << "softlock-sweep: " << error.what() << '\n';
  return 2;
}
