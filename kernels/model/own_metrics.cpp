// The names of metrics, and the checks on those that a legend defines.
#include "kernels/model/own_metrics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/model/house_rules.hpp"
#include "kernels/model/name_list.hpp"
#include "kernels/model/traits.hpp"
#include "softlock/metrics.hpp"

namespace softlock {
namespace detail {
namespace {

/// Names that a metric cannot have: those of sets of metrics, and of a record's other fields.
constexpr std::string_view other_names[] = {"all",  "default", "own",       "file",    "level",
                                            "pass", "broken",  "undecided", "invalid", "cause"};

void check_metric(const LegendSpec& spec, size_t index) {
  using Kind = OwnMetric::Kind;
  const OwnMetric& own = spec.metrics[index];
  const std::string subject = "the metric '" + own.name + "'";
  const auto require = [&](bool holds, const char* cause) {
    if (!holds) throw Error(ErrorCode::bad_legend, subject + " " + cause);
  };
  require(is_plain_name(own.name), "needs a name of ASCII letters, digits, '_' and '-', such as key-door");
  require(std::ranges::count(metric_names, own.name) + std::ranges::count(other_names, own.name) == 0,
          "has a built-in name; give it another");
  require(std::ranges::count(spec.metrics, own.name, &OwnMetric::name) == 1, "is defined twice");
  const bool distance = own.kind == Kind::distance;
  require(!distance || !(own.tiles.empty() || own.to.empty()), "needs tiles in both 'from' and 'to'");
  require(own.kind != Kind::count || !own.tiles.empty(), "counts no tiles");
  require((own.kind == Kind::sum) != own.sum.empty(), "must be a sum of some metrics, or have no 'sum'");
  require(distance || (own.to.empty() && !own.first && own.none == -1),
          "is no distance, so it takes no 'to', 'first' or 'none'");
  require(distance || own.kind == Kind::regions || own.walls.empty(),
          "is neither regions nor a distance, so it takes no 'walls'");
  require(distance || own.kind == Kind::count || own.tiles.empty(),
          "takes no tiles to count or to start from");
  const auto is_earlier = [&](size_t other) { return other < index; };
  require(std::ranges::all_of(own.sum, is_earlier) &&
              std::ranges::all_of(own.when, is_earlier, &OwnMetric::Condition::metric),
          "may use only the metrics that are defined before it");
  for (const OwnMetric::Condition& condition : own.when)
    require(condition.least <= condition.most, "has a condition whose least value is above its greatest");
  check_own_tiles(spec, own, subject, ErrorCode::bad_legend);
}

}  // namespace

void check_own_tiles(const LegendSpec& spec, const OwnMetric& own, const std::string& subject,
                     ErrorCode code) {
  std::set<std::string> walls;
  try {
    check_named_tiles(spec, subject, as_rule(own.tiles), [](const std::string&, const Tile&) {});
    check_named_tiles(spec, subject, as_rule(own.walls),
                      [&](const std::string& name, const Tile&) { walls.insert(name); });
    check_named_tiles(spec, subject, as_rule(own.to), [&](const std::string& name, const Tile& tile) {
      if (walls.contains(name) || has_trait(tile.role, trait::solid))
        throw Error(code, subject + " leads to " + name + ", which is a wall to it");
    });
  } catch (const Error& error) {
    throw Error(code, error.what());
  }
}

void check_own_metrics(const LegendSpec& spec) {
  if (spec.metrics.size() > max_own_metrics) {
    throw Error(ErrorCode::bad_legend, "the legend has " + std::to_string(spec.metrics.size()) +
                                           " metrics; the most is " + std::to_string(max_own_metrics));
  }
  for (size_t index = 0; index < spec.metrics.size(); ++index) check_metric(spec, index);
}

}  // namespace detail

std::vector<NamedMetric> each_metric(MetricSet metrics, const Legend& legend) {
  std::vector<NamedMetric> found;
  for (const MetricSet bit : {metric::regions, metric::zones, metric::steps, metric::progress, metric::path,
                              metric::diameter, metric::edits}) {
    if ((metrics & bit) != 0) found.push_back({bit, metric_names[std::countr_zero(bit)]});
  }
  MetricSet bit = MetricSet{1} << metric::first_own_bit;
  for (const OwnMetric& own : legend.spec().metrics) {
    if ((metrics & bit) != 0) found.push_back({bit, own.name});
    bit <<= 1;
  }
  return found;
}

MetricSet parse_metrics(std::string_view names, const Legend& legend) {
  std::vector<NamedMetric> known = each_metric(~MetricSet{0}, legend);
  MetricSet all = 0;
  for (const NamedMetric& one : known) all |= one.bit;
  known.insert(known.end(), {{metric::defaults, "default"}, {all & metric::own, "own"}, {all, "all"}});
  MetricSet asked = 0;
  for (const std::string_view name : detail::names_in(names)) {
    const auto found = std::ranges::find(known, name, &NamedMetric::name);
    if (found == known.end()) {
      std::string message = "unknown metric '" + std::string(name) + "'; these are known:";
      for (const NamedMetric& one : known) message.append(&one == known.data() ? " " : ", ").append(one.name);
      throw Error(ErrorCode::bad_option, message);
    }
    if (found->bit == 0) throw Error(ErrorCode::bad_option, "this legend defines no metrics of its own");
    asked |= found->bit;
  }
  return asked;
}

double value_of(const Metrics& metrics, MetricSet bit) {
  const auto or_null = [](std::int32_t value) { return value < 0 ? std::nan("") : value; };
  switch (bit) {
    case metric::steps: return or_null(metrics.steps);
    case metric::progress: return metrics.progress;
    case metric::regions: return metrics.regions;
    case metric::zones: return metrics.zones;
    case metric::path: return or_null(metrics.path);
    case metric::diameter: return or_null(metrics.diameter);
    case metric::edits: return or_null(metrics.edits);
    default: return metrics.own.at(std::countr_zero(bit) - metric::first_own_bit);
  }
}

std::vector<std::string_view> names_of_undecided(const Metrics& metrics) {
  std::vector<std::string_view> names;
  for (std::size_t bit = 0; bit < metric_names.size(); ++bit) {
    if ((metrics.undecided >> bit & 1) != 0) names.push_back(metric_names[bit]);
  }
  return names;
}

}  // namespace softlock
