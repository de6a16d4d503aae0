// The blocking calls for levels in device memory.
#include <algorithm>
#include <optional>

#include "host/runtime/backends.hpp"
#include "host/runtime/cuda/conveyor.hpp"
#include "host/runtime/cuda/finisher.hpp"
#include "host/runtime/cuda/tuning.hpp"

namespace softlock::cuda {

using namespace detail::gpu;
using detail::u32;

namespace {

/// A call's device memory. Its steps come one after another, so they share `work`.
struct Scratch {
  /// The device must be current.
  Scratch(const Engine& engine, Shape shape, void* d_memory)
      : part_levels(
            std::min(std::clamp<std::size_t>(tuning::chunk_bytes / shape.area(), 1, tuning::chunk_levels),
                     shape.count)) {
    const std::size_t planned = engine.options().judge == Judge::host ? 0 : engine.plan(shape, nullptr).bytes;
    Carver carver(d_memory);
    verdicts = carver.take<Verdict>(shape.count);
    deferred = carver.take<i64>(1 + shape.count);
    finished = carver.take<Verdict>(part_levels);
    work_bytes = std::max({planned, select_bytes(shape.count), part_levels * shape.area()});
    work = carver.take(work_bytes);
    bytes = carver.bytes();
  }

  std::size_t part_levels;  ///< The most deferred levels that are fetched at once.
  std::size_t work_bytes;
  std::size_t bytes;
  Verdict* verdicts;  ///< For a caller whose own are in host memory.
  i64* deferred;      ///< Their number, then their indices.
  Verdict* finished;
  detail::u8* work;
};

}  // namespace

struct Validator::State {
  State(Legend legend, const Options& options, int device)
      : engine(std::move(legend), options, device), finisher(engine.legend(), engine.options()) {}

  /// The device must be current for each of these.
  std::size_t check(const Scratch& scratch, const Batch& d_batch, Verdict* d_verdicts, Stream stream) {
    if (engine.options().judge == Judge::host) {
      judge_on_host(d_batch, d_verdicts, stream);
    } else {
      engine.check(engine.plan(shape_of(d_batch), scratch.work), d_batch, d_verdicts, Effort::brief, stream);
    }
    return finish(scratch, d_batch, d_verdicts, stream);
  }

  void judge_on_host(const Batch& d_batch, Verdict* d_verdicts, Stream stream) {
    const std::size_t count = shape_of(d_batch).count;
    if (!conveyor) conveyor.emplace(engine);
    wait_for(stream);
    conveyor->check(d_batch, Conveyor::device, {verdicts.reserve<Verdict>(count), count});
    to_device(d_verdicts, verdicts.data<Verdict>(), count, stream);
  }

  /// Fetches the tiles of the deferred levels alone, and has the CPU judge them. Returns their number.
  std::size_t finish(const Scratch& scratch, const Batch& d_batch, Verdict* d_verdicts, Stream stream) {
    const Shape shape = shape_of(d_batch);
    std::size_t bytes = scratch.work_bytes;
    launch_select(scratch.work, bytes, d_verdicts, shape.count, true, scratch.deferred + 1, scratch.deferred,
                  stream);
    to_host(deferred.reserve<i64>(1), scratch.deferred, 1, stream);
    wait_for(stream);

    const auto total = static_cast<std::size_t>(*deferred.data<i64>());
    for (std::size_t first = 0; first < total; first += scratch.part_levels) {
      const Shape part = {std::min(scratch.part_levels, total - first), shape.height, shape.width};
      const auto count = static_cast<u32>(part.count);
      const i64* d_indices = scratch.deferred + 1 + first;
      const std::size_t tiles = count * shape.area();
      launch_decode(engine.source(d_batch), d_indices, count, scratch.work, stream);
      to_host(codes.reserve(tiles), scratch.work, tiles, stream);
      wait_for(stream);
      finisher.check(TileBatch::of(codes.data(), part, Alphabet::codes),
                     {verdicts.reserve<Verdict>(count), count});
      to_device(scratch.finished, verdicts.data<Verdict>(), count, stream);
      launch_scatter(scratch.finished, d_indices, count, d_verdicts, stream);
      wait_for(stream);
    }
    return total;
  }

  /// Runs `work(scratch)` with the device current. If it throws, no queued work is left to touch the caller's
  /// memory.
  template <class Work>
  std::size_t run(void* d_scratch, std::size_t bytes, const Batch& d_batch, Stream stream, Work work) {
    engine.inspect(d_batch);
    if (shape_of(d_batch).count == 0) return 0;
    const DeviceScope scope(engine.device());
    const Scratch scratch(engine, shape_of(d_batch), d_scratch);
    expect_room(d_scratch, bytes, scratch.bytes);
    try {
      return work(scratch);
    } catch (...) {
      drain(stream);
      throw;
    }
  }

  void* own_scratch(std::size_t bytes) {
    const DeviceScope scope(engine.device());
    return d_own_scratch.reserve(bytes);
  }

  Engine engine;
  Finisher finisher;
  std::optional<Conveyor> conveyor;
  Memory d_own_scratch{Memory::device};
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

std::size_t Validator::scratch_bytes(Shape shape) const {
  detail::inspect(shape);
  if (shape.count == 0) return 0;
  const DeviceScope scope(state_->engine.device());
  return Scratch(state_->engine, shape, nullptr).bytes;
}

std::size_t Validator::check(const Batch& d_batch, Verdict* d_verdicts, Stream stream) {
  const std::size_t bytes = scratch_bytes(shape_of(d_batch));
  return check(state_->own_scratch(bytes), bytes, d_batch, d_verdicts, stream);
}

std::size_t Validator::check(const Batch& d_batch, std::span<Verdict> verdicts, Stream stream) {
  const std::size_t bytes = scratch_bytes(shape_of(d_batch));
  return check(state_->own_scratch(bytes), bytes, d_batch, verdicts, stream);
}

std::size_t Validator::check(void* d_scratch, std::size_t scratch_bytes, const Batch& d_batch,
                             Verdict* d_verdicts, Stream stream) {
  return state_->run(d_scratch, scratch_bytes, d_batch, stream, [&](const Scratch& scratch) {
    if (d_verdicts == nullptr) throw Error(ErrorCode::bad_batch, "the array of verdicts is null");
    return state_->check(scratch, d_batch, d_verdicts, stream);
  });
}

std::size_t Validator::check(void* d_scratch, std::size_t scratch_bytes, const Batch& d_batch,
                             std::span<Verdict> verdicts, Stream stream) {
  detail::inspect_output(verdicts.size(), shape_of(d_batch).count);
  return state_->run(d_scratch, scratch_bytes, d_batch, stream, [&](const Scratch& scratch) {
    const std::size_t deferred = state_->check(scratch, d_batch, scratch.verdicts, stream);
    to_host(verdicts.data(), scratch.verdicts, verdicts.size(), stream);
    wait_for(stream);
    return deferred;
  });
}

}  // namespace softlock::cuda
