#pragma once

#include <deque>

#include "host/batch/backends.hpp"
#include "host/batch/parallel.hpp"
#include "softlock/validator.hpp"

namespace softlock {

struct Validator::State {
  Legend legend;
  Options options;
  const detail::Pipeline* pipeline = nullptr;
  std::deque<detail::Scratch> scratch;  ///< One for each thread that has been needed.

  /// Throws bad_batch unless the batch is well formed.
  void inspect(const Batch& batch) const;

  [[nodiscard]] detail::Job job(const Batch& batch) const {
    return {{std::get_if<TileBatch>(&batch), std::get_if<ScoreBatch>(&batch), std::get_if<LayerBatch>(&batch),
             shape_of(batch)},
            &legend.compiled(),
            options.rules,
            options.budget};
  }

  /// Runs one of the pipeline's entry points, which writes `per_level` results a level.
  template <class Result>
  void run(void (*entry)(const detail::Job&, detail::Scratch&, Result*), const Batch& batch,
           std::size_t per_level, std::span<Result> results) {
    inspect(batch);
    const Shape shape = shape_of(batch);
    if (results.size() != shape.count * per_level) {
      throw Error(ErrorCode::bad_batch, "the output has room for " + std::to_string(results.size()) +
                                            " results, but the batch has " +
                                            std::to_string(shape.count * per_level));
    }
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
