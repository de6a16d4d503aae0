#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace softlock::io {

/// Throws bad_file: "`subject`: " and the meaning of errno.
[[noreturn]] void refuse_with_errno(const std::string& subject);

/// An open file, which it closes.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() { close(); }

  /// Its own copy of standard input, output or error.
  static Descriptor standard(int fd);

  /// An empty file under $TMPDIR that has no name. Throws bad_file.
  static Descriptor scratch();

  [[nodiscard]] int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

  /// These return false, with errno set, on failure.
  [[nodiscard]] bool write(std::string_view bytes) const;
  [[nodiscard]] bool rewind() const;
  bool close();

 private:
  int fd_;
};

/// The folder of Descriptor::scratch(), for messages.
std::string scratch_name();

}  // namespace softlock::io
