// Times default verdicts on Mario levels beside OpenCV's labelling, and beside a search of one place at a
// time.
#include <benchmark/benchmark.h>

#include <cstdio>
#include <deque>
#include <iostream>
#include <stdexcept>

#include "bench/jump_search.hpp"
#include "bench/opencv_labeller.hpp"
#include "bench/timings.hpp"
#include "bench/workload.hpp"
#include "softlock/generate.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::bench {
namespace {

/// One row of the table.
class Trial {
 public:
  Trial(Timings& timings, const Legend& legend, const std::string& name, const Batch& batch)
      : name_(name),
        shape_(shape_of(batch)),
        validator_(legend, {.threads = 1}),
        labeller_(legend, batch),
        search_(legend.spec().movement, shape_),
        codes_(shape_.count * shape_.area()),
        verdicts_(validator_.check(batch)),
        searched_(shape_.count),
        counts_(shape_.count),
        softlock_(
            timings.add(name + "/softlock", shape_.count, [=, this] { validator_.check(batch, verdicts_); })),
        opencv_(timings.add(name + "/opencv", shape_.count, [this] { labeller_.count_zones(counts_); })),
        plain_(timings.add(name + "/search", shape_.count, [this] { search(); })) {
    validator_.decode(batch, codes_);
    search();
    if (searched_ != verdicts_) throw std::runtime_error(name + ": the search gives other verdicts");
  }

  void print() const {
    std::printf("| %s | %.2f | %.2f | %.2f | %.1f |\n", name_.c_str(), softlock_.cpu / 1000,
                opencv_.cpu / 1000, plain_.cpu / 1000, plain_.cpu / softlock_.cpu);
  }

 private:
  void search() {
    for (std::size_t i = 0; i < shape_.count; ++i) searched_[i] = {search_.judge(&codes_[i * shape_.area()])};
  }

  std::string name_;
  Shape shape_;
  Validator validator_;
  OpenCvLabeller labeller_;
  JumpSearch search_;
  std::vector<TileCode> codes_;
  std::vector<Verdict> verdicts_;
  std::vector<Verdict> searched_;
  std::vector<std::uint32_t> counts_;
  const Time& softlock_;
  const Time& opencv_;
  const Time& plain_;
};

void run(std::span<char*> paths) {
  const Legend legend = load_legend("vglc-mario");
  Timings timings;
  std::deque<Trial> trials;
  std::deque<std::vector<std::uint8_t>> generated;
  std::deque<Workload> files;
  for (const std::size_t width : {28, 48, 100, 200, 400, 4096}) {
    const Shape shape = {100'000 / width, 14, width};
    std::vector<std::uint8_t>& tiles = generated.emplace_back(shape.count * shape.area());
    generate({.family = "platformer", .height = shape.height, .width = width}, 0, tiles);
    trials.emplace_back(timings, legend, "14x" + std::to_string(width), TileBatch::of(tiles.data(), shape));
  }
  for (const char* path : paths) {
    for (Workload& workload : read_workloads(path, legend)) {
      const Workload& kept = files.emplace_back(std::move(workload));
      trials.emplace_back(timings, legend, kept.name, kept.batch);
    }
  }
  timings.run();
  std::puts(
      "| microseconds a level | softlock | OpenCV, labelling | search | search / softlock "
      "|\n|---|--:|--:|--:|--:|");
  for (const Trial& trial : trials) trial.print();
}

}  // namespace
}  // namespace softlock::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  softlock::bench::run(std::span(argv, static_cast<std::size_t>(argc)).subspan(1));
} catch (const std::exception& error) {
  std::cerr << "softlock-platformers: " << error.what() << '\n';
  return 2;
}
