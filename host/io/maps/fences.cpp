#include "host/io/maps/fences.hpp"

namespace softlock::maps {
namespace {

constexpr std::size_t no_zone = SIZE_MAX;

}  // namespace

void Fences::begin(const Placed& placed, const Footprint& footprint, Allowance& work) {
  current_ = &placed;
  is_fence_ = false;
  covered_.clear();
  const Shape& shape = placed.object->shape;
  is_slanted_ = cells_.grid.kind == Movement::Grid::diagonal && is_barrier(placed.ink.role) &&
                (!shape.points.empty() || shape.degrees != 0);
  if (!is_barrier(placed.ink.role) || cells_.grid.kind > Movement::Grid::diagonal) return;
  const Bounds& bounds = cells_.bounds;
  std::vector<std::pair<Position, Position>> steps = footprint.barred_steps(bounds, work);
  is_fence_ = !steps.empty();
  if (!is_fence_) return;
  for (const auto& [from, to] : steps) {
    if (bounds.contains(from) && bounds.contains(to))
      cuts_[{bounds.index_of(from), bounds.index_of(to)}] = &placed;
  }
  footprint.for_each_covered_cell(bounds, work,
                                  [&](Position cell) { covered_.insert(bounds.index_of(cell)); });
}

void Fences::take(std::size_t at) {
  if (is_slanted_) slanted_.emplace(at, current_);
  if (!is_fence_ || covered_.contains(at)) {
    borrowed_.erase(at);
  } else if (cells_.is(at, Role::floor)) {
    borrowed_.emplace(at, current_);
  }
  if (!cuts_.empty() && current_->ink.opening) openings_.insert(at);
}

void Fences::check() const {
  check_gaps();
  check_corners();
  if (borrowed_.empty()) return;
  std::vector<std::size_t> zones(cells_.codes.size(), no_zone);
  for (const auto& [at, fence] : borrowed_) {
    if (zones[at] == no_zone) check_beside(at, *fence, zones);
  }
}

/// A cell that a fence took may have been painted over since, as by a goal beside the fence. Only an opening,
/// or a door that lies on the same line, is meant as a gap.
void Fences::check_gaps() const {
  for (const auto& [step, fence] : cuts_) {
    const auto is_plain_way = [&](std::size_t at) {
      return !roles_.is_solid(cells_.codes[at]) && !openings_.contains(at);
    };
    if (is_solid(fence->ink.role) && is_plain_way(step.first) && is_plain_way(step.second))
      refuse_at(step.second, *fence, "would have a gap here");
  }
}

/// A diagonal step passes between two cells that meet at a corner.
void Fences::check_corners() const {
  const auto is_open = [&](Position cell) {
    return !is_barrier(roles_.role_of(cells_.codes[cells_.bounds.index_of(cell)]));
  };
  for (const auto& [at, fence] : slanted_) {
    const Position cell = cells_.bounds.position_of(at);
    for (const Position next : {Position{cell.x - 1, cell.y + 1}, Position{cell.x + 1, cell.y + 1}}) {
      if (cells_.bounds.contains(next) && slanted_.contains({cells_.bounds.index_of(next), fence}) &&
          is_open({cell.x, next.y}) && is_open({next.x, cell.y}))
        refuse_at(at, *fence, "would let a diagonal step through");
    }
  }
}

/// A fence may take a stretch of floor if all that the stretch touched is still joined by one zone of floor.
/// `zones` gives each cell that has been seen the first cell of its zone or stretch.
void Fences::check_beside(std::size_t first, const Placed& fence, std::vector<std::size_t>& zones) const {
  std::set<std::size_t> floors;
  std::set<std::size_t> others;
  bool blocks = false;
  zones[first] = first;
  cells_.flood(first, [&](std::size_t from, std::size_t to) {
    if (cuts_.contains(std::minmax(from, to))) return false;
    if (borrowed_.contains(to)) return std::exchange(zones[to], first) == no_zone;
    if (roles_.is_solid(cells_.codes[to])) return false;
    (cells_.is(to, Role::floor) ? floors : others).insert(to);
    // What these do depends on which of their sides are open.
    const Role role = roles_.role_of(cells_.codes[to]);
    blocks = blocks || (roles_.is_solid(cells_.codes[from]) && is_special_floor(role));
    return false;
  });
  if (floors.empty()) {
    blocks = blocks || others.size() > 1;
  } else {
    const std::size_t seed = *floors.begin();
    if (zones[seed] == no_zone) {
      zones[seed] = seed;
      cells_.flood(seed, [&](std::size_t, std::size_t to) {
        return cells_.is(to, Role::floor) && std::exchange(zones[to], seed) == no_zone;
      });
    }
    for (const std::size_t at : floors) blocks = blocks || zones[at] != zones[seed];
    for (const std::size_t at : others) {
      bool joined = false;
      cells_.for_each_side(at, [&](std::size_t side) { joined = joined || zones[side] == zones[seed]; });
      blocks = blocks || !joined;
    }
  }
  if (blocks) refuse_at(first, fence, "would block the way that runs beside it");
}

void Fences::refuse_at(std::size_t at, const Placed& fence, const std::string& effect) const {
  refuse(cells_.bounds.position_of(at), fence,
         "lies between cells, and as whole cells it " + effect +
             "; move it onto the cells that it should fill, or ignore it");
}

}  // namespace softlock::maps
