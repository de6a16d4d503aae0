// The levels in an array, once its axes have a meaning.
#pragma once

#include <functional>
#include <optional>

#include "host/io/formats/array_view.hpp"
#include "host/io/formats/grid.hpp"
#include "softlock/validator.hpp"

namespace softlock::io {

struct ArrayLevels {
  const char* data = nullptr;
  ElementType type{};
  Alphabet alphabet = Alphabet::ids;
  std::vector<Axis> outer{};  ///< The batch axes before the last, if there are several.
  Axis levels{};
  Axis rows{};
  Axis columns{};
  Axis channels{};      ///< With one channel, the elements are ids.
  bool scores = false;  ///< A tie takes the lowest channel. In a one-hot array it makes the level invalid.

  [[nodiscard]] Shape shape() const { return {levels.size, rows.size, columns.size}; }

  /// The levels where they lie, unless they need convert(). This ignores `outer`.
  [[nodiscard]] std::optional<Batch> view() const;

  /// Adds one index of `levels` as ids, or as a malformed level.
  void convert(std::size_t level, Grid& scratch, BatchBuilder& builder) const;

  /// Whether these are floats without channels, and most of the first few levels have a fraction.
  [[nodiscard]] bool look_like_scores() const;

  /// Calls `visit` for parts that have no outer axis, in order. Returns false as soon as `visit` does.
  bool for_each_part(const std::function<bool(const ArrayLevels&)>& visit) const;
};

}  // namespace softlock::io
