// The search for a repair of one edit.
#include "host/analysis/repair/search.hpp"
#include "host/graph/finding.hpp"

namespace softlock::detail {
namespace {

constexpr size_t likeliest_singles = 24;
constexpr size_t most_obvious_singles = 4;

}  // namespace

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

}  // namespace softlock::detail
