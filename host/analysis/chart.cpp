#include "host/analysis/chart.hpp"

namespace softlock::detail {
namespace {

/// A level's sites, listed and numbered as the kernels do it (see sites.hpp), so that a search of them makes
/// its choices in the order that gave the verdict.
class SiteList {
 public:
  SiteList(const Level& level, Validator& validator, const ChartStyle& style) {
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
      gates_.push_back(level.gate(tile, [&](u32 next) {
        if (style.split_goals && level.role(tile) == Role::goal && level.role(next) == Role::goal) return 0;
        return labels[next] != 0 ? zone_at(next) : ~static_cast<int>(index_in(gate_tiles, next));
      }));
    }
    if (style.gifts == 0) return;
    const int start = ~static_cast<int>(index_in(gate_tiles, level.start().value()));
    gates_.insert(gates_.end(), style.gifts, {{start, 0, 0, 0}, style.gift});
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

Chart::Chart(const Level& level, Validator& validator, ChartStyle style)
    : level_(level), budget_(validator.options().budget) {
  SiteList list(level, validator, style);
  const Sites<int> sites = list.sites();
  std::vector<u32> gate_nodes(sites.gate_count + 1);
  std::vector<u32> leaders(sites.gate_count);
  const u32 count = number_gates(sites, level.legend, gate_nodes.data(), leaders.data());
  for (size_t bytes = size_t{count + sites.gate_count + 32} * 256;; bytes *= 2) {
    board_storage_ = allocate(bytes);
    Arena arena(board_storage_.get(), bytes);
    board_.build<true>(sites, level.legend, gate_nodes.data(), count, arena);
    if (!arena.ran_out()) break;
  }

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

Nodes Chart::at_best(u32 node, const Nodes& used) const {
  return optimistic_reach(board_, node, used, none());
}

Tour Chart::tour(u32 node, const Nodes& used, const Nodes& sought, u32 budget) {
  Tour tour{none(), at_best(node, used) & sought, true};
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

// From wherever a player stands, any step that arrows allow can be taken, unless it leads into a lock or onto
// a tile that has collapsed, and so has been entered. Only the locks need a search.
void Chart::flood(Wave& wave, u32 tile, const Nodes& used, const Nodes& opened) const {
  wave.spread(tile, [&](u32 next, u32) {
    if (level_.is_locked(next) && !opened.has(nodes_[next])) return Onward::refuse;
    if (level_.codes[next] == code::collapsing && used.has(nodes_[next])) return Onward::refuse;
    return level_.role(next) == Role::goal ? Onward::halt : Onward::pass;
  });
}

}  // namespace softlock::detail
