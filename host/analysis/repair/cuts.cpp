#include "host/analysis/repair/cuts.hpp"

#include <algorithm>

namespace softlock::detail {

void Cuts::make_room(size_t area) {
  if (area <= order_.size()) return;
  visits_ = std::make_unique_for_overwrite<Visit[]>(area + 1);
  todo_ = std::make_unique_for_overwrite<Pending[]>(area * direction_count / 2 + 2);  // One for each edge.
  order_.resize(area);
}

void Cuts::find_open_floor(const Draft& draft) {
  const size_t area = draft.grid.area();
  const size_t width = draft.grid.width;
  open_.assign(2 * area + 8, 0);
  if (!draft.neighbours().is_plain() || draft.grid.height < 3) return;
  const TileCode* const __restrict codes = draft.codes.data();
  u8* const __restrict open = open_.data();
  u8* const __restrict columns = open + area + 8;
  for (size_t tile = width; tile < area - width; ++tile)
    columns[tile] = u8{codes[tile - width] == code::floor} & u8{codes[tile] == code::floor} &
                    u8{codes[tile + width] == code::floor};
  for (size_t tile = width; tile < area - width; ++tile)
    open[tile] = columns[tile - 1] & columns[tile] & columns[tile + 1];
  for (size_t tile = width; tile < area; tile += width) open[tile - 1] = open[tile] = 0;
}

// Hopcroft and Tarjan's cut vertices. A tile's neighbours that were found before it are its ancestors.
//
// Open floor cuts nothing and touches no site, so a row of it counts as one step between its ends. That makes
// no new cut. The tiles round each clump of walls are all kept, and at least three rows join them to the next
// clump to the west, or to the level's edge.
std::span<const Cuts::Sort> Cuts::sort_zone(const Draft& draft, const Sketch& sketch, u32 root) {
  make_room(draft.grid.area());
  find_open_floor(draft);
  const u8* const open = open_.data();
  u32 open_tile = no_tile;
  const u32* const labels = sketch.labels();
  const u32 zone = labels[root];
  const u32 last_zone = sketch.last_zone_label();
  const Neighbours& neighbours = draft.neighbours();
  u32* const order = order_.data();
  Visit* const visits = visits_.get();
  Pending* const bottom = todo_.get();
  Pending* top = bottom;
  u32 count = 1;
  visits[0] = {};
  sums_.assign(1, {});
  const auto sums_of = [&](Visit& visit) -> Sums& {
    if (visit.sums == 0) {
      visit.sums = static_cast<u32>(sums_.size());
      sums_.push_back({visit.tile, 0, 0, 0, 0, 0, 0});
    }
    return sums_[visit.sums];
  };
  for (*top++ = {root, 0}; top != bottom;) {
    const Pending pending = *--top;
    if (order[pending.tile] != 0) continue;
    order[pending.tile] = count;
    u32 before_low = count - 1;  // A tile that has no order yet wraps round to the highest.
    u32 highest = 0;
    neighbours.for_each(pending.tile, [&](u32 next, u32 direction) SOFTLOCK_LAMBDA {
      if (open[next] != 0) {
        if (direction == north || direction == south) return;
        for (const u32 step = next - pending.tile; open[next] != 0; next += step)
          open_tile = open_tile == no_tile && draft.is_free_floor(next) ? next : open_tile;
      }
      const u32 label = labels[next];
      const u32 found = order[next];
      highest = std::max(highest, label);
      before_low = std::min(before_low, found - 1);
      *top = {next, count};
      top += size_t{((label ^ zone) | found) == 0};
    });
    Visit& visit = visits[count++] = {pending.tile, pending.parent, before_low + 1, 0};
    if (highest <= last_zone) continue;
    neighbours.for_each(pending.tile, [&](u32 next, u32 direction) {
      if (labels[next] <= last_zone) return;
      Sums& sums = sums_of(visit);
      sums.own += contact(sketch, sketch.node_of(next), direction);
      const Sketch::Node& site = sketch.at(next);
      if ((site.marks & Sketch::fatal) != 0 && may_enter(site.code, direction))
        sums.fatal_below = ++sums.fatal_behind;
    });
  }
  for (size_t i = count; --i > 0;) {
    const Visit visit = visits[i];
    Visit& parent = visits[visit.parent];
    order[visit.tile] = 0;
    parent.low = std::min(parent.low, visit.low);
    if (visit.sums == 0) continue;
    const u64 below = sums_[visit.sums].below += sums_[visit.sums].own;
    const u32 fatal = sums_[visit.sums].fatal_below;
    Sums& sums = sums_of(parent);
    sums.below += below;
    sums.fatal_below += fatal;
    if (visit.low < visit.parent) continue;
    sums.cut_off += below;
    sums.fatal_behind += fatal;
    sums.parts += stirred(below);
  }

  sorts_.clear();
  const u64 all = sums_[visits[0].sums].below;
  const u64 whole = stirred(all);
  bool has_plain = false;
  const auto add = [&](const Sums& sums) {
    u64 parting = 0;
    if ((sums.own | sums.cut_off) != 0)
      parting = 3 * stirred(sums.own) + sums.parts + stirred(all - sums.own - sums.cut_off) - whole;
    if (parting == 0 ? has_plain : !sorts_.empty() && sorts_.back().parting == parting) return;
    if (!draft.is_free_floor(sums.tile)) return;
    has_plain = has_plain || parting == 0;
    const bool cuts = sums.parts + stirred(all - sums.own - sums.cut_off) != stirred(all - sums.own);
    sorts_.push_back({sums.tile, parting, cuts,
                      sums.tile == root || sums.fatal_behind == sums_[visits[0].sums].fatal_below});
  };
  for (u32 i = 1; i < sums_.size(); ++i) {
    if (i != visits[0].sums) add(sums_[i]);
  }
  for (u32 i = 1; i < count && !has_plain; ++i) {
    if (visits[i].sums == 0) add({visits[i].tile, 0, 0, 0, 0, 0, 0});
  }
  if (open_tile != no_tile) add({open_tile, 0, 0, 0, 0, 0, 0});
  std::ranges::sort(sorts_, {}, [](const Sort& sort) { return std::pair(sort.parting, sort.tile); });
  const auto are_alike = [](const Sort& a, const Sort& b) { return a.parting == b.parting; };
  sorts_.erase(std::unique(sorts_.begin(), sorts_.end(), are_alike), sorts_.end());
  return sorts_;
}

}  // namespace softlock::detail
