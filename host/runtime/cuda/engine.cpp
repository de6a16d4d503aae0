#include "host/runtime/cuda/engine.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "host/runtime/backends.hpp"
#include "host/runtime/cuda/axes.hpp"
#include "host/runtime/cuda/tuning.hpp"

namespace softlock::detail::gpu {

void expect_room(const void* d_scratch, size_t given, size_t needed) {
  if (d_scratch != nullptr && given >= needed) return;
  throw Error(ErrorCode::bad_batch, "the scratch memory has " +
                                        std::to_string(d_scratch == nullptr ? 0 : given) +
                                        " bytes, but the call needs " + std::to_string(needed));
}

Plan::Plan(const Device& device, Shape shape, void* d_scratch)
    : pass_levels(std::min(
          {shape.count, tuning::pass_levels, tuning::pass_tiles(device.multiprocessors) / shape.area()})),
      usual(shape.height, shape.width, tuning::usual_capacity(shape.height, shape.width)),
      full(shape.height, shape.width, tuning::full_capacity(shape.height, shape.width)) {
  const size_t level_bytes = std::min<size_t>(shape.area(), most_gates) * sizeof(Gate<Side>);
  pool_bytes = std::min(pass_levels * level_bytes, tuning::most_pool_bytes(pass_levels * shape.area()));
  storage_bytes = std::max<size_t>({full.bytes, tuning::large_arena_bytes,
                                    std::min(pass_levels * tuning::storage_per_level(shape.area()),
                                             device.multiprocessors * tuning::storage_per_multiprocessor)});

  Carver carver(d_scratch);
  counters = carver.take<Counters>(1);
  findings = carver.take<Finding>(pass_levels);
  graphs = carver.take<GraphRecord>(pass_levels);
  for (u32*& queue : queues) queue = carver.take<u32>(pass_levels);
  pool = carver.take(pool_bytes);
  storage = carver.take(storage_bytes);
  bytes = carver.bytes();
}

/// Queues the kernels for as many levels as a plan holds. Each step is a chain of them, in which one leaves
/// what it has no room for to the next. The host cannot know if any level is left, so all are launched.
class Engine::Pass {
 public:
  Pass(const Engine& engine, const Plan& plan, const Batch& d_batch, Verdict* d_verdicts, cudaStream_t stream)
      : engine_(engine),
        device_(engine.device_),
        plan_(plan),
        source_(engine.source(d_batch)),
        count_(static_cast<u32>(shape_of(d_batch).count)),
        d_verdicts_(d_verdicts),
        stream_(stream) {
    SOFTLOCK_CUDA(cudaMemsetAsync, plan.counters, 0, sizeof(Counters), stream);
  }

  void survey(Purpose purpose, u32 for_host = 0, u32* d_counts = nullptr) {
    Survey job = {.source = source_,
                  .layout = plan_.usual,
                  .legend = engine_.flat_,
                  .kinds = engine_.kinds_,
                  .records = records(),
                  .zone_counts = d_counts,
                  .pool_used = &plan_.counters->pool_used,
                  .pool_bytes = static_cast<u32>(plan_.pool_bytes),
                  .count = count_,
                  .in = {},
                  .out = {},
                  .workspaces = nullptr,
                  .rules = engine_.options_.rules,
                  .for_host = for_host,
                  .purpose = purpose};
    if (plan_.usual.bytes <= device_.most_shared_bytes) {
      const bool always_fits = plan_.usual.capacity.runs >= plan_.full.capacity.runs;
      if (!always_fits) job.out = new_queue();
      launch_survey(job, device_, 0, stream_);
      if (always_fits) return;
    }
    job.in = std::exchange(job.out, {});
    job.layout = plan_.full;
    job.workspaces = plan_.storage;
    const size_t blocks = std::min<size_t>(
        {count_, plan_.storage_bytes / plan_.full.bytes, size_t{device_.multiprocessors} * 4});
    launch_survey(job, device_, static_cast<u32>(blocks), stream_);
  }

