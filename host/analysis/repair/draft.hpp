// A level under repair, and the edits that may be made to it.
#pragma once

#include <bitset>

#include "host/analysis/repair/palette.hpp"
#include "host/graph/nodes.hpp"
#include "host/graph/places/grid.hpp"
#include "softlock/repair.hpp"

namespace softlock::detail {

/// An edit, in tile codes.
struct Change {
  EditKind kind;
  TileCode code;  ///< What `tile` becomes.
  u32 tile;
  u32 from = no_tile;  ///< The tile of a key that moves. The two change places.

  void make(TileCode* codes) const {
    if (from != no_tile) codes[from] = codes[tile];
    codes[tile] = code;
  }
};

using Changes = std::vector<Change>;

class Draft {
 public:
  /// Begins on a batch of one level. Fill in `original` next, and then call begin().
  void reset(const CompiledLegend& compiled, const Palette& palette, const Batch& level);
  void begin();

  const CompiledLegend* legend = nullptr;
  Grid grid{};
  std::vector<TileCode> original;  ///< Without the start and goals that the legend places, as is `drawn`.
  std::vector<TileCode> drawn;     ///< With the changes so far.
  std::vector<TileCode> codes;     ///< As they are played.
  std::vector<u32> sites;          ///< The tiles that are neither plain wall nor plain floor.
  u32 starts = 0;
  u32 goals = 0;
  std::vector<TileCode> missing_keys;  ///< The kinds of which the level has too few for its locks.

  [[nodiscard]] const Changes& changes() const { return changes_; }
  void set(Changes changes);
  void add(std::span<const Change> more);

  [[nodiscard]] const FlatTile& meaning(u32 tile) const { return legend->flat.tiles[codes[tile]]; }
  [[nodiscard]] u32 weight(EditKind kind) const {
    return legend->spec.repair.weights[static_cast<size_t>(kind)];
  }
  [[nodiscard]] u32 weight(std::span<const Change> changes) const;

  /// Whether edits of a kind can be made at all, with the code that they write.
  [[nodiscard]] bool allows(EditKind kind, TileCode code) const {
    return weight(kind) != 0 && can_write(code);
  }
  [[nodiscard]] bool is_free(u32 tile) const { return drawn[tile] == codes[tile] && !is_frozen(tile); }
  [[nodiscard]] bool is_free_floor(u32 tile) const { return codes[tile] == code::floor && is_free(tile); }
  [[nodiscard]] bool is_outer(u32 tile) const;
  [[nodiscard]] bool can_dig(u32 tile) const {
    return codes[tile] == code::wall && !is_frozen(tile) && !is_outer(tile);
  }

  /// These list the edits that change a site, and those that put something on a tile of floor.
  void list_site_edits(u32 tile, Changes& edits) const;
  void list_placings(u32 tile, Changes& edits) const;

  /// Every edit that may be made next.
  void list_every_edit(Changes& edits) const;

  /// Some changes to the original, in the user's values. With `values`, also the level that they give.
  [[nodiscard]] std::vector<Edit> edits_of(std::span<const Change> changes,
                                           std::vector<std::int64_t>* values = nullptr) const;

 private:
  void take_stock();
  void find_missing_keys();
  [[nodiscard]] bool is_frozen(u32 tile) const { return !frozen_.empty() && frozen_[tile]; }
  [[nodiscard]] bool can_write(TileCode code) const { return value_for(code).has_value(); }
  [[nodiscard]] std::optional<std::int64_t> value_for(TileCode code) const;

  const Palette* palette_ = nullptr;
  Batch level_;
  Changes changes_;
  std::vector<std::int64_t> values_;  ///< Of the original, if the palette needs them.
  std::vector<bool> frozen_;          ///< Empty if none is.
  mutable std::bitset<256> chosen_;   ///< The codes whose entry in `written_` is known.
  mutable std::array<std::optional<std::int64_t>, 256> written_{};
};

}  // namespace softlock::detail
