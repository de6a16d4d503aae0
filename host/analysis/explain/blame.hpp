// Finds what to blame for a rule that the judge has found broken. Nothing here decides a rule.
#pragma once

#include "host/analysis/chart.hpp"
#include "host/analysis/explain/fault.hpp"

namespace softlock::detail {

class Blame {
 public:
  Blame(Chart& chart, Wave& wave, Validator& validator)
      : chart_(chart), board_(chart.board()), level_(chart.level()), wave_(wave), validator_(validator) {}

  /// The chart must be of the level's routes.
  Fault downstream();
  Fault unwinnable();
  Fault unreachable();

 private:
  /// A lock's node, and that of a key that it lacks.
  using Link = fault::KeyCycle::Link;

  // In barriers.cpp: why even a player who never loses a key or a way back enters none of the nodes `sought`.
  // `best` is what such a player can enter.
  fault::Barrier barred(const Nodes& sought, const Nodes& best);
  fault::Barrier no_route(const Nodes& targets, const std::vector<Link>& chain);
  fault::Stopped stopped(const Nodes& targets, u32 lock);
  [[nodiscard]] fault::Barrier missing_key(u32 lock) const;
  [[nodiscard]] fault::Barrier key_cycle(std::span<const Link> cycle) const;

  /// Looks for a way to one of the `targets` with one-way tiles, and those with the `traits`, as floor. If
  /// there is one, it gives `route` that target and the tile that really stops the player, and returns true.
  bool find_obstacle(const Nodes& targets, u32 traits, fault::NoRoute& route);

  /// The first of the `shut` locks on a way over `ground` to a target. It takes the way with the fewest of
  /// them.
  [[nodiscard]] u32 first_bar(const Nodes& targets, const Nodes& ground, const Nodes& shut) const;

  /// The keys of one kind in `pool` that a player with the keys `held` still needs for a lock. All of `pool`
  /// together must open it.
  [[nodiscard]] Nodes lacking(u32 lock, const Nodes& held, const Nodes& pool) const;

  /// The nodes that can be reached from the start over `ground`, and those one step beyond.
  [[nodiscard]] Nodes touched(const Nodes& ground) const;

  // In blame.cpp: why a player who could win but for drops, collapses and spending cannot.
  std::optional<Fault> key_past_drop(const Nodes& best);
  std::optional<Fault> keys_on_sibling_branches(const Nodes& best);
  std::optional<Fault> bridge_needed_twice();
  std::optional<Fault> small_keys_short();
  Fault key_past_bridge(u32 lock, Nodes kept);

  /// The fewest more keys of a spent kind with which a win is found, or 0 if `most` are too few. Clears
  /// `exact` if a search outruns the budget.
  u32 keys_short(TileCode kind, u32 most, bool& exact);

  /// The first lock that breaks `downstream`, which some lock must.
  [[nodiscard]] u32 downstream_lock() const;

  /// The spot at which a shortest way over `ground`, from a place to a key, leaves the nodes `upstream`.
  u32 drop_on_the_way(u32 place, u32 key, const Nodes& ground, const Nodes& upstream);

  [[nodiscard]] u32 spot(u32 node) const { return chart_.spot_of(node); }
  [[nodiscard]] TileCode code_of(u32 node) const { return level_.codes[spot(node)]; }

  Chart& chart_;
  const Board<WideGraph>& board_;
  const Level& level_;
  Wave& wave_;
  Validator& validator_;
};

}  // namespace softlock::detail
