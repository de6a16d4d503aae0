#include "host/graph/places/place_graph.hpp"

namespace softlock::detail {

void PlaceGraph::build(const Places& places, std::span<const TileCode> codes, Style style) {
  places_ = &places;
  forest_.clear();
  for (const Places::Plane& plane : places.planes)
    forest_.add_plane(plane.places - places.shifts().continuing(plane.ground));
  forest_.begin(places.points.size());
  steps_.clear();
  for (const Places::Move& move : places.moves) add_move(move);
  for (const Places::Link& link : places.links)
    steps_.push_back({member_of(link.from), member_of(link.to), link.direction});

  vertices_.assign(forest_.size(), {});
  list_specials(codes, style == Style::split_goals);
  sort_steps();

  found_ = 0;
  by_node_.clear();
  nodes_.assign(1, {code::wall, 0, 0});
  node_places_.assign(1, no_place);
  for (const Special& special : specials_) {
    if (special.code == code::start) explore(special.vertex);
  }
  // A thing that no play comes to still needs one node.
  for (auto first = specials_.begin(), end = first; first != specials_.end(); first = end) {
    bool has_node = false;
    for (; end != specials_.end() && end->thing == first->thing; ++end)
      has_node |= vertices_[end->vertex].node != 0;
    if (!has_node) explore(first->vertex);
  }
  for (u32 vertex = 0; style == Style::every_place && vertex < vertices_.size(); ++vertex)
    explore(forest_.root(vertex));
  list_steps();
  relate_nodes();
}

NodeList PlaceGraph::list() const {
  return {nodes_.data(),
          steps_.data(),
          static_cast<u32>(nodes_.size()),
          static_cast<u32>(steps_.size()),
          places_->grid().kind == Grid::Kind::square ? 4U : direction_count,
          static_cast<u32>(places_->codes.size())};
}

u32 PlaceGraph::member_of(u32 place) const {
  const u32 area = places_->area();
  return place < places_->first_point() ? forest_.run_of(place / area, place % area)
                                        : forest_.runs() + place - places_->first_point();
}

void PlaceGraph::add_move(const Places::Move& move) {
  const Shifts& shifts = places_->shifts();
  const Places::Plane& from = places_->planes[move.from];
  for (const Shift& shift : shifts.toward(move.direction)) {
    TileSet tiles = move.tiles & shift.tiles;
    if (move.two_way) {
      const TileSet contacts = places_->planes[move.to].ground.before(shift.distance) & from.ground & tiles;
      if ((onward_directions >> move.direction & 1) != 0)
        forest_.unite_contacts(shifts, move.from, contacts, move.to, shift.distance);
      tiles -= contacts;
    }
    if (const TileSet forced = tiles & from.forced) {
      const TileSet to_plain = forced - places_->special->before(shift.distance);
      forest_.unite(move.from, to_plain, move.to, shift.distance);
      tiles -= to_plain;
    }
    tiles.for_each([&](u32 tile) {
      steps_.push_back({forest_.run_of(move.from, tile),
                        forest_.run_of(move.to, static_cast<u32>(tile + shift.distance)), move.direction});
    });
  }
}

void PlaceGraph::list_specials(std::span<const TileCode> codes, bool split_goals) {
  const Places& places = *places_;
  specials_.clear();
  const auto add = [&](u32 place, u32 spot, u32 member) {
    const FlatTile& meaning = places.legend.tiles[codes[spot]];
    const bool is_start = meaning.role == Role::start && place == places.place_at(spot);
    if (!is_thing(meaning) && !is_start && !places.is_fork(place)) return;
    const bool joins = meaning.role == Role::door || (meaning.role == Role::goal && !split_goals);
    specials_.push_back({places.thing_at(spot), place, member, codes[spot], joins});
  };
  for (u32 plane = 0; plane < places.planes.size(); ++plane) {
    (*places.special & places.planes[plane].places).for_each([&](u32 tile) {
      add(plane * places.area() + tile, tile, forest_.run_of(plane, tile));
    });
  }
  for (u32 i = 0; i < places.points.size(); ++i)
    add(places.first_point() + i, places.area() + i, forest_.runs() + i);
  std::ranges::sort(specials_, {},
                    [](const Special& special) { return u64{special.thing} << 32 | special.place; });
  for (u32 i = 0; i < specials_.size(); ++i) vertices_[specials_[i].vertex].special = i;
}

void PlaceGraph::sort_steps() {
  auto kept = steps_.begin();
  for (const NodeList::Step step : steps_) {
    *kept = {forest_.root(step.from), forest_.root(step.to), step.direction};
    if (kept->from != kept->to) ++vertices_[kept++->from].end_step;
  }
  steps_.erase(kept, steps_.end());
  u32 sum = 0;
  for (Vertex& vertex : vertices_) sum += std::exchange(vertex.end_step, sum);
  sorted_.resize(steps_.size());
  for (const NodeList::Step& step : steps_) sorted_[vertices_[step.from].end_step++] = step;
}

bool PlaceGraph::may_share_a_node(const Vertex& a, const Vertex& b) const {
  if (a.special == plain || b.special == plain) return a.special == b.special;
  return specials_[a.special].joins && specials_[a.special].thing == specials_[b.special].thing;
}

void PlaceGraph::explore(u32 root) {
  for (roots_.assign(1, root); !roots_.empty();) {
    const u32 next = roots_.back();
    roots_.pop_back();
    if (vertices_[next].order == 0) find_components(next);
  }
}

// Tarjan's algorithm, over the steps between vertices that may share a node. The others give more roots.
void PlaceGraph::find_components(u32 root) {
  const auto visit = [&](u32 vertex) {
    vertices_[vertex].order = vertices_[vertex].low = ++found_;
    unassigned_.push_back(vertex);
    frames_.push_back({vertex, first_step(vertex)});
  };
  for (visit(root); !frames_.empty();) {
    Frame& frame = frames_.back();
    Vertex& own = vertices_[frame.vertex];
    if (frame.step == own.end_step) {
      if (own.low == own.order) close_component(frame.vertex);
      frames_.pop_back();
      continue;
    }
    const u32 to = sorted_[frame.step].to;
    const Vertex& next = vertices_[to];
    if (!may_share_a_node(own, next)) {
      if (next.order == 0) roots_.push_back(to);
    } else if (next.order == 0) {
      visit(to);
      continue;  // The step is looked at again on the way back.
    } else if (next.node == 0) {
      own.low = lesser(own.low, next.low);
    }
    ++frame.step;
  }
}

void PlaceGraph::close_component(u32 vertex) {
  const auto node = static_cast<u32>(nodes_.size());
  nodes_.push_back({code::floor, node, 0});
  node_places_.push_back(no_place);
  for (u32 member = no_place; member != vertex; unassigned_.pop_back()) {
    member = unassigned_.back();
    by_node_.push_back(member);
    vertices_[member].node = node;
    if (vertices_[member].special == plain) continue;
    const Special& special = specials_[vertices_[member].special];
    nodes_.back().code = special.code;
    nodes_.back().fork = places_->is_fork(special.place);
    node_places_.back() = lesser(node_places_.back(), special.place);
  }
}

// Each pair of nodes needs one step, but a collapsing tile needs one for each of its sides.
void PlaceGraph::list_steps() {
  steps_.clear();
  stamps_.assign(nodes_.size(), 0);
  for (const u32 vertex : by_node_) {
    const u32 from = vertices_[vertex].node;
    for (u32 i = first_step(vertex); i != vertices_[vertex].end_step; ++i) {
      const u32 to = vertices_[sorted_[i].to].node;
      const bool is_side = nodes_[from].code == code::collapsing || nodes_[to].code == code::collapsing;
      if (to != from && (std::exchange(stamps_[to], from) != from || is_side))
        steps_.push_back({from, to, sorted_[i].direction});
    }
  }
}

void PlaceGraph::relate_nodes() {
  for (auto first = specials_.begin(), end = first; first != specials_.end(); first = end) {
    std::vector<u32>& ring = roots_;
    for (ring.clear(); end != specials_.end() && end->thing == first->thing; ++end) {
      const u32 node = vertices_[end->vertex].node;
      if (node == 0 || node_places_[node] != end->place) continue;
      ring.push_back(node);
      if (end->place < places_->first_point()) continue;
      const u32 onward = places_->points[end->place - places_->first_point()].onward;
      if (onward != no_place) nodes_[node].onward = node_of(onward);
    }
    std::ranges::sort(ring);
    for (size_t i = 0; i < ring.size(); ++i) nodes_[ring[i]].twin = ring[(i + 1) % ring.size()];
  }
}

}  // namespace softlock::detail
