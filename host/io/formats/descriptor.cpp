#include "host/io/formats/descriptor.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "softlock/error.hpp"

namespace softlock::io {
namespace {

std::string scratch_folder() {
  const char* folder = std::getenv("TMPDIR");  // NOLINT(concurrency-mt-unsafe): nothing here sets it.
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

}  // namespace

void refuse_with_errno(const std::string& subject) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(ErrorCode::bad_file, subject + ": " + cause);
}

std::string scratch_name() { return "a temporary file in " + scratch_folder() + " (set by TMPDIR)"; }

Descriptor Descriptor::standard(int fd) {
  return Descriptor(::fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

Descriptor Descriptor::scratch() {
  std::string path = scratch_folder() + "/softlock-XXXXXX";
  Descriptor file(::mkostemp(path.data(), O_CLOEXEC));
  if (!file) refuse_with_errno("cannot create " + scratch_name());
  ::unlink(path.c_str());
  return file;
}

bool Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

bool Descriptor::rewind() const { return ::lseek(fd_, 0, SEEK_SET) == 0; }

bool Descriptor::close() { return fd_ < 0 || ::close(std::exchange(fd_, -1)) == 0; }

}  // namespace softlock::io