  void judge(Effort effort) {
    const Queue small = new_queue();
    const Queue medium = new_queue();
    wide_ = new_queue();
    launch_lane_trial({records(), engine_.flat_, count_, small, medium}, device_, stream_);
    const u32 budget = engine_.options_.budget;
    const u32 small_bytes = tuning::small_arena_bytes(engine_.flat_.tile_count);
    if (effort == Effort::brief) {
      const Queue longer = new_queue();
      launch_word_trial(trial(small, 0, std::min(budget, tuning::short_budget), small_bytes, longer), device_,
                        stream_);
      const size_t many = size_t{engine_.options_.threads} * tuning::hard_levels_per_core + 1;
      if (count_ < many) return;
      launch_word_trial(trial(longer, many, budget, small_bytes, medium), device_, stream_);
      launch_word_trial(trial(medium, many, budget, tuning::medium_arena_bytes, {}), device_, stream_);
      launch_wide_trial(trial(wide_, many, budget, tuning::medium_arena_bytes, {}), device_, stream_);
      return;
    }
    const Queue large = new_queue();
    launch_word_trial(trial(small, 0, budget, small_bytes, medium), device_, stream_);
    launch_word_trial(trial(medium, 0, budget, tuning::medium_arena_bytes, large), device_, stream_);
    launch_word_trial(trial(large, 0, budget, tuning::large_arena_bytes, {}), device_, stream_);
    const Queue wide_and_large = new_queue();
    launch_wide_trial(trial(wide_, 0, budget, tuning::medium_arena_bytes, wide_and_large), device_, stream_);
    launch_wide_trial(trial(wide_and_large, 0, budget, tuning::large_arena_bytes, {}), device_, stream_);
  }

 private:
  /// A queue of fewer than `fewest` levels is left deferred.
  [[nodiscard]] FullTrial trial(Queue in, size_t fewest, u32 budget, u32 arena_bytes, Queue out) const {
    return {.records = records(),
            .legend = engine_.flat_,
            .budget = budget,
            .is_short = budget < engine_.options_.budget,
            .in = in,
            .out = out,
            .wide = wide_,
            .fewest_levels = static_cast<u32>(fewest),
            .arenas = plan_.storage,
            .arena_bytes = arena_bytes,
            .threads = static_cast<u32>(std::min<size_t>(plan_.storage_bytes / arena_bytes, count_))};
  }

  [[nodiscard]] Records records() const {
    return {plan_.findings, plan_.graphs, plan_.pool, d_verdicts_, plan_.usual.area};
  }

  /// It takes the memory of the fourth before it, which must be done with.
  Queue new_queue() {
    const u32 index = queues_++;
    return {plan_.queues[index % std::size(plan_.queues)], &plan_.counters->queued[index]};
  }

