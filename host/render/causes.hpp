// The cheaper parts of an explanation.
#pragma once

#include "host/io/formats/strings.hpp"
#include "softlock/explain.hpp"

namespace softlock::detail {

/// As Explanation::causes, for a batch of one level that has this verdict. The validator is for one thread,
/// and asks for rule::all.
std::vector<Cause> find_causes(Validator& validator, const Batch& level, Verdict verdict,
                               const Caption& caption);

/// As explain(), for a batch of one level, but it looks for no fix.
Explanation explain_verdict(const Validator& validator, const Batch& one, Caption caption);

/// Calls `tell(cause, rules)` once for each fault, with the names of all the rules that it breaks:
/// "downstream, unwinnable".
template <class AnyCause, class Tell>
void for_each_fault(const std::vector<AnyCause>& causes, const Legend& legend, Tell tell) {
  for (const AnyCause& cause : causes) {
    if (cause.same_as != 0) continue;
    Rules rules = cause.rule;
    for (const AnyCause& other : causes) rules |= other.same_as == cause.rule ? other.rule : 0;
    tell(cause, io::join(legend.names_of(rules), ", "));
  }
}

}  // namespace softlock::detail
