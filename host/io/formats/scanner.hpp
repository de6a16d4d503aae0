// Text that is read in pieces, and parsed a level at a time.
#pragma once

#include "host/io/formats/grid.hpp"

namespace softlock::io {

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

  /// Skips blanks and line ends, and returns the byte after them without taking it, or nothing at the end.
  std::optional<char> next_mark();

  /// Moves bytes from ahead() to the end of `text`, in which a level began at `level`.
  void take(std::size_t bytes, std::vector<char>& text, std::size_t level);

  /// As take(), for the rest of a line and its end. Returns the line without its end, or nothing at the end
  /// of the input.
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

  /// Whether a file that turned out to have no level is this format's empty batch.
  [[nodiscard]] virtual bool may_be_empty() const { return false; }

  std::shared_ptr<Source> source_;
  Scanner scanner_;

 private:
  bool fill(Chunk& chunk, ChunkLimit limit) override;

  BatchBuilder levels_;
  std::uint64_t first_ = 0;
};

}  // namespace softlock::io
