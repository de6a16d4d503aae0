// The validator's repairs, a batch at a time.
#include "host/analysis/repair/repairer.hpp"
#include "host/runtime/validator_state.hpp"

namespace softlock {

void Validator::repair(const Batch& batch, std::span<Repair> repairs) {
  State& state = *state_;
  const Shape shape = shape_of(batch);
  detail::inspect_output(repairs.size(), shape.count);
  const std::vector<Verdict> verdicts = check(batch);
  for (std::size_t i = 0; i < shape.count; ++i) repairs[i] = {verdicts[i]};
  if (shape.count == 0) return;

  // A repair takes as long as a verdict on a level of many times its size.
  const unsigned threads =
      detail::useful_threads({shape.count, 4 * shape.height, 4 * shape.width}, state.options.threads);
  while (state.workers.size() < threads) state.workers.emplace_back();
  while (state.repairers.size() < threads) {
    detail::Scratch& scratch = state.workers[state.repairers.size()].scratch;
    const auto stage = [&]<class Result>(void (*entry)(const detail::Job&, detail::Scratch&, Result*)) {
      return [&state, &scratch, entry](const Batch& level, Result* results) {
        entry(state.job(level), scratch, results);
      };
    };
    state.repairers.push_back(std::make_shared<detail::Repairer>(
        state.legend, state.options,
        detail::Stages{stage(state.pipeline->decode), stage(state.pipeline->label)}));
  }
  State::in_slices(batch, threads, [&](unsigned thread, const Batch& part, std::size_t first) {
    state.repairers[thread]->repair(part, repairs.subspan(first, shape_of(part).count));
  });
}

std::vector<Repair> Validator::repair(const Batch& batch) {
  std::vector<Repair> repairs(shape_of(batch).count);
  repair(batch, repairs);
  return repairs;
}

}  // namespace softlock
