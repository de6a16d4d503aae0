// The choices by which the judge's search came to its first win and its first dead end.
#pragma once

#include <stdexcept>

#include "host/analysis/chart.hpp"

namespace softlock::detail {

struct SearchTrace {
  using Move = Frontier<WideGraph>::Move;

  std::optional<std::vector<Move>> to_win;
  std::optional<std::vector<Move>> to_trap;
  /// Nodes that can be walked to after `to_trap`, and from which no move is left. If there are none, the
  /// player is lost already.
  std::vector<u32> stranded;

  /// Runs the judge's searches from the start.
  SearchTrace(Chart& chart, Quest quest, u32 budget) {
    chart.with_storage([&](Arena arena) {
      stranded.clear();
      to_win = to_trap = std::nullopt;
      return Plays<WideGraph, Log>(chart.board(), budget, arena, Log{this}).settle(quest);
    });
  }

  /// For a win or a dead end that the verdict has shown to exist. It raises the budget until it finds one,
  /// since the lanes may have found it without any budget.
  static SearchTrace until_found(Chart& chart, Quest quest) {
    for (u64 budget = chart.budget();; budget *= 4) {
      SearchTrace trace(chart, quest, static_cast<u32>(std::min<u64>(budget, UINT32_MAX)));
      if (quest == Quest::win ? trace.to_win : trace.to_trap) return trace;
      if (budget >= UINT32_MAX) throw std::logic_error("no search finds what the verdict did");
    }
  }

 private:
  struct Log {
    SearchTrace* trace;

    void begin() const { trace->states_.clear(); }

    void strand(const Nodes& nodes) const {
      nodes.for_each([&](u32 node) { trace->stranded.push_back(node); });
    }

    void expanded(Move move, u32 states, bool won, bool stuck) const {
      if (won && !trace->to_win) trace->to_win = trace->moves_to(move);
      if (stuck && !trace->to_trap) trace->to_trap = trace->moves_to(move);
      trace->states_.resize(states, move);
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
