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

/// A group's tiles as the bytes that packing has narrowed them to, unless those are only their codes.
Batch narrowed(const Batch& batch, const CompiledLegend& legend, const PackedLevels& levels) {
  if (levels.codes == legend.table(Alphabet::codes).small.codes)
    return slice(batch, levels.first, levels.count);
  const Alphabet alphabet = alphabet_of(batch);
  TileBatch bytes = TileBatch::of(levels.values, {levels.count, levels.height, levels.width}, alphabet);
  if (levels.codes == legend.table(alphabet).small_signed.codes) bytes.type = TileType::int8;
  return bytes;
}

}  // namespace

template <class Visit>
void Measurer::for_each_group(const Job& job, Scratch& scratch, MetricSet counts, Visit visit) {
  pipeline_.pack(
      job, scratch, counts,
      [](void* context, const PackedLevels& levels) { (*static_cast<Visit*>(context))(levels); }, &visit);
}

/// Metrics that need an Explorer are left undecided.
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
  for_each_group(job, scratch_, 0, [&](const PackedLevels& levels) {
    measure_group(job, levels, metric::steps, metrics + levels.first);
  });
}

void Measurer::measure(const Batch& batch, const Job& job, MetricSet asked, Metrics* metrics) {
  const MetricSet counts = job.legend->square_walk ? asked & of_labels : 0;
  const OwnPlan own = plan_own(asked, alphabet_of(batch));
  for_each_group(job, scratch_, counts, [&](const PackedLevels& levels) {
    measure_group(job, levels, asked, metrics + levels.first);
    for (size_t i = levels.first; i < levels.first + levels.count; ++i) {
      const MetricSet left = metrics[i].undecided & metric::defaults;
      if (left != 0)
        Explorer(validator_, Level::read(validator_, slice(batch, i, 1))).measure(metrics[i], left);
    }
    if (own.needed == 0) return;
    const Batch group = narrowed(batch, *job.legend, levels);
    Job of_group = job;
    of_group.source = {std::get_if<TileBatch>(&group), std::get_if<ScoreBatch>(&group), nullptr,
                       shape_of(group)};
    add_own(own, of_group, levels, metrics + levels.first);
  });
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

void Measurer::measure_own(const Job& job, const OwnMetric& own, std::int32_t* values) {
  using Kind = OwnMetric::Kind;
  const MetricSet counts = own.kind == Kind::regions && suits_waves(job.grid) ? metric::regions : 0;
  for_each_group(job, marked_scratch_, counts, [&](const PackedLevels& levels) {
    std::int32_t* const found = values + levels.first;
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

Measurer::OwnPlan Measurer::plan_own(MetricSet asked, Alphabet given) {
  const std::vector<OwnMetric>& all = validator_.legend().spec().metrics;
  OwnPlan plan;
  plan.asked = asked;
  for (size_t index = all.size(); index-- > 0;) {
    if (((asked | plan.needed) & own_bit(index)) == 0) continue;
    plan.needed |= own_bit(index);
    for (const size_t part : all[index].sum) plan.needed |= own_bit(part);
    for (const OwnMetric::Condition& condition : all[index].when) plan.needed |= own_bit(condition.metric);
  }
  for (size_t index = 0; index < all.size(); ++index) {
    if ((plan.needed & own_bit(index)) != 0 && all[index].kind != OwnMetric::Kind::sum)
      plan.markings[index] = marking(all[index], given);
  }
  return plan;
}

/// `job` is for the group alone.
void Measurer::add_own(const OwnPlan& plan, Job job, const PackedLevels& levels, Metrics* metrics) {
  const std::vector<OwnMetric>& all = validator_.legend().spec().metrics;
  values_.resize(std::max<size_t>(values_.size(), levels.count));
  for (size_t index = 0; index < all.size(); ++index) {
    const OwnMetric& own = all[index];
    if ((plan.needed & own_bit(index)) == 0) continue;
    if (own.kind == OwnMetric::Kind::sum) {
      std::ranges::fill(values_, 0);
    } else {
      job.legend = plan.markings[index];
      measure_own(job, own, values_.data());
    }
    const std::int32_t none = own.none.value_or(static_cast<std::int32_t>(levels.area()));
    for (u32 i = 0; i < levels.count; ++i) {
      std::int64_t value = values_[i] < 0 ? none : values_[i];
      for (const size_t part : own.sum) value += metrics[i].own[part];
      bool holds = levels.is_valid(i);
      for (const auto& [metric, least, most] : own.when)
        holds &= (metrics[i].own[metric] >= least) & (metrics[i].own[metric] <= most);
      metrics[i].own[index] =
          static_cast<std::int32_t>(std::clamp<std::int64_t>(value * holds, INT32_MIN, INT32_MAX));
    }
  }
  for (size_t index = 0; index < all.size(); ++index) {
    for (u32 i = 0; i < levels.count && (plan.needed & ~plan.asked & own_bit(index)) != 0; ++i)
      metrics[i].own[index] = 0;
  }
}

void Measurer::distances(const Batch& batch, Job job, const TileNames& from, const TileNames& walls,
                         std::int32_t* steps) {
  const size_t area = shape_of(batch).area();
  const OwnMetric field = {.kind = OwnMetric::Kind::distance, .tiles = from, .walls = walls};
  job.legend = marking(field, alphabet_of(batch));
  for_each_group(job, scratch_, 0, [&](const PackedLevels& levels) {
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
  for_each_group(job, scratch_, 0, [&](const PackedLevels& levels) {
    std::int8_t* const first = tiles + levels.first * area;
    metrics.assign(levels.count, {.undecided = metric::progress});
    const PlayJob plays = {&legend.flat, job.budget, metric::progress, metrics.data(), first, &kept_};
    if (legend.square_walk) pipeline_.waves->play(levels, plays, storage_);
    for (u32 i = 0; i < levels.count; ++i) {
      if (metrics[i].undecided == 0) continue;
      const std::span level(first + i * area, area);
      std::ranges::fill(level, 0);
      if (levels.is_valid(i))
        Explorer(validator_, Level::read(validator_, slice(batch, levels.first + i, 1))).mark_entered(level);
    }
  });
}

}  // namespace softlock::detail
