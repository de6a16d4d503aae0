// Kernels that move listed levels, or their verdicts, from one place to another.
#include "host/runtime/cuda/kernels.hpp"
#include "kernels/cuda/read.cuh"

namespace softlock::detail::gpu {
namespace {

constexpr u32 block_threads = 256;

/// Each level has a team of `1 << team_bits` threads.
template <class Piece>
__global__ void gather_kernel(const Piece* d_levels, size_t pieces, const i64* d_indices,
                              const i64* d_selected, Piece* d_out, u32 team_bits) {
  const size_t thread = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const size_t teams = size_t{gridDim.x} * blockDim.x >> team_bits;
  const auto selected = static_cast<size_t>(*d_selected);
  for (size_t level = thread >> team_bits; level < selected; level += teams) {
    const Piece* from = d_levels + d_indices[level] * pieces;
    Piece* to = d_out + level * pieces;
    for (size_t i = thread & low_bits(team_bits); i < pieces; i += bit(team_bits)) to[i] = from[i];
  }
}

template <class Piece>
void gather(const void* d_levels, size_t level_bytes, const i64* d_indices, const i64* d_selected,
            size_t count, void* d_out, const Device& device, cudaStream_t stream) {
  const size_t pieces = level_bytes / sizeof(Piece);
  const u32 team_bits = highest_bit(lesser<size_t>(pieces, block_threads));
  const size_t blocks =
      lesser(ceil_div(count << team_bits, block_threads), size_t{device.multiprocessors} * 16);
  launch(gather_kernel<Piece>, {blocks, block_threads}, stream, static_cast<const Piece*>(d_levels), pieces,
         d_indices, d_selected, static_cast<Piece*>(d_out), team_bits);
}

/// Each block decodes one level.
__global__ void decode_kernel(const __grid_constant__ Source source, const __grid_constant__ Layout layout,
                              const i64* d_indices, TileCode* d_codes) {
  const Reader reader(source, layout, source.table.small, d_indices[blockIdx.x]);
  for (u32 tile = threadIdx.x; tile < layout.area; tile += blockDim.x)
    d_codes[size_t{blockIdx.x} * layout.area + tile] = reader.read(tile);
}

__global__ void scatter_kernel(const Verdict* d_finished, const i64* d_indices, u32 count,
                               Verdict* d_verdicts) {
  if (const u32 i = blockIdx.x * blockDim.x + threadIdx.x; i < count)
    d_verdicts[d_indices[i]] = d_finished[i];
}

}  // namespace

void prepare_copies() {
  load_kernels(gather_kernel<uint4>, gather_kernel<u32>, gather_kernel<u8>, decode_kernel, scatter_kernel);
}

void launch_gather(const void* d_levels, size_t level_bytes, const i64* d_indices, const i64* d_selected,
                   size_t count, void* d_out, const Device& device, cudaStream_t stream) {
  if (count == 0 || level_bytes == 0) return;
  const size_t alignment =
      reinterpret_cast<std::uintptr_t>(d_levels) | reinterpret_cast<std::uintptr_t>(d_out) | level_bytes;
  const auto widest = alignment % 16 == 0 ? gather<uint4> : alignment % 4 == 0 ? gather<u32> : gather<u8>;
  widest(d_levels, level_bytes, d_indices, d_selected, count, d_out, device, stream);
}

void launch_decode(const Source& source, const i64* d_indices, u32 count, TileCode* d_codes,
                   cudaStream_t stream) {
  launch(decode_kernel, {count, block_threads}, stream, source, Layout(source.height, source.width, {}),
         d_indices, d_codes);
}

void launch_scatter(const Verdict* d_finished, const i64* d_indices, u32 count, Verdict* d_verdicts,
                    cudaStream_t stream) {
  launch(scatter_kernel, {ceil_div(count, block_threads), block_threads}, stream, d_finished, d_indices,
         count, d_verdicts);
}

}  // namespace softlock::detail::gpu
