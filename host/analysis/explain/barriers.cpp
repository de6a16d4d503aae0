// Blame for what no player could enter, even one who never lost a key or a way back.
#include "host/analysis/explain/blame.hpp"
#include "host/analysis/explain/stopped.hpp"

namespace softlock::detail {

Nodes Blame::touched(const Nodes& ground) const {
  Flood<WideGraph> flood(board_.graph, board_.only(board_.start));
  flood.grow(board_.graph, ground);
  return flood.rim;
}

u32 Blame::first_bar(const Nodes& targets, const Nodes& ground, const Nodes& shut) const {
  Nodes open = ground - shut - board_.goals();
  const Nodes bars = touched(open) & shut;
  open |= targets;
  for (Flood<WideGraph, backward> back(board_.graph, targets);;
       open |= (back.rim & ground) - board_.goals()) {
    if (const Nodes met = back.rim & (bars - (board_.goals() - targets))) return met.first();
    back.grow(board_.graph, open);
  }
}

Nodes Blame::lacking(u32 lock, const Nodes& held, const Nodes& pool) const {
  const LockTerm* wanting = nullptr;
  bool possible = true;
  for (const LockTerm& term : terms_of(level_.legend, code_of(lock))) {
    possible = possible && has_enough(board_, term, pool);
    if (wanting == nullptr && !has_enough(board_, term, held)) wanting = &term;
    if (!term.last) continue;
    if (possible && wanting != nullptr) return (board_.tiles(wanting->key) & pool) - board_.with_twins(held);
    wanting = nullptr;
    possible = true;
  }
  return chart_.none();
}

// Follows locks to the keys that they lack, and those to the locks that they lie behind, until the chain ends
// or forms a cycle.
fault::Barrier Blame::barred(const Nodes& sought, const Nodes& best) {
  Nodes targets = sought;
  const Nodes routed = touched(chart_.every() - board_.goals());
  std::vector<Link> chain;
  while (targets & routed) {
    u32 lock = first_bar(targets & routed, chart_.every(), board_.locked() - best);
    if (!chain.empty())
      chain.back().key = (targets & chart_.ahead(board_.only(lock), chart_.every() - board_.goals())).first();
    // In a row of doors, the fault may lie with a later one, or with the cost of all together.
    for (const u32 first = lock; meets(board_, code_of(lock), best);) {
      lock = board_.has_rows ? board_.notes[lock].onward : 0;
      if (lock == 0) return fault::NoOrder{spot(first)};
    }
    const auto earlier = std::ranges::find(chain, lock, &Link::lock);
    if (earlier != chain.end()) return key_cycle({earlier, chain.end()});
    if (!meets(board_, code_of(lock), board_.keys())) return missing_key(lock);
    targets = lacking(lock, best, board_.keys());
    chain.push_back({lock, targets.first()});
  }
  return no_route(targets, chain);
}

fault::Barrier Blame::missing_key(u32 lock) const {
  fault::KeyMissing missing{spot(lock), {}};
  for (const LockTerm& term : terms_of(level_.legend, code_of(lock))) {
    if (has_enough(board_, term, board_.keys()) ||
        std::ranges::count(missing.too_few, term.key, &fault::KeyMissing::Supply::kind) != 0)
      continue;
    missing.too_few.push_back(
        {term.key, level_.legend.tiles[term.key].held + board_.amount(board_.tiles(term.key))});
  }
  return missing;
}

fault::Barrier Blame::key_cycle(std::span<const Link> cycle) const {
  fault::KeyCycle found;
  for (const Link& link : cycle) found.links.push_back({spot(link.lock), spot(link.key)});
  return found;
}

fault::Barrier Blame::no_route(const Nodes& targets, const std::vector<Link>& chain) {
  fault::NoRoute route = {chain.empty() ? no_tile : spot(chain.back().lock), spot(targets.first()),
                          spot(board_.start)};
  if (const Nodes beyond = targets & touched(chart_.every())) {
    const u32 target = beyond.first();
    const Nodes before = chart_.behind(board_.only(target), chart_.every()) - board_.only(target);
    const u32 goal = (before & board_.goals() & touched(chart_.every() - board_.goals())).first();
    if (!chain.empty() && chain.back().lock == goal) return key_cycle(std::array{Link{goal, target}});
    route.target = spot(target);
    route.obstacle = spot(goal);
  } else if (level_.is_side_view()) {
    return stopped(targets, route.lock);
  } else if (level_.area() != 0 && !find_obstacle(targets, trait::stateful, route) && level_.steps) {
    find_obstacle(targets, trait::stateful | trait::irreversible, route);
  }
  return route;
}

fault::Stopped Blame::stopped(const Nodes& targets, u32 lock) {
  const Places& places = level_.steps->places;
  std::set<u32> things;
  targets.for_each([&](u32 node) { things.insert(places.thing_at(spot(node))); });
  std::vector<u32> tiles;
  places.special->for_each([&](u32 tile) {
    if (things.contains(places.thing_at(tile))) tiles.push_back(tile);
  });
  fault::Stopped found = find_what_stops(level_, wave_, tiles);
  found.lock = lock;
  return found;
}

bool Blame::find_obstacle(const Nodes& targets, u32 traits, fault::NoRoute& route) {
  const Level eased = level_.rewritten([&](TileCode code) {
    return is_one_way(code) || has_trait(level_.legend.tiles[code].role, traits) ? code::floor : code;
  });
  std::set<u32> sought;
  targets.for_each([&](u32 node) { sought.insert(spot(node)); });
  Wave anywhere(eased);
  const u32 start = spot(board_.start);
  const u32 end = anywhere.spread(
      start, [&](u32 place, u32) { return sought.contains(place) ? Onward::finish : Onward::pass; });
  if (end == no_place) return false;
  std::vector<u32> way = anywhere.way_to(end);
  way.insert(way.begin(), start);
  std::erase_if(way, [&](u32 place) { return eased.is_point(place); });

  wave_.spread(start, [](u32, u32) { return Onward::pass; });
  size_t last = way.size() - 2;
  while (!wave_.entered(way[last])) --last;
  const u32 from = way[last];
  const u32 to = way[last + 1];
  const TileCode code = level_.codes[from];
  const bool turned_aside = is_one_way(code) && level_.grid.neighbour(from, code - code::one_way) != to;
  const bool is_shut =
      is_one_way(level_.codes[to]) || level_.role(to) == Role::raised || level_.role(to) == Role::lowered;
  const bool carried_off =
      level_.role(from) == Role::teleport || (level_.role(from) == Role::ice && !is_shut);
  route.target = end;
  route.obstacle = turned_aside || carried_off ? from : to;
  return true;
}

Fault Blame::unreachable() {
  const Nodes sought = things_to_enter(board_);
  const Nodes best = chart_.optimistic_reach(board_.start, chart_.none());
  Nodes missed = sought - board_.with_twins(best);
  const bool plainly = static_cast<bool>(missed);
  if (!plainly)
    missed = sought -
             board_.with_twins(chart_.tour(board_.start, chart_.none(), sought, chart_.budget()).possibly);
  if (!missed && !board_.has_twins && !board_.entangled && !level_.is_side_view())
    missed.add(downstream_lock());  // That settled the rule, without a whole tour.
  for (u64 budget = chart_.budget(); !missed && budget < UINT32_MAX;) {
    budget = lesser<u64>(4 * budget, UINT32_MAX);
    missed =
        sought - board_.with_twins(
                     chart_.tour(board_.start, chart_.none(), sought, static_cast<u32>(budget)).possibly);
  }
  const u32 node = missed.first();
  size_t things = 0;
  missed.for_each(
      [&](u32 other) { things += !board_.has_twins || board_.notes[other].twin <= other ? 1 : 0; });
  fault::Unentered unentered = {spot(node), things - 1, std::nullopt, static_cast<bool>(board_.collapsing())};
  if (plainly) unentered.barrier = barred(board_.with_twins(board_.only(node)), best);
  return unentered;
}

}  // namespace softlock::detail
