#include "host/runtime/cuda/host_judge.hpp"

#include <algorithm>
#include <bit>

#include "host/runtime/parallel.hpp"
#include "kernels/model/compiled_legend.hpp"

namespace softlock::detail::gpu {

void HostJudge::fetch(const Plan& plan, size_t count, cudaStream_t stream) {
  d_pool_ = plan.pool;
  pool_bytes_ = plan.pool_bytes;
  to_host(counters_.reserve<Counters>(1), plan.counters, 1, stream);
  to_host(findings_.reserve<Finding>(count), plan.findings, count, stream);
  to_host(graphs_.reserve<GraphRecord>(count), plan.graphs, count, stream);
}

void HostJudge::judge(const Engine& engine, Shape shape, std::span<Verdict> verdicts, cudaStream_t stream) {
  const size_t used = std::min<size_t>(counters_.data<Counters>()->pool_used, pool_bytes_);
  to_host(pool_.reserve(std::bit_ceil(used)), d_pool_, used,
          stream);  // Pinning memory is slow: do it seldom.
  wait_for(stream);

  constexpr size_t least_arena_words = 8192;
  const Options& options = engine.options();
  const FlatLegend& legend = engine.legend().compiled().flat;
  const unsigned threads = useful_threads(shape, options.threads);
  if (arenas_.size() < threads) arenas_.resize(threads, std::vector<u64>(least_arena_words));
  for_each_slice(shape, threads, [&](unsigned thread, size_t first, size_t count) {
    std::vector<u64>& arena = arenas_[thread];
    const Records records = {findings_.data<Finding>(), graphs_.data<GraphRecord>(), pool_.data(),
                             verdicts.data(), static_cast<u32>(shape.area())};
    for (auto level = static_cast<u32>(first); level < first + count; ++level) {
      if (!records.judge_quickly(level, legend)) continue;
      Finding finding = records.findings[level];
      while (!judge_zones(records.sites(level), legend, options.budget, {arena.data(), arena.size() * 8},
                          finding))
        arena.assign(arena.size() * 4, 0);
      records.note(level, finding);
    }
  });
}

}  // namespace softlock::detail::gpu
