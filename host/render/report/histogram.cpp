#include "host/render/report/histogram.hpp"

#include <cmath>

#include "host/io/formats/strings.hpp"
#include "host/render/report/tally.hpp"

namespace softlock::report {

void Histogram::add(double value) {
  least = count == 0 ? value : std::min(least, value);
  most = std::max(most, value);
  sum += value;
  ++count;
  const auto whole = static_cast<std::uint64_t>(is_share ? value * 20 + 1e-9 : value);
  for (; whole >> log_width >= bin_count; ++log_width) {
    for (std::size_t bin = 0; bin < bin_count; ++bin)
      bins[bin] = bin < bin_count / 2 ? bins[2 * bin] + bins[2 * bin + 1] : 0;
  }
  ++bins[whole >> log_width];
}

std::string Histogram::bin_name(std::size_t bin) const {
  if (is_share) return bin == 20 ? "100%" : std::to_string(bin * 5) + "-" + std::to_string(bin * 5 + 5) + "%";
  const std::string first = io::with_commas(bin << log_width);
  return log_width == 0 ? first : first + "-" + io::with_commas(((bin + 1) << log_width) - 1);
}

std::string Histogram::value_name(double value) const {
  if (count == 0) return "-";
  if (is_share) return io::with_decimals(value, 3);
  return value == std::floor(value) ? io::with_commas(static_cast<std::uint64_t>(value))
                                    : io::with_decimals(value, 1);
}

MetricTally::MetricTally(MetricSet set, const Legend& legend) : asked(set) {
  for (const auto [bit, name] : each_metric(set, legend))
    metrics.push_back({std::string(name), bit, bit == metric::progress});
}

void MetricTally::add(std::span<const Verdict> verdicts, std::span<const Metrics> measured) {
  for (Histogram& histogram : metrics) {
    for (std::size_t i = 0; i < measured.size(); ++i) {
      if (verdicts[i].status != Status::judged) continue;
      if (const double value = value_of(measured[i], histogram.bit); value >= 0) histogram.add(value);
      histogram.undecided += (measured[i].undecided & histogram.bit) != 0 ? 1 : 0;
    }
  }
}

std::string MetricTally::summarise() const {
  std::size_t width = 12;
  for (const Histogram& metric : metrics) width = std::max(width, metric.name.size());
  const auto row = [&](std::string name, const std::vector<std::string>& cells) {
    name.resize(width, ' ');
    for (const std::string& cell : cells) name.append(" ").append(right_aligned(cell, 10));
    return "  " + name + "\n";
  };
  std::string table(1, '\n');
  table += row("metric", {"levels", "least", "mean", "most", "undecided"});
  for (const Histogram& metric : metrics) {
    table += row(metric.name, {io::with_commas(metric.count), metric.value_name(metric.least),
                               metric.value_name(metric.sum / static_cast<double>(metric.count)),
                               metric.value_name(metric.most), io::with_commas(metric.undecided)});
  }
  return table;
}

}  // namespace softlock::report
