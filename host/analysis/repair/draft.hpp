// A level under repair, and the edits that may be made to it.
#pragma once

#include <bitset>
#include <functional>
#include <utility>

#include "host/analysis/repair/neighbours.hpp"
#include "host/analysis/repair/palette.hpp"
#include "softlock/repair.hpp"

namespace softlock::detail {

/// The back end's first stages, for a batch of one level. See Pipeline.
struct Stages {
  std::function<void(const Batch&, TileCode*)> decode;
  std::function<void(const Batch&, u32*)> label;
};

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
  /// Begins on a batch of one valid level. The others must outlast the work on it.
  void reset(const CompiledLegend& compiled, const Palette& palette, const Neighbours& neighbours,
             const Stages& stages, const Batch& level);

  const CompiledLegend* legend = nullptr;
  Grid grid{};
  std::vector<TileCode> original;  ///< Without the start and goals that the legend places, as is `drawn`.
  std::vector<TileCode> drawn;     ///< With the changes so far.
  std::vector<TileCode> codes;     ///< As they are played.
  std::vector<u32> sites;          ///< The tiles that are neither plain wall nor plain floor.
  std::vector<u32> loose_keys;     ///< Those that may be moved.
  u32 start = no_tile;             ///< The last, if there are several.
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

  /// A tile is edited once at most, but something may be put on floor that an edit made.
  [[nodiscard]] bool is_free(u32 tile) const { return original[tile] == codes[tile] && !is_frozen(tile); }
  [[nodiscard]] bool is_free_floor(u32 tile) const { return codes[tile] == code::floor && !is_frozen(tile); }
  [[nodiscard]] bool can_dig(u32 tile) const {
    return codes[tile] == code::wall && digs_ && is_free(tile) && !neighbours_->is_outer(tile);
  }
  [[nodiscard]] bool can_fill(u32 tile) const {
    return codes[tile] == code::floor && fills_ && is_free(tile);
  }

  /// These list the edits that may be made next: of a site, that add something on free floor, and that move a
  /// key there.
  void list_site_edits(u32 tile, Changes& edits) const;
  void list_additions(u32 tile, Changes& edits) const;
  void list_moves(u32 tile, Changes& edits) const;

  /// All that may be done to a tile, but to move a key there.
  void list_edits_at(u32 tile, Changes& edits) const;

  /// The tiles of each door.
  [[nodiscard]] std::vector<std::vector<u32>> doors() const;

  [[nodiscard]] const Neighbours& neighbours() const { return *neighbours_; }
  [[nodiscard]] bool is_side_view() const { return legend->spec.movement.view == Movement::View::side; }

  /// Some changes to the original, in the user's values. With `values`, also the level that they give.
  [[nodiscard]] std::vector<Edit> edits_of(std::span<const Change> changes,
                                           std::vector<std::int64_t>* values = nullptr) const;

 private:
  void freeze_what_no_file_has();
  void take_stock();
  void find_missing_keys();
  [[nodiscard]] bool is_frozen(u32 tile) const { return !frozen_.empty() && frozen_[tile]; }
  [[nodiscard]] bool can_write(TileCode code) const { return palette_->lists(code) || value_for(code); }
  [[nodiscard]] std::optional<std::int64_t> value_for(TileCode code) const;
  [[nodiscard]] std::int64_t old_value(u32 tile) const;

  const Palette* palette_ = nullptr;
  const Neighbours* neighbours_ = nullptr;
  bool digs_ = false;
  bool fills_ = false;
  Changes changes_;
  std::vector<std::int64_t> values_;  ///< Of the original, if the palette needs them.
  std::vector<bool> frozen_;          ///< Empty if none is.
  mutable std::bitset<256> chosen_;   ///< The codes whose entry in `written_` is known.
  mutable std::array<std::optional<std::int64_t>, 256> written_{};
};

}  // namespace softlock::detail
