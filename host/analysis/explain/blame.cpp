// Blame for what is lost to steps that cannot be taken back.
#include "host/analysis/explain/blame.hpp"

#include <numeric>

#include "host/analysis/explain/walker.hpp"
#include "host/io/formats/strings.hpp"

namespace softlock::detail {

u32 Blame::drop_on_the_way(u32 tile, u32 key, const Nodes& ground, const Nodes& upstream) {
  const std::vector<u32> way = wave_.way_to(wave_.spread(tile, [&](u32 next, u32) {
    const u32 node = chart_.node_of(next);
    return node == key ? Onward::finish : ground.has(node) ? Onward::pass : Onward::refuse;
  }));
  return *std::ranges::find_if(way, [&](u32 next) { return !upstream.has(chart_.node_of(next)); });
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

void Blame::downstream() {
  const u32 lock = downstream_lock();
  const Nodes upstream = chart_.behind(board_.only(lock), chart_.every());
  const Nodes kept = board_.keys() - (chart_.ahead(board_.only(lock), chart_.every()) - upstream);
  if (meets(board_, code_of(lock), kept)) return key_past_bridge(lock, kept);
  const u32 key = lacking(lock, kept, board_.keys()).first();
  const u32 drop = drop_on_the_way(chart_.tile_of(lock), key, chart_.every(), upstream);
  say_.as("key-past-drop") << the(key) << " lies downstream of " << the(lock)
                           << ", which needs it: no route leads back from past " << The{drop} << ".";
}

void Blame::key_past_bridge(u32 lock, Nodes kept) {
  const Nodes door = board_.only(lock);
  const Nodes ahead = chart_.ahead(door, chart_.every());
  const Nodes suspects = ahead & touched(chart_.every()) & board_.keys();
  const Nodes narrows = board_.graph.narrows<forward>(board_.start, suspects);
  for (Nodes bridges = narrows & board_.collapsing();; bridges.remove(bridges.first())) {
    const Nodes without = chart_.every() - board_.only(bridges.first());
    const Nodes rest = kept - (suspects - touched(without) - chart_.behind(door, without));
    if (!meets(board_, code_of(lock), rest)) {
      say_.as("key-past-collapse") << the(lacking(lock, rest, kept).first()) << " lies downstream of "
                                   << the(lock) << ", which needs it: the ways there and back both cross "
                                   << the(bridges.first()) << ".";
      return;
    }
    kept = rest;
  }
}

void Blame::unwinnable() {
  const Nodes best = chart_.at_best(board_.start, chart_.none());
  if (!(best & board_.goals())) return barred(board_.goals(), best);
  if (board_.directed && (key_past_drop(best) || keys_on_sibling_branches(best))) return;
  if (bridge_needed_twice() || small_keys_short()) return;
  say_.as("no-order") << "every key that " << the((best & board_.goals()).first())
                      << " and the doors before it need can be reached, but no one play brings them all "
                         "where they are needed.";
}

bool Blame::key_past_drop(const Nodes& best) {
  const Nodes ground = best - board_.goals();
  const auto upstream_of = [&](u32 lock) {
    return chart_.behind(board_.only(lock), ground | board_.only(lock));
  };
  Nodes starved = chart_.none();
  (board_.locked() & best).for_each([&](u32 lock) {
    if (!meets(board_, code_of(lock), upstream_of(lock))) starved.add(lock);
  });
  const Nodes goals = best & board_.goals();
  if (touched(ground - starved) & (goals - starved)) return false;

  const u32 lock = first_bar(goals, best, starved);
  const Nodes upstream = upstream_of(lock);
  const u32 key = lacking(lock, upstream, best).first();
  const u32 drop = drop_on_the_way(level_.start().value(), key, ground, upstream);
  const bool downstream = chart_.ahead(board_.only(lock), chart_.every()).has(key);
  say_.as(downstream ? "key-past-drop" : "key-on-sibling-branch")
      << the(lock) << " needs " << the(key)
      << (downstream ? ", but no way leads back from it, past "
                     : ", which is on a sibling branch: no way leads to the lock from past ")
      << The{drop} << ".";
  return true;
}

bool Blame::keys_on_sibling_branches(const Nodes& best) {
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
    say_.as("key-on-sibling-branch") << "a win needs both " << the(vital.first()) << " and "
                                     << the(rivals.first())
                                     << ", which are on sibling branches: " << The{drop}
                                     << " parts them for good.";
    return true;
  }
  return false;
}

bool Blame::bridge_needed_twice() {
  if (!board_.collapsing()) return false;
  Level firm = level_;
  std::ranges::replace(firm.codes, code::collapsing, code::floor);
  Chart chart(firm, validator_);
  const Journal journal(chart, Quest::win, chart.budget());
  if (!journal.to_win) return false;
  Wave wave(firm);
  Walker walker(chart, wave, true);
  walker.win(journal);
  std::map<u32, u32> crossings;
  std::vector<u32> reused;
  for (const u32 tile : walker.way()) {
    if (level_.codes[tile] == code::collapsing && ++crossings[tile] == 2) reused.push_back(tile);
  }

  constexpr size_t most_tried = 8;
  say_.as("crossed-twice");
  for (const u32 tile : std::span(reused).first(std::min(reused.size(), most_tried))) {
    Level mended = level_;
    mended.codes[tile] = code::floor;
    if (Chart(mended, validator_).can_win() != true) continue;
    say_ << "a win would have to cross " << The{tile} << " twice.";
    return true;
  }
  say_ << "a win would have to cross collapsing tiles twice, such as the one at " << At{reused.at(0)} << ".";
  return true;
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

bool Blame::small_keys_short() {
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
  if (gifts == 0) return false;

  Chart chart(level_, validator_, {.gift = kind, .gifts = gifts});
  const Journal journal(chart, Quest::win, chart.budget());
  std::vector<u32> doors;
  for (const Journal::Move& move : journal.to_win.value()) {
    const u32 tile = chart.tile_of(move.to);
    if (chart.board().locked().has(move.to) && level_.meaning(tile).spent &&
        level_.meaning(tile).key == kind && std::ranges::count(doors, tile) == 0)
      doors.push_back(tile);
  }
  const std::string count = gifts == 1 ? "one" : io::with_commas(gifts);
  say_.as("small-key-short") << "the player is " << (exact || gifts == 1 ? "" : "at most ") << count << " "
                             << io::in_quotes(say_.legend().tiles()[kind].kind)
                             << (gifts == 1 ? " key" : " keys") << " short: with " << count
                             << " more, a play would win";
  if (!doors.empty()) say_ << ", opening the " << (doors.size() == 1 ? "lock " : "locks ") << AtEach{doors};
  say_ << ".";
  return true;
}

}  // namespace softlock::detail
