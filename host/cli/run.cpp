#include "host/cli/run.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "host/formats/strings.hpp"
#include "host/report/progress.hpp"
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
      legend_(load_legend(arguments.legend)),
      options_(Validator(legend_, arguments.options).options()),
      outputs_(inputs_of(arguments)) {
  if (arguments.verdicts)
    verdicts_.emplace(report::verdict_array(outputs_.open("--verdicts", *arguments.verdicts)));
}

void Run::judge(LevelReader& reader, const ChunkSink& also) {
  std::optional<report::RecordWriter> records;
  if (arguments_.format != report::Format::text)
    records.emplace(outputs_.report(), arguments_.format, legend_);
  report::Progress progress(!outputs_.shown_on_terminal() && !(records && outputs_.report().is_terminal()));
  check_levels(reader, legend_, options_, [&](const Chunk& chunk, std::span<const Verdict> verdicts) {
    add(chunk, verdicts);
    if (records) records->write(chunk, verdicts);
    if (also) also(chunk, verdicts);
    if (chunk.source->live) outputs_.flush();
    const auto files = static_cast<double>(arguments_.files.size());
    const auto share = [&] { return (static_cast<double>(tally_.files - 1) + *chunk.progress) / files; };
    progress.show(tally_.levels(), chunk.progress ? std::optional(share()) : std::nullopt);
  });
}

void Run::add(const Chunk& chunk, std::span<const Verdict> verdicts) {
  tally_.add(chunk, verdicts, legend_);
  if (verdicts_) verdicts_->append(verdicts);
}

void Run::commit() {
  if (verdicts_) verdicts_->finish();
  outputs_.commit();
}

void Run::conclude(const std::string& postscript) {
  if (arguments_.format == report::Format::text && tally_.levels() > 0) {
    outputs_.report().write(report::summarise(tally_, options_) + postscript);
  }
  outputs_.report().flush();
  name_first_invalid();
}

void Run::name_first_invalid() const {
  if (tally_.invalid == 0) return;
  const std::string how_many = tally_.invalid == 1
                                   ? "invalid level: "
                                   : io::with_commas(tally_.invalid) + " invalid levels; the first is ";
  complain(how_many + tally_.first_invalid);
  if (tally_.invalid == tally_.levels() && arguments_.legend == "builtin") {
    complain(
        "no level fits the built-in legend; --legend FILE|PRESET says what your tiles mean, and 'softlock "
        "init' starts one");
  }
}

}  // namespace softlock::cli
