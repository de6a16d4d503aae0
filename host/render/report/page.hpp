#pragma once

#include "host/render/report/histogram.hpp"
#include "host/render/report/sample.hpp"
#include "host/render/report/tally.hpp"

namespace softlock::report {

/// One HTML page about a run, with no script and no other file. The validator has the run's legend and
/// options.
std::string html_page(const Validator& validator, const Tally& tally, const MetricTally& metrics,
                      const FailureSample& failures);

}  // namespace softlock::report
