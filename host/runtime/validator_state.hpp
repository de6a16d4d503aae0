#pragma once

#include <deque>

#include "host/runtime/backends.hpp"
#include "host/runtime/parallel.hpp"
#include "softlock/validator.hpp"

namespace softlock {

namespace detail {
struct Surveyor;
}

struct Validator::State {
  Legend legend;
  Options options;
  const detail::Pipeline* pipeline = nullptr;
  std::deque<detail::Scratch> scratch;                       ///< One for each thread that has been needed.
  std::vector<std::shared_ptr<detail::Surveyor>> surveyors;  ///< Likewise, for metrics and house rules.
  std::unique_ptr<detail::GpuRunner> gpu;  ///< For the back end "cuda". The stages on their own use the CPU.

  // These two are in host/runtime/measures.cpp.
  void judge_house_rules(const Batch& batch, std::span<Verdict> verdicts);
  template <class Work>
  void survey(const Batch& batch, Work work);

  void inspect(const Batch& batch) const { detail::inspect(batch, legend); }

  template <class Result>
  void run_on_gpu(void (detail::GpuRunner::*entry)(const Batch&, std::span<Result>), const Batch& batch,
                  std::span<Result> results) {
    inspect(batch);
    detail::inspect_output(results.size(), shape_of(batch).count);
    (*gpu.*entry)(batch, results);
  }

  [[nodiscard]] detail::Job job(const Batch& batch) const {
    return {{std::get_if<TileBatch>(&batch), std::get_if<ScoreBatch>(&batch), std::get_if<LayerBatch>(&batch),
             shape_of(batch)},
            &legend.compiled(),
            options.rules & rule::all,
            options.budget};
  }

  /// Runs one of the pipeline's entry points, which writes `per_level` results a level.
  template <class Result>
  void run(void (*entry)(const detail::Job&, detail::Scratch&, Result*), const Batch& batch,
           std::size_t per_level, std::span<Result> results) {
    inspect(batch);
    const Shape shape = shape_of(batch);
    detail::inspect_output(results.size(), shape.count * per_level);
    if (shape.count == 0) return;
    const unsigned threads = detail::useful_threads(shape, options.threads);
    while (scratch.size() < threads) scratch.emplace_back();
    if (threads == 1) return entry(job(batch), scratch.front(), results.data());
    detail::for_each_slice(shape, threads, [&](unsigned thread, std::size_t first, std::size_t count) {
      const Batch part = slice(batch, first, count);
      entry(job(part), scratch[thread], results.data() + first * per_level);
    });
  }
};

}  // namespace softlock
