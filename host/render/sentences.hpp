// Puts faults into words.
#pragma once

#include "host/analysis/explain/fault.hpp"
#include "softlock/explain.hpp"

namespace softlock::detail {

Cause tell(const Fault& fault, Rules rule, const Level& level, const Legend& legend, const Caption& caption);

}  // namespace softlock::detail
