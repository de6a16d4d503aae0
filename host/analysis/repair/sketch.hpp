// A rough graph of a draft that is seen from above. It says where an edit could matter, and never gives a
// verdict. Each site is a node, and so is each stretch of floor and ice that touches a site.
#pragma once

#include "host/analysis/repair/draft.hpp"

namespace softlock::detail {

class Sketch {
 public:
  /// What is known of a node, as bits.
  enum Mark : u8 {
    hoped = 1,    ///< A play could enter it if no key were lost or used up. No play enters any other.
    winning = 2,  ///< A route leads from it to a goal.
    sure = 4,     ///< Some play enters it. It is not looked for on ice, or where no trap can be.
    open = 8,     ///< Some play enters it, with no key.
    scratch = 16,
    home = 32,
    fatal = 64,  ///< See may_win_by_cutting().
  };

  /// What a new step would touch at a node, as bits. Each higher bit is a trap that the node lies in.
  enum Sign : u32 { in_reach = hoped, leads_on = winning, out_of_reach = 4, first_trap = 8 };

  struct Node {
    u32 tile;  ///< A site's. A zone's is free floor beside a site, or no_tile.
    TileCode code;
    u8 marks = 0;
    u32 signs = 0;  ///< Node 0 has none.
    std::array<u32, 2> first_step{};
  };

  void build(const Draft& draft, const Stages& stages);

  /// Node 0 is all that is solid, and all floor that touches no site. The sites follow, and then the zones.
  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] u32 node_of(u32 tile) const { return node_of_label_[labels_[tile]]; }
  [[nodiscard]] const Node& at(u32 tile) const { return nodes_[node_of(tile)]; }
  [[nodiscard]] bool is_zone(u32 node) const { return node >= first_zone_; }
  [[nodiscard]] bool leads(u32 from, u32 to) const;

  /// By tile: 0 if it is solid, and otherwise a number that only its site or its floor has.
  [[nodiscard]] const u32* labels() const { return labels_.data(); }

  [[nodiscard]] u32 last_zone_label() const { return last_zone_label_; }  ///< Those of sites are higher.

  [[nodiscard]] bool has_ice() const { return has_ice_; }

  /// Gives each stretch of plain floor a number of its own, and every other tile 0. Ice parts these.
  void label_dry_floor(const Stages& stages, std::vector<u32>& labels);

  // The rest, and all marks but `winning`, need exactly one start.
  [[nodiscard]] bool has_route() const { return (nodes_[start_].marks & winning) != 0; }
  [[nodiscard]] bool has_hope() const { return has_hope_; }

  /// A *trap* is a `sure` node with no route to a goal, and all that it leads to. This has the signs of
  /// up to 29, and the next says whether one is `open`.
  [[nodiscard]] u32 traps() const { return traps_; }
  [[nodiscard]] bool has_open_trap() const { return has_open_trap_; }

  /// The traps that a player with no key can enter without entering a node.
  [[nodiscard]] u32 traps_without(u32 node);

  /// False if no fill in a zone can leave a win and no dead end. It marks as `fatal` the nodes from which a
  /// player can lose with no key, and without entering that zone. No play may enter those.
  [[nodiscard]] bool may_win_by_cutting(u32 zone);

  /// Whether `hoped` keys or switches let a player into a site, and how many keys of a kind those are.
  [[nodiscard]] bool can_open(TileCode code) const { return admits(code, hoped_stock_, false); }
  [[nodiscard]] u64 keys_short(const LockTerm& term) const;

  /// False for a door in the middle of one zone, unless a dig beside it leads to another.
  [[nodiscard]] bool may_part(std::span<const u32> door) const;

 private:
  struct Step {
    u32 to;
    u32 next;  ///< In its node's list, or 0.
  };

  /// What has been collected.
  struct Stock {
    std::array<u64, 256> keys;
    u32 colours;
  };

  void label(const Stages& stages);
  void label_floor(const Stages& stages, std::vector<u32>& labels);
  void join_sites();
  void join_links();
  void add_step(u32 from, u32 to);
  void find_sure();
  void find_traps();
  void clear(Stock& stock) const;
  void collect(TileCode code, Stock& stock) const;
  [[nodiscard]] bool admits(TileCode code, const Stock& stock, bool for_free) const;
  [[nodiscard]] bool is_goal(u32 node) const { return legend_.tiles[nodes_[node].code].role == Role::goal; }
  [[nodiscard]] bool is_unlocked(u32 node) const;
  void erase(u32 marks);

  /// Marks all that `todo_` leads to through the nodes that `enter(node)` accepts.
  template <bool Backward, class Enter>
  void spread(Mark mark, Enter enter);

  /// Marks what hope reaches without entering a node that `is_shut`, and returns whether that has a goal.
  template <class IsShut>
  bool hope(Mark mark, Stock& stock, IsShut is_shut);

  const Draft* draft_ = nullptr;
  FlatLegend legend_{};
  std::vector<TileCode> floor_;
  std::vector<u32> labels_;
  std::vector<u32> node_of_label_;
  std::vector<u32> used_labels_;
  std::vector<Node> nodes_;
  std::vector<Step> steps_;
  std::vector<u32> todo_;
  std::vector<u32> waiting_;
  Stock supply_{};
  Stock hoped_stock_{};
  u32 first_zone_ = 0;
  u32 last_zone_label_ = 0;
  u32 start_ = 0;
  u32 traps_ = 0;
  bool has_ice_ = false;
  bool has_hope_ = false;
  bool has_open_trap_ = false;
};

}  // namespace softlock::detail
