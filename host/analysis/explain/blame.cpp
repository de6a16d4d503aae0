// Blame for what is lost to steps that cannot be taken back.
#include "host/analysis/explain/blame.hpp"

#include <numeric>

#include "host/analysis/explain/walker.hpp"

namespace softlock::detail {

u32 Blame::drop_on_the_way(u32 place, u32 key, const Nodes& ground, const Nodes& upstream) {
  const std::vector<u32> way = wave_.way_to(wave_.spread(place, [&](u32 next, u32) {
    const u32 node = chart_.node_of(next);
    return node == key ? Onward::finish : ground.has(node) ? Onward::pass : Onward::refuse;
  }));
  return level_.spot_of(
      *std::ranges::find_if(way, [&](u32 next) { return !upstream.has(chart_.node_of(next)); }));
}

u32 Blame::downstream_lock() const {
  const Downstream<WideGraph> test(board_);
  std::vector<u32> locks;
  board_.locked().for_each([&](u32 node) { locks.push_back(node); });
  return *std::partition_point(locks.begin(), locks.end() - 1, [&](u32 last) {
    Nodes untested = chart_.none();
    for (auto later = locks.rbegin(); *later != last; ++later) untested.add(*later);
    return !test.broken(untested);
  });
}

Fault Blame::downstream() {
  const u32 lock = downstream_lock();
  const Nodes upstream = chart_.behind(board_.only(lock), chart_.every());
  const Nodes kept = board_.keys() - (chart_.ahead(board_.only(lock), chart_.every()) - upstream);
  if (meets(board_, code_of(lock), kept)) return key_past_bridge(lock, kept);
  const u32 key = lacking(lock, kept, board_.keys()).first();
  const u32 drop = drop_on_the_way(chart_.place_of(lock), key, chart_.every(), upstream);
  return fault::KeyDownstream{spot(lock), spot(key), drop, false};
}

Fault Blame::key_past_bridge(u32 lock, Nodes kept) {
  const Nodes door = board_.only(lock);
  const Nodes ahead = chart_.ahead(door, chart_.every());
  const Nodes suspects = ahead & touched(chart_.every()) & board_.keys();
  const Nodes dominators = board_.graph.dominators<forward>(board_.start, suspects);
  for (Nodes bridges = dominators & board_.collapsing();; bridges.remove(bridges.first())) {
    const Nodes without = chart_.every() - board_.only(bridges.first());
    const Nodes rest = kept - (suspects - touched(without) - chart_.behind(door, without));
    if (!meets(board_, code_of(lock), rest))
      return fault::KeyDownstream{spot(lock), spot(lacking(lock, rest, kept).first()), spot(bridges.first()),
                                  true};
    kept = rest;
  }
}

Fault Blame::unwinnable() {
  const Nodes best = chart_.optimistic_reach(board_.start, chart_.none());
  if (!(best & board_.goals())) return barred(board_.goals(), best);
  std::optional<Fault> found;
  if (board_.directed) found = key_past_drop(best);
  if (!found && board_.directed) found = keys_on_sibling_branches(best);
  if (!found) found = bridge_needed_twice();
  if (!found) found = small_keys_short();
  return found.value_or(fault::Barrier(fault::NoOrder{spot((best & board_.goals()).first())}));
}

std::optional<Fault> Blame::key_past_drop(const Nodes& best) {
  const Nodes ground = best - board_.goals();
  const auto upstream_of = [&](u32 lock) {
    return chart_.behind(board_.only(lock), ground | board_.only(lock));
  };
  Nodes starved = chart_.none();
  (board_.locked() & best).for_each([&](u32 lock) {
    if (!meets(board_, code_of(lock), upstream_of(lock))) starved.add(lock);
  });
  const Nodes goals = best & board_.goals();
  if (touched(ground - starved) & (goals - starved)) return std::nullopt;

  const u32 lock = first_bar(goals, best, starved);
  const Nodes upstream = upstream_of(lock);
  const u32 key = lacking(lock, upstream, best).first();
  const u32 drop = drop_on_the_way(level_.start().value(), key, ground, upstream);
  const bool downstream = chart_.ahead(board_.only(lock), chart_.every()).has(key);
  return fault::KeyNotCarried{spot(lock), spot(key), drop, downstream};
}

std::optional<Fault> Blame::keys_on_sibling_branches(const Nodes& best) {
  const Nodes ground = best - board_.goals();
  const Nodes keys = best & board_.keys();
  Nodes vital = chart_.none();
  for (u32 i = 0; i < board_.lock_count; ++i) {
    const u32 lock = board_.locks[i];
    if (touched(ground - board_.tiles(lock)) & ((best & board_.goals()) - board_.tiles(lock))) continue;
    keys.for_each([&](u32 key) {
      if (!meets(board_, lock, keys - board_.only(key))) vital.add(key);
    });
  }
  for (; vital; vital.remove(vital.first())) {
    const Nodes key = board_.only(vital.first());
    const Nodes rivals = vital - chart_.ahead(key, ground) - chart_.behind(key, ground);
    if (!rivals) continue;
    const u32 drop = drop_on_the_way(level_.start().value(), vital.first(), ground,
                                     chart_.behind(board_.only(rivals.first()), ground));
    return fault::RivalKeys{spot(vital.first()), spot(rivals.first()), drop};
  }
  return std::nullopt;
}

std::optional<Fault> Blame::bridge_needed_twice() {
  if (!board_.collapsing()) return std::nullopt;
  Level firm = level_;
  std::ranges::replace(firm.codes, code::collapsing, code::floor);
  Chart chart(firm, validator_);
  const SearchTrace trace(chart, Quest::win, chart.budget());
  if (!trace.to_win) return std::nullopt;
  Wave wave(firm);
  Walker walker(chart, wave, true);
  walker.win(trace);
  const auto thing_at = [&](u32 place) { return level_.things_at(std::span(&place, 1)).front(); };
  std::map<u32, u32> crossings;
  std::vector<u32> reused;
  for (const u32 place : walker.way()) {
    if (level_.code(place) == code::collapsing && ++crossings[thing_at(place)] == 2)
      reused.push_back(thing_at(place));
  }
  if (reused.empty()) return std::nullopt;

  constexpr size_t most_tried = 8;
  for (const u32 thing : std::span(reused).first(std::min(reused.size(), most_tried))) {
    Level mended = level_;
    for (const u32 spot : level_.find(Role::collapsing)) {
      if (thing_at(level_.steps ? level_.steps->places.place_at(spot) : spot) == thing)
        mended.codes[spot] = code::floor;
    }
    if (Chart(mended, validator_).can_win() == true) return fault::CrossedTwice{thing, true};
  }
  return fault::CrossedTwice{reused.front(), false};
}

u32 Blame::keys_short(TileCode kind, u32 most, bool& exact) {
  const auto enough = [&](u32 gifts) {
    const std::optional<bool> can_win = Chart(level_, validator_, {.gift = kind, .gifts = gifts}).can_win();
    exact = exact && can_win.has_value();
    return can_win == true;
  };
  u32 too_few = 0;
  u32 gifts = 1;
  for (; !enough(gifts); gifts = std::min(2 * gifts, most)) {
    if (gifts == most) return 0;
    too_few = gifts;
  }
  while (gifts - too_few > 1) {
    const u32 middle = std::midpoint(too_few, gifts);
    (enough(middle) ? gifts : too_few) = middle;
  }
  return gifts;
}

std::optional<Fault> Blame::small_keys_short() {
  constexpr u64 most_counted = 1 << 16;
  std::map<TileCode, u32> costs;
  for (u32 i = 0; i < board_.lock_count; ++i) {
    const FlatTile& lock = board_.meanings[board_.locks[i]];
    if (lock.spent)
      costs[lock.key] = std::min(cost_of(board_, board_.locks[i], board_.locked()), most_counted);
  }
  bool exact = true;
  TileCode kind = 0;
  u32 gifts = 0;
  for (const auto& [key, cost] : costs) {
    const u32 short_by = keys_short(key, cost, exact);
    if (short_by == 0 || (gifts != 0 && gifts <= short_by)) continue;
    kind = key;
    gifts = short_by;
  }
  if (gifts == 0) return std::nullopt;

  Chart chart(level_, validator_, {.gift = kind, .gifts = gifts});
  const SearchTrace trace(chart, Quest::win, chart.budget());
  std::vector<u32> doors;
  for (const SearchTrace::Move& move : trace.to_win.value()) {
    if (!chart.board().locked().has(move.to)) continue;
    const FlatTile& lock = level_.meaning(chart.place_of(move.to));
    if (lock.spent && lock.key == kind && std::ranges::count(doors, chart.spot_of(move.to)) == 0)
      doors.push_back(chart.spot_of(move.to));
  }
  return fault::KeysShort{kind, gifts, exact, std::move(doors)};
}

}  // namespace softlock::detail
