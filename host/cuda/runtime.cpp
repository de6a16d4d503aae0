#include "host/cuda/runtime.hpp"

#include <string>

#include "softlock/error.hpp"

namespace softlock::detail::gpu {
namespace {

constexpr int oldest_capability = 75;

/// The runtime also keeps an error as its last one, where CUB or the caller would find it and take the blame.
bool failed(cudaError_t status) noexcept { return status != cudaSuccess && (cudaGetLastError(), true); }

/// For destructors, which have nobody to tell. An error that spoils the context comes back from the next
/// call.
void tolerate(cudaError_t status) noexcept { failed(status); }

[[noreturn]] void unavailable(const std::string& cause) {
  throw Error(ErrorCode::backend_unavailable,
              "the back end 'cuda' cannot run: " + cause + "; 'auto' uses the CPU");
}

int device_count() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (!failed(status)) return count;
  if (status == cudaErrorNoDevice) unavailable("the NVIDIA driver finds no GPU");
  if (status != cudaErrorInsufficientDriver) unavailable(cudaGetErrorString(status));
  unavailable("there is no NVIDIA driver, or it is too old for CUDA " +
              std::to_string(CUDART_VERSION / 1000));
}

}  // namespace

void expect_success(cudaError_t status, const char* call) {
  if (failed(status))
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

DeviceScope::DeviceScope(const Device& device) : own_(device.number) {
  SOFTLOCK_CUDA(cudaGetDevice, &former_);
  if (former_ != own_) SOFTLOCK_CUDA(cudaSetDevice, own_);
}

DeviceScope::~DeviceScope() {
  if (former_ != own_) tolerate(cudaSetDevice(former_));
}

void Memory::Release::operator()(void* block) const {
  tolerate(kind == device ? cudaFree(block) : cudaFreeHost(block));
}

void Memory::grow(size_t bytes) {
  block_.reset();
  bytes_ = 0;
  void* block = nullptr;
  if (block_.get_deleter().kind == device) {
    SOFTLOCK_CUDA(cudaMalloc, &block, bytes);
  } else {
    SOFTLOCK_CUDA(cudaMallocHost, &block, bytes);
  }
  block_.reset(block);
  bytes_ = bytes;
}

OwnStream::OwnStream() { SOFTLOCK_CUDA(cudaStreamCreateWithFlags, &stream_, cudaStreamNonBlocking); }

OwnStream::~OwnStream() { tolerate(cudaStreamDestroy(stream_)); }

void drain(cudaStream_t stream) noexcept { tolerate(cudaStreamSynchronize(stream)); }

}  // namespace softlock::detail::gpu
