// Holding validators to the reference, and to each other.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "softlock/validator.hpp"
#include "tests/support/levels.hpp"

namespace softlock {
std::ostream& operator<<(std::ostream& out, const Verdict& verdict);
}

namespace softlock::test {

/// Something that gives verdicts: a back end, or another way to drive one.
struct Subject {
  std::string name;
  std::function<std::vector<Verdict>(const Legend&, Options, const Batch&)> check;
};

/// What the comparisons below put to the test. Each test program that uses them defines this.
const std::vector<Subject>& subjects();

/// A subject for each back end that runs on this machine.
std::vector<Subject> available_backends();

/// The names of the rules with spaces between, or "-".
std::string names_of(Rules rules);

/// What comparisons have covered, so that a test can tell that it proved something.
struct Tally {
  int levels = 0;
  int too_big = 0;    ///< Levels on which the reference gave up some rule.
  int undecided = 0;  ///< Levels on which the subjects gave up a rule that the reference settled.
  Rules seen_broken = 0;
  Rules seen_held = 0;

  Tally& operator+=(const Tally& more);
};

/// Expects that every subject, asked for all rules, the defaults, each one alone and a few mixtures, gives
/// the same verdicts, and that whatever they decide is what the reference finds. A failure shows one level,
/// shrunk.
Tally expect_right(const LegendSpec& legend, const Grids& levels, std::uint32_t budget = default_budget);

/// Expects that nearly every level was settled by both sides.
void expect_settled(const Tally& tally);

/// Expects these verdicts (for all rules) of every subject, for a batch that holds these levels.
void expect_verdicts(const Legend& legend, const Grids& levels, const Batch& batch,
                     const std::vector<Verdict>& expected, const Options& options = {.rules = rule::all});

/// The first subject's verdicts on plainly stored levels.
std::vector<Verdict> verdicts_of(const Legend& legend, const Grids& levels,
                                 Options options = {.rules = rule::all});

}  // namespace softlock::test
