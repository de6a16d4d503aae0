// All that is asked of CUB: to compact indices, and to count outcomes.
#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_select.cuh>

#include "host/runtime/cuda/kernels.hpp"

namespace softlock::detail::gpu {
namespace {

using cuda::Summary;

constexpr u32 rule_count = rule_names.size();

SOFTLOCK_INLINE bool passed(const Verdict& verdict) {
  return verdict.status == Status::judged && (verdict.broken | verdict.undecided) == 0;
}

struct IsChosen {
  const Verdict* verdicts;
  bool deferred;

  SOFTLOCK_INLINE bool operator()(i64 level) const {
    return deferred ? verdicts[level].status == Status::deferred : passed(verdicts[level]);
  }
};

struct Summarize {
  SOFTLOCK_INLINE Summary operator()(const Verdict& verdict) const {
    Summary one;
    one.passed = passed(verdict) ? 1 : 0;
    one.undecided = verdict.broken == 0 && verdict.undecided != 0 ? 1 : 0;
    one.invalid = verdict.status == Status::invalid ? 1 : 0;
    one.deferred = verdict.status == Status::deferred ? 1 : 0;
    for (u32 rule = 0; rule < rule_count; ++rule) one.broken[rule] = verdict.broken >> rule & 1;
    return one;
  }
};

struct Add {
  SOFTLOCK_INLINE Summary operator()(Summary sum, const Summary& more) const {
    sum.passed += more.passed;
    sum.undecided += more.undecided;
    sum.invalid += more.invalid;
    sum.deferred += more.deferred;
    for (u32 rule = 0; rule < rule_count; ++rule) sum.broken[rule] += more.broken[rule];
    return sum;
  }
};

}  // namespace

void launch_select(void* d_scratch, size_t& bytes, const Verdict* d_verdicts, size_t count, bool deferred,
                   i64* d_indices, i64* d_selected, cudaStream_t stream) {
  SOFTLOCK_CUDA(::cub::DeviceSelect::If, d_scratch, bytes, ::thrust::counting_iterator<i64>(0), d_indices,
                d_selected, static_cast<i64>(count), IsChosen{d_verdicts, deferred}, stream);
}

void launch_summarize(void* d_scratch, size_t& bytes, const Verdict* d_verdicts, size_t count,
                      Summary* d_summary, cudaStream_t stream) {
  SOFTLOCK_CUDA(::cub::DeviceReduce::TransformReduce, d_scratch, bytes, d_verdicts, d_summary,
                static_cast<i64>(count), Add{}, Summarize{}, Summary{}, stream);
}

}  // namespace softlock::detail::gpu
