// Works out all of an explanation but its words.
#pragma once

#include "host/analysis/explain/fault.hpp"
#include "softlock/explain.hpp"

namespace softlock::detail {

/// Fills in an explanation that has its verdict on `rules`, but for its causes. Returns the fault behind each
/// broken rule, in the order of their bits. The validator is for one thread, and asks for no house rule.
std::vector<Fault> diagnose(Validator& validator, Rules rules, const Batch& batch, Level level,
                            Explanation& result);

}  // namespace softlock::detail
