// What the readers share that make their levels one value at a time.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "host/formats/input.hpp"
#include "host/formats/strings.hpp"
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

  bool digits_are_ids_;
  bool digits_are_tiles_ = false;  ///< Whether the legend has a meaning for any as a character.
  Grid grid_;
  std::size_t column_ = 0;
  bool has_numbers_ = false;
  bool has_characters_ = false;
  bool has_digits_ = false;  ///< These may be either, so they are kept as `digit_base` and up until the end.
};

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

/// Reads text in pieces, and counts its lines.
class Scanner {
 public:
  explicit Scanner(Input input);

  [[nodiscard]] const Input& input() const { return input_; }

  /// The line of the next byte, from 1.
  [[nodiscard]] std::uint64_t line() const { return line_; }

  /// Some of what is left, which is empty only at the end.
  std::string_view ahead();
  void skip(std::size_t bytes);

  /// Moves bytes from ahead() to the end of `text`, in which a level began at `level`.
  void take(std::size_t bytes, std::vector<char>& text, std::size_t level);

  /// As take(), for the rest of a line and its end. Returns the line without its end, or nothing at the last.
  std::optional<std::string_view> take_line(std::vector<char>& text, std::size_t level);

  [[nodiscard]] bool stalled() const { return trimmed(rest_).empty() && input_.stalled(); }
  [[nodiscard]] std::optional<double> progress() const;

 private:
  Input input_;
  char line_end_;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16);
  std::string_view rest_;
  std::uint64_t line_ = 1;
};

/// A reader of text that is parsed a level at a time.
class ScanningReader : public LevelReader {
 protected:
  ScanningReader(Input input, FileFormat format);

  /// Adds a level to `levels` and its text and place to the chunk, or returns false at the end.
  virtual bool read_level(Chunk& chunk, BatchBuilder& levels) = 0;

  std::shared_ptr<Source> source_;
  Scanner scanner_;

 private:
  bool fill(Chunk& chunk, ChunkLimit limit) override;

  BatchBuilder levels_;
  std::uint64_t first_ = 0;
};

}  // namespace softlock::io
