// The blocking calls for levels in device memory.
#include <algorithm>
#include <optional>

#include "host/batch/backends.hpp"
#include "host/cuda/conveyor.hpp"
#include "host/cuda/tuning.hpp"

namespace softlock::cuda {

using namespace detail::gpu;
using detail::u32;

struct Validator::State {
  State(Legend legend, const Options& options, int device)
      : engine(std::move(legend), options, device), cpu(engine.legend(), engine.options()) {}

  /// The device must be current for each of these.
  std::size_t check(const Batch& d_batch, Verdict* d_verdicts, Stream stream) {
    if (engine.options().judge == Judge::host) {
      judge_on_host(d_batch, d_verdicts, stream);
    } else {
      engine.check(engine.plan(shape_of(d_batch), d_scratch), d_batch, d_verdicts, Effort::brief, stream);
    }
    return finish(d_batch, d_verdicts, stream);
  }

  void judge_on_host(const Batch& d_batch, Verdict* d_verdicts, Stream stream) {
    const std::size_t count = shape_of(d_batch).count;
    if (!conveyor) conveyor.emplace(engine);
    wait_for(stream);
    conveyor->check(d_batch, Conveyor::device, {verdicts.reserve<Verdict>(count), count});
    to_device(d_verdicts, verdicts.data<Verdict>(), count, stream);
  }

  /// Fetches the tiles of the deferred levels alone, and has the CPU judge them. Returns their number.
  std::size_t finish(const Batch& d_batch, Verdict* d_verdicts, Stream stream) {
    const Shape shape = shape_of(d_batch);
    std::size_t bytes = 0;
    launch_select(nullptr, bytes, nullptr, shape.count, true, nullptr, nullptr, stream);
    i64* d_count = d_deferred.reserve<i64>(1 + shape.count);
    launch_select(d_selecting.reserve(bytes), bytes, d_verdicts, shape.count, true, d_count + 1, d_count,
                  stream);
    to_host(deferred.reserve<i64>(1), d_count, 1, stream);
    wait_for(stream);

    const auto total = static_cast<std::size_t>(*deferred.data<i64>());
    const std::size_t most =
        std::clamp<std::size_t>(tuning::chunk_bytes / shape.area(), 1, tuning::chunk_levels);
    for (std::size_t first = 0; first < total; first += most) {
      const Shape part = {std::min(most, total - first), shape.height, shape.width};
      const auto count = static_cast<u32>(part.count);
      const i64* d_indices = d_count + 1 + first;
      const std::size_t tiles = count * shape.area();
      launch_decode(engine.source(d_batch), d_indices, count, d_codes.reserve(tiles), stream);
      to_host(codes.reserve(tiles), d_codes.data(), tiles, stream);
      wait_for(stream);
      cpu.check(TileBatch::of(codes.data(), part, Alphabet::codes),
                {verdicts.reserve<Verdict>(count), count});
      to_device(d_finished.reserve<Verdict>(count), verdicts.data<Verdict>(), count, stream);
      launch_scatter(d_finished.data<Verdict>(), d_indices, count, d_verdicts, stream);
      wait_for(stream);
    }
    return total;
  }

  /// Runs `work` with the device current. If it throws, no queued work is left to touch the caller's memory.
  template <class Work>
  std::size_t run(const Batch& d_batch, Stream stream, Work work) {
    engine.inspect(d_batch);
    if (shape_of(d_batch).count == 0) return 0;
    const DeviceScope scope(engine.device());
    try {
      return work();
    } catch (...) {
      drain(stream);
      throw;
    }
  }

  Engine engine;
  softlock::Validator cpu;
  std::optional<Conveyor> conveyor;
  Memory d_scratch{Memory::device};
  Memory d_selecting{Memory::device};
  Memory d_deferred{Memory::device};  ///< Their number, then their indices.
  Memory d_codes{Memory::device};
  Memory d_finished{Memory::device};
  Memory d_own_verdicts{Memory::device};
  Memory deferred{Memory::pinned};
  Memory codes{Memory::pinned};
  Memory verdicts{Memory::pinned};
};

Validator::Validator(Legend legend, const Options& options, int device)
    : state_(std::make_unique<State>(std::move(legend), options, device)) {}

Validator::Validator(Validator&&) noexcept = default;
Validator& Validator::operator=(Validator&&) noexcept = default;
Validator::~Validator() = default;

int Validator::device() const { return state_->engine.device().number; }

std::size_t Validator::check(const Batch& d_batch, Verdict* d_verdicts, Stream stream) {
  return state_->run(d_batch, stream, [&] {
    if (d_verdicts == nullptr) throw Error(ErrorCode::bad_batch, "the array of verdicts is null");
    return state_->check(d_batch, d_verdicts, stream);
  });
}

std::size_t Validator::check(const Batch& d_batch, std::span<Verdict> verdicts, Stream stream) {
  detail::inspect_output(verdicts.size(), shape_of(d_batch).count);
  return state_->run(d_batch, stream, [&] {
    auto* d_verdicts = state_->d_own_verdicts.reserve<Verdict>(verdicts.size());
    const std::size_t deferred = state_->check(d_batch, d_verdicts, stream);
    to_host(verdicts.data(), d_verdicts, verdicts.size(), stream);
    wait_for(stream);
    return deferred;
  });
}

}  // namespace softlock::cuda
