#include "host/runtime/cuda/finisher.hpp"

#include "host/runtime/parallel.hpp"

namespace softlock::detail::gpu {

void Finisher::check(const Batch& batch, std::span<Verdict> verdicts) {
  const Shape as_if_huge = {verdicts.size(), max_side, max_side};
  const unsigned threads = useful_threads(as_if_huge, options_.threads);
  while (validators_.size() < threads)
    validators_.emplace_back(legend_,
                             Options{.rules = options_.rules, .budget = options_.budget, .threads = 1});
  for_each_slice(as_if_huge, threads, [&](unsigned thread, std::size_t first, std::size_t count) {
    validators_[thread].check(slice(batch, first, count), verdicts.subspan(first, count));
  });
}

}  // namespace softlock::detail::gpu
