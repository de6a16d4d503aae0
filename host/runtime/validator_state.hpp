#pragma once

#include <deque>

#include "host/runtime/backends.hpp"
#include "host/runtime/parallel.hpp"
#include "host/runtime/place_judge.hpp"
#include "softlock/validator.hpp"

namespace softlock {

namespace detail {
struct Analyst;
class Repairer;
}  // namespace detail

struct Validator::State {
  /// What one thread needs.
  struct Worker {
    detail::Scratch scratch;
    std::unique_ptr<detail::PlaceJudge> places;  ///< Made when first needed.
  };

  Legend legend;
  Options options;
  const detail::Pipeline* pipeline = nullptr;
  std::deque<Worker> workers;                                ///< One for each thread that has been needed.
  std::vector<std::shared_ptr<detail::Analyst>> analysts;    ///< Likewise, for metrics and house rules.
  std::vector<std::shared_ptr<detail::Repairer>> repairers;  ///< Likewise.
  std::unique_ptr<detail::GpuRunner> gpu;  ///< For the back end "cuda". The stages on their own use the CPU.

  detail::PlaceJudge& place_judge(Worker& worker) const {
    if (!worker.places) worker.places = std::make_unique<detail::PlaceJudge>(*pipeline);
    return *worker.places;
  }

  /// Judges the built-in rules on the calling thread.
  void check(const Batch& batch, Worker& worker, Verdict* verdicts) const;

  // These two are in host/runtime/measures.cpp.
  void judge_house_rules(const Batch& batch, std::span<Verdict> verdicts);
  template <class Work>
  void analyse(const Batch& batch, Work work);

  void inspect(const Batch& batch) const { detail::inspect(batch, legend); }

  template <class Result>
  void run_on_gpu(void (detail::GpuRunner::*entry)(const Batch&, std::span<Result>), const Batch& batch,
                  std::span<Result> results) {
    inspect(batch);
    detail::inspect_output(results.size(), shape_of(batch).count);
    (*gpu.*entry)(batch, results);
  }

  [[nodiscard]] detail::Job job(const Batch& batch) const {
    const Shape shape = shape_of(batch);
    return {{std::get_if<TileBatch>(&batch), std::get_if<ScoreBatch>(&batch), std::get_if<LayerBatch>(&batch),
             shape},
            &legend.compiled(),
            options.rules & rule::all,
            options.budget,
            detail::Grid::of(shape.height, shape.width, legend.compiled().spec.movement)};
  }

  /// Calls `work(thread, slice, first)` for slices that cover the batch. One thread takes it whole.
  template <class Work>
  static void in_slices(const Batch& batch, unsigned threads, Work work) {
    if (threads == 1) return work(0, batch, 0);
    detail::for_each_slice(shape_of(batch), threads,
                           [&](unsigned thread, std::size_t first, std::size_t count) {
                             work(thread, slice(batch, first, count), first);
                           });
  }

  /// Calls `work(slice, worker, results)` for slices that cover the batch, which has `per_level` results a
  /// level.
  template <class Result, class Work>
  void share_out(const Batch& batch, std::size_t per_level, std::span<Result> results, Work work) {
    inspect(batch);
    const Shape shape = shape_of(batch);
    detail::inspect_output(results.size(), shape.count * per_level);
    if (shape.count == 0) return;
    const unsigned threads = detail::useful_threads(shape, options.threads);
    while (workers.size() < threads) workers.emplace_back();
    in_slices(batch, threads, [&](unsigned thread, const Batch& part, std::size_t first) {
      work(part, workers[thread], results.data() + first * per_level);
    });
  }

  /// Runs one of the pipeline's entry points.
  template <class Result>
  void run(void (*entry)(const detail::Job&, detail::Scratch&, Result*), const Batch& batch,
           std::size_t per_level, std::span<Result> results) {
    share_out(batch, per_level, results, [&](const Batch& part, Worker& worker, Result* first) {
      entry(job(part), worker.scratch, first);
    });
  }
};

}  // namespace softlock
