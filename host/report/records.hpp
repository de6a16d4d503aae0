#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "host/formats/output.hpp"
#include "host/formats/writers.hpp"
#include "softlock/files.hpp"

namespace softlock::report {

enum class Format : std::uint8_t { text, jsonl, csv };

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// A JSON list of the rules' names.
std::string json_rules(Rules rules);

/// A path as a CSV field that no spreadsheet takes for a formula.
std::string csv_path(const std::string& path);

/// Writes a line of JSON or CSV for each level.
class RecordWriter {
 public:
  RecordWriter(io::Output& output, Format format, Legend legend);
  void write(const Chunk& chunk, std::span<const Verdict> verdicts);

 private:
  /// All of a record that follows the level's index.
  [[nodiscard]] std::string ending(Verdict verdict, const std::string& why_invalid) const;

  io::Output& output_;
  Format format_;
  Legend legend_;
  std::string opening_;                                     ///< All that comes before the index.
  std::array<std::string, rule::all + 1> decided_endings_;  ///< By broken rules, made on first use.
};

/// An array of Verdict records: see docs/formats.md.
io::NpyWriter verdict_array(io::Output& output);

}  // namespace softlock::report