  const Engine& engine_;
  const Device& device_;
  const Plan& plan_;
  Source source_;
  u32 count_;
  Verdict* d_verdicts_;
  cudaStream_t stream_;
  Queue wide_ = {};
  u32 queues_ = 0;
};

namespace {

/// Checks the options by making such a validator.
Options for_cpu(const Legend& legend, Options options) {
  options.backend = "auto";
  options = Validator(legend, options).options();
  if ((options.rules & rule::house) == 0) return options;
  throw Error(ErrorCode::bad_option, "the house rule '" +
                                         std::string(legend.names_of(options.rules & rule::house).front()) +
                                         "' cannot be judged on the device; leave it out of the rules, or "
                                         "check the levels from host memory");
}

}  // namespace

Engine::Engine(Legend legend, const Options& options, int device)
    : legend_(std::move(legend)), options_(for_cpu(legend_, options)), device_(Device::find(device)) {
  const DeviceScope scope(device_);
  prepare_survey(device_);
  prepare_lane_trial();
  prepare_word_trial();
  prepare_wide_trial();
  prepare_copies();
  upload_legend();
}

void Engine::upload_legend() {
  const CompiledLegend& compiled = legend_.compiled();
  kinds_.first_door = compiled.flat.first_door;
  for (u32 code = 0; code < compiled.tiles.size(); ++code) {
    if (has_trait(compiled.tiles[code].role, trait::zone)) kinds_.zone[code / 32] |= 1U << code % 32;
    if (compiled.tiles[code].role == Role::deadly) kinds_.deadly = code;
  }
  std::vector<u8> image;
  const auto lay_out = [&](const u8* d_base) {
    image.clear();
    const auto add = [&]<class T>(const T* values, size_t count) {
      const size_t at = image.size();
      image.resize(at + ceil_div(count * sizeof(T), 16) * 16);
      std::copy_n(reinterpret_cast<const u8*>(values), count * sizeof(T), image.data() + at);
      return d_base == nullptr ? nullptr : reinterpret_cast<const T*>(d_base + at);
    };
    flat_ = compiled.flat;
    flat_.tiles = add(flat_.tiles, flat_.tile_count);
    flat_.terms = add(flat_.terms, flat_.term_count);
    for (size_t i = 0; i < std::size(codes_); ++i) {
      const CodeTable& table = compiled.tables[i];
      codes_[i] = {add(table.small.codes, 256), add(table.values.data(), table.values.size()),
                   add(table.codes.data(), table.codes.size()), static_cast<u32>(table.values.size()),
                   table.other};
      signed_bytes_[i] = add(table.small_signed.codes, 256);
    }
  };
  lay_out(nullptr);
  lay_out(tables_.reserve(image.size()));
  const OwnStream stream;
  to_device(tables_.data(), image.data(), image.size(), stream);
  wait_for(stream);
}

void Engine::inspect(const Batch& d_batch) const {
  detail::inspect(d_batch, legend_);
  if (const Axes axes(d_batch); shape_of(d_batch).count != 0 && !axes.is_aligned()) {
    throw Error(ErrorCode::bad_batch, "a batch on a GPU needs an address and strides that are multiples of " +
                                          std::to_string(axes.element_bytes) + ", the size of its elements");
  }
}

Source Engine::source(const Batch& d_batch) const {
  const Axes axes(d_batch);
  const Shape shape = shape_of(d_batch);
  const auto [level, channel, row, column] = axes.strides;
  Source source = {.data = axes.data,
                   .level_stride = level,
                   .channel_stride = channel,
                   .row_stride = row,
                   .column_stride = column,
                   .table = codes_[static_cast<size_t>(Alphabet::ids)],
                   .channels = static_cast<u32>(axes.sizes[1]),
                   .height = static_cast<u32>(shape.height),
                   .width = static_cast<u32>(shape.width),
                   .form = Form::layers,
                   .is_signed = false,
                   .even = (shape.height == 1 || row == static_cast<i64>(shape.width) * column) &&
                           (shape.count == 1 || level == static_cast<i64>(shape.area()) * column),
                   .is_dense_bytes = false};
  if (const auto* tiles = std::get_if<TileBatch>(&d_batch)) {
    const auto alphabet = static_cast<size_t>(tiles->alphabet);
    source.table = codes_[alphabet];
    if (tiles->type == TileType::int8) source.table.small = signed_bytes_[alphabet];
    source.form = static_cast<Form>(highest_bit(size_of(tiles->type)));
    source.is_signed = static_cast<u32>(tiles->type) % 2 != 0;
    source.is_dense_bytes = source.form == Form::bits8 && source.even && column == 1;
  } else if (const auto* scores = std::get_if<ScoreBatch>(&d_batch)) {
    constexpr Form forms[] = {Form::float32, Form::float16, Form::bfloat16, Form::float64};
    source.form = forms[static_cast<size_t>(scores->type)];
  }
  return source;
}

void Engine::check(const Plan& plan, const Batch& d_batch, Verdict* d_verdicts, Effort effort,
                   cudaStream_t stream) const {
  const size_t count = shape_of(d_batch).count;
  const Rules rules = options_.rules;
  // The CPU judges levels with links in its lanes, which use no budget. A search here might leave other
  // levels undecided than it does, so they are left to it.
  const u32 for_host = effort == Effort::full           ? 0
                       : legend_.compiled().square_walk ? census_places | census_link
                                                        : role_bit(Role::wall);
  for (size_t first = 0; first < count; first += plan.pass_levels) {
    Pass pass(*this, plan, slice(d_batch, first, std::min(plan.pass_levels, count - first)),
              d_verdicts + first, stream);
    pass.survey(Purpose::zones, for_host);
    if ((rules & rule::disconnected) != 0) pass.survey(Purpose::regions);
    if ((rules & zone_rules) != 0 && effort != Effort::graphs) pass.judge(effort);
  }
}

void Engine::count_zones(const Plan& plan, const Batch& d_batch, u32* d_counts, cudaStream_t stream) const {
  const size_t count = shape_of(d_batch).count;
  for (size_t first = 0; first < count; first += plan.pass_levels) {
    Pass(*this, plan, slice(d_batch, first, std::min(plan.pass_levels, count - first)), nullptr, stream)
        .survey(Purpose::zone_count, 0, d_counts + first);
  }
}

}  // namespace softlock::detail::gpu
