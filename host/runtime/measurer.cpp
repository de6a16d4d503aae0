#include "host/runtime/measurer.hpp"

#include "host/analysis/explorer.hpp"
#include "host/analysis/house.hpp"
#include "kernels/model/own_metrics.hpp"

namespace softlock::detail {
namespace {

constexpr MetricSet of_plays = metric::steps | metric::progress;
constexpr MetricSet of_labels = metric::regions | metric::zones;

const Metrics unmeasured;

constexpr MetricSet own_bit(size_t index) { return MetricSet{1} << (metric::first_own_bit + index); }

bool suits_waves(const Grid& grid) {
  return grid.kind == Grid::Kind::square && !grid.wraps_x && !grid.wraps_y;
}

Job with_legend(Job job, const CompiledLegend* legend) {
  job.legend = legend;
  return job;
}

}  // namespace

template <class Visit>
void Measurer::for_each_group(const Job& job, MetricSet counts, Visit visit) {
  pipeline_.pack(
      job, scratch_, counts,
      [](void* context, const PackedLevels& levels) { (*static_cast<Visit*>(context))(levels); }, &visit);
}

template <class Visit>
void Measurer::for_each_group_as_given(const Job& job, MetricSet counts, Visit visit) {
  invalid_.resize(job.source.shape.count);
  for_each_group(job, counts, [&](const PackedLevels& levels) {
    for (u32 i = 0; i < levels.count; ++i) invalid_[levels.first + i] = !levels.is_valid(i);
    visit(levels);
  });
}

bool Measurer::has_a_valid_level() const { return std::ranges::find(invalid_, 0) != invalid_.end(); }

/// It leaves undecided what takes an Explorer.
void Measurer::measure_group(const Job& job, const PackedLevels& levels, MetricSet asked, Metrics* metrics) {
  const CompiledLegend& legend = *job.legend;
  std::fill_n(metrics, levels.count, unmeasured);
  for (u32 i = 0; i < levels.count; ++i) {
    const bool plain = legend.square_walk && levels.is_plain_walk(i);
    if (levels.is_valid(i)) metrics[i].undecided = asked & (plain ? of_plays : metric::defaults);
    if (plain && (asked & metric::regions) != 0) metrics[i].regions = levels.regions[i];
    if (plain && (asked & metric::zones) != 0) metrics[i].zones = levels.zones[i];
  }
  if ((asked & metric::path) != 0) {
    values_.resize(std::max<size_t>(values_.size(), levels.count));
    const bool by_waves = suits_waves(job.grid);
    if (by_waves) pipeline_.waves->path(levels, storage_, values_.data());
    for (u32 i = 0; i < levels.count; ++i) {
      if (!levels.is_valid(i)) continue;
      if (!by_waves) walk_.load(job.grid, levels, i);
      metrics[i].path = by_waves ? values_[i] : static_cast<std::int32_t>(walk_.double_sweep());
    }
  }
  for (u32 i = 0; i < levels.count && (asked & metric::diameter) != 0; ++i) {
    if (!levels.is_valid(i)) continue;
    walk_.load(job.grid, levels, i);
    const std::optional<u32> diameter = walk_.diameter(job.budget);
    metrics[i].diameter = static_cast<std::int32_t>(diameter.value_or(-1));
    if (!diameter) metrics[i].undecided |= metric::diameter;
  }
  if ((asked & of_plays) != 0 && legend.square_walk)
    pipeline_.waves->play(levels, {&legend.flat, job.budget, asked, metrics, nullptr, &kept_}, storage_);
}

void Measurer::try_steps(const Job& job, Metrics* metrics) {
  for_each_group_as_given(job, 0, [&](const PackedLevels& levels) {
    measure_group(job, levels, metric::steps, metrics + levels.first);
  });
}

void Measurer::measure(const Batch& batch, const Job& job, MetricSet asked, Metrics* metrics) {
  const MetricSet counts = job.legend->square_walk ? asked & of_labels : 0;
  for_each_group_as_given(job, counts, [&](const PackedLevels& levels) {
    measure_group(job, levels, asked, metrics + levels.first);
    for (size_t i = levels.first; i < levels.first + levels.count; ++i) {
      const MetricSet left = metrics[i].undecided & metric::defaults;
      if (left != 0)
        Explorer(validator_, Level::read(validator_, slice(batch, i, 1))).measure(metrics[i], left);
    }
  });
  if ((asked & metric::own) != 0 && has_a_valid_level()) add_own(batch, job, asked, metrics);
}

const CompiledLegend* Measurer::marking(const OwnMetric& own, Alphabet given) {
  const Legend& legend = validator_.legend();
  const auto subject = [&] {
    return own.name.empty() ? "a distance field" : "the metric '" + own.name + "'";
  };
  if (given == Alphabet::codes)
    throw Error(ErrorCode::bad_batch, subject() + " names tiles, and packed levels keep only their roles");
  auto known = markings_.find(own.name + (given == Alphabet::ids ? "/" : ""));
  if (known != markings_.end() && known->second.first == own) return &known->second.second.compiled();

  const auto values_of = [&](const TileNames& tiles) {
    require_named_in(legend, as_rule(tiles), given, subject());
    return values_named(legend, as_rule(tiles), given);
  };
  if (own.name.empty()) check_own_tiles(legend.spec(), own, subject(), ErrorCode::bad_option);
  Legend made = marking_legend(legend, given, values_of(own.tiles), values_of(own.to), values_of(own.walls));
  known =
      markings_.insert_or_assign(own.name + (given == Alphabet::ids ? "/" : ""), std::pair(own, made)).first;
  return &known->second.second.compiled();
}

void Measurer::measure_own(const Job& job, const OwnMetric& own, std::span<std::int32_t> values) {
  using Kind = OwnMetric::Kind;
  const MetricSet counts = own.kind == Kind::regions && suits_waves(job.grid) ? metric::regions : 0;
  for_each_group(job, counts, [&](const PackedLevels& levels) {
    std::int32_t* const found = values.data() + levels.first;
    if (own.kind == Kind::distance && suits_waves(job.grid))
      return pipeline_.waves->distance(levels, own.first, storage_, found);
    for (u32 i = 0; i < levels.count; ++i) {
      if (own.kind == Kind::count || counts != 0) {
        found[i] = static_cast<std::int32_t>(counts != 0 ? levels.regions[i]
                                                         : levels.first_site[i + 1] - levels.first_site[i]);
        continue;
      }
      walk_.load(job.grid, levels, i);
      found[i] = own.kind == Kind::regions ? static_cast<std::int32_t>(walk_.count_regions())
                                           : walk_.distance(levels, i, own.first);
    }
  });
}

void Measurer::add_own(const Batch& batch, const Job& job, MetricSet asked, Metrics* metrics) {
  const std::vector<OwnMetric>& all = validator_.legend().spec().metrics;
  const Shape shape = shape_of(batch);
  MetricSet needed = asked;
  for (size_t index = all.size(); index-- > 0;) {
    if ((needed & own_bit(index)) == 0) continue;
    for (const size_t part : all[index].sum) needed |= own_bit(part);
    for (const OwnMetric::Condition& condition : all[index].when) needed |= own_bit(condition.metric);
  }
  values_.resize(shape.count);
  for (size_t index = 0; index < all.size(); ++index) {
    const OwnMetric& own = all[index];
    if ((needed & own_bit(index)) == 0) continue;
    own.kind == OwnMetric::Kind::sum
        ? void(std::ranges::fill(values_, 0))
        : measure_own(with_legend(job, marking(own, alphabet_of(batch))), own, values_);
    const std::int32_t none = own.none.value_or(static_cast<std::int32_t>(shape.area()));
    for (size_t i = 0; i < shape.count; ++i) {
      std::int64_t value = values_[i] < 0 ? none : values_[i];
      for (const size_t part : own.sum) value += metrics[i].own[part];
      for (const auto& [metric, least, most] : own.when) {
        if (metrics[i].own[metric] < least || metrics[i].own[metric] > most) value = 0;
      }
      value = std::clamp<std::int64_t>(value, INT32_MIN, INT32_MAX);
      metrics[i].own[index] = invalid_[i] != 0 ? 0 : static_cast<std::int32_t>(value);
    }
  }
  for (size_t index = 0; index < all.size(); ++index) {
    for (size_t i = 0; i < shape.count && (needed & ~asked & own_bit(index)) != 0; ++i)
      metrics[i].own[index] = 0;
  }
}

void Measurer::distances(const Batch& batch, const Job& job, const TileNames& from, const TileNames& walls,
                         std::int32_t* steps) {
  const size_t area = shape_of(batch).area();
  if (alphabet_of(batch) == Alphabet::codes) {
    for_each_group_as_given(job, 0, [](const PackedLevels&) {});
    std::fill_n(steps, shape_of(batch).count * area, no_steps);
    if (!has_a_valid_level()) return;
  }
  const OwnMetric field = {.kind = OwnMetric::Kind::distance, .tiles = from, .walls = walls};
  for_each_group(with_legend(job, marking(field, alphabet_of(batch))), 0, [&](const PackedLevels& levels) {
    std::int32_t* const first = steps + levels.first * area;
    if (suits_waves(job.grid)) pipeline_.waves->field(levels, storage_, first);
    for (u32 i = 0; i < levels.count; ++i) {
      if (!levels.is_valid(i)) {
        std::fill_n(first + i * area, area, no_steps);
      } else if (!suits_waves(job.grid)) {
        walk_.load(job.grid, levels, i);
        walk_.field(levels, i, first + i * area);
      }
    }
  });
}

void Measurer::entered(const Batch& batch, const Job& job, std::int8_t* tiles) {
  const CompiledLegend& legend = *job.legend;
  const size_t area = shape_of(batch).area();
  std::vector<Metrics> metrics;
  for_each_group_as_given(job, 0, [&](const PackedLevels& levels) {
    std::int8_t* const first = tiles + levels.first * area;
    metrics.assign(levels.count, {.undecided = metric::progress});
    const PlayJob plays = {&legend.flat, job.budget, metric::progress, metrics.data(), first, &kept_};
    if (legend.square_walk) pipeline_.waves->play(levels, plays, storage_);
    for (u32 i = 0; i < levels.count; ++i) {
      if (metrics[i].undecided == 0) continue;
      const std::span level(first + i * area, area);
      std::ranges::fill(level, 0);
      if (invalid_[levels.first + i] == 0)
        Explorer(validator_, Level::read(validator_, slice(batch, levels.first + i, 1))).mark_entered(level);
    }
  });
}

}  // namespace softlock::detail
