// Annotations for continuous integration: GitHub's workflow commands, and SARIF 2.1.0.
#pragma once

#include <memory>

#include "host/render/report/annotations.hpp"
#include "host/render/report/records.hpp"
#include "host/render/report/tally.hpp"

namespace softlock::report {

/// Writes each annotation as it comes.
class CiLog {
 public:
  explicit CiLog(Annotator annotator) : annotator_(std::move(annotator)) {}
  virtual ~CiLog() = default;

  void write(const Chunk& chunk, std::span<const Verdict> verdicts);

  /// `errors` are about the files that could not be read.
  virtual void finish(const Tally& tally, const std::vector<std::string>& errors) = 0;

 private:
  /// `message` is the level's name and the annotation's sentence.
  virtual void add(const Annotation& annotation, const std::string& message, std::uint64_t level) = 0;

  Annotator annotator_;
};

/// Null, unless the format is `sarif` or `github`.
std::unique_ptr<CiLog> open_ci_log(Format format, io::Output& output, const Legend& legend,
                                   const Options& options, const std::vector<std::string>& paths);

}  // namespace softlock::report
