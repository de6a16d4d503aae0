// The validator's metrics and house rules, a batch at a time. Both are worked out on the CPU.
#include "host/analysis/house.hpp"
#include "host/runtime/validator_state.hpp"

namespace softlock {

/// What one thread needs.
struct detail::Analyst {
  Validator validator;
  HouseJudge house;

  Analyst(const Legend& legend, const Options& options)
      : validator(legend, for_one_level(options, rule::all)), house(validator, options.rules & rule::house) {}
};

/// Calls `work(analyst, first, count)` for slices that cover the batch.
template <class Work>
void Validator::State::analyse(const Batch& batch, Work work) {
  const Shape shape = shape_of(batch);
  const unsigned threads = detail::useful_threads(shape, options.threads);
  while (analysts.size() < threads) analysts.push_back(std::make_shared<detail::Analyst>(legend, options));
  if (threads == 1) return work(*analysts.front(), 0, shape.count);
  detail::for_each_slice(shape, threads, [&](unsigned thread, std::size_t first, std::size_t count) {
    work(*analysts[thread], first, count);
  });
}

void Validator::State::judge_house_rules(const Batch& batch, std::span<Verdict> verdicts) {
  if (std::ranges::find(verdicts, Status::judged, &Verdict::status) == verdicts.end()) return;
  std::vector<Metrics> known;
  const auto counts_steps = [](const HouseRule& rule) { return rule.least_steps != 0; };
  if (shape_of(batch).area() <= detail::small_area &&
      std::ranges::any_of(legend.spec().house_rules, counts_steps)) {
    known.resize(verdicts.size());
    run(pipeline->measure, batch, 1, std::span(known));
  }
  analyse(batch, [&](detail::Analyst& analyst, std::size_t first, std::size_t count) {
    analyst.house.inspect(batch);
    analyst.house.judge(slice(batch, first, count),
                        known.empty() ? std::span(known) : std::span(known).subspan(first, count),
                        verdicts.subspan(first, count));
  });
}

void Validator::measure(const Batch& batch, std::span<Metrics> metrics) {
  state_->run(state_->pipeline->measure, batch, 1, metrics);
  if (std::ranges::all_of(metrics, [](const Metrics& level) { return level.undecided == 0; })) return;
  state_->analyse(batch, [&](detail::Analyst& analyst, std::size_t first, std::size_t count) {
    for (std::size_t i = first; i < first + count; ++i) {
      if (metrics[i].undecided == 0) continue;
      detail::Level level = detail::Level::read(analyst.validator, slice(batch, i, 1));
      if (std::memchr(level.codes.data(), unknown_tile, level.codes.size()) != nullptr) {
        metrics[i] = {};
      } else {
        detail::Explorer(analyst.validator, std::move(level)).measure(metrics[i]);
      }
    }
  });
}

std::vector<Metrics> Validator::measure(const Batch& batch) {
  std::vector<Metrics> metrics(shape_of(batch).count);
  measure(batch, metrics);
  return metrics;
}

std::vector<std::string_view> names_of_undecided(const Metrics& metrics) {
  std::vector<std::string_view> names;
  for (std::size_t bit = 0; bit < searched_metric_names.size(); ++bit) {
    if ((metrics.undecided >> bit & 1) != 0) names.push_back(searched_metric_names[bit]);
  }
  return names;
}

}  // namespace softlock
