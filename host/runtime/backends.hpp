// Which back ends this build and this machine have.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "host/runtime/pipeline.hpp"
#include "softlock/validator.hpp"

namespace softlock::detail {

struct CpuBackend {
  std::string_view name;
  const Pipeline* pipeline;  ///< Null if it cannot run here.
};

/// Takes a CPU back end's name, or "auto". Throws bad_option or backend_unavailable.
CpuBackend choose_backend(std::string_view name);

inline constexpr std::string_view cuda_name = "cuda";

/// Passes well-formed batches in host memory through a GPU.
class GpuRunner {
 public:
  virtual ~GpuRunner() = default;
  virtual void check(const Batch& batch, std::span<Verdict> verdicts) = 0;
  virtual void count_zones(const Batch& batch, std::span<u32> counts) = 0;
};

/// Throws backend_unavailable, saying what is missing.
std::unique_ptr<GpuRunner> open_gpu(const Legend& legend, const Options& options);

/// What softlock::cuda defines as `softlock_cuda_backend`, so that the core need not link it.
struct GpuBackend {
  bool (*available)();
  std::unique_ptr<GpuRunner> (*open)(const Legend&, const Options&);
};

/// Throws bad_batch unless each side is in range.
void inspect(const Shape& shape);

/// Throws bad_batch unless the batch is well formed.
void inspect(const Batch& batch, const Legend& legend);

/// Throws bad_batch unless an output is of the size that is needed.
void inspect_output(size_t size, size_t needed);

}  // namespace softlock::detail
