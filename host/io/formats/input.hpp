#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "host/io/formats/descriptor.hpp"

namespace softlock::io {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The bytes of a file, a pipe or a string. Every failure is a bad_file error that names it.
class Input {
 public:
  /// Opens a file, or standard input for "-".
  explicit Input(const std::string& path);
  Input(std::string bytes, std::string name);

  /// A source of bytes, with the contract of read_some().
  using Stream = std::function<std::size_t(std::span<char>)>;
  Input(Stream stream, std::uint64_t size, std::string name);

  /// Whether the bytes came from the file system, so that the paths in them may be followed.
  [[nodiscard]] bool is_file() const { return static_cast<bool>(file_); }

  [[nodiscard]] const std::string& name() const { return name_; }

  /// The first bytes, whatever has been read since: enough to tell the format, and none only if it is empty.
  [[nodiscard]] std::string_view head() const { return head_; }

  /// Lengthens head() until it is `enough`, or 64 kB, and returns that much without a byte order mark. Call
  /// it before reading.
  std::string_view peek(const std::function<bool(std::string_view)>& enough);

  /// Shows `watcher` all the bytes, as they come from the file. Call it before reading.
  void tee(std::function<void(std::string_view)> watcher) {
    watcher_ = std::move(watcher);
    watcher_(head_);
  }

  /// The line end of text, going by head().
  [[nodiscard]] std::string newline() const;

  /// Unknown for a pipe.
  [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
  [[nodiscard]] std::uint64_t position() const { return position_; }

  /// Reads at least a byte, or none at the end. A file that has shrunk since it was opened is an error.
  std::size_t read_some(std::span<char> bytes);

  /// Reads fewer bytes than asked only at the end.
  std::size_t read(std::span<char> bytes);

  /// All that is left, or nothing if that is over `most` bytes.
  std::optional<std::string> read_all(std::size_t most);

  /// Whether a pipe has had nothing to give for a moment, so that what has come should be judged now.
  [[nodiscard]] bool stalled() const;

  /// Gives a pipe a size, and allows read_at() beyond position(), by moving the rest to a temporary file.
  void make_seekable();
  void read_at(std::uint64_t offset, std::span<char> bytes);

  /// Refuses what is plainly not UTF-8 text, and says what it is.
  void require_text() const;

  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  std::size_t read_file(std::span<char> bytes);

  /// Whether a file that has ended gave less than it had when it was opened, or now has less than it gave.
  [[nodiscard]] bool has_shrunk() const;

  std::string name_;
  Descriptor file_;
  Stream stream_;
  std::function<void(std::string_view)> watcher_;
  std::string head_;
  std::optional<std::uint64_t> size_;
  std::uint64_t position_ = 0;
  std::uint64_t taken_ = 0;  ///< From the file, in order.
  std::int64_t origin_ = 0;  ///< Where byte 0 lies in the file.
  bool ended_ = false;
};

}  // namespace softlock::io
