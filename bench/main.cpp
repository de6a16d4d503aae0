// Times each back end beside OpenCV, and prints one table.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "bench/opencv_labeller.hpp"
#include "bench/table.hpp"
#include "bench/workload.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::bench {
namespace {

void print_usage() {
  std::cout
      << "Usage: softlock-bench [FILE|DIR]... [--legend FILE|PRESET] [--backend NAME]... [--benchmark_...]\n"
         "Times the files, the .npy files in each folder, or else 16 generated batches.\n"
         "Google Benchmark's options apply: --benchmark_repetitions=N, --benchmark_filter=REGEX.\n";
}

struct Request {
  Legend legend;
  std::vector<std::string> backends;
  std::vector<Workload> workloads;
};

Request parse(std::span<char*> arguments) {
  Request request;
  std::vector<std::string> paths;
  bool has_legend = false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string argument = arguments[i];
    const bool has_value = i + 1 < arguments.size();
    if (argument == "--legend" && has_value) {
      request.legend = load_legend(arguments[++i]);
      has_legend = true;
    } else if (argument == "--backend" && has_value) {
      request.backends.push_back(Validator({}, {.backend = arguments[++i]}).options().backend);
    } else if (argument.starts_with('-')) {
      throw std::runtime_error("'" + argument + "' is unknown or lacks its value; see --help");
    } else {
      paths.push_back(argument);
    }
  }
  if (request.backends.empty()) {
    for (const Backend& backend : backends()) {
      if (backend.available) request.backends.emplace_back(backend.name);
    }
  }
  if (paths.empty() && has_legend)
    throw std::runtime_error("--legend needs files: generated levels have their own");
  if (paths.empty()) request.workloads = generated_workloads();
  for (const std::string& path : paths) {
    std::ranges::move(read_workloads(path, request.legend), std::back_inserter(request.workloads));
  }
  return request;
}

/// Adds a workload's timings, checks that the contenders agree on it, and gives a row for each back end.
std::vector<Row> prepare(const Request& request, const Workload& workload, Timings& timings) {
  const Batch batch = workload.batch;
  const std::size_t levels = shape_of(batch).count;
  const auto counts = std::make_shared<std::vector<std::uint32_t>>(levels);
  const auto verdicts = std::make_shared<std::vector<Verdict>>(levels);
  const auto add = [&](const std::string& name, const std::function<void()>& function) {
    function();  // It warms the scratch memory, and leaves results to check.
    return &timings.add(workload.name + '/' + name, levels, function);
  };

  const auto labeller = std::make_shared<OpenCvLabeller>(request.legend, batch);
  const Time* opencv = add("opencv", [=] { labeller->count_zones(*counts); });
  const std::vector<std::uint32_t> opencv_counts(counts->begin(), counts->end());

  std::vector<Row> rows;
  for (const std::string& backend : request.backends) {
    const auto validator = [&](Rules rules, unsigned threads) {
      return std::make_shared<Validator>(request.legend, Options{rules, default_budget, threads, backend});
    };
    const auto add_check = [&](const char* name, Rules rules, unsigned threads) {
      return add(backend + name, [=, used = validator(rules, threads)] { used->check(batch, *verdicts); });
    };
    Row row{backend, workload.name, opencv};
    std::ranges::fill(*counts, UINT32_MAX);
    row.ours[0] = add(backend + "/label",
                      [=, used = validator(rule::defaults, 1)] { used->count_zones(batch, *counts); });
    row.ours[1] = add_check("/downstream", rule::downstream, 1);
    row.ours[2] = add_check("/default", rule::defaults, 1);
    row.two_threads = add_check("/two-threads", rule::defaults, 2);
    for (std::size_t i = 0; i < levels; ++i) {
      const auto refuse = [&](const std::string& cause) {
        throw std::runtime_error(workload.name + ", level " + std::to_string(i) + ": " + cause);
      };
      if ((*verdicts)[i].status != Status::judged)
        refuse("it has a tile that the legend lacks; see --legend");
      if ((*counts)[i] != opencv_counts[i]) refuse(backend + " and OpenCV count different numbers of zones");
      row.undecided += (*verdicts)[i].undecided != 0 ? 1 : 0;
    }
    rows.push_back(row);
  }
  return rows;
}

void run(const Request& request) {
  Timings timings;
  std::vector<std::vector<Row>> by_backend(request.backends.size());
  for (const Workload& workload : request.workloads) {
    const std::vector<Row> rows = prepare(request, workload, timings);
    for (std::size_t i = 0; i < rows.size(); ++i) by_backend[i].push_back(rows[i]);
  }
  timings.run();
  std::cout << "\nNanoseconds a level on one thread, and speed as a multiple of OpenCV "
            << OpenCvLabeller::version() << "'s connectedComponents.\n\n";
  print_heading(std::cout);
  for (const std::vector<Row>& rows : by_backend) print_rows(std::cout, rows);
}

}  // namespace
}  // namespace softlock::bench

int main(int argc, char** argv) try {
  // Many short repetitions in random order, so that a busy spell on the machine falls on every contender.
  std::string repetitions = "--benchmark_repetitions=9";
  std::string interleaving = "--benchmark_enable_random_interleaving=true";
  std::vector<char*> arguments = {argv[0], repetitions.data(), interleaving.data()};
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data(), softlock::bench::print_usage);
  softlock::bench::run(softlock::bench::parse(std::span(arguments).subspan(1, count - 1)));
  benchmark::Shutdown();
} catch (const std::exception& error) {
  std::cerr << "softlock-bench: " << error.what() << '\n';
  return 2;
}
