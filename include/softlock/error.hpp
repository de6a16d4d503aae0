#pragma once

#include <stdexcept>
#include <string>

namespace softlock {

enum class ErrorCode {
  bad_legend,           ///< A legend that cannot be read, or that contradicts itself.
  bad_batch,            ///< A shape, type or output size that a call does not accept.
  bad_option,           ///< An unknown rule or back end, or a value out of range.
  backend_unavailable,  ///< A known back end that this build or machine cannot run.
  bad_file,             ///< A file that cannot be read, understood or written.
  device_failure,       ///< An error from CUDA, such as a GPU that is out of memory.
};

/// What the library throws, apart from std::bad_alloc. A bad level is a verdict, never an error.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace softlock
