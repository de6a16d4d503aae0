#include "host/runtime/backends.hpp"

#ifdef SOFTLOCK_HAS_X86
#include <cpuid.h>
#endif

#include <array>
#include <bit>

#include "softlock/validator.hpp"

#ifdef __ELF__
extern "C" __attribute__((weak)) const softlock::detail::GpuBackend softlock_cuda_backend;
#endif

namespace softlock {
namespace detail {
namespace {

static_assert(std::endian::native == std::endian::little, "Bitboards are read both as words and as bytes.");

#ifdef SOFTLOCK_HAS_X86
/// Not every compiler's __builtin_cpu_supports knows it.
bool has_lzcnt() {
  static const bool has = [] {
    unsigned registers[4] = {};
    __get_cpuid(0x80000001, registers, registers + 1, registers + 2, registers + 3);
    return (registers[2] & bit_LZCNT) != 0;
  }();
  return has;
}
#endif

/// Fastest first. The tests match the compiler flags in CMakeLists.txt.
std::array<CpuBackend, 4> cpu_backends() {
  std::array<CpuBackend, 4> known = {
      {{"avx512", nullptr}, {"avx2", nullptr}, {"neon", nullptr}, {"scalar", &scalar_pipeline}}};
#if defined(SOFTLOCK_HAS_X86)
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
      __builtin_cpu_supports("popcnt") && has_lzcnt()) {
    known[1].pipeline = &avx2_pipeline;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl")) {
      known[0].pipeline = &avx512_pipeline;
    }
  }
#elif defined(SOFTLOCK_HAS_NEON)
  known[2].pipeline = &neon_pipeline;
#endif
  return known;
}

/// Null unless the program links softlock::cuda.
const GpuBackend* gpu_backend() {
#ifdef __ELF__
  return &softlock_cuda_backend;
#else
  return nullptr;
#endif
}

}  // namespace

std::unique_ptr<GpuRunner> open_gpu(const Legend& legend, const Options& options) {
  if (gpu_backend() != nullptr) return gpu_backend()->open(legend, options);
  throw Error(ErrorCode::backend_unavailable,
              "the back end 'cuda' is not in this build, which needs nvcc and the library softlock::cuda; "
              "'auto' uses the CPU");
}

CpuBackend choose_backend(std::string_view name) {
  std::string usable = "auto";
  bool known = false;
  for (const CpuBackend& backend : cpu_backends()) {
    known = known || backend.name == name;
    if (backend.pipeline == nullptr) continue;
    if (backend.name == name || name == "auto") return backend;
    usable.append(", ").append(backend.name);
  }
  const std::string quoted = std::string("'").append(name).append("'");
  if (!known) {
    if (gpu_backend() != nullptr) usable.append(", ").append(cuda_name);
    throw Error(ErrorCode::bad_option, "unknown back end " + quoted + "; choose from " + usable);
  }
  throw Error(ErrorCode::backend_unavailable,
              "this CPU cannot run the back end " + quoted + "; choose from " + usable);
}

}  // namespace detail

std::vector<Backend> backends() {
  std::vector<Backend> list;
  for (const auto& backend : detail::cpu_backends())
    list.push_back({backend.name, backend.pipeline != nullptr});
  const detail::GpuBackend* gpu = detail::gpu_backend();
  list.push_back({detail::cuda_name, gpu != nullptr && gpu->available()});
  return list;
}

std::vector<std::string_view> backend_names() {
  std::vector<std::string_view> names;
  for (const auto& backend : detail::cpu_backends()) names.push_back(backend.name);
  names.push_back(detail::cuda_name);
  return names;
}

}  // namespace softlock
