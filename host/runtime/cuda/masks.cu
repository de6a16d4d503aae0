// Stacks plain layers on a device, all in one pass. A thread takes 32 consecutive tiles.
#include "host/runtime/cuda/axes.hpp"
#include "host/runtime/cuda/runtime.hpp"
#include "host/runtime/mask_layers.hpp"
#include "kernels/cuda/collectives.cuh"
#include "softlock/cuda_masks.hpp"

namespace softlock::detail::gpu {
namespace {

constexpr u32 block_threads = 256;
constexpr u32 piece_tiles = 32;
constexpr size_t launch_tiles = size_t{1} << 30;
constexpr u32 low_bit_of_each_byte = 0x01010101;

struct Layer {
  const u8* data;  ///< Null if it was not given.
  Strides strides;
  u32 value_bytes;
  u32 bit;
  bool plain;  ///< Whether it is bytes side by side, from a multiple of 16.
};

struct Stacking {
  Layer marks[6];
  u32 mark_count;
  Layer directions;
  u32 height;
  u32 width;
  u32 tiles;
  u8* ids;
};

/// Reads a layer of any type and strides, from some tile on.
class Cursor {
 public:
  SOFTLOCK_DEVICE Cursor(const Stacking& job, const Layer& layer, u32 tile)
      : job_(job),
        layer_(layer),
        level_(tile / job.width / job.height),
        y_(tile / job.width - level_ * job.height),
        x_(tile % job.width) {}

  SOFTLOCK_DEVICE u64 next() {
    const Strides& strides = layer_.strides;
    const u8* at = layer_.data + level_ * strides.level + y_ * strides.row + x_ * strides.column;
    if (++x_ == job_.width) x_ = 0, ++y_;
    if (y_ == job_.height) y_ = 0, ++level_;
    return layer_.value_bytes == 1   ? *at
           : layer_.value_bytes == 2 ? *reinterpret_cast<const u16*>(at)
           : layer_.value_bytes == 4 ? *reinterpret_cast<const u32*>(at)
                                     : *reinterpret_cast<const u64*>(at);
  }

 private:
  const Stacking& job_;
  const Layer& layer_;
  u32 level_;
  u32 y_;
  u32 x_;
};

/// A byte for each of a thread's tiles.
struct Piece {
  Four halves[2];

  SOFTLOCK_DEVICE u32& quad(u32 index) { return halves[index / 4].word[index % 4]; }
};

/// 1 for each tile that is not 0.
SOFTLOCK_DEVICE Piece read_plain(const Layer& layer, u32 first) {
  Piece piece = *reinterpret_cast<const Piece*>(layer.data + first);
  u32 seen = 0;
  SOFTLOCK_UNROLL
  for (u32 i = 0; i < 8; ++i) seen |= piece.quad(i);
  if ((seen & ~low_bit_of_each_byte) == 0) return piece;
  SOFTLOCK_UNROLL
  for (u32 i = 0; i < 8; ++i)
    piece.quad(i) = (((piece.quad(i) & 0x7F7F7F7F) + 0x7F7F7F7F) | piece.quad(i)) >> 7 & low_bit_of_each_byte;
  return piece;
}

/// The same for any layer, with 0 past the last tile.
SOFTLOCK_DEVICE Piece read_any(const Stacking& job, const Layer& layer, u32 first) {
  Cursor cursor(job, layer, first);
  u32 bits = 0;
  SOFTLOCK_ROLLED
  for (u32 i = 0; i < lesser(piece_tiles, job.tiles - first); ++i) bits |= cursor.next() != 0 ? 1U << i : 0;
  Piece piece;
  SOFTLOCK_UNROLL
  for (u32 i = 0; i < 8; ++i) piece.quad(i) = (bits >> 4 * i & 15) * 0x00204081 & low_bit_of_each_byte;
  return piece;
}

__global__ void stack_kernel(const __grid_constant__ Stacking job) {
  const u32 first = (blockIdx.x * blockDim.x + threadIdx.x) * piece_tiles;
  if (first >= job.tiles) return;
  const bool whole = job.tiles - first >= piece_tiles;
  Piece ids = {};
  SOFTLOCK_ROLLED
  for (u32 index = 0; index < job.mark_count; ++index) {
    const Layer& layer = job.marks[index];
    Piece marks = layer.plain && whole ? read_plain(layer, first) : read_any(job, layer, first);
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < 8; ++i) ids.quad(i) += marks.quad(i) * layer.bit;
  }
  *reinterpret_cast<Piece*>(job.ids + first) = ids;
  if (job.directions.data == nullptr) return;

