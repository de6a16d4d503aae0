#include "host/analysis/repair/search.hpp"

#include "host/graph/finding.hpp"

namespace softlock::detail {
namespace {

constexpr size_t most_tiles_a_round = size_t{1} << 17;
constexpr size_t likeliest_singles = 24;
constexpr size_t most_later_singles = 512;  ///< Between two plans.
constexpr size_t most_obvious_singles = 4;
constexpr size_t most_undecided = 32;  ///< Singles that may use up the default budget.
constexpr size_t most_keys_counted = 48;
constexpr u32 most_plans = 256;
constexpr Rules key_rules = play_rules | rule::downstream | rule::unreachable;

}  // namespace

// The more keys there are, the more moves there are to try, and the longer each verdict takes.
size_t RepairSearch::most_singles() const {
  const size_t keys = std::min(draft.loose_keys.size(), most_keys_counted);
  const size_t most = draft.changes().empty() ? std::max(budget(), default_budget) : most_later_singles;
  return most / (1 + keys * keys / 144);
}

size_t RepairSearch::most_a_round() const {
  return std::max<size_t>(1, most_tiles_a_round / draft.grid.area());
}

bool RepairSearch::is_out_of_budget() const {
  return undecided_ >= most_undecided * std::max<size_t>(1, default_budget / budget());
}

Case RepairSearch::in_hand() {
  if (!draft.is_side_view() && !std::exchange(sketched_, true)) sketch_.build(draft, tools_.stages);
  Sketch* const sketch = draft.is_side_view() ? nullptr : &sketch_;
  return {draft,           sketch,          has_outlook_ ? &outlook_ : nullptr,
          trials_.rules(), verdict_.broken, most_singles()};
}

/// Whether a player is lost, and a sketch cannot say where.
bool RepairSearch::needs_outlook() {
  if (draft.starts != 1 || (verdict_.broken & play_rules) == 0) return false;
  const Sketch* const sketch = in_hand().sketch;
  return sketch == nullptr || (sketch->has_ice() && sketch->has_hope());
}

/// A player who is lost on ice is seldom helped by a key, so find_single() leaves those moves to its caller.
bool RepairSearch::moves_wait() {
  return !draft.loose_keys.empty() && (verdict_.broken & (rule::downstream | rule::missable)) == 0 &&
         needs_outlook() && Singles::zones_sort_moves(in_hand());
}

void RepairSearch::make(const Changes& changes) {
  draft.add(changes);
  sketched_ = has_outlook_ = false;
}

const Outlook& RepairSearch::outlook() {
  if (!std::exchange(has_outlook_, true)) outlook_.build(draft);
  return outlook_;
}

u32 RepairSearch::census_weight() const {
  u32 weight = (verdict_.broken & rule::goal) != 0 ? draft.weight(EditKind::add_goal) : 0;
  if ((verdict_.broken & rule::start) != 0)
    weight += draft.starts == 0 ? draft.weight(EditKind::add_start)
                                : (draft.starts - 1) * draft.weight(EditKind::remove_start);
  const Movement& movement = draft.legend->spec.movement;
  return movement.start || movement.goal ? 0 : weight;
}

void RepairSearch::find_route() {
  const Movement& movement = draft.legend->spec.movement;
  if ((verdict_.broken & rule::unwinnable) == 0 || draft.is_side_view() || draft.starts != 1 ||
      movement.start || movement.goal)
    return;
  const u32 goal = tools_.tunneller.spread(draft, nullptr, {.from = {&draft.start, 1}, .to = draft.goals});
  if (goal == no_tile || tools_.tunneller.least_weight() == 0) return;
  tools_.tunneller.open_way_to(goal, route_);
  least_weight_ = std::max(least_weight_, tools_.tunneller.least_weight());
}

void RepairSearch::begin(Verdict before) {
  verdict_ = before;
  sketched_ = has_outlook_ = gathered_keys_ = false;
  settled_ = undecided_ = 0;
  route_.clear();
  route_verdict_.reset();
}

Task<Repair> RepairSearch::run(Verdict before) {
  begin(before);
  best_.clear();
  u32 lightest = max_edit_weight;
  u32 heaviest = 0;
  for (const u32 weight : draft.legend->spec.repair.weights) {
    lightest = weight != 0 ? std::min(lightest, weight) : lightest;
    heaviest = std::max(heaviest, weight);
  }
  least_weight_ = std::max(lightest, census_weight());
  // The route ignores locks, so it is seldom the repair of a level with a door in a corridor.
  const bool route_waits = std::ranges::any_of(draft.sites, [&](u32 tile) {
    return draft.meaning(tile).role == Role::door && draft.open_sides(tile) == 2;
  });
  if (!route_waits) find_route();

  Choice single;
  if (least_weight_ <= heaviest) {
    co_await find_single();
    if (is_worth_trying(EditKind::move_key) && moves_wait()) co_await try_moves_by_zone();
    single = choice_;
    if (tried_every_single_) least_weight_ = std::max(least_weight_, std::min(single.weight, 2 * lightest));
  }
  bool has_several = false;
  if (single.weight > least_weight_) {
    Changes first_plan = route_waits ? connect_or_find_route() : Changes();
    has_several = co_await find_several(std::move(first_plan));
    if (!has_several) {  // To begin with the route, or without it, may have led astray.
      const bool had_route = !route_.empty();
      draft.keep_first(0);
      begin(before);
      if (!had_route) find_route();
      if (had_route || !route_.empty()) has_several = co_await find_several();
    }
  }
  if (!has_several || draft.weight(best_) >= single.weight) {
    best_.clear();
    if (single.change) best_.push_back(*single.change);
  }
  const bool passed = !best_.empty();
  co_return Repair{before, draft.edits_of(best_), passed, passed && draft.weight(best_) <= least_weight_};
}

bool RepairSearch::is_worth_trying(EditKind kind) const {
  const u32 weight = draft.weight(kind);
  return !is_out_of_budget() &&
         (weight < choice_.weight || (weight == choice_.weight && choice_.doors_needed < most_doors_needed_));
}

/// Lists in `spare_doors_` those of some doors that the draft, with a change or none, can be won without.
Task<bool> RepairSearch::find_spare_doors(const Doors& doors, std::span<const Change> change) {
  spare_doors_.clear();
  for (size_t first = 0; first < doors.size(); first += most_a_round()) {
    const size_t end = std::min(first + most_a_round(), doors.size());
    size_t trial = trials_.next();
    for (size_t door = first; door < end; ++door) {
      TileCode* const tiles = trials_.add(draft.drawn, change);
      for (const u32 tile : doors[door]) tiles[tile] = code::wall;
    }
    co_await trials_.judged();
    for (size_t door = first; door < end; ++door) {
      if ((trials_.verdict(trial++).broken & rule::unwinnable) == 0) spare_doors_.add(doors[door]);
    }
  }
  co_return true;
}

/// Sets `most_doors_needed_`, given the `spare_doors_` of the first edit that passes. A door is not hoped for
/// if it guarded nothing before either, but ice and jumps are too hard to foresee.
Task<bool> RepairSearch::excuse_idle_doors() {
  const auto is_ice = [&](u32 tile) { return draft.meaning(tile).role == Role::ice; };
  if (draft.is_side_view() || std::ranges::any_of(draft.sites, is_ice)) co_return true;
  std::swap(doubtful_doors_, spare_doors_);
  if ((verdict_.broken & (rule::unwinnable | rule::start | rule::goal)) == 0) {
    co_await find_spare_doors(doubtful_doors_, {});
    most_doors_needed_ -= spare_doors_.size();
    co_return true;
  }
  for (size_t door = 0; door < doubtful_doors_.size(); ++door)
    most_doors_needed_ -= in_hand().sketch->may_part(doubtful_doors_[door]) ? 0 : 1;
  co_return true;
}

/// Judges `edits_`, a few at first, and keeps the best that passes. Returns whether a lighter may be left.
Task<bool> RepairSearch::try_singles() {
  const auto weight_of = [&](const Change& change) { return draft.weight(change.kind); };
  if (!std::ranges::is_sorted(edits_, {}, weight_of)) std::ranges::stable_sort(edits_, {}, weight_of);
  if (edits_.size() > most_singles()) {
    edits_.resize(most_singles());
    tried_every_single_ = false;
  }
  for (size_t done = 0; done < edits_.size() && is_worth_trying(edits_[done].kind);) {
    const std::span<const Change> round =
        std::span(edits_).subspan(done, std::min({1 + done / 2, most_a_round(), edits_.size() - done}));
    done += round.size();
    size_t trial = trials_.next();
    for (const Change& change : round) trials_.add(draft.drawn, {&change, 1});
    co_await trials_.judged();
    passers_.clear();
    for (const Change& change : round) {
      const Verdict verdict =
          trials_.with_house_rules(trials_.verdict(trial++), draft, draft.changes(), {&change, 1});
      const bool puts_key = change.kind == EditKind::move_key || change.kind == EditKind::add_key;
      undecided_ += verdict.undecided != 0 ? 1 : 0;
      if (verdict.undecided != 0 && verdict.broken == 0) tried_every_single_ = false;  // It may be a repair.
      if (verdict.passed()) passers_.push_back(change);
      if (route_.size() == 1 && route_[0] == change && draft.changes().empty()) route_verdict_ = verdict;
      if (puts_key && !verdict.passed() && (verdict.broken & ~rule::missable) == 0)
        missable_.push_back(change);
    }
    for (const Change& change : passers_) {
      if (choice_.change && !is_worth_trying(change.kind)) break;
      const bool is_first = !choice_.change;
      if (is_first && draft.changes().empty() && (trials_.rules() & rule::unwinnable) != 0)
        draft.list_doors(doors_);
      size_t needed = doors_.size();
      if (is_first) most_doors_needed_ = needed;
      if (needed != 0) {
        co_await find_spare_doors(doors_, {&change, 1});
        needed -= spare_doors_.size();
        if (is_first && needed != doors_.size()) co_await excuse_idle_doors();
      }
      if (weight_of(change) < choice_.weight || needed > choice_.doors_needed)
        choice_ = {change, weight_of(change), needed};
    }
  }
  edits_.clear();
  if (is_out_of_budget()) {
    tried_every_single_ = false;
    co_return false;
  }
  co_return std::ranges::any_of(draft.legend->spec.repair.weights,
                                [&](u32 weight) { return weight != 0 && weight < choice_.weight; });
}

/// Those that mend most levels, and take less time to judge than a sketch takes to make.
void RepairSearch::list_obvious_singles() {
  obvious_.clear();
  if ((verdict_.broken & rule::unwinnable) != 0) {
    if (route_.size() == 1 && draft.changes().empty()) obvious_ = route_;
  } else if ((verdict_.broken & (play_rules | rule::downstream)) != 0) {
    plan::make_reversible(draft, obvious_);
    if (obvious_.size() > most_obvious_singles) obvious_.clear();
  }
}

Task<bool> RepairSearch::find_single() {
  choice_ = {};
  doors_.clear();
  most_doors_needed_ = 0;
  edits_.clear();
  missable_.clear();
  tried_every_single_ = true;
  if (!draft.is_side_view()) {
    list_obvious_singles();
    if (!obvious_.empty()) {
      edits_ = obvious_;
      const bool may_gain = co_await try_singles();
      if (!may_gain && choice_.doors_needed >= most_doors_needed_) co_return choice_.change.has_value();
    }
    if (needs_outlook() && (verdict_.broken & rule::unwinnable) != 0) outlook();
    const Case of = in_hand();
    Singles::list_likely(of, edits_);
    std::erase_if(edits_, [&](const Change& change) {
      return std::ranges::count(obvious_, change) != 0 || (change.kind == EditKind::move_key && moves_wait());
    });
    bool may_gain = co_await try_singles();
    if (draft.weight(EditKind::dig) != 0 && is_worth_trying(EditKind::dig)) {
      tools_.singles.list_digs(of, edits_);
      may_gain = co_await try_singles();
    }
    const bool is_enough = Singles::sketch_is_enough(of);
    // A dig may let the player get round a door, where a fill or a moved key would leave that door needed.
    const bool spoils_doors = choice_.change && choice_.change->kind == EditKind::dig && sketch_.has_hope() &&
                              is_worth_trying(EditKind::dig);
    if (!may_gain && !(spoils_doors && is_enough)) co_return choice_.change.has_value();
    if (is_enough) {
      tools_.singles.list_cuts(of, missable_, edits_);
      co_await try_singles();
      co_return choice_.change.has_value();
    }
  }
  co_await try_tiles();
  co_return choice_.change.has_value();
}

/// Tries the edits that a sketch cannot sort, tile by tile. Once the draft has changes, only the likeliest.
Task<bool> RepairSearch::try_tiles() {
  std::vector<u32> trouble;
  if (needs_outlook()) {
    trouble = outlook().tiles(Outlook::lost);
  } else if ((verdict_.broken & rule::house) != 0) {
    trouble = trials_.examine(draft, verdict_.broken).tiles;
    std::erase_if(trouble, [&](u32 tile) { return tile >= draft.grid.area(); });
    std::ranges::sort(trouble);
  }
  const Case of = in_hand();
  const bool moves_help = tools_.singles.order_tiles(of, trouble, tiles_);
  const bool may_gain = co_await try_listed_tiles(false);
  if (!may_gain || !moves_help || moves_wait()) co_return true;
  if (Singles::zones_sort_moves(of)) co_return co_await try_moves_by_zone();
  co_await try_listed_tiles(true);
  co_return true;
}

/// Where in a stretch of floor a key lies matters only to `missable`.
Task<bool> RepairSearch::try_moves_by_zone() {
  sketch_.label_dry_floor(tools_.stages, dry_labels_);
  tools_.singles.list_one_tile_a_zone(draft, dry_labels_, tiles_);
  const bool may_gain = co_await try_listed_tiles(true);
  if (!may_gain || missable_.empty()) co_return true;
  tools_.singles.list_tiles_around(missable_, dry_labels_, tiles_);
  co_await try_listed_tiles(true);
  co_return true;
}

/// Tries the edits at `tiles_`, or else the moves of keys there. Returns whether it is worth going on.
Task<bool> RepairSearch::try_listed_tiles(bool moves_keys) {
  const Case of = in_hand();
  const size_t most = draft.changes().empty() ? of.most_edits : likeliest_singles;
  for (size_t done = 0, tried = 0; done < tiles_.size();) {
    if (tried >= most) co_return tried_every_single_ = false;
    const size_t enough = std::min(most - tried, likeliest_singles + 4 * tried);
    done += Singles::list_at(of, std::span(tiles_).subspan(done), moves_keys, enough, edits_);
    tried += edits_.size();
    const bool may_gain = co_await try_singles();
    if (!may_gain) co_return false;
  }
  co_return true;
}

Task<Changes> RepairSearch::plan_for_house_rule() {
  const Ruling ruling = trials_.examine(draft, verdict_.broken);
  const Case of = in_hand();
  if (ruling.fault == Ruling::count || ruling.fault == Ruling::spacing) {
    const size_t index = lowest_bit(u64{verdict_.broken & rule::house}) - rule_names.size();
    co_return plan::thin_out(draft, draft.legend->spec.house_rules[index], ruling);
  }
  if (ruling.fault == Ruling::unreachable)
    co_return of.sketch != nullptr ? plan::reach(of, tools_.tunneller, ruling.tiles) : Changes();
  if (ruling.fault == Ruling::avoidable && of.sketch != nullptr) {
    const Changes fills = plan::bar_ways_round(draft, ruling.tiles);
    if (!fills.empty()) co_return fills;
  }
  const Changes bars = plan::bars(of, tools_.tunneller, ruling);
  for (const Change& fill : bars) {
    const size_t trial = trials_.next();
    trials_.add(draft.drawn, {&fill, 1});
    co_await trials_.judged();
    if (trials_.verdict(trial).passed()) co_return Changes(1, fill);
  }
  co_return Changes();
}

Task<Changes> RepairSearch::next_plan() {
  const Rules faults = verdict_.broken | verdict_.undecided;
  const bool is_first = draft.changes().empty();
  if ((faults & (rule::start | rule::goal)) != 0) co_return plan::set_ends(in_hand());
  Changes changes;
  changes.reserve(8);
  const bool from_above = !draft.is_side_view();
  if ((faults & rule::unwinnable) != 0 && from_above && !in_hand().sketch->has_hope()) {
    changes = plan::connect(in_hand(), tools_.tunneller);
    if (changes.empty()) changes = plan::move_an_end(in_hand(), tools_.tunneller);
    if (!changes.empty()) co_return changes;
  }
  if ((faults & rule::disconnected) != 0 && from_above)
    changes = plan::join_regions(in_hand(), tools_.tunneller);
  if (changes.empty() && (faults & rule::unreachable) != 0 && from_above) {
    std::vector<u32> things;
    for (const Sketch::Node& node : in_hand().sketch->nodes()) {
      const Role role = draft.legend->flat.tiles[node.code].role;
      if ((role == Role::key || role == Role::door || role == Role::goal) &&
          (node.marks & Sketch::hoped) == 0)
        things.push_back(node.tile);
    }
    if (!things.empty()) changes = plan::reach(in_hand(), tools_.tunneller, things);
  }
  if (changes.empty() && (faults & key_rules) != 0) plan::make_reversible(draft, changes);
  if (changes.empty() && (faults & rule::all) == 0 && verdict_.broken != 0)
    changes = co_await plan_for_house_rule();
  if (!changes.empty()) co_return changes;

  if (!is_first) {
    const bool found = co_await find_single();
    if (found) co_return Changes(1, *choice_.change);
  }
  if (draft.starts != 1 || (faults & key_rules) == 0) co_return changes;
  if ((faults & play_rules) != 0) {
    outlook();
    has_outlook_ = false;  // advance() uses it up.
    changes =
        from_above ? plan::escape(in_hand(), tools_.tunneller, outlook_) : plan::advance(draft, outlook_);
  }
  if (changes.empty() && !is_first && moves_wait()) {
    co_await try_moves_by_zone();
    if (choice_.change) co_return Changes(1, *choice_.change);
  }
  if (changes.empty() && (!std::exchange(gathered_keys_, true) || !draft.missing_keys.empty()))
    changes = plan::gather_keys(draft);
  co_return changes;
}

/// Returns a way to a goal that minds the locks. If that may not be the lightest, it finds the route too, and
/// keeps it if it is lighter.
Changes RepairSearch::connect_or_find_route() {
  const Case of = in_hand();
  const Rules faults = of.broken & (rule::start | rule::goal | rule::unwinnable);
  if (faults != rule::unwinnable || of.sketch == nullptr || of.sketch->has_hope()) return {};
  Changes way = plan::connect(of, tools_.tunneller);
  if (way.empty() || draft.weight(way) > least_weight_) find_route();
  if (!way.empty() && draft.weight(way) <= draft.weight(route_)) route_.clear();
  return way;
}

/// Leaves a repair in `best_`, if it finds one. It begins with the route if that helps, or else with
/// `changes`.
Task<bool> RepairSearch::find_several(Changes changes) {
  if (!route_.empty()) {
    if (!route_verdict_) route_verdict_ = co_await trials_.judge(draft, route_);
    const Verdict verdict = *route_verdict_;
    if (verdict.passed() && draft.weight(route_) <= least_weight_) {
      best_ = route_;
      co_return true;
    }
    if ((verdict.broken & rule::unwinnable) == 0) {
      make(route_);
      verdict_ = verdict;
      settled_ = route_.size();
      changes.clear();
    }
  }
  for (u32 plans = 0; !verdict_.passed(); ++plans) {
    if (plans != 0 || changes.empty()) changes = co_await next_plan();
    if (changes.empty() || plans == most_plans) co_return false;
    make(changes);
    verdict_ = co_await trials_.judge(draft, draft.changes());
  }
  best_ = draft.changes();
  if (draft.weight(best_) > least_weight_) co_await take_back_spare_edits();
  co_return true;
}

Task<bool> RepairSearch::take_back_spare_edits() {
  const auto is_dig = [](const Change& change) { return change.kind == EditKind::dig; };
  if (std::ranges::any_of(std::span(best_).subspan(settled_), is_dig)) settled_ = 0;
  for (size_t i = best_.size(); i-- > settled_ && draft.weight(best_) > least_weight_;) {
    const Change spare = best_[i];
    const auto builds_on_it = [&](const Change& later) {
      const auto is_spares = [&](u32 tile) {
        return tile != no_tile && (tile == spare.tile || tile == spare.from);
      };
      const bool replaces_it = (spare.kind == EditKind::remove_start && later.kind == EditKind::add_start) ||
                               (spare.kind == EditKind::remove_goal && later.kind == EditKind::add_goal);
      return replaces_it || is_spares(later.tile) || is_spares(later.from);
    };
    if (std::ranges::any_of(std::span(best_).subspan(i + 1), builds_on_it)) continue;
    const auto place = best_.erase(best_.begin() + static_cast<std::ptrdiff_t>(i));
    const Verdict verdict = co_await trials_.judge(draft, best_);
    if (!verdict.passed()) best_.insert(place, spare);
  }
  co_return true;
}

}  // namespace softlock::detail
