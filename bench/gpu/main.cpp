// Times batches that are resident on a GPU, and prints a Markdown table. docs/gpu.md describes its columns.
//
//     softlock-gpu-bench MEBITILES FILE.npy... [--stray|--int64|--layers FILE.npy...]...
//
// Each file is repeated up to that many tiles. FILE.cupy, if there is one, holds CuPy's levels a second. An
// option gives a form to the files that follow it:
//
//     --stray    1% of the walls and floors become special tiles, as a learnt generator's might.
//     --int64    The ids are 8 bytes each, as from an arg-max.
//     --layers   Seven layers of a byte a tile, with one kind of key, which are stacked in each run.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <fstream>
#include <optional>
#include <random>

#include "host/runtime/cuda/runtime.hpp"
#include "softlock/cuda_masks.hpp"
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

enum class Form : std::uint8_t { plain, stray, int64, layers };

struct Variant {
  std::string_view option;
  const char* suffix;
  unsigned tile_bytes;  ///< How many must be read for each tile. Directions are read only at traps.
  Form form;
};

constexpr Variant variants[] = {{"", "", 1, Form::plain},
                                {"--stray", ", 1% stray", 1, Form::stray},
                                {"--int64", ", int64", 8, Form::int64},
                                {"--layers", ", layers", 6, Form::layers}};

using Tiles = std::vector<std::uint8_t>;

void add_stray_tiles(Tiles& tiles) {
  constexpr std::string_view special = "<>^v~aAbBkK";
  std::minstd_rand random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run times the same levels.
  for (std::uint8_t& tile : tiles) {
    if ((tile == '#' || tile == '.') && random() % 100 == 0) tile = special[random() % special.size()];
  }
}

/// Takes each layer from `view_of(values)`.
template <class ViewOf>
Masks split_into_layers(const Tiles& tiles, ViewOf view_of) {
  const auto layer = [&](auto value_of) {
    Tiles values(tiles.size());
    std::ranges::transform(tiles, values.begin(), value_of);
    return view_of(std::move(values));
  };
  const auto among = [&](std::string_view some) {
    return layer([&](char tile) { return some.find(tile) != std::string_view::npos; });
  };
  return {.base = layer([](char tile) { return tile != '#'; }),
          .trap = among("~^>v<"),
          .key = among("abcdefk"),
          .door = among("ABCDEFK"),
          .direction = layer([](char tile) { return std::string_view("^>v<").find(tile) + 1; }),
          .start = among("S"),
          .goal = among("G")};
}

/// A file's levels, repeated on the device.
class Resident {
 public:
  Resident(const std::string& path, std::size_t tiles, Form form) {
    Chunk chunk;
    open_levels(path, {})->read(chunk, {SIZE_MAX, SIZE_MAX});
    const auto file = std::get<TileBatch>(chunk.batches.at(0));
    if (chunk.batches.size() != 1 || file.type != TileType::uint8 ||
        file.strides != Strides::dense(file.shape, 1))
      throw Error(ErrorCode::bad_file, path + " is not an array of uint8");
    const auto* first = static_cast<const std::uint8_t*>(file.data);
    tiles_.assign(first, first + file.shape.count * file.shape.area());
    sample_ = TileBatch::of(tiles_.data(), file.shape);
    shape_ = {detail::ceil_div(tiles, tiles_.size()) * file.shape.count, file.shape.height, file.shape.width};

    if (form == Form::stray) add_stray_tiles(tiles_);
    if (form != Form::layers) {
      d_batch_ = form == Form::int64 ? upload(std::vector<std::int64_t>(tiles_.begin(), tiles_.end()))
                                     : upload(tiles_);
      return;
    }
    legend_ = mask_legend();
    d_masks_ = split_into_layers(tiles_, [&](const Tiles& values) { return upload(values); });
    std::deque<Tiles> layers;
    split_into_layers(tiles_, [&](Tiles values) {
      return TileBatch::of(layers.emplace_back(std::move(values)).data(), file.shape);
    }).stack(tiles_);
  }

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::size_t most_deferred() const { return most_deferred_; }

  // Each of these returns levels a second, and throws unless the results are the CPU's.

  double label() {
    const cuda::Stage stage(legend_);
    const std::size_t bytes = stage.scratch_bytes(shape());
    Memory d_scratch(Memory::device);
    auto* d_counts = d_results_.reserve<std::uint32_t>(shape().count);
    const double seconds = best_seconds([&] {
      stage.count_zones(d_scratch.reserve(bytes), bytes, d_batch(), d_counts, stream_);
      wait_for(stream_);
    });
    std::vector<std::uint32_t> expected(sample_.shape.count);
    Validator(legend_).count_zones(sample_, expected);
    return rate(seconds, expected);
  }

