// Works out all of an explanation but its words.
#pragma once

#include "host/analysis/explain/same_fault.hpp"
#include "softlock/explain.hpp"

namespace softlock::detail {

/// `result` must have its verdict on `rules`. This fills in the rest, except the causes. Returns the fault
/// behind each broken rule, in the order of their bits. The validator is for one thread, and asks for no
/// house rule.
std::vector<Diagnosed> diagnose(Validator& validator, Rules rules, const Batch& batch, Level level,
                                Explanation& result);

/// The same faults, without the work of the metrics, the zones and a win.
std::vector<Diagnosed> find_faults(Validator& validator, Rules broken, const Batch& batch, Level level);

}  // namespace softlock::detail
