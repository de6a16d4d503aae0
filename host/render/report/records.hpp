#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "host/io/formats/output.hpp"
#include "host/io/formats/writers.hpp"
#include "softlock/files.hpp"

namespace softlock::report {

enum class Format : std::uint8_t { text, jsonl, csv, sarif, github };

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// The text that a valid JSON string stands for.
std::string from_json_string(std::string_view json);

/// Text as one field of CSV.
std::string csv_field(std::string_view text);

/// A JSON list of names that need no escapes, as those of rules do not.
std::string json_names(const std::vector<std::string_view>& names);

/// A path as a CSV field that no spreadsheet takes for a formula.
std::string csv_path(const std::string& path);

/// Writes a line of JSON or CSV for each level.
class RecordWriter {
 public:
  RecordWriter(io::Output& output, Format format, Legend legend, MetricSet metrics);

  /// `metrics` is read only if the records have them.
  void write(const Chunk& chunk, std::span<const Verdict> verdicts, std::span<const Metrics> metrics);

 private:
  /// The fields between the level's index and its metrics.
  [[nodiscard]] std::string outcome(Verdict verdict, const Metrics& metrics,
                                    const std::string& why_invalid) const;
  void write_metrics(const Metrics& metrics, bool valid);

  io::Output& output_;
  Format format_;
  Legend legend_;
  std::vector<NamedMetric> metrics_;
  std::string line_;
  std::string opening_;                                ///< All that comes before the index.
  std::array<std::string, 1 << 12> decided_outcomes_;  ///< By broken rules, made on first use.
};

/// An array of Verdict records: see docs/formats.md.
io::NpyWriter verdict_array(io::Output& output);

}  // namespace softlock::report