  double check(Rules rules, Judge judge) {
    cuda::Validator validator(legend_, {.rules = rules, .judge = judge});
    auto* d_verdicts = d_results_.reserve<Verdict>(shape().count);
    SOFTLOCK_CUDA(cudaMemsetAsync, d_verdicts, 0xFF, shape().count * sizeof(Verdict), stream_);
    const double seconds = best_seconds(
        [&] { most_deferred_ = std::max(most_deferred_, validator.check(d_batch(), d_verdicts, stream_)); });
    return rate(seconds, Validator(legend_, {.rules = rules}).check(sample_));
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
  template <class Value>
  TileBatch upload(const std::vector<Value>& values) {
    const std::size_t total = shape_.count * shape_.area();
    auto* d_values = d_arrays_.emplace_back(Memory::device).reserve<Value>(total);
    to_device(d_values, values.data(), values.size(), stream_);
    for (std::size_t at = values.size(); at < total; at += values.size())
      copy_on_device(d_values + at, d_values, values.size() * sizeof(Value), stream_);
    wait_for(stream_);
    return TileBatch::of(d_values, shape_);
  }

  TileBatch d_batch() { return d_masks_ ? stacker_.stack(*d_masks_, stream_) : d_batch_; }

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

  Legend legend_;
  Tiles tiles_;
  TileBatch sample_;
  Shape shape_;
  TileBatch d_batch_;
  std::optional<Masks> d_masks_;
  cuda::MaskStacker stacker_;
  std::deque<Memory> d_arrays_;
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

void print_row(std::filesystem::path path, const Variant& variant, std::size_t tiles, double bandwidth) {
  Resident levels(path.string(), tiles, variant.form);
  const double label = levels.label();
  const double downstream = levels.check(rule::downstream, Judge::device);
  const double defaults = levels.check(rule::defaults, Judge::device);
  const double deferred =
      static_cast<double>(levels.most_deferred()) / static_cast<double>(levels.shape().count);
  const auto level_bytes = static_cast<double>(levels.shape().area() * variant.tile_bytes);
  std::printf("| %s%s | %.1f | %.1f | %.1f | %.0f%% | %.2f%% | %.2f |", path.stem().c_str(), variant.suffix,
              label / 1e6, downstream / 1e6, defaults / 1e6, 100 * defaults * level_bytes / bandwidth,
              100 * deferred, levels.check(rule::defaults, Judge::host) / 1e6);
  const bool has_baselines = variant.form == Form::plain;
  double cupy = 0;
  if (has_baselines) std::ifstream(path.replace_extension(".cupy")) >> cupy;
  for (const double baseline : {cupy, has_baselines ? levels.npp_label() : 0}) {
    if (baseline != 0) {
      std::printf(" %.2f | %.0fx |", baseline / 1e6, defaults / baseline);
    } else {
      std::printf(has_baselines ? " not run | |" : " | |");
    }
  }
  std::printf("\n");
  std::fflush(stdout);
}

void run(std::span<char*> arguments) {
  const std::size_t mebitiles = arguments.size() < 2 ? 0 : std::strtoul(arguments[0], nullptr, 10);
  if (mebitiles == 0) {
    throw std::runtime_error(
        "usage: softlock-gpu-bench MEBITILES FILE.npy... [--stray|--int64|--layers FILE.npy...]...");
  }
  cudaDeviceProp properties = {};
  SOFTLOCK_CUDA(cudaGetDeviceProperties, &properties, Device::find(cuda::current_device).number);
  const double bandwidth = copy_bandwidth(mebitiles << 20);
  std::printf(
      "%s. Copy bandwidth: %.0f GB/s, read and written. Host threads: %u.\n"
      "Millions of levels a second, with %zu Mi tiles resident and every level finished.\n\n"
      "| batch | label | downstream | default | default / bandwidth | left for the host | default, host "
      "judge "
      "| CuPy label | default / CuPy | NPP label | default / NPP |\n"
      "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n",
      properties.name, bandwidth / 1e9, Validator().options().threads, mebitiles);
  const Variant* variant = variants;
  for (const std::string_view argument : arguments.subspan(1)) {
    if (const auto* named = std::ranges::find(variants, argument, &Variant::option);
        named != std::end(variants)) {
      variant = named;
    } else {
      print_row(argument, *variant, mebitiles << 20, bandwidth);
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
