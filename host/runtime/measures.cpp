// The validator's metrics and house rules, a batch at a time. Both are worked out on the CPU.
#include "host/analysis/house.hpp"
#include "host/runtime/edit_counts.hpp"
#include "host/runtime/measurer.hpp"
#include "host/runtime/validator_state.hpp"

namespace softlock {

/// What one thread needs.
struct detail::Analyst {
  Validator validator;
  HouseJudge house;
  Measurer measurer;

  Analyst(const Legend& legend, const Options& options, const Pipeline& pipeline)
      : validator(legend, for_one_level(options, rule::all)),
        house(validator, options.rules & rule::house),
        measurer(validator, pipeline) {}
};

/// Calls `work(analyst, slice, first)` for slices that cover the batch.
template <class Work>
void Validator::State::analyse(const Batch& batch, Work work) {
  const Shape shape = shape_of(batch);
  if (shape.count == 0) return;
  const unsigned threads = detail::useful_threads(shape, options.threads);
  while (analysts.size() < threads)
    analysts.push_back(std::make_shared<detail::Analyst>(legend, options, *pipeline));
  in_slices(batch, threads, [&](unsigned thread, const Batch& part, std::size_t first) {
    work(*analysts[thread], part, first);
  });
}

void Validator::State::judge_house_rules(const Batch& batch, std::span<Verdict> verdicts) {
  if (std::ranges::find(verdicts, Status::judged, &Verdict::status) == verdicts.end()) return;
  const auto counts_steps = [&](const HouseRule& rule) {
    const auto index = static_cast<std::size_t>(&rule - legend.spec().house_rules.data());
    return rule.least_steps != 0 && (options.rules >> (rule_names.size() + index) & 1) != 0;
  };
  const bool wants_steps = std::ranges::any_of(legend.spec().house_rules, counts_steps);
  analyse(batch, [&](detail::Analyst& analyst, const Batch& part, std::size_t first) {
    const std::size_t count = shape_of(part).count;
    analyst.house.inspect(batch);
    std::vector<Metrics> known(wants_steps ? count : 0);
    if (wants_steps) analyst.measurer.try_steps(job(part), known.data());
    analyst.house.judge(part, known, verdicts.subspan(first, count));
  });
}

void Validator::measure(const Batch& batch, std::span<Metrics> metrics, MetricSet asked) {
  state_->inspect(batch);
  detail::inspect_output(metrics.size(), shape_of(batch).count);
  state_->analyse(batch, [&](detail::Analyst& analyst, const Batch& part, std::size_t first) {
    analyst.measurer.measure(part, state_->job(part), asked, &metrics[first]);
  });
  if ((asked & metric::edits) != 0) detail::count_edits(*this, batch, metrics);
}

std::vector<Metrics> Validator::measure(const Batch& batch, MetricSet asked) {
  std::vector<Metrics> metrics(shape_of(batch).count);
  measure(batch, metrics, asked);
  return metrics;
}

void Validator::distances(const Batch& batch, const TileNames& from, const TileNames& walls,
                          std::span<std::int32_t> steps) {
  const Shape shape = shape_of(batch);
  state_->inspect(batch);
  detail::inspect_output(steps.size(), shape.count * shape.area());
  state_->analyse(batch, [&](detail::Analyst& analyst, const Batch& part, std::size_t first) {
    analyst.measurer.distances(part, state_->job(part), from, walls, &steps[first * shape.area()]);
  });
}

void Validator::entered(const Batch& batch, std::span<std::int8_t> tiles) {
  const Shape shape = shape_of(batch);
  state_->inspect(batch);
  detail::inspect_output(tiles.size(), shape.count * shape.area());
  state_->analyse(batch, [&](detail::Analyst& analyst, const Batch& part, std::size_t first) {
    analyst.measurer.entered(part, state_->job(part), &tiles[first * shape.area()]);
  });
}

}  // namespace softlock
