#pragma once

#include <list>
#include <optional>
#include <string>
#include <vector>

#include "host/io/formats/output.hpp"

namespace softlock::cli {

/// For when the process is told to end. A signal handler may call it.
void remove_unfinished_files() noexcept;

/// The files that a run writes: none may be an input or another of them, and all appear together or not at
/// all.
class Outputs {
 public:
  explicit Outputs(std::vector<std::string> inputs = {}) : inputs_(std::move(inputs)) {}
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();

  /// Opens the path that `option` names, or standard output for "-". Throws bad_option or bad_file.
  io::Output& open(const std::string& option, const std::string& path);

  /// As open(), or null if the option was not given.
  io::Output* open_if_given(const std::string& option, const std::optional<std::string>& path) {
    return path ? &open(option, *path) : nullptr;
  }

  /// Standard output, or standard error if one of the outputs opened so far has taken that.
  io::Output& report();

  /// Whether one of the outputs is a terminal.
  [[nodiscard]] bool shown_on_terminal() const;

  /// Sends on what has been written, for when the input comes slowly.
  void flush();

  /// Finishes the files, then sends the report, and only then gives the files their names. Write all of the
  /// report first, so that a failure to send it replaces nothing.
  void commit();

 private:
  struct Claim {
    std::string option;
    std::string identity;
  };

  std::vector<std::string> inputs_;
  std::vector<Claim> claims_;
  std::list<io::Output> files_;
  std::optional<io::Output> report_;
  bool standard_output_taken_ = false;
};

}  // namespace softlock::cli
