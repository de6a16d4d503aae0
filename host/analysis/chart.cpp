#include "host/analysis/chart.hpp"

namespace softlock::detail {
namespace {

/// A level's sites, listed and numbered as the kernels do it (see sites.hpp), so that a search of them makes
/// its choices in the order that gave the verdict.
class SiteList {
 public:
  SiteList(const Level& level, Validator& validator, bool split_goals) {
    Level floor = level;
    for (u32 tile = 0; tile < level.area(); ++tile) {
      if (level.codes[tile] <= code::floor) continue;
      gate_tiles.push_back(tile);
      floor.codes[tile] = code::wall;
    }
    ZoneLabels labelled = validator.label(floor.batch());
    labels = std::move(labelled.labels);
    zones.resize(labelled.count + 1);

    for (const u32 tile : gate_tiles) {
      Gate<int>& gate = gates_.emplace_back(Gate<int>{{}, level.codes[tile]});
      for (u32 side = 0; side < 4; ++side) {
        const u32 next = level.grid.neighbour(tile, side);
        if (next == no_tile || level.codes[next] == code::wall) continue;
        if (split_goals && level.role(tile) == Role::goal && level.role(next) == Role::goal) continue;
        gate.side[side] = labels[next] != 0 ? zone_at(next) : ~static_cast<int>(index_in(gate_tiles, next));
      }
    }
  }

  [[nodiscard]] Sites<int> sites() const {
    return {gates_.data(), static_cast<u32>(gates_.size()), zone_count_, static_cast<u32>(labels.size()),
            true};
  }

  std::vector<u32> gate_tiles;
  std::vector<u32> labels;  ///< By tile.
  std::vector<u32> zones;   ///< By label.

 private:
  int zone_at(u32 tile) {
    u32& zone = zones[labels[tile]];
    if (zone == 0) zone = ++zone_count_;
    return static_cast<int>(zone);
  }

  std::vector<Gate<int>> gates_;
  u32 zone_count_ = 0;
};

}  // namespace

template <class Add>
void Chart::build(size_t nodes_and_steps, Add add) {
  for (size_t bytes = (nodes_and_steps + 32) * 256;; bytes *= 2) {
    board_storage_ = allocate(bytes);
    Arena arena(board_storage_.get(), bytes);
    add(arena);
    if (!arena.ran_out()) return;
  }
}

Chart::Chart(const Level& level, Validator& validator, ChartStyle style)
    : level_(level), legend_(level.legend), budget_(validator.options().budget) {
  if (style.gifts != 0) give_keys(style.gift, style.gifts);
  if (!level.steps) {
    chart_sites(validator, style.split_goals);
    return;
  }
  graph_.build(level.steps->places, level.codes,
               style.split_goals ? PlaceGraph::Style::split_goals : PlaceGraph::Style::usual);
  const NodeList list = graph_.list();
  build(list.node_count + list.step_count / 4,
        [&](Arena& arena) { Builder<WideGraph>(board_, legend_, arena).add(list); });
}

void Chart::give_keys(TileCode kind, u32 count) {
  meanings_.assign(legend_.tiles, legend_.tiles + legend_.tile_count);
  terms_.assign(legend_.terms, legend_.terms + legend_.term_count);
  for (FlatTile& lock : meanings_) {
    if (!lock.spent || lock.key != kind) continue;
    lock.held += lesser(count, ~lock.held);
    lock.simple = false;
  }
  for (LockTerm& term : terms_) term.count -= term.key == kind ? lesser(term.count, count) : 0;
  legend_.tiles = meanings_.data();
  legend_.terms = terms_.data();
}

void Chart::chart_sites(Validator& validator, bool split_goals) {
  SiteList list(level_, validator, split_goals);
  const Sites<int> sites = list.sites();
  std::vector<u32> gate_nodes(sites.gate_count + 1);
  std::vector<u32> leaders(sites.gate_count);
  const u32 count = number_gates(sites, legend_, gate_nodes.data(), leaders.data());
  build(count + sites.gate_count, [&](Arena& arena) {
    Builder<WideGraph>::from_sites<true>(board_, legend_, arena, sites, gate_nodes.data(), count);
  });

  nodes_ = std::move(list.labels);
  for (u32& node : nodes_) node = list.zones[node];
  tiles_.assign(count, no_tile);
  const auto place = [&](u32 tile, u32 node) {
    nodes_[tile] = node;
    tiles_[node] = std::min(tiles_[node], tile);
  };
  for (u32 i = 0; i < list.gate_tiles.size(); ++i) place(list.gate_tiles[i], gate_nodes[i]);
}

std::optional<bool> Chart::can_win(u32 node, const Nodes& used) {
  const Outcome outcome = with_storage(
      [&](Arena arena) { return Plays<WideGraph>(board_, budget_, arena).settle(Quest::win, node, used); });
  return outcome.won || outcome.complete ? std::optional(outcome.won) : std::nullopt;
}

Nodes Chart::optimistic_reach(u32 node, const Nodes& used) const {
  return detail::optimistic_reach(board_, node, used, none());
}

Tour Chart::tour(u32 node, const Nodes& used, const Nodes& sought, u32 budget) {
  Tour tour{none(), optimistic_reach(node, used) & sought, true};
  if (!tour.possibly) return tour;
  const Outcome outcome = with_storage([&](Arena arena) {
    Search<WideGraph> plays(board_, Quest::coverage, budget, arena);
    plays.seek(tour.possibly);
    const Outcome result = plays.run(node, used);
    tour.surely = plays.entered() & sought;
    return result;
  });
  tour.decided = outcome.won || outcome.complete;
  if (tour.decided) tour.possibly = tour.surely;
  return tour;
}

// Only the gates need a search. Any other step can be taken from wherever a player stands, unless it leads
// onto a tile that has already collapsed.
void Chart::flood(Wave& wave, u32 place, const Nodes& used, const Nodes& opened) const {
  const Nodes shut = (gates() - opened) | (board_.collapsing() & used);
  wave.spread(place, [&](u32 next, u32) {
    const FlatTile& meaning = level_.meaning(next);
    if (is_thing(meaning) && shut.has(node_of(next))) return Onward::refuse;
    return meaning.role == Role::goal ? Onward::halt : Onward::pass;
  });
}

}  // namespace softlock::detail
