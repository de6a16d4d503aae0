#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "softlock/files.hpp"

namespace softlock::report {

/// "levels.txt: level 3 (its title)".
std::string level_name(const Chunk& chunk, std::size_t index);

std::string right_aligned(std::string_view text, std::size_t width);

/// A count for each bit of Rules.
using RuleCounts = std::array<std::uint64_t, rule_names.size() + max_house_rules>;

/// The totals of a run. Every level is in exactly one of the four counts.
struct Tally {
  std::uint64_t passed = 0;
  std::uint64_t failed = 0;     ///< Broke a rule.
  std::uint64_t undecided = 0;  ///< Broke none, but left one undecided.
  std::uint64_t invalid = 0;

  RuleCounts broken_by_rule{};
  RuleCounts undecided_by_rule{};
  std::uint64_t files = 0;
  std::string first_file;
  std::vector<std::string> first_failures;  ///< A line each, for a few failed or undecided levels.
  std::string first_invalid;                ///< Its file, place and cause.

  /// If it is set, it gives the lines that go under each of `first_failures`.
  std::function<std::string(const Chunk&, std::size_t, Verdict)> tell_causes;

  void add(const Chunk& chunk, std::span<const Verdict> verdicts, const Legend& legend);
  [[nodiscard]] std::uint64_t levels() const { return passed + failed + undecided + invalid; }

  /// The file's name, or how many there were.
  [[nodiscard]] std::string where() const;

  /// "2 passed, 4 failed, 0 undecided, 0 invalid".
  [[nodiscard]] std::string totals() const;
};

/// The report for people.
std::string summarise(const Tally& tally, const Legend& legend, const Options& options);

}  // namespace softlock::report
