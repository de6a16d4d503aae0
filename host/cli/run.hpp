#pragma once

#include <optional>
#include <set>
#include <span>

#include "host/cli/commands.hpp"
#include "host/cli/outputs.hpp"
#include "host/render/report/page.hpp"

namespace softlock::cli {

/// What check, filter and bench all do with verdicts: count them, and write those that were asked for.
class Run {
 public:
  explicit Run(const CheckArguments& arguments);

  [[nodiscard]] const Legend& legend() const { return legend_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] MetricSet asked_metrics() const { return asked_; }
  [[nodiscard]] const report::Tally& tally() const { return tally_; }
  Outputs& outputs() { return outputs_; }

  /// Judges every level, showing progress and writing the records of --format. Open other outputs first.
  void judge(LevelReader& reader, const ChunkSink& also = {});

  /// Counts verdicts and adds them to --verdicts.
  void add(const Chunk& chunk, std::span<const Verdict> verdicts);

  /// Warns of each file that was read to its end and gave no level, and counts it.
  void add_empty_files();

  /// Adds the summary and `postscript` to the report, if the format is text. Call it before commit().
  void summarise(const std::string& postscript = {});

  /// Sends the report, and gives the output files their names. Without this call, none is left behind.
  void commit();

  /// Sends the report, and names the first invalid level.
  void conclude();

  void name_first_invalid() const;

 private:
  const CheckArguments& arguments_;
  Legend legend_;
  Options options_;
  MetricSet asked_;  ///< By --metrics.
  Outputs outputs_;
  std::optional<io::NpyWriter> verdicts_;
  io::Output* page_ = nullptr;
  std::set<std::string> files_with_levels_;
  report::Tally tally_;
  report::MetricTally metrics_;
  report::FailureSample failures_;
};

}  // namespace softlock::cli
