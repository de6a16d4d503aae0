// Times batches that are resident on a GPU, and prints a Markdown table. docs/gpu.md describes its columns.
//
//     softlock-gpu-bench MEBIBYTES FILE.npy... [--stray FILE.npy...]
//
// Each file is repeated to fill that much memory. FILE.cupy, if there is one, holds CuPy's levels a second.
// In the files after --stray, 1% of the walls and floors become special tiles, as a learnt generator's might.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>

#include "host/runtime/cuda/runtime.hpp"
#include "softlock/cuda.hpp"
#include "softlock/files.hpp"

#ifdef SOFTLOCK_HAS_NPP
#include "bench/gpu/npp_label.hpp"
#endif

namespace softlock::bench {
namespace {

using namespace detail::gpu;

/// The least wall time of `work`, which must wait for the device, over a few runs after a first.
template <class Work>
double best_seconds(Work work) {
  using Clock = std::chrono::steady_clock;
  work();
  double best = 1e9;
  const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(500);
  for (int runs = 0; runs < 2 || (runs < 20 && Clock::now() < deadline); ++runs) {
    const Clock::time_point start = Clock::now();
    work();
    best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
  }
  return best;
}

void copy_on_device(void* d_to, const void* d_from, std::size_t bytes, cudaStream_t stream) {
  SOFTLOCK_CUDA(cudaMemcpyAsync, d_to, d_from, bytes, cudaMemcpyDeviceToDevice, stream);
}

/// A file's levels, repeated on the device.
class Resident {
 public:
  Resident(const std::string& path, std::size_t bytes, bool stray) {
    open_levels(path, {})->read(chunk_, {SIZE_MAX, SIZE_MAX});
    sample_ = std::get<TileBatch>(chunk_.batches.at(0));
    if (chunk_.batches.size() != 1 || sample_.type != TileType::uint8 ||
        sample_.strides != Strides::dense(sample_.shape, 1))
      throw Error(ErrorCode::bad_file, path + " is not an array of uint8");
    const std::size_t sample_bytes = sample_.shape.count * sample_.shape.area();
    if (stray) add_stray_tiles(sample_bytes);
    const std::size_t repeats = detail::ceil_div(bytes, sample_bytes);
    std::uint8_t* d_tiles = d_tiles_.reserve(repeats * sample_bytes);
    to_device(d_tiles, static_cast<const std::uint8_t*>(sample_.data), sample_bytes, stream_);
    for (std::size_t i = 1; i < repeats; ++i)
      copy_on_device(d_tiles + i * sample_bytes, d_tiles, sample_bytes, stream_);
    wait_for(stream_);
    d_batch_ =
        TileBatch::of(d_tiles, {repeats * sample_.shape.count, sample_.shape.height, sample_.shape.width});
  }

  [[nodiscard]] const Shape& shape() const { return d_batch_.shape; }
  [[nodiscard]] std::size_t most_deferred() const { return most_deferred_; }

  // Each of these returns levels a second, and throws unless the results are the CPU's.

  double label() {
    const cuda::Stage stage;
    const std::size_t bytes = stage.scratch_bytes(shape());
    Memory d_scratch(Memory::device);
    auto* d_counts = d_results_.reserve<std::uint32_t>(shape().count);
    const double seconds = best_seconds([&] {
      stage.count_zones(d_scratch.reserve(bytes), bytes, d_batch_, d_counts, stream_);
      wait_for(stream_);
    });
    std::vector<std::uint32_t> expected(sample_.shape.count);
    Validator().count_zones(sample_, expected);
    return rate(seconds, expected);
  }

  double check(Rules rules, Judge judge) {
    cuda::Validator validator({}, {.rules = rules, .judge = judge});
    auto* d_verdicts = d_results_.reserve<Verdict>(shape().count);
    SOFTLOCK_CUDA(cudaMemsetAsync, d_verdicts, 0xFF, shape().count * sizeof(Verdict), stream_);
    const double seconds = best_seconds(
        [&] { most_deferred_ = std::max(most_deferred_, validator.check(d_batch_, d_verdicts, stream_)); });
    return rate(seconds, Validator({}, {.rules = rules}).check(sample_));
  }

  /// 0 in a build without NPP.
  [[nodiscard]] double npp_label() const {
#ifdef SOFTLOCK_HAS_NPP
    NppLabeller npp(sample_, std::min(shape().count * shape().area(), std::size_t{1} << 28));
    return static_cast<double>(npp.count()) / best_seconds([&] { npp.label(); });
#else
    return 0;
#endif
  }

