// The judge's own board for one level, with the way from its nodes back to places.
#pragma once

#include <memory>

#include "host/analysis/wave.hpp"
#include "host/graph/judge.hpp"
#include "host/graph/places/place_graph.hpp"

namespace softlock::detail {

using Nodes = WideSet;

/// How a chart departs from the board on which the rules are judged.
struct ChartStyle {
  bool split_goals = false;  ///< Each place of a goal is a node.
  TileCode gift = 0;         ///< The player begins with `gifts` keys of this kind.
  u32 gifts = 0;
};

/// What some play enters, as far as the budget could tell.
struct Tour {
  Nodes surely;
  Nodes possibly;
  bool decided;
};

/// Sets of nodes borrow from their chart, which must outlive them and can lend only a few at a time.
class Chart {
 public:
  /// The validator labels the level, and gives the budget. The level must outlive the chart.
  Chart(const Level& level, Validator& validator, ChartStyle style = {});
  Chart(const Chart&) = delete;
  Chart& operator=(const Chart&) = delete;

  [[nodiscard]] const Level& level() const { return level_; }
  [[nodiscard]] const Board<WideGraph>& board() const { return board_; }
  [[nodiscard]] u32 budget() const { return budget_; }
  [[nodiscard]] Nodes none() const { return board_.graph.none(); }
  [[nodiscard]] Nodes every() const { return board_.graph.every(); }

  /// 0 for a wall, and for a place that no play depends on.
  [[nodiscard]] u32 node_of(u32 place) const { return level_.steps ? graph_.node_of(place) : nodes_[place]; }

  /// The first place of a thing's node.
  [[nodiscard]] u32 place_of(u32 node) const { return level_.steps ? graph_.place_of(node) : tiles_[node]; }
  [[nodiscard]] u32 spot_of(u32 node) const { return level_.spot_of(place_of(node)); }

  /// The nodes that a play may come to, yet not enter: locks, and collapsing tiles that a twin can bring
  /// down.
  [[nodiscard]] Nodes gates() const {
    return board_.locked() | (board_.collapsing() & board_.in(NodeGroup::twin));
  }

  [[nodiscard]] Nodes ahead(const Nodes& from, const Nodes& within) const {
    return reach<forward>(board_.graph, from, within);
  }
  [[nodiscard]] Nodes behind(const Nodes& to, const Nodes& within) const {
    return reach<backward>(board_.graph, to, within);
  }

  /// Returns the outcome of `search(arena)`, which is called again with more storage if that runs out.
  template <class Searching>
  Outcome with_storage(Searching search) {
    for (;; search_bytes_ *= 4, search_storage_.reset()) {
      if (!search_storage_) search_storage_ = allocate(search_bytes_);
      const Outcome outcome = search(Arena(search_storage_.get(), search_bytes_));
      if (!outcome.out_of_storage) return outcome;
    }
  }

  /// Whether a player at a node, with `used` behind them, can win. Empty if that is undecided.
  std::optional<bool> can_win(u32 node, const Nodes& used);
  std::optional<bool> can_win() { return can_win(board_.start, none()); }

  /// What such a player could enter if nothing collapsed and no key were lost or used up.
  [[nodiscard]] Nodes optimistic_reach(u32 node, const Nodes& used) const;

  /// Which of the nodes `sought` such a player can enter.
  Tour tour(u32 node, const Nodes& used, const Nodes& sought, u32 budget);

  /// Spreads a wave over the places that a player can enter, given the gates() that can be `opened`.
  void flood(Wave& wave, u32 place, const Nodes& used, const Nodes& opened) const;

 private:
  using Storage = std::unique_ptr<u64[]>;
  static Storage allocate(size_t bytes) { return Storage(new u64[bytes / sizeof(u64)]); }

  void give_keys(TileCode kind, u32 count);
  void chart_sites(Validator& validator, bool split_goals);

  /// Calls `add(arena)` until the board has room.
  template <class Add>
  void build(size_t nodes_and_steps, Add add);

  const Level& level_;
  FlatLegend legend_;
  std::vector<FlatTile> meanings_;  ///< These two replace the legend's, if the player is given keys.
  std::vector<LockTerm> terms_;
  u32 budget_;
  Board<WideGraph> board_{};
  PlaceGraph graph_;  ///< Unused on a plain walk, which has the next two instead.
  std::vector<u32> nodes_;
  std::vector<u32> tiles_;
  Storage board_storage_;
  Storage search_storage_;
  size_t search_bytes_ = size_t{1} << 15;
};

}  // namespace softlock::detail
