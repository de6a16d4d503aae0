#include "host/graph/places/placed_ends.hpp"
#include "host/runtime/rules.hpp"
#include "host/runtime/validator_state.hpp"

namespace softlock {
namespace {

[[noreturn]] void refuse(const std::string& message) { throw Error(ErrorCode::bad_batch, message); }

/// The options for a GPU. It must be given some rule, even if only house rules were asked for.
Options without_house_rules(Options options) {
  options.rules = (options.rules & rule::all) != 0 ? options.rules & rule::all : rule::start;
  return options;
}

}  // namespace

void detail::inspect(const Shape& shape) {
  if (shape.height < 1 || shape.width < 1 || shape.height > max_side || shape.width > max_side) {
    refuse("levels of " + std::to_string(shape.height) + "x" + std::to_string(shape.width) +
           " tiles cannot be judged: each side must be 1 to " + std::to_string(max_side));
  }
}

void detail::inspect(const Batch& batch, const Legend& legend) {
  const Shape shape = shape_of(batch);
  inspect(shape);
  if (shape.count != 0 && std::visit([](const auto& view) { return view.data == nullptr; }, batch)) {
    refuse("the batch has levels, but no data");
  }
  if (const auto* scores = std::get_if<ScoreBatch>(&batch); scores != nullptr && scores->channels < 2) {
    refuse("scores need at least two channels; with one, every tile would be id 0");
  }
  if (const auto* packed = std::get_if<LayerBatch>(&batch);
      packed != nullptr && packed->layers != legend.layer_count()) {
    refuse("the batch has " + std::to_string(packed->layers) + " layers a level, but its legend has " +
           std::to_string(legend.layer_count()));
  }
}

void detail::inspect_output(std::size_t size, std::size_t needed) {
  if (size == needed) return;
  refuse("the output has room for " + std::to_string(size) + " results, but the batch has " +
         std::to_string(needed));
}

Validator::Validator(Legend legend, Options options) : state_(std::make_unique<State>()) {
  if (options.budget == 0) throw Error(ErrorCode::bad_option, "the budget must be at least 1");
  if ((options.rules & rule::house) == rule::house) options.rules &= rule::all | legend.house_rules();
  if (options.rules == 0) throw Error(ErrorCode::bad_option, "no rule is asked for");
  if ((options.rules & ~(rule::all | legend.house_rules())) != 0)
    throw Error(ErrorCode::bad_option, "the rules have a bit that names none");
  options.rules = with_prerequisites(detail::without_idle_rules(options.rules, legend), legend);
  if (options.threads == 0) options.threads = detail::usable_cores();
  if (options.backend == detail::cuda_name)
    state_->gpu = detail::open_gpu(legend, without_house_rules(options));
  const detail::CpuBackend backend = detail::choose_backend(state_->gpu ? "auto" : options.backend);
  if (!state_->gpu) options.backend = backend.name;
  state_->legend = std::move(legend);
  state_->options = std::move(options);
  state_->pipeline = backend.pipeline;
}

Validator::Validator(Validator&&) noexcept = default;
Validator& Validator::operator=(Validator&&) noexcept = default;
Validator::~Validator() = default;

const Legend& Validator::legend() const { return state_->legend; }

const Options& Validator::options() const { return state_->options; }

void Validator::State::check(const Batch& batch, Worker& worker, Verdict* verdicts) const {
  const detail::CompiledLegend& compiled = legend.compiled();
  const Movement& movement = compiled.spec.movement;
  const bool by_sites = movement.view == Movement::View::top && !movement.start && !movement.goal;
  if (by_sites) pipeline->check(job(batch), worker.scratch, verdicts);
  if (compiled.square_walk && (compiled.flat.census & (detail::census_places | detail::census_link)) == 0)
    return;
  for (std::size_t i = 0, count = shape_of(batch).count; i < count; ++i) {
    if (by_sites && verdicts[i].status != Status::deferred) continue;
    const Batch level = slice(batch, i, 1);
    verdicts[i] = place_judge(worker).judge_tiles(job(level), worker.scratch);
  }
}

void Validator::check(const Batch& batch, std::span<Verdict> verdicts) {
  const Rules rules = state_->options.rules;
  if (state_->gpu && legend().compiled().square_walk && (rules & rule::all) != 0) {
    state_->run_on_gpu(&detail::GpuRunner::check, batch, verdicts);
  } else {
    state_->share_out(batch, 1, verdicts, [&](const Batch& part, State::Worker& worker, Verdict* first) {
      state_->check(part, worker, first);
    });
  }
  if ((rules & rule::house) != 0) state_->judge_house_rules(batch, verdicts);
}

std::vector<Verdict> Validator::check(const Batch& batch) {
  std::vector<Verdict> verdicts(shape_of(batch).count);
  check(batch, verdicts);
  return verdicts;
}

void Validator::count_zones(const Batch& batch, std::span<std::uint32_t> counts) {
  if (!legend().compiled().square_walk) {
    return state_->share_out(
        batch, 1, counts, [&](const Batch& part, State::Worker& worker, std::uint32_t* first) {
          for (std::size_t i = 0; i < shape_of(part).count; ++i)
            first[i] =
                state_->place_judge(worker).count_zones(state_->job(slice(part, i, 1)), worker.scratch);
        });
  }
  if (state_->gpu) return state_->run_on_gpu(&detail::GpuRunner::count_zones, batch, counts);
  state_->run(state_->pipeline->count_zones, batch, 1, counts);
}

void Validator::decode(const Batch& batch, std::span<TileCode> codes) {
  state_->run(state_->pipeline->decode, batch, shape_of(batch).area(), codes);
  const Shape shape = shape_of(batch);
  for (std::size_t i = 0; i < shape.count && !legend().compiled().square_walk; ++i) {
    detail::place_ends(legend().compiled(), static_cast<detail::u32>(shape.width),
                       codes.subspan(i * shape.area(), shape.area()));
  }
}

}  // namespace softlock
