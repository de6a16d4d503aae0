#include "host/analysis/repair/search.hpp"

#include "host/graph/finding.hpp"

namespace softlock::detail {
namespace {

constexpr size_t most_tiles_a_round = size_t{1} << 17;
constexpr size_t most_later_singles = 512;  ///< Between two plans.
constexpr size_t most_undecided = 32;       ///< Singles that may use up the default budget.
constexpr size_t most_keys_counted = 48;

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

}  // namespace softlock::detail