  // Traps are few, so only their directions are read. Bit 8 b + i stands for byte b of quad i.
  u32 traps = 0;
  SOFTLOCK_UNROLL
  for (u32 i = 0; i < 8; ++i) traps += (ids.quad(i) / mask_id::trap & low_bit_of_each_byte) << i;
  SOFTLOCK_ROLLED
  for (; traps != 0; traps &= traps - 1) {
    const u32 tile = first + first_bit(traps) % 8 * 4 + first_bit(traps) / 8;
    job.ids[tile] = mask_id::directed(job.ids[tile], Cursor(job, job.directions, tile).next());
  }
}

Stacking stacking(const Masks& d_masks, u8* d_ids) {
  const Shape shape = d_masks.shape();
  Stacking job = {};
  job.height = static_cast<u32>(shape.height);
  job.width = static_cast<u32>(shape.width);
  job.tiles = static_cast<u32>(shape.count * shape.area());
  job.ids = d_ids;
  for (const MaskLayer& given : layers_of(d_masks)) {
    if (given.tiles == nullptr) continue;
    const Axes axes(*given.tiles);
    if (!axes.is_aligned())
      throw Error(ErrorCode::bad_batch, std::string("the layer '") + given.name + "' is not aligned");
    const bool plain =
        axes.element_bytes == 1 && axes.is_dense() && reinterpret_cast<std::uintptr_t>(axes.data) % 16 == 0;
    (given.bit == 0 ? job.directions : job.marks[job.mark_count++]) = {
        axes.data, given.tiles->strides, static_cast<u32>(axes.element_bytes), given.bit, plain};
  }
  return job;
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

MaskStacker::MaskStacker(int device) : state_(std::make_unique<State>(State{Device::find(device)})) {
  const DeviceScope scope(state_->device);
  load_kernels(stack_kernel);
}

MaskStacker::~MaskStacker() = default;

std::size_t MaskStacker::ids_bytes(Shape shape) { return shape.count * shape.area() + 2 * piece_tiles; }

TileBatch MaskStacker::stack(const Masks& d_masks, Stream stream) {
  const DeviceScope scope(state_->device);
  return stack(state_->d_ids.reserve(ids_bytes(d_masks.shape())), d_masks, stream);
}

TileBatch MaskStacker::stack(void* d_ids, const Masks& d_masks, Stream stream) const {
  const Shape shape = d_masks.shape();
  if (shape.count * shape.area() == 0) return TileBatch::of<u8>(nullptr, shape);
  if (greater(shape.height, shape.width) > max_side)
    throw Error(ErrorCode::bad_batch, "each side of a layer must be 1 to " + std::to_string(max_side));
  if (d_ids == nullptr) throw Error(ErrorCode::bad_batch, "the memory for the ids is null");
  u8* const d_first = static_cast<u8*>(d_ids) + (0 - reinterpret_cast<std::uintptr_t>(d_ids)) % 16;
  const DeviceScope scope(state_->device);
  const size_t levels = launch_tiles / shape.area() / piece_tiles * piece_tiles;  // Whole pieces.
  for (size_t first = 0; first < shape.count; first += levels) {
    const Stacking job =
        stacking(d_masks.slice(first, lesser(levels, shape.count - first)), d_first + first * shape.area());
    launch(stack_kernel, {ceil_div(job.tiles, size_t{piece_tiles} * block_threads), block_threads}, stream,
           job);
  }
  return TileBatch::of(d_first, shape);
}

}  // namespace softlock::cuda
