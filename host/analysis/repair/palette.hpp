// The user's own values in one batch: which tiles are frozen, and what an edit writes.
#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <set>
#include <vector>

#include "kernels/model/compiled_legend.hpp"
#include "softlock/validator.hpp"

namespace softlock::detail {

class Palette {
 public:
  /// Throws bad_batch if the legend freezes tiles, but none in this batch's alphabet.
  Palette(Legend legend, const Batch& batch);

  /// Whether it serves another batch too.
  [[nodiscard]] bool suits(const Batch& batch) const;

  /// Reads the values of a batch of one level. A score's value is its best channel.
  static void read(const Batch& level, std::vector<std::int64_t>& values);

  /// Whether a tile's code may not be enough to tell its value, or to say if it can be edited.
  [[nodiscard]] bool needs_values() const { return needs_values_; }

  [[nodiscard]] bool holds_reserved_ids() const { return form_.most >= first_reserved_id; }
  [[nodiscard]] bool freezes() const { return !frozen_.empty(); }

  [[nodiscard]] bool is_frozen(std::int64_t value) const {
    return value >> 8 == 0 ? frozen_bytes_[static_cast<size_t>(value)] : frozen_.contains(value);
  }
  [[nodiscard]] bool freezes_walls() const { return freezes_walls_; }

  /// Whether value_for() has one whatever the level is.
  [[nodiscard]] bool lists(TileCode code) const { return listed_[code].has_value(); }

  /// The value that an edit writes for a code, if there is one. Where the legend has several, it is the one
  /// that the level has most of, and if possible one that no house rule counts. `values` is empty unless
  /// needs_values().
  [[nodiscard]] std::optional<std::int64_t> value_for(TileCode code, std::span<const TileCode> codes,
                                                      std::span<const std::int64_t> values) const;

 private:
  struct Form {
    Alphabet alphabet;
    std::int64_t least;  ///< Of the values that the batch can hold.
    std::int64_t most;
    friend bool operator==(const Form&, const Form&) = default;
  };

  static Form form_of(const Batch& batch);
  [[nodiscard]] std::optional<std::int64_t> map_value_for(TileCode code,
                                                          std::span<const std::int64_t> values) const;

  Legend legend_;
  Form form_;
  std::array<std::optional<std::int64_t>, 256> listed_{};  ///< The legend's first choice, by code.
  std::set<std::int64_t> counted_;  ///< Those that are frozen, or that house rules name.
  std::set<std::int64_t> frozen_;
  std::bitset<256> frozen_bytes_;
  bool freezes_walls_ = false;
  bool needs_values_ = false;
};

}  // namespace softlock::detail
