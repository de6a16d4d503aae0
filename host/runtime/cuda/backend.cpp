// The back end "cuda" of softlock::Validator, for levels in host memory.
#include <algorithm>

#include "host/runtime/backends.hpp"
#include "host/runtime/cuda/axes.hpp"
#include "host/runtime/cuda/conveyor.hpp"
#include "host/runtime/cuda/finisher.hpp"
#include "host/runtime/cuda/tuning.hpp"

namespace softlock::detail::gpu {
namespace {

class Runner final : public GpuRunner {
 public:
  Runner(const Legend& legend, const Options& options)
      : engine_(legend, options, cuda::current_device),
        finisher_(legend, engine_.options()),
        conveyor_(engine_) {}

  void check(const Batch& batch, std::span<Verdict> verdicts) override {
    const DeviceScope scope(engine_.device());
    conveyor_.check(batch, Conveyor::host, verdicts);
    finish(batch, verdicts);
  }

  void count_zones(const Batch& batch, std::span<u32> counts) override {
    const DeviceScope scope(engine_.device());
    conveyor_.count_zones(batch, counts);
  }

 private:
  /// Brings the deferred levels together, so that the CPU's threads can share them.
  void finish(const Batch& batch, std::span<Verdict> verdicts) {
    const Axes axes(batch);
    std::vector<size_t> deferred;
    std::vector<u64> levels;
    for (size_t next = 0; next < verdicts.size(); deferred.clear()) {
      for (; next < verdicts.size() && deferred.size() * axes.level_bytes() < tuning::chunk_bytes; ++next) {
        if (verdicts[next].status == Status::deferred) deferred.push_back(next);
      }
      levels.resize(ceil_div(deferred.size() * axes.level_bytes(), sizeof(u64)));
      for (size_t i = 0; i < deferred.size(); ++i)
        axes.copy(deferred[i], 1, reinterpret_cast<u8*>(levels.data()) + i * axes.level_bytes());
      std::vector<Verdict> finished(deferred.size());
      finisher_.check(dense_like(batch, levels.data(), deferred.size()), finished);
      for (size_t i = 0; i < deferred.size(); ++i) verdicts[deferred[i]] = finished[i];
    }
  }

  Engine engine_;
  Finisher finisher_;
  Conveyor conveyor_;
};

std::unique_ptr<GpuRunner> open(const Legend& legend, const Options& options) {
  if (const std::string cause = cuda::why_unavailable(); !cause.empty()) {
    throw Error(ErrorCode::backend_unavailable,
                "the back end 'cuda' cannot run: " + cause + "; 'auto' uses the CPU");
  }
  return std::make_unique<Runner>(legend, options);
}

}  // namespace

extern "C" const GpuBackend softlock_cuda_backend = {any_device, open};

}  // namespace softlock::detail::gpu
