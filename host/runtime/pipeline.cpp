// Runs every stage on a few levels at a time, while they are in cache.
#include "host/runtime/pipeline.hpp"

#include "host/runtime/checker.hpp"
#include "kernels/cpu/small_plays.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {
namespace {

struct Group {
  StripLayout layout;
  Staged staged;
  size_t first;

  [[nodiscard]] u32 tiles() const { return layout.levels * layout.area(); }
};

StripLayout layout_for(const Job& job) {
  const Shape& shape = job.source.shape;
  return StripLayout::of(static_cast<u32>(shape.height), static_cast<u32>(shape.width), shape.count);
}

/// Calls `visit(group, Label{})`, with the narrowest type of label that will do.
template <class Visit>
void for_each_group(const Job& job, StripLayout layout, Scratch& scratch, Visit visit) {
  const size_t count = job.source.shape.count;
  const u32 levels = layout.levels;
  Stager stager(job.source, *job.legend, scratch);
  for (size_t first = 0; first < count; first += levels) {
    layout.levels = static_cast<u32>(lesser<size_t>(levels, count - first));
    const Group group = {layout, stager.stage(first, layout.levels), first};
    if (layout.label_count() <= bit(16)) {
      visit(group, u16{});
    } else {
      visit(group, u32{});
    }
  }
}

void check(const Job& job, Scratch& scratch, Verdict* verdicts) {
  const StripLayout layout = layout_for(job);
  Checker checker(job, layout, scratch, verdicts);
  for_each_group(job, layout, scratch, [&]<class Label>(const Group& group, Label) {
    const Packed packed = pack<Packing::cut_at_sites>(group.layout, group.staged, scratch);
    checker.add<Label>(group.layout, group.staged, packed, group.first);
  });
  checker.flush();
}

template <class Label>
Labelling<Label> label_zones(const Group& group, Scratch& scratch) {
  return {group.layout, pack<Packing::zones>(group.layout, group.staged, scratch).open, scratch};
}

void count_zones(const Job& job, Scratch& scratch, u32* counts) {
  for_each_group(job, layout_for(job), scratch, [&]<class Label>(const Group& group, Label) {
    label_zones<Label>(group, scratch).count(counts + group.first);
  });
}

void decode(const Job& job, Scratch& scratch, TileCode* codes) {
  for_each_group(job, layout_for(job), scratch, [&](const Group& group, auto) {
    const Staged staged = group.staged;
    const TileCode* const table = staged.meaning->codes;
    TileCode* const to = codes;
    const size_t tiles = group.tiles();
    SOFTLOCK_UNROLL
    for (size_t i = 0; i < tiles; ++i) to[i] = table[staged.bytes[i]];
    codes += group.tiles();
  });
}

void label(const Job& job, Scratch& scratch, u32* labels) {
  for_each_group(job, layout_for(job), scratch, [&]<class Label>(const Group& group, Label) {
    label_zones<Label>(group, scratch).write_zones(labels + group.first * group.layout.area());
  });
}

void measure(const Job& job, Scratch& scratch, Metrics* results) {
  for_each_group(job, layout_for(job), scratch, [&]<class Label>(const Group& group, Label) {
    const StripLayout layout = group.layout;
    const Packed packed = pack<Packing::zones_and_sites>(layout, group.staged, scratch);
    u32 zones[most_group_levels];
    u32 regions[most_group_levels];
    Labelling<Label>(layout, packed.open, scratch).count(zones);
    for (u32 word = 0; word < packed.words; ++word) packed.open[word] |= packed.sites[word];
    Labelling<Label>(layout, packed.open, scratch).count(regions);
    Metrics* const metrics = results + group.first;
    for (u32 level = 0; level < layout.levels; ++level) {
      metrics[level] = {regions[level], zones[level], no_steps, metric::steps | metric::progress,
                        __builtin_nan("")};
    }
    if (job.legend->square_walk && layout.area() <= small_area && layout.width < 64) {
      SmallPlays(layout.height, layout.width, job.legend->flat)
          .measure(group.staged, packed, layout.levels, metrics);
    }
  });
}

}  // namespace
}  // namespace SOFTLOCK_ISA

const Pipeline SOFTLOCK_PIPELINE = {check, count_zones, decode, label, measure, SOFTLOCK_JUDGE};

}  // namespace softlock::detail
