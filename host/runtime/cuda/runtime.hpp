// The CUDA runtime, with every call checked and everything owned.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <memory>

#include "kernels/base.hpp"

/// Throws device_failure, naming the call, unless it succeeds.
#define SOFTLOCK_CUDA(function, ...) ::softlock::detail::gpu::expect_success(function(__VA_ARGS__), #function)

namespace softlock::detail::gpu {

/// Throws backend_unavailable instead if the build has no code for the GPU.
void expect_success(cudaError_t status, const char* call);

/// Whether there is a driver and a GPU. It creates no context.
bool any_device();

struct Device {
  int number;
  u32 multiprocessors;
  u32 most_shared_bytes;  ///< For one block.

  /// Takes a number, or a negative one for the current device. Throws backend_unavailable.
  static Device find(int number);
};

/// Makes a device current for as long as it lives. It creates no context on the device that was current.
class DeviceScope {
 public:
  explicit DeviceScope(int device);
  explicit DeviceScope(const Device& device) : DeviceScope(device.number) {}
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int pushed_ = -1;  ///< The driver's handle for the device, unless it was current already.
};

/// Memory that grows as it is asked to, on the current device, losing what it held. No queued work may be
/// using it then.
class Memory {
 public:
  enum Kind : u8 { device, pinned };

  explicit Memory(Kind kind) : block_(nullptr, {kind, 0}) {}

  template <class T = u8>
  T* reserve(size_t count) {
    if (count * sizeof(T) > bytes_) grow(count * sizeof(T));
    return data<T>();
  }

  template <class T = u8>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(block_.get());
  }

 private:
  struct Release {
    Kind kind;
    int owner;  ///< The device that was current.
    void operator()(void* block) const;
  };

  void grow(size_t bytes);

  std::unique_ptr<void, Release> block_;
  size_t bytes_ = 0;
};

/// A stream that does not wait for the default one.
class OwnStream {
 public:
  OwnStream();
  OwnStream(const OwnStream&) = delete;
  OwnStream& operator=(const OwnStream&) = delete;
  ~OwnStream();

  operator cudaStream_t() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
  int owner_ = 0;
};

inline void wait_for(cudaStream_t stream) { SOFTLOCK_CUDA(cudaStreamSynchronize, stream); }

/// Waits for a stream while another error is on its way to the caller.
void drain(cudaStream_t stream) noexcept;

template <class T>
void to_device(T* d_to, const T* from, size_t count, cudaStream_t stream) {
  if (count != 0)
    SOFTLOCK_CUDA(cudaMemcpyAsync, d_to, from, count * sizeof(T), cudaMemcpyHostToDevice, stream);
}

template <class T>
void to_host(T* to, const T* d_from, size_t count, cudaStream_t stream) {
  if (count != 0)
    SOFTLOCK_CUDA(cudaMemcpyAsync, to, d_from, count * sizeof(T), cudaMemcpyDeviceToHost, stream);
}

struct Grid {
  size_t blocks;
  u32 threads;
  u32 shared_bytes = 0;
};

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), const Grid& grid, cudaStream_t stream,
            const Arguments&... arguments) {
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(static_cast<u32>(grid.blocks));
  config.blockDim = dim3(grid.threads);
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = stream;
  SOFTLOCK_CUDA(cudaLaunchKernelEx, &config, kernel, arguments...);
}

/// Gives every thread of the current device at least this much stack.
void reserve_stack(size_t bytes);

/// Does what the driver would do at a kernel's first launch, which may wait for the whole device.
template <class... Kernels>
void load_kernels(Kernels*... kernels) {
  const auto stack_of = [](auto* kernel) {
    cudaFuncAttributes attributes = {};
    SOFTLOCK_CUDA(cudaFuncGetAttributes, &attributes, kernel);
    return attributes.localSizeBytes;
  };
  reserve_stack(std::max({stack_of(kernels)...}));
}

template <class Kernel>
void allow_all_shared_memory(Kernel* kernel, const Device& device) {
  SOFTLOCK_CUDA(cudaFuncSetAttribute, kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                static_cast<int>(device.most_shared_bytes));
}

}  // namespace softlock::detail::gpu
