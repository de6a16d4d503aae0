#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>

#include "host/runtime/crew.hpp"
#include "host/runtime/edit_counts.hpp"
#include "softlock/files.hpp"

namespace softlock {
namespace {

void judge(Validator& validator, const Chunk& chunk, std::span<Verdict> verdicts, std::span<Metrics> metrics,
           MetricSet asked) {
  if ((asked & metric::edits) == 0 || chunk.graphs) {
    chunk.check(validator, verdicts);
    if (asked != 0) chunk.measure(validator, metrics, asked);
    return;
  }
  chunk.measure(validator, metrics, asked & ~metric::edits);
  for (std::size_t first = 0; const Batch& batch : chunk.batches) {
    detail::count_edits(validator, batch, metrics.subspan(first), verdicts.subspan(first));
    first += shape_of(batch).count;
  }
}

/// Chunks begin small, so that a short file still feeds every thread, and grow only as far as fits in cache.
constexpr std::size_t least_chunk_bytes = std::size_t{16} << 10;
constexpr std::size_t most_chunk_bytes = std::size_t{512} << 10;
constexpr std::size_t most_bytes_in_flight = std::size_t{16} << 20;

/// A GPU wants large chunks, and few threads: one can read or write while the other feeds it.
constexpr std::size_t gpu_chunk_bytes = std::size_t{32} << 20;
constexpr unsigned gpu_threads = 2;

/// However few tiles it has, a level takes memory for its verdict and its place in the file.
constexpr std::size_t least_bytes_a_level = 64;

/// Every thread reads a chunk in its turn and judges it while it is in that core's cache. Whichever finishes
/// the oldest chunk then gives the sink all that are ready.
class Pipeline {
 public:
  Pipeline(LevelReader& reader, const Legend& legend, const Options& options, MeasuredSink sink,
           MetricSet asked)
      : reader_(reader),
        sink_(std::move(sink)),
        asked_(asked),
        legend_(legend),
        options_(Validator(legend, options).options()),
        on_gpu_(options_.backend == "cuda"),
        threads_(on_gpu_ ? std::min(options_.threads, gpu_threads) : options_.threads),
        slots_(threads_ == 1 ? 1 : threads_ + (on_gpu_ ? 1 : 4)) {
    options_.threads /= threads_;
  }

  void run() {
    work();
    helpers_.join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  struct Slot {
    Chunk chunk;
    std::vector<Verdict> verdicts;
    std::vector<Metrics> metrics;
    std::exception_ptr failure;
    bool ready = false;
  };

  void work() {
    std::optional<Validator> validator;
    while (Slot* slot = take()) {
      try {
        if (!slot->failure) {
          if (!validator) validator.emplace(legend_, options_);
          slot->verdicts.resize(slot->chunk.count);
          slot->metrics.resize(asked_ != 0 ? slot->chunk.count : 0);
          judge(*validator, slot->chunk, slot->verdicts, slot->metrics, asked_);
        }
      } catch (...) {
        slot->failure = std::current_exception();
      }
      deliver(*slot);
    }
  }

  /// The next chunk, or null when there are no more, after which no thread is started.
  Slot* take() {
    const std::lock_guard reading(reading_);
    if (exhausted_) return nullptr;
    {
      std::unique_lock lock(state_);
      freed_.wait(lock, [&] { return failure_ || taken_ - delivered_ < slots_.size(); });
      if (failure_) return nullptr;
    }
    Slot& slot = slots_[taken_ % slots_.size()];
    try {
      exhausted_ = !reader_.read(slot.chunk, next_limit());
      if (exhausted_) return nullptr;
      if (taken_ > 0) add_helper();
    } catch (...) {
      slot.failure = std::current_exception();
      exhausted_ = true;
    }
    ++taken_;
    return &slot;
  }

  ChunkLimit next_limit() {
    if (on_gpu_) return {gpu_chunk_bytes, gpu_chunk_bytes / least_bytes_a_level};
    const std::size_t most = std::min(most_chunk_bytes, most_bytes_in_flight / slots_.size());
    const std::size_t bytes = std::max(least_chunk_bytes, std::min(asked_bytes_ / (2 * threads_), most));
    asked_bytes_ += bytes;
    return {bytes, bytes / least_bytes_a_level};
  }

  void add_helper() {
    if (helpers_.size() + 1 < threads_ && !helpers_.add([this] { work(); })) threads_ = helpers_.size() + 1;
  }

  void deliver(Slot& finished) {
    std::unique_lock lock(state_);
    finished.ready = true;
    if (std::exchange(delivering_, true)) return;
    while (!failure_ && slots_[delivered_ % slots_.size()].ready) {
      Slot& slot = slots_[delivered_ % slots_.size()];
      lock.unlock();
      try {
        if (!slot.failure) sink_(slot.chunk, slot.verdicts, slot.metrics);
      } catch (...) {
        slot.failure = std::current_exception();
      }
      lock.lock();
      failure_ = slot.failure;
      slot.ready = false;
      ++delivered_;
      freed_.notify_one();
    }
    delivering_ = false;
  }

  LevelReader& reader_;
  MeasuredSink sink_;
  MetricSet asked_;
  const Legend& legend_;
  Options options_;
  bool on_gpu_;
  std::size_t threads_;
  std::vector<Slot> slots_;

  std::mutex reading_;  ///< Guards the reader and the members below.
  std::size_t taken_ = 0;
  std::size_t asked_bytes_ = 0;
  bool exhausted_ = false;
  detail::Crew helpers_;

  std::mutex state_;  ///< Guards Slot::ready and the members below.
  std::condition_variable freed_;
  std::size_t delivered_ = 0;
  bool delivering_ = false;
  std::exception_ptr failure_;
};

}  // namespace

void check_levels(LevelReader& reader, const Legend& legend, const Options& options, const ChunkSink& sink) {
  const auto without_metrics = [&](const Chunk& chunk, std::span<const Verdict> verdicts, auto) {
    sink(chunk, verdicts);
  };
  Pipeline(reader, legend, options, without_metrics, 0).run();
}

void measure_levels(LevelReader& reader, const Legend& legend, const Options& options,
                    const MeasuredSink& sink, MetricSet asked) {
  Pipeline(reader, legend, options, sink, asked).run();
}

}  // namespace softlock
