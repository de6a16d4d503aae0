// Blame for what no player could enter, even one who never lost a key or a way back.
#include "host/analysis/explain/blame.hpp"
#include "host/io/formats/strings.hpp"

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
    if (possible && wanting != nullptr) return (board_.tiles(wanting->key) & pool) - held;
    wanting = nullptr;
    possible = true;
  }
  return chart_.none();
}

// Follows locks to the keys that they lack, and those to the locks that they lie behind, until that ends or
// comes round.
void Blame::barred(const Nodes& sought, const Nodes& best) {
  Nodes targets = sought;
  const Nodes routed = touched(chart_.every() - board_.goals());
  std::vector<Link> chain;
  while (targets & routed) {
    const u32 lock = first_bar(targets & routed, chart_.every(), board_.locked() - best);
    if (!chain.empty())
      chain.back().key = (targets & chart_.ahead(board_.only(lock), chart_.every() - board_.goals())).first();
    const auto earlier = std::ranges::find(chain, lock, &Link::lock);
    if (earlier != chain.end()) return key_cycle({earlier, chain.end()});
    if (!meets(board_, code_of(lock), board_.keys())) return missing_key(lock);
    targets = lacking(lock, best, board_.keys());
    chain.push_back({lock, targets.first()});
  }
  no_route(targets, chain);
}

void Blame::missing_key(u32 lock) {
  say_.as("key-missing") << the(lock) << " needs " << LockOf{chart_.tile_of(lock)} << ", but the level has ";
  std::set<TileCode> told;
  for (const LockTerm& term : terms_of(level_.legend, code_of(lock))) {
    const u32 supply = board_.tiles(term.key).count();
    if (term.count == all_keys || supply >= term.count || !told.insert(term.key).second) continue;
    if (told.size() > 1) say_ << " and ";
    supply == 0 ? say_ << "no" : say_ << "only " << supply;
    say_ << " " << io::in_quotes(say_.legend().tiles()[term.key].kind) << (supply > 1 ? " keys" : " key");
  }
  say_ << ".";
}

void Blame::key_cycle(std::span<const Link> cycle) {
  if (cycle.size() == 1) {
    say_.as("key-behind-own-door") << the(cycle[0].key) << " lies behind " << the(cycle[0].lock)
                                   << ", which needs it.";
    return;
  }
  constexpr size_t most_told = 3;
  say_.as("key-cycle") << "the locks form a cycle: ";
  for (const Link& link : cycle.first(std::min(cycle.size(), most_told))) {
    say_ << the(link.lock) << (&link == cycle.data() ? " needs " : ", which needs ") << the(link.key)
         << ", which lies behind ";
  }
  if (cycle.size() > most_told)
    say_ << "the next of " << cycle.size() << " doors, and the last one's key behind ";
  say_ << "the first door.";
}

void Blame::no_route(const Nodes& targets, const std::vector<Link>& chain) {
  const auto name = [&](const char* kind, u32 target) -> Sentence& {
    if (chain.empty()) return say_.as(kind) << the(target);
    return say_.as("key-cut-off") << the(chain.back().lock) << " needs " << the(target) << ", which";
  };
  if (const Nodes beyond = targets & touched(chart_.every())) {
    const u32 target = beyond.first();
    const Nodes before = chart_.behind(board_.only(target), chart_.every()) - board_.only(target);
    const u32 goal = (before & board_.goals() & touched(chart_.every() - board_.goals())).first();
    if (!chain.empty() && chain.back().lock == goal) return key_cycle(std::array{Link{goal, target}});
    name("beyond-goal", target) << " lies beyond " << the(goal) << ", where every play ends.";
    return;
  }

  Level level_ground = level_;
  std::ranges::replace_if(
      level_ground.codes, [](TileCode code) { return is_one_way(code); }, code::floor);
  Wave anywhere(level_ground);
  const u32 start = level_.start().value();
  const u32 end = anywhere.spread(start, [&](u32 tile, u32) {
    return targets.has(chart_.node_of(tile)) ? Onward::finish : Onward::pass;
  });
  if (end == no_tile) {
    name("walled-off", targets.first()) << " is walled off from " << The{start} << ".";
    return;
  }
  wave_.spread(start, [](u32, u32) { return Onward::pass; });
  std::vector<u32> way = anywhere.way_to(end);
  way.insert(way.begin(), start);
  size_t last = way.size() - 1;
  while (!wave_.entered(way[last])) --last;
  const TileCode from = level_.codes[way[last]];
  const bool turned_aside =
      is_one_way(from) && level_.neighbour(way[last], from - code::one_way) != way[last + 1];
  name("wrong-way", chart_.node_of(end))
      << " has no route to it: " << The{way[turned_aside ? last : last + 1]} << " points the wrong way.";
}

void Blame::unreachable() {
  const Nodes sought = board_.keys() | board_.doors() | board_.goals();
  const Nodes best = chart_.at_best(board_.start, chart_.none());
  const bool plainly = static_cast<bool>(sought - best);
  Nodes missed = sought - best;
  if (!plainly) missed = sought - chart_.tour(board_.start, chart_.none(), sought, chart_.budget()).possibly;
  if (!missed) missed.add(downstream_lock());  // That settled the rule, without a whole tour.
  const u32 node = missed.first();
  say_ << "no play enters " << the(node);
  if (const size_t others = missed.count() - 1; others != 0) {
    say_ << ", nor " << others << (others == 1 ? " other key, door or goal" : " other keys, doors or goals");
  }
  say_ << ". ";
  if (plainly) return barred(board_.only(node), best);
  say_.as("never-entered") << "the way there needs keys that cannot be brought along"
                           << (board_.collapsing() ? ", or a collapsing tile twice." : ".");
}

}  // namespace softlock::detail
