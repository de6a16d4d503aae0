// An explanation's suggested fix, in words.
#pragma once

#include "softlock/explain.hpp"

namespace softlock::draw {

/// Whether it breaks a rule, and is small and sparse enough for the many verdicts of a repair to be quick.
bool is_worth_fixing(const Explanation& explanation);

/// The edits of its fix, or none.
inline std::span<const Edit> edits_of(const Explanation& explanation) {
  return explanation.fix ? std::span(explanation.fix->edits) : std::span<const Edit>();
}

inline Place target_of(const Edit& edit) { return {edit.row, edit.column}; }
inline Place source_of(const Edit& edit) { return {edit.from_row, edit.from_column}; }

/// "Suggested fix: 2 edits, the fewest possible", or why there is none. It is empty if no rule is broken.
std::string fix_heading(const Explanation& explanation);

/// "Move the key 'a' from row 0, column 6 to row 0, column 2."
std::string sentence_for(const Edit& edit, const Explanation& explanation);

inline constexpr std::size_t most_edits_listed = 20;

/// A sentence for each of the first edits, numbered if there are several, and a count of the rest.
std::vector<std::string> fix_lines(const Explanation& explanation);

/// The level with its fix made, and nothing known about it.
Explanation with_fix_made(const Explanation& explanation);

}  // namespace softlock::draw
