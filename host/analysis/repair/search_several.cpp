// The search for a repair of several edits, plan by plan.
#include "host/analysis/repair/search.hpp"
#include "host/graph/finding.hpp"

namespace softlock::detail {
namespace {

constexpr u32 most_plans = 256;
constexpr Rules key_rules = play_rules | rule::downstream | rule::unreachable;

}  // namespace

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
