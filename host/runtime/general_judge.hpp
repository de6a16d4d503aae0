#pragma once

#include "host/runtime/pipeline.hpp"

namespace softlock::detail {

/// Runs judge_zones(), with as much storage as it turns out to need. The build names the variant.
void SOFTLOCK_JUDGE(const Sites<int>& sites, const Job& job, Buffer& storage, Finding& finding);
void SOFTLOCK_JUDGE(const NodeList& nodes, const Job& job, Buffer& storage, Finding& finding);

}  // namespace softlock::detail
