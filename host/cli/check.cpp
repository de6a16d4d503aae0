#include "host/cli/run.hpp"
#include "host/io/formats/floors.hpp"
#include "host/render/report/ci_log.hpp"
#include "softlock/rooms.hpp"

namespace softlock::cli {
namespace {

/// What to try when the levels of an editor lack what a game may well set in code.
std::string advice_for(const Source& source, Rules broken, const ReadOptions& reading) {
  if ((broken & (rule::start | rule::goal)) == 0) return {};
  const std::string placing =
      "\nIf the game sets its start or goal in code, give them with --start X,Y and --goal X,Y.\n";
  const bool may_join =
      (source.format == FileFormat::ldtk || source.name.ends_with(".world")) && !reading.join_worlds;
  return may_join ? placing + "If its levels adjoin, --join reads them as one world.\n" : placing;
}

}  // namespace

ExitCode check(const CheckArguments& arguments) {
  Run run(arguments);
  std::vector<std::string> errors;
  const auto reader = open_levels(
      arguments.files, run.legend(),
      [&](const Error& error) {
        complain(error.what());
        errors.emplace_back(error.what());
      },
      arguments.reading);
  const bool as_floors = io::joins_floors(run.legend(), arguments.reading);
  if (arguments.reading.join_worlds && !as_floors && arguments.files.size() > 1)
    complain("warning: the legend has no stairs or teleports to join files by, so each is judged alone");
  const auto log = report::open_ci_log(arguments.format, run.outputs().report(), run.legend(), run.options(),
                                       arguments.files);
  std::string advice;
  run.judge(*reader, [&](const Chunk& chunk, std::span<const Verdict> verdicts) {
    if (log) log->write(chunk, verdicts);
    if (!room_graphs(chunk).empty()) return;
    if (chunk.labels.empty() && chunk.source->format != FileFormat::movingai) return;
    for (const Verdict verdict : verdicts) {
      if (advice.empty()) advice = advice_for(*chunk.source, verdict.broken, arguments.reading);
    }
  });
  const bool unreadable = !errors.empty();
  if (!unreadable && !as_floors) run.add_empty_files();
  if (log) log->finish(run.tally(), errors);
  run.summarise(advice);
  // The rows of --verdicts would not match the levels.
  if (!unreadable) run.commit();
  run.conclude();
  if (unreadable && arguments.verdicts)
    complain("--verdicts was not written, since a file could not be read");
  if (unreadable && arguments.report) complain("--report was not written, since a file could not be read");

  if (unreadable || run.tally().invalid > 0) return trouble;
  return run.tally().passed == run.tally().levels() ? success : some_level_fails;
}

}  // namespace softlock::cli