 private:
  void add_stray_tiles(std::size_t count) {
    constexpr std::string_view special = "<>^v~aAbBkK";
    const auto* tiles = static_cast<const std::uint8_t*>(sample_.data);
    altered_.assign(tiles, tiles + count);
    std::minstd_rand random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run times the same levels.
    for (std::uint8_t& tile : altered_) {
      if ((tile == '#' || tile == '.') && random() % 100 == 0) tile = special[random() % special.size()];
    }
    sample_.data = altered_.data();
  }

  template <class Result>
  double rate(double seconds, const std::vector<Result>& expected) {
    std::vector<Result> results(shape().count);
    to_host(results.data(), d_results_.data<Result>(), results.size(), stream_);
    wait_for(stream_);
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (results[i] != expected[i % expected.size()])
        throw std::runtime_error("the GPU and the CPU differ on level " + std::to_string(i));
    }
    return static_cast<double>(results.size()) / seconds;
  }

  Chunk chunk_;
  std::vector<std::uint8_t> altered_;
  TileBatch sample_;
  TileBatch d_batch_;
  Memory d_tiles_{Memory::device};
  Memory d_results_{Memory::device};
  OwnStream stream_;
  std::size_t most_deferred_ = 0;
};

/// Bytes read and written a second.
double copy_bandwidth(std::size_t bytes) {
  Memory d_both(Memory::device);
  std::uint8_t* d_from = d_both.reserve(2 * bytes);
  const OwnStream stream;
  SOFTLOCK_CUDA(cudaMemsetAsync, d_from, 1, bytes, stream);
  return 2 * static_cast<double>(bytes) / best_seconds([&] {
           copy_on_device(d_from + bytes, d_from, bytes, stream);
           wait_for(stream);
         });
}

void print_row(std::filesystem::path path, bool stray, std::size_t bytes, double bandwidth) {
  Resident levels(path.string(), bytes, stray);
  const std::string name = path.stem().string() + (stray ? ", 1% stray" : "");
  const double label = levels.label();
  const double downstream = levels.check(rule::downstream, Judge::device);
  const double defaults = levels.check(rule::defaults, Judge::device);
  const double deferred =
      static_cast<double>(levels.most_deferred()) / static_cast<double>(levels.shape().count);
  std::printf("| %s | %.2f | %.2f | %.2f | %.2f | %.2f | %.2f%% | %.1f%% |", name.c_str(), label / 1e6,
              downstream / 1e6, defaults / 1e6, levels.check(rule::downstream, Judge::host) / 1e6,
              levels.check(rule::defaults, Judge::host) / 1e6, 100 * deferred,
              100 * downstream * static_cast<double>(levels.shape().area()) / bandwidth);
  double cupy = 0;
  if (!stray) std::ifstream(path.replace_extension(".cupy")) >> cupy;
  for (const double baseline : {cupy, levels.npp_label()}) {
    if (baseline == 0) {
      std::printf(" not run | |");
    } else {
      std::printf(" %.2f | %.1fx |", baseline / 1e6, defaults / baseline);
    }
  }
  std::printf("\n");
  std::fflush(stdout);
}

void run(std::span<char*> arguments) {
  const std::size_t mebibytes = arguments.size() < 2 ? 0 : std::strtoul(arguments[0], nullptr, 10);
  if (mebibytes == 0)
    throw std::runtime_error("usage: softlock-gpu-bench MEBIBYTES FILE.npy... [--stray FILE.npy...]");
  cudaDeviceProp properties = {};
  SOFTLOCK_CUDA(cudaGetDeviceProperties, &properties, Device::find(cuda::current_device).number);
  const double bandwidth = copy_bandwidth(mebibytes << 20);
  std::printf(
      "%s. Copy bandwidth: %.0f GB/s, read and written. Host threads: %u.\n"
      "Millions of levels a second, with %zu MiB of uint8 resident and every level finished.\n\n"
      "| batch | label | downstream | default | downstream, host judge | default, host judge | left for the "
      "host "
      "| downstream / bandwidth | CuPy label | default / CuPy | NPP label | default / NPP "
      "|\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n",
      properties.name, bandwidth / 1e9, Validator().options().threads, mebibytes);
  bool stray = false;
  for (const std::string_view argument : arguments.subspan(1)) {
    if (argument == "--stray") {
      stray = true;
    } else {
      print_row(argument, stray, mebibytes << 20, bandwidth);
    }
  }
}

}  // namespace
}  // namespace softlock::bench

int main(int argc, char** argv) {
  try {
    softlock::bench::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "softlock-gpu-bench: %s\n", error.what());
    return 1;
  }
}
