#include "host/analysis/repair/search.hpp"

#include "host/graph/finding.hpp"

namespace softlock::detail {
namespace {

constexpr size_t most_tiles_a_round = size_t{1} << 17;
constexpr size_t likeliest_singles = 24;
constexpr size_t most_later_singles = 512;  ///< Between two plans.
constexpr u32 most_plans = 256;
constexpr Rules key_rules = play_rules | rule::downstream | rule::unreachable;

}  // namespace

size_t RepairSearch::most_singles() const {
  return draft.changes().empty() ? std::max(trials_.validator().options().budget, default_budget)
                                 : most_later_singles;
}

Case RepairSearch::in_hand() {
  if (!draft.is_side_view() && !std::exchange(sketched_, true)) sketch_.build(draft, stages_);
  return {draft, draft.is_side_view() ? nullptr : &sketch_, trials_.rules(), verdict_.broken, most_singles()};
}

void RepairSearch::make(const Changes& changes) {
  draft.add(changes);
  sketched_ = false;
}

u32 RepairSearch::census_weight() const {
  u32 weight = (verdict_.broken & rule::goal) != 0 ? draft.weight(EditKind::add_goal) : 0;
  if ((verdict_.broken & rule::start) != 0)
    weight += draft.starts == 0 ? draft.weight(EditKind::add_start)
                                : (draft.starts - 1) * draft.weight(EditKind::remove_start);
  const Movement& movement = draft.legend->spec.movement;
  return movement.start || movement.goal ? 0 : weight;
}

Task<Repair> RepairSearch::run(Verdict before) {
  verdict_ = before;
  sketched_ = gathered_keys_ = false;
  settled_ = 0;
  u32 lightest = max_edit_weight;
  for (const u32 weight : draft.legend->spec.repair.weights)
    lightest = weight != 0 ? std::min(lightest, weight) : lightest;

  co_await find_single(true);
  const Choice single = choice_;
  least_weight_ =
      std::max(tried_every_single_ ? std::min(single.weight, 2 * lightest) : lightest, census_weight());
  Changes best;
  if (single.change) best.push_back(*single.change);
  if (single.weight > least_weight_) {
    const bool found = co_await find_several();
    if (found && draft.weight(draft.changes()) < single.weight) best = draft.changes();
  }
  const bool passed = !best.empty();
  co_return Repair{before, draft.edits_of(best), passed, passed && draft.weight(best) <= least_weight_};
}

bool RepairSearch::is_worth_trying(EditKind kind) const {
  const u32 weight = draft.weight(kind);
  return weight < choice_.weight ||
         (weight == choice_.weight && doors_ && choice_.doors_needed < doors_->size());
}

/// Judges `edits_`, a few at first, and keeps the best that passes. Returns whether a better may be left.
Task<bool> RepairSearch::try_singles() {
  const auto weight_of = [&](const Change& change) { return draft.weight(change.kind); };
  if (!std::ranges::is_sorted(edits_, {}, weight_of)) std::ranges::stable_sort(edits_, {}, weight_of);
  if (edits_.size() > most_singles()) {
    edits_.resize(most_singles());
    tried_every_single_ = false;
  }
  const size_t most = std::max<size_t>(1, most_tiles_a_round / draft.grid.area());
  for (size_t done = 0; done < edits_.size() && is_worth_trying(edits_[done].kind);) {
    const std::span<const Change> round =
        std::span(edits_).subspan(done, std::min({2 + done / 2, most, edits_.size() - done}));
    done += round.size();
    size_t trial = trials_.next();
    for (const Change& change : round) change.make(trials_.add(draft.drawn));
    co_await trials_.judged();
    passers_.clear();
    for (const Change& change : round) {
      const Verdict verdict = trials_.with_house_rules(trials_.verdict(trial++), draft, {&change, 1});
      const bool puts_key = change.kind == EditKind::move_key || change.kind == EditKind::add_key;
      if (verdict.passed()) passers_.push_back(change);
      if (puts_key && !verdict.passed() && (verdict.broken & ~rule::missable) == 0)
        missable_.push_back(change);
    }
    for (const Change& change : passers_) {
      if (!is_worth_trying(change.kind)) break;
      if (!doors_ && weighs_doors_) doors_ = draft.is_side_view() ? draft.doors() : sketch_.doors_to_keep();
      size_t needed = 0;
      // A door is needed if the level cannot be won with wall in its place.
      for (size_t first = 0; doors_ && first < doors_->size(); first += most) {
        const size_t count = std::min(most, doors_->size() - first);
        trial = trials_.next();
        for (const std::vector<u32>& door : std::span(*doors_).subspan(first, count)) {
          TileCode* const tiles = trials_.add(draft.drawn);
          change.make(tiles);
          for (const u32 tile : door) tiles[tile] = code::wall;
        }
        co_await trials_.judged();
        for (size_t i = 0; i < count; ++i)
          needed += (trials_.verdict(trial + i).broken & rule::unwinnable) != 0 ? 1 : 0;
      }
      if (weight_of(change) < choice_.weight || needed > choice_.doors_needed)
        choice_ = {change, weight_of(change), needed};
    }
  }
  edits_.clear();
  bool may_gain = false;
  for (size_t kind = 0; kind < edit_names.size(); ++kind)
    may_gain = may_gain || (draft.weight(static_cast<EditKind>(kind)) != 0 &&
                            draft.weight(static_cast<EditKind>(kind)) < choice_.weight);
  co_return may_gain;
}

/// Unless it is `thorough`, it tries only the likeliest of the edits that a sketch cannot sort.
Task<bool> RepairSearch::find_single(bool thorough) {
  const Case of = in_hand();
  choice_ = {};
  doors_.reset();
  edits_.clear();
  weighs_doors_ = thorough && (of.asked & rule::unwinnable) != 0;
  tried_every_single_ = true;
  if (of.sketch != nullptr) {
    missable_.clear();
    Singles::list_likely(of, edits_);
    bool may_gain = co_await try_singles();
    if (draft.weight(EditKind::dig) != 0 && is_worth_trying(EditKind::dig)) {
      singles_.list_digs(of, edits_);
      may_gain = co_await try_singles();
    }
    const bool is_enough = Singles::sketch_is_enough(of);
    // A fill or a key in the way may keep the doors that a dig gets round.
    const bool spoils_doors = choice_.change && choice_.change->kind == EditKind::dig && sketch_.has_hope() &&
                              is_worth_trying(EditKind::dig);
    if (!may_gain && !(spoils_doors && is_enough)) co_return true;
    if (is_enough) {
      singles_.list_cuts(of, missable_, edits_);
      co_await try_singles();
      co_return choice_.change.has_value();
    }
  }
  std::vector<u32> trouble;
  const bool looks = draft.starts == 1 && (of.broken & play_rules) != 0 &&
                     (of.sketch == nullptr || (sketch_.has_ice() && sketch_.has_hope()));
  if (looks) {
    outlook_.build(draft);
    trouble = outlook_.tiles(Outlook::lost);
  } else if ((of.broken & rule::house) != 0) {
    trouble = trials_.examine(draft, of.broken).tiles;
    std::erase_if(trouble, [&](u32 tile) { return tile >= draft.grid.area(); });
  }
  for (const size_t most : {likeliest_singles, of.most_edits}) {
    tried_every_single_ = singles_.list_all(of, looks ? &outlook_ : nullptr, trouble, most, edits_);
    const bool may_gain = co_await try_singles();
    if (!may_gain || tried_every_single_ || !thorough) break;
  }
  co_return choice_.change.has_value();
}

Task<Changes> RepairSearch::plan_for_house_rule() {
  const Ruling ruling = trials_.examine(draft, verdict_.broken);
  const Case of = in_hand();
  if (ruling.fault == Ruling::count || ruling.fault == Ruling::spacing) {
    const size_t index = lowest_bit(u64{verdict_.broken & rule::house}) - rule_names.size();
    co_return plan::thin_out(draft, draft.legend->spec.house_rules[index], ruling);
  }
  if (ruling.fault == Ruling::unreachable)
    co_return of.sketch != nullptr ? plan::reach(of, tunneller_, ruling.tiles, false) : Changes();
  if (ruling.fault == Ruling::avoidable && of.sketch != nullptr) {
    const Changes fills = plan::bar_ways_round(draft, ruling.tiles);
    if (!fills.empty()) co_return fills;
  }
  const Changes bars = plan::bars(of, tunneller_, ruling);
  for (const Change& fill : bars) {
    const size_t trial = trials_.next();
    fill.make(trials_.add(draft.drawn));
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
  const bool from_above = !draft.is_side_view();
  if ((faults & rule::unwinnable) != 0 && from_above && !in_hand().sketch->has_hope()) {
    changes = plan::connect(in_hand(), tunneller_);
    if (changes.empty()) changes = plan::move_an_end(in_hand(), tunneller_);
    if (is_first && !changes.empty() && changes.back().kind < EditKind::add_start) {
      least_weight_ = std::max(least_weight_, tunneller_.least_weight());
      if (draft.weight(changes) == tunneller_.least_weight()) settled_ = changes.size();
    }
    if (!changes.empty()) co_return changes;
  }
  if ((faults & rule::disconnected) != 0 && from_above) changes = plan::join_regions(in_hand(), tunneller_);
  if (changes.empty() && (faults & rule::unreachable) != 0 && from_above) {
    std::vector<u32> things;
    for (const Sketch::Node& node : in_hand().sketch->nodes()) {
      const Role role = draft.legend->flat.tiles[node.code].role;
      if ((role == Role::key || role == Role::door || role == Role::goal) &&
          (node.marks & Sketch::hoped) == 0)
        things.push_back(node.tile);
    }
    if (!things.empty()) changes = plan::reach(in_hand(), tunneller_, things, false);
  }
  if (changes.empty() && (faults & key_rules) != 0) changes = plan::make_reversible(draft);
  if (changes.empty() && (faults & rule::all) == 0 && verdict_.broken != 0)
    changes = co_await plan_for_house_rule();
  if (!changes.empty()) co_return changes;

  if (!is_first) {
    const bool found = co_await find_single(false);
    if (found) co_return Changes(1, *choice_.change);
  }
  if (draft.starts != 1 || (faults & key_rules) == 0) co_return changes;
  if ((faults & play_rules) != 0) {
    outlook_.build(draft);
    changes = from_above ? plan::escape(in_hand(), tunneller_, outlook_) : plan::advance(draft, outlook_);
  }
  if (changes.empty() && (!std::exchange(gathered_keys_, true) || !draft.missing_keys.empty()))
    changes = plan::gather_keys(draft);
  co_return changes;
}

Task<bool> RepairSearch::find_several() {
  for (u32 plans = 0; !verdict_.passed(); ++plans) {
    const Changes changes = co_await next_plan();
    if (changes.empty() || plans == most_plans) co_return false;
    make(changes);
    const size_t trial = trials_.next();
    trials_.add(draft.drawn);
    co_await trials_.judged();
    verdict_ = trials_.with_house_rules(trials_.verdict(trial), draft, {});
  }
  co_await take_back_spare_edits();
  co_return true;
}

Task<bool> RepairSearch::take_back_spare_edits() {
  Changes kept = draft.changes();
  const auto is_dig = [](const Change& change) { return change.kind == EditKind::dig; };
  if (std::any_of(kept.begin() + static_cast<std::ptrdiff_t>(settled_), kept.end(), is_dig)) settled_ = 0;
  for (size_t i = kept.size(); i-- > settled_ && draft.weight(kept) > least_weight_;) {
    const auto builds_on_it = [&](const Change& later) {
      return later.tile == kept[i].tile || later.tile == kept[i].from;
    };
    const auto spare = kept.begin() + static_cast<std::ptrdiff_t>(i);
    if (std::any_of(spare + 1, kept.end(), builds_on_it)) continue;
    Changes fewer = kept;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
    const size_t trial = trials_.next();
    TileCode* const tiles = trials_.add(draft.original);
    for (const Change& change : fewer) change.make(tiles);
    co_await trials_.judged();
    if (trials_.with_house_rules(trials_.verdict(trial), draft, fewer, true).passed())
      kept = std::move(fewer);
  }
  if (kept.size() != draft.changes().size()) draft.set(std::move(kept));
  co_return true;
}

}  // namespace softlock::detail
