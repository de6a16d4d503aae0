// Walks out, step by step, the choices that the judge's search made on the zone graph.
#pragma once

#include "host/analysis/explain/search_trace.hpp"

namespace softlock::detail {

class Walker {
 public:
  /// A thorough walker fetches every free key before a step that cannot be taken back. A careless one, on a
  /// chart that is cut at keys, takes a key that matters only when told to.
  Walker(Chart& chart, Wave& wave, bool thorough);

  /// Each walks from the start, and may be called once. The trace must have such a play.
  void win(const SearchTrace& trace);
  void get_stuck(const SearchTrace& trace);

  /// The start, and the place after each step.
  [[nodiscard]] const std::vector<u32>& way() const { return way_; }

  /// The keys collected, doors paid for and collapsing tiles entered in the first `steps` steps.
  [[nodiscard]] Nodes used_after(size_t steps) const;

  /// The nodes that a player at a place can walk to and back from at no cost.
  [[nodiscard]] Nodes home(u32 place, const Nodes& used) const;

 private:
  [[nodiscard]] u32 here() const { return way_.back(); }
  [[nodiscard]] Nodes ground(const Access<WideGraph>& access) const;

  /// The ground on which no key that matters becomes free or gets picked up.
  [[nodiscard]] Nodes quiet_ground() const;

  /// A shortest way over `ground` to a place for which `is_target(place)` holds, or none.
  template <class IsTarget>
  std::vector<u32> find_way(const Nodes& ground, IsTarget is_target);

  void make(const SearchTrace::Move& move);
  void go_to(const Nodes& targets, const Nodes& ground);
  void cross(u32 bridge, u32 to);
  void step_on_for_good(u32 bridge);
  void follow(const std::vector<u32>& way);
  void fetch_keys();
  void step(u32 place);
  void use(u32 place, Nodes& used) const;

  Chart& chart_;
  const Board<WideGraph>& board_;
  const Level& level_;
  Wave& wave_;
  bool thorough_;
  std::vector<u32> way_;
  std::vector<size_t> steps_onto_things_;  ///< Indices into `way_`.
  Nodes used_;
};

}  // namespace softlock::detail
