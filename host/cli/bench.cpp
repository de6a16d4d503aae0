#include <algorithm>
#include <chrono>
#include <limits>

#include "host/cli/run.hpp"
#include "host/io/formats/strings.hpp"
#include "softlock/rooms.hpp"

namespace softlock::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Nanoseconds = std::chrono::duration<double, std::nano>;

/// The least time that `work` takes, over at least three samples and a third of a second. A sample repeats
/// work that is too short for the clock.
template <class Work>
double best_nanoseconds(Work work) {
  constexpr int least_samples = 3;
  constexpr auto least_total = std::chrono::milliseconds(333);
  constexpr auto least_sample = std::chrono::microseconds(200);
  const Clock::time_point deadline = Clock::now() + least_total;
  double best = std::numeric_limits<double>::infinity();
  int repeats = 1;
  for (int samples = 0; samples < least_samples || Clock::now() < deadline;) {
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < repeats; ++i) work();
    const Nanoseconds taken = Clock::now() - start;
    if (taken < least_sample) {
      repeats *= 2;
    } else {
      best = std::min(best, taken.count() / repeats);
      ++samples;
    }
  }
  return best;
}

struct Timing {
  std::uint64_t tiles = 0;
  double check_nanoseconds = 0;
  double label_nanoseconds = 0;
};

std::vector<Chunk> read_whole(const std::string& path, const Legend& legend, const ReadOptions& options) {
  const auto reader = open_levels(path, legend, options);
  std::vector<Chunk> chunks;
  for (Chunk chunk; reader->read(chunk, {SIZE_MAX, SIZE_MAX});) chunks.push_back(std::exchange(chunk, {}));
  if (chunks.empty()) throw Error(ErrorCode::bad_file, io::input_name(path) + ": it holds no levels to time");
  return chunks;
}

Timing measure(const std::vector<Chunk>& chunks, Run& run) {
  Validator validator(run.legend(), run.options());
  const std::size_t most = std::ranges::max_element(chunks, {}, &Chunk::count)->count;
  std::vector<Verdict> verdicts(most);
  std::vector<std::uint32_t> zones(most);
  std::vector<Metrics> metrics(run.asked_metrics() != 0 ? most : 0);
  Timing timing;
  for (const Chunk& chunk : chunks) {
    if (!room_graphs(chunk).empty())
      throw Error(ErrorCode::bad_file,
                  io::input_name(chunk.source->name) + ": it holds room graphs, and bench times tiles");
    chunk.check(validator, {verdicts.data(), chunk.count});
    run.add(chunk, {verdicts.data(), chunk.count});
    for (const Batch& batch : chunk.batches) timing.tiles += shape_of(batch).count * shape_of(batch).area();
  }
  timing.check_nanoseconds = best_nanoseconds([&] {
    for (const Chunk& chunk : chunks) {
      chunk.check(validator, {verdicts.data(), chunk.count});
      if (!metrics.empty()) chunk.measure(validator, {metrics.data(), chunk.count}, run.asked_metrics());
    }
  });
  timing.label_nanoseconds = best_nanoseconds([&] {
    for (const Chunk& chunk : chunks) {
      for (const Batch& batch : chunk.batches)
        validator.count_zones(batch, {zones.data(), shape_of(batch).count});
    }
  });
  return timing;
}

std::string judged_on(const Options& options) {
  if (options.backend != "cuda") return {};
  return options.judge == Judge::host ? " (host judge, copies included)" : " (device judge, copies included)";
}

std::string as_text(const Run& run, const Timing& timing) {
  const auto levels = static_cast<double>(run.tally().levels());
  const auto speed = [&](double nanoseconds) {
    return io::with_decimals(nanoseconds / levels, 1) + " ns a level, " +
           io::with_commas(static_cast<std::uint64_t>(1e9 * levels / nanoseconds)) + " levels a second, " +
           io::with_decimals(static_cast<double>(timing.tiles) / nanoseconds, 2) + " tiles a ns\n";
  };
  return io::counted(run.tally().levels(), "level") + " in " + io::printable(run.tally().first_file) + ", " +
         io::with_commas(run.tally().passed) + " passed; " + run.options().backend +
         judged_on(run.options()) + " on " + io::counted(run.options().threads, "thread") +
         "\nrules: " + io::join(run.legend().names_of(run.options().rules), ", ") +
         "\ntiles to verdicts: " + speed(timing.check_nanoseconds) +
         "pack and label:    " + speed(timing.label_nanoseconds);
}

std::string as_record(const Run& run, const Timing& timing, const std::string& file, bool json) {
  const report::Tally& tally = run.tally();
  const Options& options = run.options();
  const std::vector<std::string_view> rules = run.legend().names_of(options.rules);
  const auto per_level = [&](double total) {
    return io::with_decimals(total / static_cast<double>(tally.levels()), 2);
  };
  const std::vector<std::pair<std::string, std::string>> fields = {
      {"file", json ? report::json_string(file) : report::csv_path(file)},
      {"levels", std::to_string(tally.levels())},
      {"tiles", std::to_string(timing.tiles)},
      {"backend", json ? report::json_string(options.backend) : options.backend},
      {"threads", std::to_string(options.threads)},
      {"rules", json ? report::json_names(rules) : io::join(rules, " ")},
      {"passed", std::to_string(tally.passed)},
      {"failed", std::to_string(tally.failed)},
      {"undecided", std::to_string(tally.undecided)},
      {"invalid", std::to_string(tally.invalid)},
      {"ns_per_level", per_level(timing.check_nanoseconds)},
      {"label_ns_per_level", per_level(timing.label_nanoseconds)}};
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const auto& [name, value] : fields) {
    names.push_back(name);
    values.push_back(json ? report::json_string(name).append(": ").append(value) : value);
  }
  if (json) return std::string("{").append(io::join(values, ", ")).append("}\n");
  return io::join(names, ",") + "\n" + io::join(values, ",") + "\n";
}

}  // namespace

ExitCode bench(const CheckArguments& arguments) {
  Run run(arguments);
  const std::string& file = arguments.files.front();
  const Timing timing = measure(read_whole(file, run.legend(), arguments.reading), run);
  run.name_first_invalid();
  if (run.tally().invalid == run.tally().levels()) return trouble;
  run.outputs().report().write(arguments.format == report::Format::text
                                   ? as_text(run, timing)
                                   : as_record(run, timing, file, arguments.format == report::Format::jsonl));
  run.commit();
  return success;
}

}  // namespace softlock::cli
