#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <tuple>

#include "host/io/formats/descriptor.hpp"

namespace softlock::io {
namespace {

constexpr mode_t new_file_mode = 0666;
constexpr mode_t permission_bits = 0777;

std::string scratch_folder() {
  const char* folder = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe): nothing here sets it.
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

std::string link_to(int fd) { return "/proc/self/fd/" + std::to_string(fd); }

FileStatus status_from(const struct stat& status) {
  using Kind = FileStatus::Kind;
  const Kind kind = S_ISREG(status.st_mode)    ? Kind::regular
                    : S_ISDIR(status.st_mode)  ? Kind::folder
                    : S_ISCHR(status.st_mode)  ? Kind::device
                    : S_ISSOCK(status.st_mode) ? Kind::socket
                                               : Kind::pipe;
  return {kind, status.st_size, std::to_string(status.st_dev) + ":" + std::to_string(status.st_ino)};
}

/// Repeats a transfer that a signal interrupts.
template <class Transfer>
std::optional<std::size_t> bytes_moved(Transfer transfer) {
  for (;;) {
    const ssize_t size = transfer();
    if (size >= 0) return static_cast<std::size_t>(size);
    if (errno != EINTR) return std::nullopt;
  }
}

}  // namespace

Descriptor Descriptor::to_read(const std::string& path) {
  return Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

Descriptor Descriptor::to_write(const std::string& path) {
  return Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
}

Descriptor Descriptor::create(const std::string& path) {
  return Descriptor(::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode));
}

Descriptor Descriptor::create_transient([[maybe_unused]] const std::string& path) {
#ifdef O_TMPFILE
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  Descriptor file(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode));
  if (file && ::access(link_to(file.handle_).c_str(), F_OK) == 0) return file;
#endif
  return Descriptor();
}

bool Descriptor::keep_as(const std::string& path) const {
  return ::linkat(AT_FDCWD, link_to(handle_).c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

Descriptor Descriptor::standard(int stream) {
  return Descriptor(::fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

Descriptor Descriptor::scratch() {
  std::string path = scratch_folder() + "/softlock-XXXXXX";
  Descriptor file(::mkostemp(path.data(), O_CLOEXEC));
  if (!file) refuse_with_errno("cannot create " + scratch_name());
  ::unlink(path.c_str());
  return file;
}

std::optional<FileStatus> Descriptor::status() const {
  struct stat status {};
  if (::fstat(handle_, &status) != 0) return std::nullopt;
  return status_from(status);
}

bool Descriptor::is_terminal() const { return ::isatty(handle_) != 0; }

bool Descriptor::is_silent_for(int milliseconds) const {
  pollfd wanted{handle_, POLLIN, 0};
  return ::poll(&wanted, 1, milliseconds) == 0;
}

std::optional<std::size_t> Descriptor::read(std::span<char> bytes) const {
  return bytes_moved([&] { return ::read(handle_, bytes.data(), bytes.size()); });
}

std::optional<std::size_t> Descriptor::read_at(std::int64_t offset, std::span<char> bytes) const {
  return bytes_moved([&] { return ::pread(handle_, bytes.data(), bytes.size(), offset); });
}

bool Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const auto written = bytes_moved([&] { return ::write(handle_, bytes.data(), bytes.size()); });
    if (!written) return false;
    bytes.remove_prefix(*written);
  }
  return true;
}

std::int64_t Descriptor::position() const { return ::lseek(handle_, 0, SEEK_CUR); }

bool Descriptor::seek(std::int64_t offset) const { return ::lseek(handle_, offset, SEEK_SET) == offset; }

void Descriptor::copy_permissions(const std::string& path) const {
  struct stat old {};
  if (::stat(path.c_str(), &old) != 0) return;
  std::ignore = ::fchown(handle_, old.st_uid, old.st_gid);
  ::fchmod(handle_, old.st_mode & permission_bits);
}

bool Descriptor::close() { return handle_ < 0 || ::close(std::exchange(handle_, -1)) == 0; }

std::optional<FileStatus> status_of(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return status_from(status);
}

std::string comparable(const std::string& path) { return path; }

bool may_write(const std::string& path) { return ::access(path.c_str(), W_OK) == 0; }

void remove_file(const char* path) noexcept { ::unlink(path); }

std::string scratch_name() { return "a temporary file in " + scratch_folder() + " (set by TMPDIR)"; }

}  // namespace softlock::io
