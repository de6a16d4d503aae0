#pragma once

#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/formats/descriptor.hpp"

namespace softlock::io {

/// Where a path leads once every link is followed, even if nothing is there yet.
std::filesystem::path resolve(const std::string& path);

/// Buffered output. A file gets its name only in commit(), so that a run that ends any other way leaves what
/// was there before. Devices and pipes are written as they are. Every failure is a bad_file error.
class Output {
 public:
  explicit Output(const std::string& path);

  /// Standard output or standard error.
  explicit Output(int stream);

  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_terminal() const { return file_.is_terminal(); }

  void write(std::string_view bytes) {
    if (bytes.size() >= buffer_.size() - used_) return write_large(bytes);
    std::memcpy(&buffer_[used_], bytes.data(), bytes.size());
    used_ += bytes.size();
  }

  void flush();

  /// Call before the first write to allow rewrite_start(). A pipe's bytes then wait in a temporary file.
  void allow_rewrite();

  /// Replaces the first bytes. Nothing may be written afterwards.
  void rewrite_start(std::string_view bytes);

  /// Does all that can fail for want of space. Call it on every output before committing any.
  void finish();
  void commit();

  /// The name of the unfinished file, if it has or may come to have one; otherwise empty. A program that is
  /// ended by a signal should remove it.
  [[nodiscard]] const std::string& draft_path() const { return draft_; }

 private:
  void create_draft();
  void write_large(std::string_view bytes);
  void send(std::string_view bytes);
  void release_held_bytes();
  [[noreturn]] void refuse() const;
  [[noreturn]] void refuse(int error) const;

  std::string name_;
  Descriptor file_;
  Descriptor held_;  ///< What a pipe will get when it is finished.
  std::filesystem::path destination_;
  std::string draft_;
  bool draft_is_named_ = false;
  std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 18);
  std::size_t used_ = 0;
};

}  // namespace softlock::io
