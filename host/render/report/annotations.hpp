// What is wrong with a level, and where in its file.
#pragma once

#include <string>
#include <vector>

#include "softlock/files.hpp"

namespace softlock::report {

/// Counted from 1, as in an editor, or 0 if it is not known. A column counts characters.
struct FilePlace {
  std::string path{};  ///< "-" is standard input.
  std::uint64_t line = 0;
  std::uint64_t column = 0;
};

/// One fault of a level, or why it has no verdict.
struct Annotation {
  enum class Sort : std::uint8_t { fault, undecided, invalid };

  Sort sort = Sort::fault;
  std::string rule{};   ///< The one whose cause is told, or "undecided" or "invalid".
  std::string rules{};  ///< All that it is about, with commas between them.
  std::string kind{};   ///< As in Cause.
  std::string sentence{};
  std::vector<FilePlace> places{};  ///< Those that the sentence names, or else the level's own. Never empty.
};

class Annotator {
 public:
  /// `paths` are the run's inputs, of which a joined level may have several.
  Annotator(const Legend& legend, const Options& options, std::vector<std::string> paths);

  /// Nothing, for a level that passes.
  std::vector<Annotation> annotate(const Chunk& chunk, std::size_t index, Verdict verdict);

  /// A line for each fault, to go under the level's name in the report for people.
  std::string as_lines(const Chunk& chunk, std::size_t index, Verdict verdict);

 private:
  Validator validator_;
  Validator helper_;
  std::vector<std::string> paths_;
};

}  // namespace softlock::report
