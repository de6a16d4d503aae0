#include "bench/timings.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>

namespace softlock::bench {

class Timings::Collector : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(Timings& timings) : timings_(timings) {}

  bool ReportContext(const Context& context) override {
    std::cerr << "Timing " << timings_.entries_.size() << " functions on " << context.cpu_info.num_cpus
              << " CPUs\n";
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      auto& [levels, best] = timings_.entries_.at(run.run_name.function_name);
      best.cpu = std::min(best.cpu, run.GetAdjustedCPUTime() / static_cast<double>(levels));
      best.wall = std::min(best.wall, run.GetAdjustedRealTime() / static_cast<double>(levels));
    }
  }

 private:
  Timings& timings_;
};

const Time& Timings::add(const std::string& name, std::size_t levels, const std::function<void()>& function) {
  const auto [entry, is_new] = entries_.try_emplace(name, Entry{levels});
  if (!is_new) throw std::runtime_error("two timings are both called " + name);
  const auto loop = [function](benchmark::State& state) {
    while (state.KeepRunning()) function();
  };
  benchmark::RegisterBenchmark(name.c_str(), loop)
      ->Unit(benchmark::kNanosecond)
      ->MinTime(0.01)
      ->MeasureProcessCPUTime()
      ->UseRealTime();
  return entry->second.best;
}

void Timings::run() {
  Collector collector(*this);
  benchmark::RunSpecifiedBenchmarks(&collector);
}

}  // namespace softlock::bench
