#include "host/cli/repair.hpp"

#include <filesystem>

#include "host/analysis/repair/repairer.hpp"
#include "host/cli/copy.hpp"
#include "host/cli/repair_log.hpp"
#include "host/cli/rewrite.hpp"
#include "host/cli/run.hpp"
#include "host/cli/splicer.hpp"
#include "host/io/formats/floors.hpp"
#include "host/io/formats/strings.hpp"
#include "host/render/report/progress.hpp"
#include "softlock/rooms.hpp"

namespace softlock::cli {
namespace {

std::vector<Repair> repair_chunk(Validator& validator, const Chunk& chunk) {
  if (!room_graphs(chunk).empty()) {
    throw Error(ErrorCode::bad_file,
                io::input_name(chunk.source->name) +
                    ": a room graph has no tiles to repair; 'softlock explain' says why it fails");
  }
  std::vector<Repair> repairs(chunk.count);
  std::span<Repair> rest = repairs;
  for (const Batch& batch : chunk.batches) {
    validator.repair(batch, rest.first(shape_of(batch).count));
    rest = rest.subspan(shape_of(batch).count);
  }
  return repairs;
}

/// The level's bytes with its edits made, if it has any. A repair that its file cannot hold is none.
std::optional<std::string> edited_bytes(const Chunk& chunk, std::size_t index, Repair& repair,
                                        const Legend& legend, const ReadOptions& reading) {
  if (repair.edits.empty()) return std::nullopt;
  std::optional<std::string> bytes = rewritten(chunk, index, repair, legend, reading);
  if (!bytes) repair = {repair.before};
  return bytes;
}

void write_array(io::LevelWriter& writer, const Chunk& chunk, std::size_t index,
                 const std::optional<std::string>& bytes) {
  if (!bytes) return writer.write(chunk, index, 1);
  Chunk edited;
  edited.source = chunk.source;
  edited.count = 1;
  edited.stored.assign(bytes->begin(), bytes->end());
  edited.array_bytes = bytes->size();
  writer.write(edited, 0, 1);
}

}  // namespace

ExitCode repair(const CheckArguments& arguments, const std::optional<std::string>& path) {
  Run run(arguments);
  const ReadOptions& reading = arguments.reading;
  Validator validator(
      detail::with_fixed_ends(run.legend(), reading.start.has_value(), !reading.goals.empty()),
      run.options());
  const bool as_floors = io::joins_floors(run.legend(), reading);
  if (arguments.files.size() > 1 && !as_floors) {
    throw Error(ErrorCode::bad_option,
                "repair takes one file, or with --join the floors of one level that has stairs or teleports");
  }
  Splicer splicer;
  const auto reader = as_floors ? open_levels(arguments.files, run.legend(), {}, reading)
                                : splicer.open(io::Input(arguments.files.front()), run.legend(), reading);
  Chunk chunk;
  bool more = reader->read(chunk);
  if (!chunk.source)
    throw Error(ErrorCode::bad_file, io::input_name(arguments.files.front()) + ": it holds no level");

  io::Output* output = is_map(chunk) ? nullptr : run.outputs().open_if_given("--output", path);
  if (path && output == nullptr)
    complain("warning: a map or a joined level is not rewritten, so " + *path +
             " was not written; make these edits in the editor");
  if (output == nullptr) splicer.stop();
  splicer.sink = [&](std::string_view bytes) { output->write(bytes); };
  std::unique_ptr<io::LevelWriter> writer;
  if (output != nullptr) {
    warn_of_misleading_name(*output, chunk.source->format);
    if (!splicer.active) writer = io::write_like(chunk.source, *output, io::Copy::whole);
  }
  if (writer && chunk.source->format == FileFormat::npz) {
    const std::string& input = arguments.files.front();
    if (std::error_code ignored; input != "-" && std::filesystem::is_regular_file(input, ignored)) {
      writer->keep_other_arrays(input);
    } else {
      complain("warning: an .npz that comes through a pipe keeps only its arrays of levels");
    }
  }
  RepairLog log(run.outputs().report(), arguments.format, run.legend(), output == nullptr);
  report::Progress progress(!run.outputs().shown_on_terminal() && !run.outputs().report().is_terminal());
  for (; more; more = reader->read(chunk)) {
    std::vector<Repair> repairs = repair_chunk(validator, chunk);
    std::vector<Verdict> verdicts;
    for (std::size_t i = 0; i < chunk.count; ++i) {
      if (output != nullptr) {
        const std::optional<std::string> bytes = edited_bytes(chunk, i, repairs[i], run.legend(), reading);
        writer ? write_array(*writer, chunk, i, bytes) : splicer.write(chunk, i, bytes);
      }
      log.add(chunk, i, repairs[i]);
      verdicts.push_back(repairs[i].before);
    }
    run.add(chunk, verdicts);
    if (chunk.source->live) run.outputs().flush();
    progress.show(run.tally().levels(), chunk.progress);
  }
  report::Progress::clear();
  if (run.tally().levels() == 0) run.add_empty_files();
  if (run.tally().levels() != 0 && run.tally().invalid == run.tally().levels()) {
    log.finish({});
    run.conclude();
    if (output != nullptr) complain("no level is valid, so no file was written");
    return trouble;
  }
  if (writer) writer->finish();
  if (splicer.active) splicer.finish();
  log.finish(output != nullptr ? output->name() : "");
  run.commit();
  run.conclude();
  return run.tally().invalid > 0 ? trouble : log.all_pass() ? success : some_level_fails;
}

}  // namespace softlock::cli
