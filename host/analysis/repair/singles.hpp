// Lists the single edits that are worth a verdict. If any one edit makes a draft pass, one of these does.
#pragma once

#include "host/analysis/repair/cuts.hpp"
#include "host/analysis/repair/outlook.hpp"

namespace softlock::detail {

/// A draft, the rules asked of it and those that it is known to break.
struct Case {
  const Draft& draft;
  Sketch* sketch;          ///< Null in a side view.
  const Outlook* outlook;  ///< Null until it is needed.
  Rules asked;
  Rules broken;
  size_t most_edits;  ///< A list may stop once it has more.
};

class Singles {
 public:
  /// Whether list_likely(), list_digs() and list_cuts() are enough, without list_at(). They are if two edits
  /// that give one graph give one verdict.
  static bool sketch_is_enough(const Case& of);

  /// Whether, but for `missable`, a key gives one verdict anywhere in a stretch of plain floor.
  static bool zones_sort_moves(const Case& of);

  /// The edits of sites, and each addition and move of a key to each zone.
  static void list_likely(const Case& of, Changes& edits);

  /// A dig for each set of nodes that one can join.
  void list_digs(const Case& of, Changes& edits);

  /// The fills and new goals for each sort of tile in each zone. Where in its zone a key lies matters only to
  /// `missable`, so keys are tried there only for the likely edits that broke nothing else.
  void list_cuts(const Case& of, std::span<const Change> missable, Changes& edits);

  /// The tiles at which an edit may help, the nearest to `trouble` first. In a platformer that has had some
  /// edits, it may leave out the unlikely ones. Returns whether it may help to move a key.
  bool order_tiles(const Case& of, std::span<const u32> trouble, std::vector<u32>& order);

  /// The first free floor of each zone. `labels` gives each tile's.
  void list_one_tile_a_zone(const Draft& draft, std::span<const u32> labels, std::vector<u32>& tiles);

  /// Every tile of each zone in which one of some changes is made.
  void list_tiles_around(std::span<const Change> changes, std::span<const u32> labels,
                         std::vector<u32>& tiles);

  /// The edits at some tiles, or else the moves of keys there, until it has `enough`. Returns how many tiles
  /// that took.
  static size_t list_at(const Case& of, std::span<const u32> tiles, bool moves_keys, size_t enough,
                        Changes& edits);

 private:
  void find_walls_between(const Case& of, u32 signs);
  void find_tiles_in_reach(const Draft& draft, const Outlook& outlook);

  Cuts cuts_;
  Outlook from_landing_;
  std::vector<u32> tiles_;
  std::vector<u8> flags_;
  std::vector<u64> seen_;
  std::vector<u16> ranks_;
  std::vector<u16> apart_;
};

}  // namespace softlock::detail
