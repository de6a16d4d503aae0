// The choices by which the judge's search came to its first win and its first dead end.
#pragma once

#include "host/play/chart.hpp"

namespace softlock::detail {

struct Journal {
  using Move = Frontier<WideGraph>::Move;

  std::optional<std::vector<Move>> to_win;
  std::optional<std::vector<Move>> to_trap;
  /// Nodes that can be walked to after `to_trap`, and from which no move is left. If there are none, the
  /// player is lost already.
  std::vector<u32> stranded;

  /// Runs the search from the start.
  Journal(Chart& chart, Quest quest, u32 budget) {
    chart.search(
        quest, budget,
        [&](auto& plays) {
          states_.clear();
          stranded.clear();
          to_win = to_trap = std::nullopt;
          return plays.run();
        },
        Log{this});
  }

 private:
  struct Log {
    Journal* journal;

    void strand(const Nodes& nodes) const {
      nodes.for_each([&](u32 node) { journal->stranded.push_back(node); });
    }

    void expanded(Move move, u32 states, bool won, bool stuck) const {
      if (won && !journal->to_win) journal->to_win = journal->moves_to(move);
      if (stuck && !journal->to_trap) journal->to_trap = journal->moves_to(move);
      journal->states_.resize(states, move);
    }
  };

  [[nodiscard]] std::vector<Move> moves_to(Move last) const {
    if (states_.empty()) return {};  // That was the start itself.
    std::vector<Move> moves = {last};
    while (moves.back().state != 0) moves.push_back(states_[moves.back().state]);
    return {moves.rbegin(), moves.rend()};
  }

  std::vector<Move> states_;  ///< The move that led to each.
};

}  // namespace softlock::detail
