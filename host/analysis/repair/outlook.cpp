#include "host/analysis/repair/outlook.hpp"

namespace softlock::detail {

void Outlook::build(const Draft& draft, u32 from) {
  marks.assign(draft.grid.area(), 0);
  exact = !draft.grid.wraps_x && !draft.grid.wraps_y;
  draft.is_side_view() ? flood_side_view(draft, from != no_tile ? from : draft.start) : flood_places(draft);
}

void Outlook::flood_side_view(const Draft& draft, u32 from) {
  if (!flooder_) flooder_.emplace(*draft.legend);
  Grid grid = draft.grid;
  grid.wraps_y = false;
  codes_ = draft.codes;
  codes_.resize(codes_.size() + 64);
  for (const u32 tile : draft.sites) {
    const Role role = draft.meaning(tile).role;
    if (role != Role::key && codes_[tile] < draft.legend->flat.first_door && !has_trait(role, trait::link))
      continue;
    codes_[tile] = role == Role::goal ? code::goal : code::floor;
    exact = false;
  }
  flooder_->flood_all(grid, codes_.data(), from, parts_);
  exact = exact && !parts_.empty() && !draft.legend->spec.movement.open_top;
  for (const side::Flooder::Part& part : parts_) {
    u8* const row = &marks[size_t{part.row} * grid.width];
    const auto mark = [&](u64 bits, Mark with) {
      if (part.column + 64 <= grid.width) {
        for (u8* at = row + part.column; bits != 0; bits >>= 8, at += 8) {
          const u64 own_bits = each_byte(static_cast<u8>(bits)) & 0x8040'2010'0804'0201;
          store_as(at, load_as<u64>(at) | ((own_bits + each_byte(127)) >> 7 & each_byte(1)) * with);
        }
      }
      for_each_bit(bits, [&](u32 bit) {
        const u32 column = part.column + bit;
        if (column < grid.width || grid.wraps_x)
          row[column < grid.width ? column : column % grid.width] |= with;
      });
    };
    mark(part.reached, reached);
    mark(part.held, held);
    mark(part.winning, winning);
    mark(part.take_offs & ~part.winning, take_off);
  }
  for (u8& mark : marks) mark |= (mark & (reached | held | winning)) == (reached | held) ? lost : 0;
  for (const u32 tile : draft.sites) marks[tile] |= codes_[tile] == code::goal ? held : 0;
}

void Outlook::flood_places(const Draft& draft) {
  places_.reset(draft.grid, draft.legend->flat);
  std::ranges::copy(draft.codes, places_.codes.begin());
  places_.scan();
  lay_out_top_view(places_);
  graph_.build(places_, places_.codes, PlaceGraph::Style::every_place);
  const NodeList list = graph_.list();
  const auto is_goal = [&](u32 node) {
    return places_.legend.tiles[list.nodes[node].code].role == Role::goal;
  };
  std::vector<u8> of_node(list.node_count);
  for (u32 node = 1; node < list.node_count; ++node)
    of_node[node] = is_goal(node) ? winning : list.nodes[node].code == code::start ? reached : 0;
  const auto pass_on = [&](u32 from, u32 to, Mark mark) {
    const bool is_news = (of_node[from] & ~of_node[to] & mark) != 0;
    of_node[to] |= of_node[from] & mark;
    return is_news;
  };
  // The steps are listed in about the order of a search, so a few sweeps each way settle all.
  for (bool changed = true; std::exchange(changed, false);) {
    for (u32 i = 0; i < 2 * list.step_count; ++i) {
      const NodeList::Step& step = list.steps[i < list.step_count ? i : 2 * list.step_count - 1 - i];
      changed |= !is_goal(step.from) && pass_on(step.from, step.to, reached);
      changed |= pass_on(step.to, step.from, winning);
    }
  }
  for (u8& mark : of_node) mark |= held | (mark == reached ? lost : 0);
  for (u32 plane = 0; plane < places_.planes.size(); ++plane) {
    if (!(places_.planes[plane].places - places_.planes[plane].forced)) continue;  // It is for a slide.
    places_.planes[plane].places.for_each(
        [&](u32 tile) { marks[tile] |= of_node[graph_.node_of(plane * places_.area() + tile)]; });
  }
}

std::vector<u32> Outlook::tiles(u32 wanted) const {
  std::vector<u32> found;
  const u64 each = each_byte(static_cast<u8>(wanted));
  for (u32 first = 0; first < marks.size(); first += 8) {
    u64 eight = 0;
    first + 8 <= marks.size() ? std::memcpy(&eight, &marks[first], 8)
                              : std::memcpy(&eight, &marks[first], marks.size() - first);
    if ((eight & each) == 0) continue;
    for_each_bit(nonzero_bytes(~eight & each) ^ 0xFF, [&](u32 at) { found.push_back(first + at); });
  }
  return found;
}

bool Outlook::joins(const Draft& draft, u32 tile) const {
  const bool is_wall = draft.codes[tile] == code::wall;
  if (!is_wall && draft.is_side_view()) {
    return tile >= draft.grid.width &&
           (marks[tile - draft.grid.width] & (reached | take_off | held)) == (reached | take_off);
  }
  bool from_lost = false;
  bool to_safety = false;
  draft.neighbours().for_each(tile, [&](u32 next, u32) {
    from_lost |= (marks[next] & lost) != 0 || (marks[next] & (reached | winning)) == reached;
    to_safety |= (marks[next] & (winning | lost)) == winning;
  });
  return from_lost && to_safety;
}

// A winning play's first new step begins at a place that was reached before, and its last ends at one that
// was winning. That last step begins on the tile, or on ice beside it where nobody could stop before, or ends
// there.
bool Outlook::may_unbar(const Draft& draft, u32 tile) const {
  const auto is_ice = [&](u32 at) { return at != no_tile && draft.meaning(at).role == Role::ice; };
  const auto marks_ahead = [&](u32 from) {
    u32 found = 0;
    draft.neighbours().for_each(from, [&](u32 next, u32 direction) {
      u32 last = from;
      while (is_ice(next)) last = std::exchange(next, draft.grid.neighbour(next, direction));
      found |= marks[last] | (next != no_tile ? marks[next] : 0);
    });
    return found;
  };
  const bool is_wall = draft.codes[tile] == code::wall;
  u32 before = marks[tile];
  draft.neighbours().for_each(tile, [&](u32 next, u32) { before |= is_wall ? marks[next] : 0; });
  if ((before & reached) == 0) return false;
  u32 after = is_wall ? marks_ahead(tile) : 0;
  draft.neighbours().for_each(
      tile, [&](u32 next, u32) { after |= is_ice(next) ? marks[next] | marks_ahead(next) : 0; });
  return (after & winning) != 0;
}

void measure_from(const Grid& grid, std::span<const u32> tiles, std::vector<u16>& distances) {
  distances.assign(grid.area(), 2 * max_side);
  const size_t width = grid.width;
  // Along the rows that have some of the tiles, and then up and down.
  for (size_t i = 0; i < tiles.size();) {
    const size_t row_start = tiles[i] / width * width;
    u16* const row = &distances[row_start];
    const size_t first = tiles[i] - row_start;
    for (size_t x = 0; x < first; ++x) row[x] = static_cast<u16>(first - x);
    for (bool is_last = false; !is_last; ++i) {
      const size_t here = tiles[i] - row_start;
      is_last = i + 1 == tiles.size() || tiles[i + 1] - row_start >= width;
      const size_t next = is_last ? 2 * width : tiles[i + 1] - row_start;
      for (size_t x = here; x < std::min(next, width); ++x)
        row[x] = static_cast<u16>(std::min(x - here, next - x));
    }
  }
  const auto follow = [&](u16* row, const u16* other) {
    for (size_t x = 0; x < width; ++x) row[x] = std::min<u16>(row[x], other[x] + 1);
  };
  u16* const first = distances.data();
  u16* const last = first + (grid.height - 1) * width;
  for (u16* row = first; row != last; row += width) follow(row + width, row);
  for (u16* row = last; row != first; row -= width) follow(row - width, row);
}

}  // namespace softlock::detail
