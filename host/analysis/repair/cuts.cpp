#include "host/analysis/repair/cuts.hpp"

#include <algorithm>

namespace softlock::detail {

void Cuts::reset(const Draft& draft) {
  const size_t area = draft.grid.area();
  order_.assign(area, 0);
  if (area <= room_) return;
  visits_ = std::make_unique_for_overwrite<Visit[]>(area + 1);
  todo_ = std::make_unique_for_overwrite<Pending[]>(area * direction_count / 2 + 1);  // One for each edge.
  room_ = area;
}

// Hopcroft and Tarjan's cut vertices. A tile's neighbours that were found before it are its ancestors.
std::span<const Cuts::Sort> Cuts::sort_zone(const Draft& draft, const Sketch& sketch, u32 root) {
  const u32* const labels = sketch.labels();
  const u32 zone = labels[root];
  const Neighbours& neighbours = draft.neighbours();
  u32* const order = order_.data();
  Visit* const visits = visits_.get();
  Pending* top = todo_.get();
  u32 count = 1;
  visits[0] = {};
  for (*top++ = {root, 0}; top != todo_.get();) {
    const Pending pending = *--top;
    if (order[pending.tile] != 0) continue;
    u32 low = order[pending.tile] = count;
    u64 own = 0;
    neighbours.for_each(pending.tile, [&](u32 next, u32 direction) SOFTLOCK_LAMBDA {
      if (labels[next] != zone) {
        if (labels[next] != 0) own += contact(sketch, sketch.node_of(next), direction);
      } else if (order[next] == 0) {
        *top++ = {next, count};
      } else {
        low = std::min(low, order[next]);
      }
    });
    visits[count++] = {pending.tile, pending.parent, low, own, 0, 0, 0};
  }
  for (size_t i = count; --i > 0;) {
    Visit& visit = visits[i];
    Visit& parent = visits[visit.parent];
    visit.below += visit.own;
    parent.low = std::min(parent.low, visit.low);
    parent.below += visit.below;
    if (visit.low < visit.parent || visit.below == 0) continue;
    parent.cut_off += visit.below;
    parent.parts += stirred(visit.below);
  }

  sorts_.clear();
  const u64 all = visits[0].below;
  const u64 whole = stirred(all);
  bool has_plain = false;
  for (const Visit& visit : std::span(visits, count).subspan(1)) {
    u64 parting = 0;
    if ((visit.own | visit.cut_off) != 0)
      parting = 3 * stirred(visit.own) + visit.parts + stirred(all - visit.own - visit.cut_off) - whole;
    if (parting == 0 ? has_plain : !sorts_.empty() && sorts_.back().parting == parting) continue;
    if (!draft.is_free_floor(visit.tile)) continue;
    has_plain = has_plain || parting == 0;
    const bool cuts = visit.parts + stirred(all - visit.own - visit.cut_off) != stirred(all - visit.own);
    sorts_.push_back({visit.tile, parting, cuts});
  }
  std::ranges::sort(sorts_, {}, [](const Sort& sort) { return std::pair(sort.parting, sort.tile); });
  const auto are_alike = [](const Sort& a, const Sort& b) { return a.parting == b.parting; };
  sorts_.erase(std::unique(sorts_.begin(), sorts_.end(), are_alike), sorts_.end());
  return sorts_;
}

}  // namespace softlock::detail
