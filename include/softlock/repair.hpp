#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "softlock/validator.hpp"

// docs/repair.md describes the edits, and what is promised of a repair.

namespace softlock {

/// One change to a level. Rows and columns count from 0 at its top left.
struct Edit {
  EditKind kind = EditKind::dig;
  std::uint32_t row = 0;
  std::uint32_t column = 0;
  TileCode old_tile = 0;  ///< An index into Legend::tiles(), as is the next.
  TileCode new_tile = 0;
  /// The old and the new tile in the batch's own values: ids or characters, channels of scores, or the codes
  /// of layers.
  std::int64_t old_value = 0;
  std::int64_t new_value = 0;
  /// A key that moves comes from this tile, which gets `old_value`. In any other edit, it is the edited tile.
  std::uint32_t from_row = 0;
  std::uint32_t from_column = 0;

  friend bool operator==(const Edit&, const Edit&) = default;
};

/// What Validator::repair found for one level.
///
///     char tiles[] = "#####"
///                    "#S#G#"
///                    "#####";
///     const auto repairs = validator.repair(softlock::TileBatch::of(tiles, {1, 3, 5}));
///     // repairs[0].edits is one EditKind::dig, at row 1 and column 2
///     softlock::apply(repairs[0], std::span(tiles), 5);
struct Repair {
  Verdict before{};           ///< Of the level as it was given.
  std::vector<Edit> edits{};  ///< In order. None if it passed already, is invalid, or no repair was found.
  bool passed = false;        ///< Whether the level passes, with the edits made.
  bool fewest = false;        ///< Whether it passes, and it is known that no repair weighs less.

  friend bool operator==(const Repair&, const Repair&) = default;
};

/// Makes a repair's edits in the row-major tiles of its level, which is `width` tiles wide. A short row grows
/// as far as an edit of its padding: each pad_id before that becomes the edit's `old_value`.
template <class Integer, std::size_t Extent>
void apply(const Repair& repair, std::span<Integer, Extent> level, std::size_t width) {
  for (const Edit& edit : repair.edits) {
    if constexpr (sizeof(Integer) == sizeof(pad_id)) {
      const auto row = level.subspan(edit.row * width, width);
      for (std::size_t x = edit.column + std::size_t{1}; x-- > 0 && row[x] == static_cast<Integer>(pad_id);)
        row[x] = static_cast<Integer>(edit.old_value);
    }
    level[edit.from_row * width + edit.from_column] = static_cast<Integer>(edit.old_value);
    level[edit.row * width + edit.column] = static_cast<Integer>(edit.new_value);
  }
}

}  // namespace softlock
