#include "host/render/report/tally.hpp"

#include <algorithm>
#include <bit>

#include "host/io/formats/strings.hpp"

namespace softlock::report {
namespace {

using io::with_commas;

constexpr std::size_t failures_shown = 5;

std::string describe_failure(const Chunk& chunk, std::size_t index, Verdict verdict, const Legend& legend) {
  std::vector<std::string> parts;
  if (verdict.broken != 0) parts.push_back("breaks " + io::join(legend.names_of(verdict.broken), ", "));
  if (verdict.undecided != 0)
    parts.push_back("undecided on " + io::join(legend.names_of(verdict.undecided), ", "));
  std::string text = level_name(chunk, index);
  if (!chunk.blocks.empty()) text += ", line " + std::to_string(chunk.blocks[index].line);
  return text + ": " + io::join(parts, "; ");
}

/// Adds one to the count of each rule in the set, without a branch that depends on the built-in ones.
void count_rules(Rules rules, RuleCounts& counts) {
  for (std::size_t bit = 0; bit < rule_names.size(); ++bit) counts[bit] += (rules >> bit) & 1U;
  for (rules &= rule::house; rules != 0; rules &= rules - 1) ++counts[std::countr_zero(rules)];
}

std::string rule_table(const Tally& tally, const Legend& legend, Rules rules) {
  std::size_t name_width = 12;
  for (const std::string_view name : legend.names_of(rules)) name_width = std::max(name_width, name.size());
  const std::size_t width = std::max<std::size_t>(with_commas(tally.levels()).size(), 9) + 2;
  const auto row = [&](std::string name, std::string_view broken, std::string_view undecided) {
    name.resize(name_width, ' ');
    return "  " + name + right_aligned(broken, width) + right_aligned(undecided, width) + "\n";
  };
  std::string table = row("rule", "broken", "undecided");
  for (; rules != 0; rules &= rules - 1) {
    const int bit = std::countr_zero(rules);
    table += row(std::string(legend.names_of(rules).front()), with_commas(tally.broken_by_rule[bit]),
                 with_commas(tally.undecided_by_rule[bit]));
  }
  return table;
}

}  // namespace

std::string level_name(const Chunk& chunk, std::size_t index) {
  constexpr std::size_t longest_title = 100;
  std::string name = io::input_name(chunk.source->name) + ": level " + std::to_string(chunk.first + index);
  const std::string_view title = chunk.title(index);
  if (!title.empty()) {
    name.append(" (")
        .append(io::clipped(title, longest_title))
        .append(title.size() > longest_title ? "...)" : ")");
  }
  return io::printable(name);
}

std::string right_aligned(std::string_view text, std::size_t width) {
  return std::string(width - std::min(width, text.size()), ' ').append(text);
}

std::string Tally::where() const {
  return files == 1 ? io::printable(first_file) : io::counted(files, "file");
}

std::string Tally::totals() const {
  return with_commas(passed) + " passed, " + with_commas(failed) + " failed, " + with_commas(undecided) +
         " undecided, " + with_commas(invalid) + " invalid";
}

void Tally::add(const Chunk& chunk, std::span<const Verdict> verdicts, const Legend& legend) {
  if (chunk.first == 0 && files++ == 0) first_file = io::input_name(chunk.source->name);
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    const Verdict verdict = verdicts[i];
    if (verdict.status != Status::judged) {
      if (invalid++ == 0) first_invalid = level_name(chunk, i) + ", " + chunk.why_invalid(i, legend);
      continue;
    }
    count_rules(verdict.broken, broken_by_rule);
    failed += verdict.broken != 0 ? 1 : 0;
    passed += (verdict.broken | verdict.undecided) == 0 ? 1 : 0;
    if (verdict.undecided != 0) {
      count_rules(verdict.undecided, undecided_by_rule);
      undecided += verdict.broken == 0 ? 1 : 0;
    }
    if (first_failures.size() < failures_shown && !verdict.passed()) {
      first_failures.push_back(describe_failure(chunk, i, verdict, legend));
      if (tell_causes) first_failures.back() += tell_causes(chunk, i, verdict);
    }
  }
}

std::string summarise(const Tally& tally, const Legend& legend, const Options& options) {
  std::string text = io::counted(tally.levels(), "level") + " in " + tally.where() + ": " + tally.totals() +
                     "\n\n" + rule_table(tally, legend, options.rules);
  if (!tally.first_failures.empty()) {
    text += tally.failed + tally.undecided > tally.first_failures.size() ? "\nFirst failures:\n"
                                                                         : "\nFailures:\n";
    for (const std::string& failure : tally.first_failures) text.append("  ").append(failure).append("\n");
  }
  if (tally.undecided > 0) {
    text += "\nUndecided levels outran the search budget of " + with_commas(options.budget) +
            " and do not pass. A larger --budget may settle them.\n";
  }
  return text;
}

}  // namespace softlock::report
