// Files as the system sees them. descriptor_posix.cpp and descriptor_windows.cpp hold all that differs.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace softlock::io {

/// Throws bad_file: "`subject`: " and the meaning of errno.
[[noreturn]] void refuse_with_errno(const std::string& subject);

inline constexpr int standard_input = 0;
inline constexpr int standard_output = 1;
inline constexpr int standard_error = 2;

struct FileStatus {
  enum class Kind { regular, folder, device, pipe, socket };
  Kind kind = Kind::regular;
  std::int64_t size = 0;  ///< Of a regular file.
  std::string identity;   ///< The same for any two paths to one file.
};

/// An open file, which it closes. Bytes pass unchanged, and paths are UTF-8 on Windows too. A call that fails
/// returns false, nothing or a closed descriptor, and sets errno.
class Descriptor {
 public:
#ifdef _WIN32
  using Handle = std::intptr_t;
#else
  using Handle = int;
#endif

  explicit Descriptor(Handle handle = -1) : handle_(handle) {}
  Descriptor(Descriptor&& other) noexcept : handle_(std::exchange(other.handle_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Descriptor() { close(); }

  static Descriptor to_read(const std::string& path);

  /// Of what exists already, such as a device or a pipe.
  static Descriptor to_write(const std::string& path);

  /// A new file to write. It fails if there is one.
  static Descriptor create(const std::string& path);

  /// As create(), but the file vanishes, even if the process is killed, until keep_as() is given the same
  /// path. Not every file system can do this.
  static Descriptor create_transient(const std::string& path);
  [[nodiscard]] bool keep_as(const std::string& path) const;

  /// Its own copy of a standard stream.
  static Descriptor standard(int stream);

  /// An empty file in the temporary folder, which vanishes when it is closed. Throws bad_file.
  static Descriptor scratch();

  explicit operator bool() const { return handle_ != -1; }

  [[nodiscard]] std::optional<FileStatus> status() const;
  [[nodiscard]] bool is_terminal() const;

  /// Whether a pipe has nothing to read for this long.
  [[nodiscard]] bool is_silent_for(int milliseconds) const;

  /// These read at least a byte, or none at the end. read_at() leaves position() as it was.
  [[nodiscard]] std::optional<std::size_t> read(std::span<char> bytes) const;
  [[nodiscard]] std::optional<std::size_t> read_at(std::int64_t offset, std::span<char> bytes) const;

  [[nodiscard]] bool write(std::string_view bytes) const;

  /// Of a regular file.
  [[nodiscard]] std::int64_t position() const;
  [[nodiscard]] bool seek(std::int64_t offset) const;
  [[nodiscard]] bool rewind() const { return seek(0); }

  /// Takes the owner and the mode of another file, as far as the user and the file system allow.
  void copy_permissions(const std::string& path) const;

  bool close();

 private:
  Handle handle_;
};

/// Of what a path leads to. Nothing, with errno set, if that cannot be told.
std::optional<FileStatus> status_of(const std::string& path);

/// The same text for any two spellings of a resolved path. On Windows they may differ in case.
std::string comparable(const std::string& path);

/// Whether the user may change a file that exists. Sets errno if not.
bool may_write(const std::string& path);

/// Removes a file if it can. A signal handler may call it.
void remove_file(const char* path) noexcept;

/// Hands over all that a scratch file holds, a piece at a time. Throws bad_file.
void replay(const Descriptor& scratch, const std::function<void(std::string_view)>& use);

/// The folder of Descriptor::scratch(), for messages.
std::string scratch_name();

}  // namespace softlock::io
