// The baseline: NPP's batched union-find, from a ready mask into reused label images.
#pragma once

#include <nppi_filtering_functions.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "host/runtime/cuda/runtime.hpp"
#include "softlock/batch.hpp"

namespace softlock::bench {

class NppLabeller {
 public:
  /// Repeats some levels of the built-in legend to fill `tiles`.
  NppLabeller(const TileBatch& sample, std::size_t tiles)
      : count_(std::max<std::size_t>(tiles / sample.shape.area() / 2 * 2, 2)),  // It refuses a batch of one.
        size_{static_cast<int>(sample.shape.width), static_cast<int>(sample.shape.height)} {
    const std::size_t area = sample.shape.area();
    const auto* characters = static_cast<const char*>(sample.data);
    std::vector<std::uint8_t> mask(count_ * area);
    for (std::size_t i = 0; i < mask.size(); ++i)
      mask[i] = floor.find(characters[i % (sample.shape.count * area)]) != std::string_view::npos ? 1 : 0;
    std::uint8_t* d_mask = d_mask_.reserve(mask.size());
    auto* d_labels = d_labels_.reserve<std::uint32_t>(mask.size());
    std::vector<NppiImageDescriptor> images(2 * count_);
    for (std::size_t i = 0; i < count_; ++i) {
      images[i] = {d_mask + i * area, size_.width, size_};
      images[count_ + i] = {d_labels + i * area, size_.width * 4, size_};
    }
    detail::gpu::to_device(d_mask, mask.data(), mask.size(), stream_);
    detail::gpu::to_device(d_images_.reserve<NppiImageDescriptor>(images.size()), images.data(),
                           images.size(), stream_);
    detail::gpu::wait_for(stream_);

    cudaDeviceProp device = {};
    SOFTLOCK_CUDA(cudaGetDevice, &context_.nCudaDeviceId);
    SOFTLOCK_CUDA(cudaGetDeviceProperties, &device, context_.nCudaDeviceId);
    context_.hStream = stream_;
    context_.nMultiProcessorCount = device.multiProcessorCount;
    context_.nMaxThreadsPerMultiProcessor = device.maxThreadsPerMultiProcessor;
    context_.nMaxThreadsPerBlock = device.maxThreadsPerBlock;
    context_.nSharedMemPerBlock = device.sharedMemPerBlock;
    context_.nCudaDevAttrComputeCapabilityMajor = device.major;
    context_.nCudaDevAttrComputeCapabilityMinor = device.minor;
    context_.nStreamFlags = cudaStreamNonBlocking;
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  /// Waits for the device.
  void label() {
    constexpr std::size_t most = 1 << 15;  // Within the limit on a grid's third side.
    auto* d_images = d_images_.data<NppiImageDescriptor>();
    for (std::size_t first = 0; first < count_; first += most) {
      const NppStatus status = nppiLabelMarkersUFBatch_8u32u_C1R_Ctx(
          d_images + first, d_images + count_ + first, static_cast<int>(std::min(most, count_ - first)),
          size_, nppiNormL1, context_);
      if (status < NPP_SUCCESS) throw std::runtime_error("NPP failed with status " + std::to_string(status));
    }
    detail::gpu::wait_for(stream_);
  }

 private:
  static constexpr std::string_view floor = ".Sabcdefk";

  std::size_t count_;
  NppiSize size_;
  NppStreamContext context_ = {};
  detail::gpu::Memory d_mask_{detail::gpu::Memory::device};
  detail::gpu::Memory d_labels_{detail::gpu::Memory::device};
  detail::gpu::Memory d_images_{detail::gpu::Memory::device};  ///< The masks, then the labels.
  detail::gpu::OwnStream stream_;
};

}  // namespace softlock::bench
