#include "host/runtime/cuda/runtime.hpp"

#include <string>
#include <type_traits>

#include "softlock/error.hpp"

namespace softlock::detail::gpu {
namespace {

constexpr int oldest_capability = 75;

/// The runtime also keeps an error as its last one, where CUB or the caller would later mistake it for their
/// own. This clears it.
bool failed(cudaError_t status) noexcept { return status != cudaSuccess && (cudaGetLastError(), true); }

/// For destructors, which have nobody to tell. An error that spoils the context comes back from the next
/// call.
void tolerate(cudaError_t status) noexcept { failed(status); }

[[noreturn]] void unavailable(const std::string& cause) {
  throw Error(ErrorCode::backend_unavailable, cause);
}

int device_count() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (!failed(status)) return count;
  if (status == cudaErrorNoDevice) unavailable("the NVIDIA driver finds no GPU");
  if (status != cudaErrorInsufficientDriver) unavailable(cudaGetErrorString(status));
  constexpr int version = CUDART_VERSION / 1000;
  unavailable("there is no NVIDIA driver, or it is too old for CUDA " + std::to_string(version) +
              (version == 12   ? ", which needs driver 525"
               : version == 13 ? ", which needs driver 580"
                               : ""));
}

/// The driver's stack of contexts. The runtime's cudaSetDevice cannot go back to a device without creating a
/// context there, which takes hundreds of megabytes.
struct Contexts {
  int (*handle_of)(int* handle, int device) = nullptr;
  int (*retain)(void** context, int handle) = nullptr;
  int (*release)(int handle) = nullptr;
  int (*push)(void* context) = nullptr;
  int (*pop)(void** context) = nullptr;

  Contexts() {
    const auto find = [](const char* name, auto& function) {
      void* address = nullptr;
      SOFTLOCK_CUDA(cudaGetDriverEntryPointByVersion, name, &address, 12000, cudaEnableDefault, nullptr);
      if (address == nullptr) unavailable(std::string("the NVIDIA driver has no ") + name);
      function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(address);
    };
    find("cuDeviceGet", handle_of);
    find("cuDevicePrimaryCtxRetain", retain);
    find("cuDevicePrimaryCtxRelease", release);
    find("cuCtxPushCurrent", push);
    find("cuCtxPopCurrent", pop);
  }

  static const Contexts& get() {
    static const Contexts only;
    return only;
  }
};

/// Releases something with its own device current, or the runtime would create a context on another.
template <class Release>
void release_on(int device, Release release) noexcept {
  try {
    const DeviceScope scope(device);
    tolerate(release());
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the device is gone, and all that was on it.
  }
}

}  // namespace

void expect_success(cudaError_t status, const char* call) {
  if (!failed(status)) return;
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion)
    unavailable("this build has no code that the GPU and its driver can run; see CMAKE_CUDA_ARCHITECTURES");
  throw Error(ErrorCode::device_failure, std::string(call) + " failed: " + cudaGetErrorString(status));
}

bool any_device() {
  try {
    Device::find(-1);
    return true;
  } catch (const Error&) {
    return false;
  }
}

Device Device::find(int number) {
  const int count = device_count();
  if (number < 0) SOFTLOCK_CUDA(cudaGetDevice, &number);
  if (number >= count)
    unavailable("there is no GPU " + std::to_string(number) + " among " + std::to_string(count));
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    SOFTLOCK_CUDA(cudaDeviceGetAttribute, &value, which, number);
    return static_cast<u32>(value);
  };
  if (attribute(cudaDevAttrComputeCapabilityMajor) * 10 + attribute(cudaDevAttrComputeCapabilityMinor) <
      oldest_capability) {
    unavailable("GPU " + std::to_string(number) + " is older than compute capability 7.5");
  }
  return {number, attribute(cudaDevAttrMultiProcessorCount),
          attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)};
}

DeviceScope::DeviceScope(int device) {
  int former = 0;
  SOFTLOCK_CUDA(cudaGetDevice, &former);
  if (former == device) return;
  SOFTLOCK_CUDA(cudaInitDevice, device, 0, 0);  // The runtime keeps the context alive from now on.
  const Contexts& contexts = Contexts::get();
  void* context = nullptr;
  int status = contexts.handle_of(&pushed_, device);
  if (status == 0) status = contexts.retain(&context, pushed_);
  if (status == 0) status = contexts.push(context);
  if (status == 0) return;
  if (context != nullptr) contexts.release(pushed_);
  throw Error(ErrorCode::device_failure, "the driver failed to make GPU " + std::to_string(device) +
                                             " current, with error " + std::to_string(status));
}

// NOLINTNEXTLINE(bugprone-exception-escape): the constructor has found the driver's functions already.
DeviceScope::~DeviceScope() {
  if (pushed_ < 0) return;
  void* context = nullptr;
  Contexts::get().pop(&context);
  Contexts::get().release(pushed_);
}

void reserve_stack(size_t bytes) {
  size_t limit = 0;
  SOFTLOCK_CUDA(cudaDeviceGetLimit, &limit, cudaLimitStackSize);
  if (limit < bytes) SOFTLOCK_CUDA(cudaDeviceSetLimit, cudaLimitStackSize, bytes);
}

void Memory::Release::operator()(void* block) const {
  release_on(owner, [&] { return kind == device ? cudaFree(block) : cudaFreeHost(block); });
}

void Memory::grow(size_t bytes) {
  block_.reset();
  bytes_ = 0;
  void* block = nullptr;
  SOFTLOCK_CUDA(cudaGetDevice, &block_.get_deleter().owner);
  if (block_.get_deleter().kind == device) {
    SOFTLOCK_CUDA(cudaMalloc, &block, bytes);
  } else {
    SOFTLOCK_CUDA(cudaMallocHost, &block, bytes);
  }
  block_.reset(block);
  bytes_ = bytes;
}

OwnStream::OwnStream() {
  SOFTLOCK_CUDA(cudaGetDevice, &owner_);
  SOFTLOCK_CUDA(cudaStreamCreateWithFlags, &stream_, cudaStreamNonBlocking);
}

OwnStream::~OwnStream() {
  release_on(owner_, [&] { return cudaStreamDestroy(stream_); });
}

void drain(cudaStream_t stream) noexcept { tolerate(cudaStreamSynchronize(stream)); }

}  // namespace softlock::detail::gpu
