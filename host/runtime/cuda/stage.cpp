#include <algorithm>

#include "host/runtime/backends.hpp"
#include "host/runtime/cuda/engine.hpp"

namespace softlock::cuda {

using namespace detail::gpu;

struct Stage::State : Engine {
  using Engine::Engine;
};

namespace {

void expect_arrays(std::size_t count, std::initializer_list<const void*> d_arrays) {
  if (count != 0 && std::ranges::count(d_arrays, nullptr) != 0)
    throw Error(ErrorCode::bad_batch, "an input or output array is null");
}

std::size_t summarize_bytes(std::size_t count) {
  std::size_t bytes = 0;
  launch_summarize(nullptr, bytes, nullptr, count, nullptr, nullptr);
  return bytes;
}

Plan checked_plan(const Engine& engine, void* d_scratch, std::size_t bytes, const Batch& d_batch,
                  const void* d_results) {
  engine.inspect(d_batch);
  const Shape shape = shape_of(d_batch);
  expect_arrays(shape.count, {d_results});
  if (shape.count != 0) expect_room(d_scratch, bytes, engine.plan(shape, nullptr).bytes);
  return engine.plan(shape, shape.count != 0 ? d_scratch : nullptr);
}

/// A stage runs wholly on the device, so it cannot hand levels to the CPU.
void refuse_what_needs_the_host(const Legend& legend, Rules rules) {
  const auto refuse = [](const std::string& what, const char* advice) {
    throw Error(ErrorCode::bad_option, what + " cannot be judged on the device; " + advice);
  };
  const char* const wait = "use a call that waits, which leaves such levels to the CPU";
  const Movement& movement = legend.spec().movement;
  if (movement.view == Movement::View::side) refuse("the side view", wait);
  if (movement.grid != Movement::Grid::square)
    refuse(movement.is_hex() ? "a hex grid" : "a diagonal grid", wait);
  if (movement.wrap != Movement::Wrap::none) refuse("a wrap", wait);
  if (!legend.compiled().square_walk) refuse("a start or goal that the legend places", wait);
  for (const Tile& tile : legend.tiles()) {
    const std::string noun = detail::traits_of(tile.role).noun;
    if (detail::has_trait(tile.role, detail::trait::stateful)) refuse("the legend's " + noun, wait);
    if (detail::has_trait(tile.role, detail::trait::link) && (rules & rule::disconnected) != 0)
      refuse("'disconnected' with the legend's " + noun, "leave that rule out, or use a call that waits");
  }
}

/// CUB's kernels have no names to load them by, so they are run. It sums few and many values with different
/// ones.
void load_cub() {
  constexpr std::size_t many = 1 << 15;
  Memory memory(Memory::device);
  const OwnStream stream;
  std::size_t bytes = std::max(select_bytes(1), summarize_bytes(many));
  Carver carver(memory.reserve(many * sizeof(Verdict) + bytes + 4096));
  auto* d_verdicts = carver.take<Verdict>(many);
  auto* d_summary = carver.take<Summary>(1);
  auto* d_numbers = carver.take<i64>(2);
  void* d_scratch = carver.take(bytes);
  try {
    SOFTLOCK_CUDA(cudaMemsetAsync, d_verdicts, 0, many * sizeof(Verdict), stream);
    launch_select(d_scratch, bytes, d_verdicts, 1, false, d_numbers, d_numbers + 1, stream);
    for (const std::size_t count : {std::size_t{1}, many})
      launch_summarize(d_scratch, bytes, d_verdicts, count, d_summary, stream);
  } catch (const Error&) {
    drain(stream);
    throw;
  }
  wait_for(stream);
}

}  // namespace

std::string why_unavailable(int device) {
  try {
    const DeviceScope scope(Device::find(device));
    prepare_copies();  // Any kernel shows whether the build has code for the card.
    return {};
  } catch (const Error& error) {
    if (error.code() != ErrorCode::backend_unavailable) throw;
    return error.what();
  }
}

Stage::Stage(Legend legend, const Options& options, int device)
    : state_(std::make_unique<State>(std::move(legend), options, device)) {
  refuse_what_needs_the_host(state_->legend(), state_->options().rules);
  const DeviceScope scope(state_->device());
  load_cub();
}

Stage::Stage(Stage&&) noexcept = default;
Stage& Stage::operator=(Stage&&) noexcept = default;
Stage::~Stage() = default;

int Stage::device() const { return state_->device().number; }

std::size_t Stage::scratch_bytes(Shape shape) const {
  detail::inspect(shape);
  const DeviceScope scope(state_->device());
  return std::max(
      {state_->plan(shape, nullptr).bytes, select_bytes(shape.count), summarize_bytes(shape.count)});
}

void Stage::check(void* d_scratch, std::size_t scratch_bytes, const Batch& d_batch, Verdict* d_verdicts,
                  Stream stream) const {
  const Plan plan = checked_plan(*state_, d_scratch, scratch_bytes, d_batch, d_verdicts);
  const DeviceScope scope(state_->device());
  state_->check(plan, d_batch, d_verdicts, Effort::full, stream);
}

void Stage::count_zones(void* d_scratch, std::size_t scratch_bytes, const Batch& d_batch,
                        std::uint32_t* d_counts, Stream stream) const {
  const Plan plan = checked_plan(*state_, d_scratch, scratch_bytes, d_batch, d_counts);
  const DeviceScope scope(state_->device());
  state_->count_zones(plan, d_batch, d_counts, stream);
}

void Stage::select(void* d_scratch, std::size_t scratch_bytes, const Verdict* d_verdicts, std::size_t count,
                   std::int64_t* d_indices, std::int64_t* d_selected, Stream stream) const {
  expect_arrays(count, {d_verdicts, d_indices});
  expect_arrays(1, {d_selected});
  const DeviceScope scope(state_->device());
  expect_room(d_scratch, scratch_bytes, select_bytes(count));
  launch_select(d_scratch, scratch_bytes, d_verdicts, count, false, d_indices, d_selected, stream);
}

void Stage::gather(const void* d_levels, std::size_t level_bytes, const std::int64_t* d_indices,
                   const std::int64_t* d_selected, std::size_t count, void* d_out, Stream stream) const {
  expect_arrays(count, {d_levels, d_indices, d_selected, d_out});
  const DeviceScope scope(state_->device());
  launch_gather(d_levels, level_bytes, d_indices, d_selected, count, d_out, state_->device(), stream);
}

void Stage::summarize(void* d_scratch, std::size_t scratch_bytes, const Verdict* d_verdicts,
                      std::size_t count, Summary* d_summary, Stream stream) const {
  expect_arrays(count, {d_verdicts});
  expect_arrays(1, {d_summary});
  const DeviceScope scope(state_->device());
  expect_room(d_scratch, scratch_bytes, summarize_bytes(count));
  launch_summarize(d_scratch, scratch_bytes, d_verdicts, count, d_summary, stream);
}

}  // namespace softlock::cuda
