// Stacks plain layers on a device, a kernel to a layer.
#include "host/batch/mask_layers.hpp"
#include "host/cuda/axes.hpp"
#include "host/cuda/runtime.hpp"
#include "softlock/cuda_masks.hpp"

namespace softlock::detail::gpu {
namespace {

constexpr u32 block_threads = 256;

template <class Value>
__global__ void merge_kernel(const u8* d_layer, Shape shape, Strides strides, u8 bit, u8* d_ids) {
  const size_t area = shape.height * shape.width;
  const size_t threads = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < shape.count * area; i += threads) {
    const auto level = static_cast<std::ptrdiff_t>(i / area);
    const auto tile = static_cast<u32>(i % area);
    const auto width = static_cast<u32>(shape.width);
    const u8* at =
        d_layer + level * strides.level + tile / width * strides.row + tile % width * strides.column;
    const Value value = *reinterpret_cast<const Value*>(at);
    d_ids[i] = bit == 0 ? mask_id::directed(d_ids[i], value) : mask_id::marked(d_ids[i], value, bit);
  }
}

}  // namespace
}  // namespace softlock::detail::gpu

namespace softlock::cuda {

using namespace detail;
using namespace detail::gpu;

struct MaskStacker::State {
  Device device;
  Memory d_ids{Memory::device};
};

MaskStacker::MaskStacker(int device) : state_(std::make_unique<State>(State{Device::find(device)})) {}

MaskStacker::~MaskStacker() = default;

TileBatch MaskStacker::stack(const Masks& d_masks, Stream stream) {
  const Shape shape = d_masks.shape();
  const size_t tiles = shape.count * shape.area();
  if (tiles == 0) return TileBatch::of<u8>(nullptr, shape);
  for (const MaskLayer& layer : layers_of(d_masks)) {
    if (layer.tiles != nullptr && !Axes(*layer.tiles).is_aligned())
      throw Error(ErrorCode::bad_batch, std::string("the layer '") + layer.name + "' is not aligned");
  }

  const DeviceScope scope(state_->device);
  u8* d_ids = state_->d_ids.reserve(tiles);
  SOFTLOCK_CUDA(cudaMemsetAsync, d_ids, 0, tiles, stream);
  const size_t blocks = lesser<size_t>(ceil_div(tiles, block_threads), state_->device.multiprocessors * 16);
  for (const MaskLayer& layer : layers_of(d_masks)) {
    if (layer.tiles == nullptr) continue;
    const size_t size = size_of(layer.tiles->type);
    const auto kernel = size == 1   ? merge_kernel<u8>
                        : size == 2 ? merge_kernel<u16>
                        : size == 4 ? merge_kernel<u32>
                                    : merge_kernel<u64>;
    launch(kernel, {blocks, block_threads}, stream, static_cast<const u8*>(layer.tiles->data), shape,
           layer.tiles->strides, layer.bit, d_ids);
  }
  return TileBatch::of(d_ids, shape);
}

}  // namespace softlock::cuda
