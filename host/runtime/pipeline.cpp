// Runs every stage on a few levels at a time, while they are in cache.
#include "host/runtime/pipeline.hpp"

#include "host/runtime/checker.hpp"
#include "kernels/divider.hpp"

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
    checker.add<Label>(group.layout, group.staged, group.first);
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

/// Looks up values under 128 in the `Rows` rows of 16 entries from `table` on.
template <u32 Rows>
SOFTLOCK_INLINE Bytes look_up_rows(const TileCode* table, Bytes values) {
  if constexpr (Rows == 1) {
    return lookup(repeat_lane(table), nibble_index(values));
  } else {
    return choose(where_bit(values, repeat_byte(8 * Rows)),
                  look_up_rows<Rows / 2>(table + size_t{8} * Rows, values),
                  look_up_rows<Rows / 2>(table, values));
  }
}

void decode(const Job& job, Scratch& scratch, TileCode* codes) {
  for_each_group(job, layout_for(job), scratch, [&](const Group& group, auto) {
    const Staged staged = group.staged;
    const TileCode* const table = staged.meaning->codes;
    TileCode* const to = codes;
    const size_t tiles = group.tiles();
    size_t done = 0;
    for (; vector_bytes > 16 && done + vector_bytes <= tiles; done += vector_bytes) {  // Else it is slower.
      const Bytes values = load_bytes(staged.bytes + done);
      if (has_bit(values, repeat_byte(128)) != 0) break;
      store_bytes(to + done, look_up_rows<8>(table, values));
    }
    SOFTLOCK_UNROLL
    for (size_t i = done; i < tiles; ++i) to[i] = table[staged.bytes[i]];
    codes += group.tiles();
  });
}

void label(const Job& job, Scratch& scratch, u32* labels) {
  for_each_group(job, layout_for(job), scratch, [&]<class Label>(const Group& group, Label) {
    label_zones<Label>(group, scratch).write_zones(labels + group.first * group.layout.area());
  });
}

void pack_levels(const Job& job, Scratch& scratch, MetricSet counts,
                 void (*visit)(void*, const PackedLevels&), void* context) {
  for_each_group(job, layout_for(job), scratch, [&]<class Label>(const Group& group, Label) {
    const StripLayout layout = group.layout;
    const Staged staged = group.staged;
    const Packed packed = pack<Packing::zones_and_sites>(layout, staged, scratch);
    u32 zones[most_group_levels];
    u32 regions[most_group_levels];
    if ((counts & metric::zones) != 0) Labelling<Label>(layout, packed.open, scratch).count(zones);
    for (u32 word = 0; word < packed.words; ++word) packed.open[word] |= packed.sites[word];
    if ((counts & metric::regions) != 0) Labelling<Label>(layout, packed.open, scratch).count(regions);

    const Indices sites = list_bits(packed.sites, packed.words, scratch.site_list);
    const Divider by_area(layout.area());
    u32 first_site[most_group_levels + 1] = {};
    u16 census[most_group_levels] = {};
    for (u32 i = 0; i < sites.count; ++i) {
      const u32 level = by_area(sites.values[i]);
      first_site[level + 1] = i + 1;
      census[level] |= staged.meaning->roles[staged.bytes[sites.values[i]]];
    }
    for (u32 level = 0; level < layout.levels; ++level)
      first_site[level + 1] = greater(first_site[level], first_site[level + 1]);
    visit(context, {group.first, layout.levels, layout.height, layout.width, packed.open, sites.values,
                    first_site, census, staged.bytes, staged.meaning->codes, regions, zones});
  });
}

}  // namespace
}  // namespace SOFTLOCK_ISA

const Pipeline SOFTLOCK_PIPELINE = {check,       count_zones,    decode,         label,
                                    pack_levels, SOFTLOCK_JUDGE, &SOFTLOCK_WAVES};

}  // namespace softlock::detail
