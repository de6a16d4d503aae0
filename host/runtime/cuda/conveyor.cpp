#include "host/runtime/cuda/conveyor.hpp"

#include <algorithm>

#include "host/runtime/cuda/axes.hpp"
#include "host/runtime/cuda/tuning.hpp"
#include "host/runtime/parallel.hpp"

namespace softlock::detail::gpu {

Batch Conveyor::upload(Lane& lane, const Batch& chunk) const {
  constexpr unsigned most_copiers = 4;  // More would take longer to start than to copy a chunk.
  const Axes axes(chunk);
  const Shape shape = shape_of(chunk);
  const size_t bytes = shape.count * axes.level_bytes();
  u8* pinned = lane.levels.reserve(bytes);
  for_each_slice(shape, useful_threads(shape, std::min(engine_.options().threads, most_copiers)),
                 [&](unsigned, size_t first, size_t count) {
                   axes.copy(first, count, pinned + first * axes.level_bytes());
                 });
  to_device(lane.d_levels.reserve(bytes), pinned, bytes, lane.stream);
  return dense_like(chunk, lane.d_levels.data(), shape.count);
}

/// `start(lane, plan, d_chunk, d_results)` queues a chunk's work. `finish(lane, shape, results)` runs when
/// its results are on the host.
template <class Result, class Start, class Finish>
void Conveyor::convey(const Batch& batch, Origin origin, std::span<Result> results, Start start,
                      Finish finish) {
  const Shape shape = shape_of(batch);
  const size_t level_bytes = std::max(shape.area(), origin == host ? Axes(batch).level_bytes() : 0);
  const size_t levels = std::clamp<size_t>(tuning::chunk_bytes / level_bytes, 1, tuning::chunk_levels);
  const size_t chunks = ceil_div(shape.count, levels);
  const auto part = [&](size_t index) {
    return results.subspan(index * levels, std::min(levels, shape.count - index * levels));
  };
  const auto send = [&](size_t index) {
    Lane& lane = lanes_[index % 2];
    const size_t count = part(index).size();
    const Batch chunk = slice(batch, index * levels, count);
    auto* d_results = lane.d_results.reserve<Result>(count);
    auto* pinned = lane.results.reserve<Result>(count);
    const Plan plan = engine_.plan(shape_of(chunk), lane.d_scratch);
    start(lane, plan, origin == host ? upload(lane, chunk) : chunk, d_results);
    to_host(pinned, d_results, count, lane.stream);
  };
  const auto receive = [&](size_t index) {
    Lane& lane = lanes_[index % 2];
    const std::span<Result> own = part(index);
    wait_for(lane.stream);
    std::copy_n(lane.results.data<Result>(), own.size(), own.begin());
    finish(lane, Shape{own.size(), shape.height, shape.width}, own);
  };
  try {
    for (size_t index = 0; index <= chunks; ++index) {
      if (index < chunks) send(index);
      if (index > 0) receive(index - 1);
    }
  } catch (...) {
    for (const Lane& lane : lanes_) drain(lane.stream);
    throw;
  }
}

void Conveyor::check(const Batch& batch, Origin origin, std::span<Verdict> verdicts) {
  const bool host_judges = engine_.options().judge == Judge::host;
  convey(
      batch, origin, verdicts,
      [&](Lane& lane, const Plan& plan, const Batch& d_chunk, Verdict* d_verdicts) {
        engine_.check(plan, d_chunk, d_verdicts, host_judges ? Effort::graphs : Effort::brief, lane.stream);
        if (host_judges) lane.judge.fetch(plan, shape_of(d_chunk).count, lane.stream);
      },
      [&](Lane& lane, Shape shape, std::span<Verdict> part) {
        if (host_judges) lane.judge.judge(engine_, shape, part, lane.stream);
      });
}

void Conveyor::count_zones(const Batch& batch, std::span<u32> counts) {
  convey(
      batch, host, counts,
      [&](Lane& lane, const Plan& plan, const Batch& d_chunk, u32* d_counts) {
        engine_.count_zones(plan, d_chunk, d_counts, lane.stream);
      },
      [](Lane&, Shape, std::span<u32>) {});
}

}  // namespace softlock::detail::gpu
