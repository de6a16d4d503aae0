#include "host/cli/run.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "host/io/formats/paths.hpp"
#include "host/io/formats/strings.hpp"
#include "host/render/report/annotations.hpp"
#include "host/render/report/progress.hpp"
#include "host/runtime/rules.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::cli {
namespace {

std::vector<std::string> inputs_of(const CheckArguments& arguments) {
  std::vector<std::string> inputs = arguments.files;
  const std::vector<Preset> known = presets();
  if (std::ranges::find(known, arguments.legend, &Preset::name) == known.end())
    inputs.push_back(arguments.legend);
  return inputs;
}

Legend legend_of(const CheckArguments& arguments) {
  Legend legend = load_legend(arguments.legend);
  const bool gains_a_goal = !arguments.reading.goals.empty() && detail::only_collects(legend);
  if (!arguments.goal_edge && !gains_a_goal) return legend;
  LegendSpec spec = legend.spec();
  // With placed goals any edge will do: it serves only a level that has no goal.
  spec.movement.goal = arguments.goal_edge.value_or(Movement::Edge::east);
  return Legend(std::move(spec));
}

/// Throws if a list of metrics has been taken for a file, since a space parted it from --metrics.
MetricSet metrics_of(const CheckArguments& arguments, const Legend& legend) {
  if (!arguments.metrics) return 0;
  for (const std::string& file : arguments.files) {
    std::error_code ignored;
    if (*arguments.metrics != "default" || std::filesystem::exists(io::path_of(file), ignored)) continue;
    try {
      std::ignore = parse_metrics(file, legend);
    } catch (const Error&) {
      continue;
    }
    throw Error(ErrorCode::bad_option, ("there is no file " + io::in_quotes(file))
                                           .append("; to name metrics, write --metrics=")
                                           .append(file));
  }
  return parse_metrics(*arguments.metrics, legend);
}

Options options_of(const CheckArguments& arguments, const Legend& legend) {
  Options options = arguments.options;
  options.rules = parse_rules(arguments.rules, legend);
  return Validator(legend, options).options();
}

}  // namespace

void complain(std::string_view message) {
  report::Progress::clear();
  std::fputs(("softlock: " + io::printable(message) + "\n").c_str(), stderr);
}

void print(std::string_view text) {
  io::Output output(STDOUT_FILENO);
  output.write(text);
  output.finish();
}

Run::Run(const CheckArguments& arguments)
    : arguments_(arguments),
      legend_(legend_of(arguments)),
      options_(options_of(arguments, legend_)),
      asked_(metrics_of(arguments, legend_)),
      outputs_(inputs_of(arguments)),
      metrics_(asked_ == 0 && arguments.report ? metric::defaults : asked_, legend_) {
  if (arguments.verdicts)
    verdicts_.emplace(report::verdict_array(outputs_.open("--verdicts", *arguments.verdicts)));
  page_ = outputs_.open_if_given("--report", arguments.report);
}

void Run::judge(LevelReader& reader, const ChunkSink& also) {
  std::optional<report::RecordWriter> records;
  if (arguments_.format == report::Format::jsonl || arguments_.format == report::Format::csv)
    records.emplace(outputs_.report(), arguments_.format, legend_, asked_);
  const bool as_text = arguments_.format == report::Format::text;
  if (as_text) {
    const auto annotator = std::make_shared<report::Annotator>(legend_, options_, arguments_.files);
    tally_.tell_causes = [annotator](const Chunk& chunk, std::size_t index, Verdict verdict) {
      return annotator->as_lines(chunk, index, verdict);
    };
  }
  report::Progress progress(!outputs_.shown_on_terminal() && (as_text || !outputs_.report().is_terminal()));
  const auto sink = [&](const Chunk& chunk, std::span<const Verdict> verdicts,
                        std::span<const Metrics> metrics = {}) {
    add(chunk, verdicts);
    if (page_ != nullptr || !records) metrics_.add(verdicts, metrics);
    if (page_ != nullptr) failures_.add(chunk, verdicts);
    if (records) records->write(chunk, verdicts, metrics);
    if (also) also(chunk, verdicts);
    if (chunk.source->live) outputs_.flush();
    const auto files = static_cast<double>(arguments_.files.size());
    const auto share = [&] { return (static_cast<double>(tally_.files - 1) + *chunk.progress) / files; };
    progress.show(tally_.levels(), chunk.progress ? std::optional(share()) : std::nullopt);
  };
  if (metrics_.asked != 0) return measure_levels(reader, legend_, options_, sink, metrics_.asked);
  check_levels(reader, legend_, options_, sink);
}

void Run::add(const Chunk& chunk, std::span<const Verdict> verdicts) {
  if (chunk.first == 0) files_with_levels_.insert(chunk.source->name);
  tally_.add(chunk, verdicts, legend_);
  if (verdicts_) verdicts_->append(verdicts);
}

void Run::commit() {
  if (verdicts_) verdicts_->finish();
  if (page_ != nullptr)
    page_->write(report::html_page(Validator(legend_, options_), tally_, metrics_, failures_));
  outputs_.commit();
}

void Run::summarise(const std::string& postscript) {
  if (arguments_.format == report::Format::text && tally_.files > 0) {
    const std::string metrics = arguments_.metrics ? metrics_.summarise() : "";
    outputs_.report().write(report::summarise(tally_, legend_, options_) + metrics + postscript);
  }
}

void Run::conclude() {
  outputs_.report().flush();
  name_first_invalid();
}

void Run::add_empty_files() {
  for (const std::string& file : arguments_.files) {
    if (files_with_levels_.contains(file)) continue;
    complain("warning: " + io::input_name(file) + " holds no levels");
    if (tally_.files++ == 0) tally_.first_file = io::input_name(file);
  }
}

void Run::name_first_invalid() const {
  if (tally_.invalid == 0) return;
  const std::string how_many = tally_.invalid == 1
                                   ? "invalid level: "
                                   : io::with_commas(tally_.invalid) + " invalid levels; the first is ";
  complain(how_many + tally_.first_invalid);
  if (tally_.invalid == tally_.levels() && arguments_.legend == "builtin" &&
      (tally_.first_invalid.find("unknown") != std::string::npos ||
       tally_.first_invalid.find("no role") != std::string::npos)) {
    complain(
        "no level fits the built-in legend; --legend FILE|PRESET says what your tiles mean, and 'softlock "
        "init' starts one");
  }
}

}  // namespace softlock::cli
