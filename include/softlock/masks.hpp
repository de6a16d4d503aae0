// Levels as plain layers of true and false, with no legend of the caller's.
//
//     const softlock::Masks masks = {.base = base, .trap = trap, .key = key, .door = door, .start = start};
//     softlock::Validator validator(softlock::mask_legend(), {.rules = masks.rules()});
//     std::vector<std::uint8_t> ids(masks.shape().count * masks.shape().area());
//     auto verdicts = validator.check(masks.stack(ids));
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "softlock/batch.hpp"

namespace softlock {

/// Views of one shape, in which any value but 0 is true.
///
/// A trap, key, door, start or goal need not be in the base; a tile that is two of those makes its level
/// invalid. There is one kind of key, and a door needs one.
struct Masks {
  TileBatch base{};  ///< Every tile but wall.
  TileBatch trap{};
  TileBatch key{};
  TileBatch door{};
  /// Each trap's arrow: 1 north, 2 east, 3 south, 4 west. A trap with 0, or without this layer, is
  /// collapsing, and one with any other value makes its level invalid. Other tiles' values are ignored.
  std::optional<TileBatch> direction{};
  std::optional<TileBatch> start{};
  std::optional<TileBatch> goal{};

  /// Throws bad_batch, naming the layer, unless all have the same.
  [[nodiscard]] Shape shape() const;

  [[nodiscard]] Masks slice(std::size_t first, std::size_t count) const;

  /// The rules to judge by: those asked for, or else the defaults with a start and a goal, and `downstream`
  /// alone without. Throws bad_option, naming each rule that these layers cannot support.
  [[nodiscard]] Rules rules(std::optional<Rules> asked = std::nullopt) const;

  /// Writes each tile's id in mask_legend(), in (N, H, W) order, and returns a view of them.
  TileBatch stack(std::span<std::uint8_t> ids) const;

  /// The first place that makes a level invalid, and why. It is empty for a valid level.
  [[nodiscard]] std::string why_invalid(std::size_t level) const;
};

/// The legend of stacked masks. With `spent`, a door uses up its key.
Legend mask_legend(bool spent = false);

}  // namespace softlock
