// Copies a text, CSV or JSON file byte for byte, but for the lines of its levels that a repair changes.
#pragma once

#include <functional>
#include <optional>

#include "host/io/formats/input.hpp"
#include "softlock/files.hpp"

namespace softlock::cli {

class Splicer {
 public:
  /// Reads the input's levels, and keeps its bytes until they are copied. It must outlast the reader.
  std::unique_ptr<LevelReader> open(io::Input input, const Legend& legend, const ReadOptions& options);

  /// Whether the input is in one of those formats, and is to be copied.
  bool active = false;
  std::function<void(std::string_view)> sink;

  /// Copies the file to the end of a level. `edited` takes the place of Chunk::bytes(), and has as many
  /// lines.
  void write(const Chunk& chunk, std::size_t index, const std::optional<std::string>& edited);

  /// Copies what follows the last level.
  void finish() { copy_to(text_.size()); }

  /// Lets go of the bytes, if there is no output.
  void stop() {
    active = false;
    text_ = {};
  }

 private:
  /// Where a line that was read begins, or `copied_` if that is later.
  [[nodiscard]] std::size_t find_line(std::uint64_t line) const;
  void copy_to(std::size_t end);

  char line_end_ = '\n';
  std::string text_;
  std::size_t copied_ = 0;
  std::uint64_t line_ = 1;            ///< The one that `copied_` is in.
  std::vector<std::size_t> origins_;  ///< See io::origins_of_lines(). With any, all of the text is kept.
};

/// Whether each level of a format has its own bytes in a text.
inline bool is_document(FileFormat format) {
  return format == FileFormat::text || format == FileFormat::csv || format == FileFormat::json ||
         format == FileFormat::json_lines;
}

inline bool is_json(FileFormat format) {
  return format == FileFormat::json || format == FileFormat::json_lines;
}

/// The lines of some text, without their ends.
std::vector<std::string_view> lines_of(std::string_view text, char line_end);

}  // namespace softlock::cli
