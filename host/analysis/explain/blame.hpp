// Finds what to blame for a rule that the judge has found broken. Nothing here decides a rule.
#pragma once

#include "host/analysis/chart.hpp"
#include "host/analysis/explain/words.hpp"

namespace softlock::detail {

/// Each call says one cause.
class Blame {
 public:
  Blame(Chart& chart, Wave& wave, Validator& validator, Sentence& say)
      : chart_(chart),
        board_(chart.board()),
        level_(chart.level()),
        wave_(wave),
        validator_(validator),
        say_(say) {}

  void downstream();
  void unwinnable();
  void unreachable();

 private:
  /// A lock, and a key that it lacks.
  struct Link {
    u32 lock;
    u32 key;
  };

  // In barriers.cpp: why even a player who loses nothing, and can enter just `best`, enters no target.
  void barred(const Nodes& sought, const Nodes& best);
  void no_route(const Nodes& targets, const std::vector<Link>& chain);
  void missing_key(u32 lock);
  void key_cycle(std::span<const Link> cycle);

  /// The lock among `shut` that the way to a target over `ground` meets first, taking the way with fewest.
  [[nodiscard]] u32 first_bar(const Nodes& targets, const Nodes& ground, const Nodes& shut) const;

  /// The keys of one kind that a lock lacks with `held`, and that would help to meet it. `pool` must meet it.
  [[nodiscard]] Nodes lacking(u32 lock, const Nodes& held, const Nodes& pool) const;

  /// The nodes over `ground` from the start, and those one step beyond.
  [[nodiscard]] Nodes touched(const Nodes& ground) const;

  // In blame.cpp: why a player who could win but for drops, collapses and spending cannot.
  bool key_past_drop(const Nodes& best);
  bool keys_on_sibling_branches(const Nodes& best);
  bool bridge_needed_twice();
  bool small_keys_short();
  void key_past_bridge(u32 lock, Nodes kept);

  /// The fewest more keys of a spent kind with which a win is found, or 0 if `most` are too few. Clears
  /// `exact` if a search outruns the budget.
  u32 keys_short(TileCode kind, u32 most, bool& exact);

  /// The first lock that breaks `downstream`, which some lock must.
  [[nodiscard]] u32 downstream_lock() const;

  /// The tile at which a shortest way over `ground`, from a tile to a key, leaves the nodes `upstream`.
  u32 drop_on_the_way(u32 tile, u32 key, const Nodes& ground, const Nodes& upstream);

  [[nodiscard]] The the(u32 node) const { return {chart_.tile_of(node)}; }
  [[nodiscard]] TileCode code_of(u32 node) const { return level_.codes[chart_.tile_of(node)]; }

  Chart& chart_;
  const Board<WideGraph>& board_;
  const Level& level_;
  Wave& wave_;
  Validator& validator_;
  Sentence& say_;
};

}  // namespace softlock::detail
