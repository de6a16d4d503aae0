// Shared by the readers that build their levels one value at a time.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "host/io/formats/input.hpp"
#include "host/io/formats/strings.hpp"
#include "softlock/files.hpp"

namespace softlock::io {

/// The most text that one level, or one editor's file, may take.
inline constexpr std::size_t max_document_bytes = std::size_t{128} << 20;

/// What is wrong with some input. Whoever catches it adds the file's name, or makes one level invalid.
class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// "x 3, y -4".
std::string describe(Position position);

/// A tile's value. One above INT64_MAX has no id, and keeps its bits.
struct Value {
  std::int64_t bits = 0;
  bool huge = false;
  friend auto operator<=>(const Value&, const Value&) = default;
};

Value value_at(const TileBatch& level, std::size_t row, std::size_t column);

/// "7", or "97 ('a')" for the code of a character.
std::string describe_id(Value value, bool is_character_code);

/// An id that takes the role of `other`.
inline constexpr std::int64_t unlisted_id = first_reserved_id - 1;

/// One level's values, row by row.
struct Grid {
  std::size_t height = 0;
  std::size_t width = 0;
  std::vector<std::int64_t> values{};
  Alphabet alphabet = Alphabet::ids;

  void clear() {
    height = width = 0;
    values.clear();
  }
};

/// Replaces a grid with the first level of a batch.
void copy_level(const TileBatch& level, Grid& grid);

/// Makes a grid of values whose rows end at `row_ends`, with pad_id after those that are short.
void pad_rows(std::span<const std::size_t> row_ends, Grid& grid);

/// The cause for characters that are read with a legend of ids, whose `other` would hide the mistake.
inline constexpr const char* characters_without_tiles = "holds characters, but the legend has no [tiles]";

/// The cause for a row that is not as long as the first.
std::string ragged_row(std::size_t size, std::size_t first_size);

/// Builds a grid from cells that are numbers or characters. It throws a Fault for what is no grid of tiles.
class CellParser {
 public:
  explicit CellParser(const Legend& legend);

  void begin();
  void add_number(std::int64_t number);

  /// A whole number, which may be written as 1.0 or 1e0, or else one character.
  void add_text(std::string_view text);
  void add_character(char32_t character);
  void end_row();

  [[nodiscard]] std::size_t row() const { return grid_.height; }
  [[nodiscard]] std::size_t column() const { return column_; }
  const Grid& finish();

 private:
  void add(std::int64_t value);

  bool pads_;
  bool digits_are_ids_;
  bool lists_characters_;
  bool digits_are_tiles_ = false;  ///< Whether the legend has a meaning for any as a character.
  Grid grid_;
  std::vector<std::size_t> row_ends_;
  std::size_t column_ = 0;
  bool has_numbers_ = false;
  bool has_characters_ = false;
  bool has_digits_ =
      false;  ///< A digit may be an id or a character. Until finish(), it is kept as digit_base + digit.
};

/// The whole number that a float is, if it is one and is exact.
inline std::optional<std::int64_t> whole_number(double real) {
  constexpr double exact_below = 0x1p53;
  if (!(real > -exact_below && real < exact_below)) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(real);
  return static_cast<double>(whole) == real ? std::optional(whole) : std::nullopt;
}

/// The whole number that some text spells, with or without a fraction or an exponent.
std::optional<std::int64_t> whole_number(std::string_view text);

/// Gathers levels into a chunk's batches.
class BatchBuilder {
 public:
  void add(const Grid& grid);
  void add_malformed(std::string cause, Shape shape = {1, 1, 1});

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t bytes() const { return used_; }

  /// Replaces the chunk's levels with those added since the last call.
  void finish(Chunk& chunk);

 private:
  void extend(const TileBatch& level);

  std::vector<char> tiles_;
  std::size_t used_ = 0;
  std::size_t count_ = 0;
  std::vector<TileBatch> batches_;
  std::vector<Chunk::Malformed> malformed_;
};

}  // namespace softlock::io
