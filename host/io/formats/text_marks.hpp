// What is written between and around the tiles of a text level, and would be taken for tiles by a legend that
// has `other` or lists the space.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "softlock/legend.hpp"

namespace softlock::io {

class TextMarks {
 public:
  using Rows = std::span<const std::u32string_view>;

  explicit TextMarks(const Legend& legend);

  /// Quick tests, so that most levels can skip the slow ones below. A level has no marks if any row rules
  /// them out, and neither its first nor its last ends in one.
  [[nodiscard]] bool rules_out_marks(std::string_view row) const {
    return !has_other_ || has_touching_tiles(row);
  }
  [[nodiscard]] bool may_end_in_mark(std::string_view row) const {
    return other_is_open_ && (kind_of(row.back()) == Kind::digit || kind_of(row.back()) == Kind::separator);
  }

  /// Throws a RowFault for numbers, labels, quotes or bars along an edge.
  void require_no_margins(Rows rows, bool has_gaps) const;

  /// Throws a RowFault for separators or blanks between the tiles, in rows that were not read as having gaps.
  void require_no_gaps(Rows rows) const;

 private:
  /// All but the first two are characters that the legend does not list.
  enum class Kind : std::uint8_t {
    listed,
    blank,
    plain,      ///< A letter, `.` or `#`.
    digit,      ///< It may number a row or a column.
    symbol,     ///< Such as `-`, which is more often a tile than a separator.
    separator,  ///< A bar, a comma, a quote, a bracket or an unusual blank.
  };

  [[nodiscard]] Kind find_kind(char32_t character) const;
  [[nodiscard]] Kind kind_of(char32_t character) const {
    return character < ascii_.size() ? ascii_[character] : find_kind(character);
  }
  [[nodiscard]] Kind kind_of(char byte) const {
    const auto code = static_cast<unsigned char>(byte);
    return code < ascii_.size() ? ascii_[code] : Kind::symbol;
  }

  [[nodiscard]] bool has_touching_tiles(std::string_view row) const;
  [[nodiscard]] bool is_rule(std::u32string_view row) const;
  [[nodiscard]] bool is_ruler(std::u32string_view row) const;
  [[nodiscard]] bool are_numbered(Rows rows, bool at_end) const;
  [[nodiscard]] bool are_labelled(Rows rows) const;
  [[nodiscard]] bool are_separated(Rows rows, char32_t mark) const;
  [[nodiscard]] bool are_spaced(Rows rows) const;

  Legend legend_;
  bool has_other_;
  bool other_is_open_;  ///< Whether it is anything but a wall, which does no harm around a level.
  std::array<Kind, 128> ascii_{};
};

}  // namespace softlock::io
