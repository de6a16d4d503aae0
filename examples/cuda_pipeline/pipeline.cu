// A kernel generates candidate levels, and the stage validates and compacts them, all in one CUDA graph.
#include <cuda_runtime.h>

#include <cstdio>
#include <memory>
#include <softlock/cuda.hpp>
#include <stdexcept>
#include <vector>

namespace {

constexpr unsigned side = 12;
constexpr unsigned area = side * side;
constexpr unsigned count = 2048;
constexpr softlock::Shape shape = {count, side, side};

void expect(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
auto device_array(std::size_t size) {
  T* d_values = nullptr;
  expect(cudaMalloc(&d_values, size * sizeof(T)));
  return std::unique_ptr<T, cudaError_t (*)(void*)>(d_values, cudaFree);
}

/// A block a level, and a thread a tile: noise, with a start, a key, a door and a goal in the corners.
__global__ void generate(char* d_tiles, const unsigned* d_seed) {
  const unsigned at = blockIdx.x * area + threadIdx.x;
  unsigned noise = *d_seed * count * area + at;
  for (int round = 0; round < 3; ++round) noise = (noise ^ noise >> 15) * 0x2C1B3C6DU;
  const unsigned roll = noise >> 25;
  char tile = roll < 2 ? '>' : roll < 4 ? 'v' : roll < 28 ? '#' : '.';
  if (threadIdx.x == 0) tile = 'S';
  if (threadIdx.x == side - 1) tile = 'a';
  if (threadIdx.x == area - 1 - side) tile = '#';
  if (threadIdx.x == area - 2) tile = 'A';
  if (threadIdx.x == area - 1) tile = 'G';
  d_tiles[at] = tile;
}

void run() {
  const softlock::cuda::Stage stage;  // The built-in legend, and the default rules.
  const std::size_t bytes = stage.scratch_bytes(shape);
  const auto d_scratch = device_array<char>(bytes);
  const auto d_seed = device_array<unsigned>(1);
  const auto d_tiles = device_array<char>(count * area);
  const auto d_verdicts = device_array<softlock::Verdict>(count);
  const auto d_indices = device_array<std::int64_t>(count);
  const auto d_passed = device_array<std::int64_t>(1);
  const auto d_playable = device_array<char>(count * area);
  const auto d_summary = device_array<softlock::cuda::Summary>(1);
  cudaStream_t stream = nullptr;
  expect(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

  expect(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  cudaLaunchConfig_t grid = {};
  grid.gridDim = dim3(count);
  grid.blockDim = dim3(area);
  grid.stream = stream;
  expect(cudaLaunchKernelEx(&grid, generate, d_tiles.get(), d_seed.get()));
  stage.check(d_scratch.get(), bytes, softlock::TileBatch::of(d_tiles.get(), shape), d_verdicts.get(),
              stream);
  stage.select(d_scratch.get(), bytes, d_verdicts.get(), count, d_indices.get(), d_passed.get(), stream);
  stage.gather(d_tiles.get(), area, d_indices.get(), d_passed.get(), count, d_playable.get(), stream);
  stage.summarize(d_scratch.get(), bytes, d_verdicts.get(), count, d_summary.get(), stream);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t pipeline = nullptr;
  expect(cudaStreamEndCapture(stream, &graph));
  expect(cudaGraphInstantiate(&pipeline, graph, 0));

  // A real pipeline would go on to use d_playable on the device. This one looks at it.
  std::vector<char> playable(count * area);
  for (unsigned seed = 0; seed < 3; ++seed) {
    softlock::cuda::Summary summary;
    expect(cudaMemcpyAsync(d_seed.get(), &seed, sizeof seed, cudaMemcpyHostToDevice, stream));
    expect(cudaGraphLaunch(pipeline, stream));
    expect(cudaMemcpyAsync(&summary, d_summary.get(), sizeof summary, cudaMemcpyDeviceToHost, stream));
    expect(cudaStreamSynchronize(stream));
    expect(cudaMemcpyAsync(playable.data(), d_playable.get(), summary.passed * area, cudaMemcpyDeviceToHost,
                           stream));
    expect(cudaStreamSynchronize(stream));
    for (const auto verdict : softlock::Validator().check(
             softlock::TileBatch::of(playable.data(), {summary.passed, side, side}))) {
      if (!verdict.passed()) throw std::runtime_error("the CPU refuses a level that the GPU kept");
    }
    std::printf("seed %u: %zu of %u levels are playable\n", seed, static_cast<std::size_t>(summary.passed),
                count);
  }
  for (unsigned row = 0; row < side; ++row)
    std::printf("%.*s\n", static_cast<int>(side), &playable[row * side]);

  expect(cudaGraphExecDestroy(pipeline));
  expect(cudaGraphDestroy(graph));
  expect(cudaStreamDestroy(stream));
}

}  // namespace

int main() {
  try {
    run();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
