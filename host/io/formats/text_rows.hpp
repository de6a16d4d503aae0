// Rows of characters as people write them: perhaps indented, with gaps between the tiles, or short.
#pragma once

#include "host/io/formats/grid.hpp"
#include "host/io/formats/text_marks.hpp"

namespace softlock::io {

/// A Fault in one row of a level, counted from 0.
class RowFault : public Fault {
 public:
  RowFault(std::size_t at, const std::string& cause) : Fault(cause), row(at) {}
  std::size_t row;
};

class TextRows {
 public:
  explicit TextRows(const Legend& legend);

  /// Whether a level that has this row surely has no gaps, indent or marks.
  [[nodiscard]] bool shows_plain_layout(std::string_view row) const {
    if (row.empty() || is_indent(static_cast<unsigned char>(row.front()))) return false;
    return std::ranges::adjacent_find(row, [&](char a, char b) { return is_solid(a) && is_solid(b); }) !=
               row.end() &&
           marks_.rules_out_marks(row);
  }

  /// Whether a level's first or last row may show a margin or number its columns, whatever the others show.
  [[nodiscard]] bool may_end_in_mark(std::string_view row) const { return marks_.may_end_in_mark(row); }

  /// Finds the tiles in 1 to max_side rows of UTF-8. Throws a RowFault.
  void read(std::span<const std::string_view> rows);

  /// The tiles, row after row, and where each row ends. Rows differ in length only if the legend pads them.
  [[nodiscard]] std::u32string_view tiles() const { return tiles_; }
  [[nodiscard]] std::span<const std::size_t> row_ends() const { return ends_; }
  [[nodiscard]] std::u32string_view row(std::size_t y) const {
    const std::size_t begin = y == 0 ? 0 : ends_[y - 1];
    return tiles().substr(begin, ends_[y] - begin);
  }
  [[nodiscard]] std::size_t width() const { return width_; }

  /// The first tile's column, from 0, and the columns from one tile to the next.
  [[nodiscard]] std::size_t indent() const { return indent_; }
  [[nodiscard]] std::size_t step() const { return step_; }

  /// Whether the legend lists every character.
  [[nodiscard]] bool are_tiles(std::u32string_view characters) const;

 private:
  [[nodiscard]] bool is_indent(char32_t character) const {
    return (character == ' ' && !space_is_tile_) || (character == '\t' && !tab_is_tile_);
  }
  [[nodiscard]] bool is_gap(char32_t character) const {
    return character == ' ' || is_indent(character) || (character == ',' && !comma_is_tile_);
  }
  [[nodiscard]] bool is_solid(char byte) const {
    return static_cast<unsigned char>(byte) < 0x80 && !is_gap(static_cast<char32_t>(byte));
  }

  void decode(std::span<const std::string_view> rows);
  [[nodiscard]] std::size_t indent_of(std::size_t y) const;
  void find_indent();
  void find_step();
  void require_no_marks();
  void keep_tiles();
  void require_rectangle(std::span<const std::string_view> rows);

  Legend legend_;
  TextMarks marks_;
  bool space_is_tile_;
  bool tab_is_tile_;
  bool comma_is_tile_;

  std::u32string tiles_;
  std::vector<std::size_t> ends_;
  std::vector<std::u32string_view> lines_;
  std::size_t indent_ = 0;
  std::size_t step_ = 1;
  std::size_t width_ = 0;
};

}  // namespace softlock::io
