#include "host/io/formats/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <tuple>

namespace softlock::io {
namespace {

namespace fs = std::filesystem;

constexpr mode_t new_file_mode = 0666;
constexpr mode_t permission_bits = 0777;

std::string link_to(const Descriptor& file) { return "/proc/self/fd/" + std::to_string(file.get()); }

/// A file that vanishes even if the process is killed, where the system has such files and can name them
/// later.
Descriptor open_unnamed([[maybe_unused]] const fs::path& folder) {
#ifdef O_TMPFILE
  Descriptor file(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode));
  if (file && ::access(link_to(file).c_str(), F_OK) == 0) return file;
#endif
  return Descriptor();
}

}  // namespace

fs::path resolve(const std::string& path) {
  constexpr int most_links = 40;
  std::error_code error;
  fs::path place = fs::absolute(path, error);
  for (int links = 0; links < most_links && fs::is_symlink(place, error); ++links) {
    place = place.parent_path() / fs::read_symlink(place, error);
  }
  const fs::path canonical = fs::weakly_canonical(place, error);
  return error ? place : canonical;
}

Output::Output(const std::string& path) : name_(path) {
  struct stat old {};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (!exists && (errno != ENOENT || path.empty() || path.ends_with('/'))) refuse();
  if (exists && !S_ISREG(old.st_mode)) {
    file_ = Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
    if (!file_) refuse();
    return;
  }
  if (exists && ::access(path.c_str(), W_OK) != 0) refuse();
  destination_ = resolve(path);
  create_draft();
  if (exists) {
    // Not every user may give a file away, and not every file system has modes.
    std::ignore = ::fchown(file_.get(), old.st_uid, old.st_gid);
    ::fchmod(file_.get(), old.st_mode & permission_bits);
  }
}

Output::Output(int standard_fd)
    : name_(standard_fd == STDOUT_FILENO ? "standard output" : "standard error"),
      file_(Descriptor::standard(standard_fd)) {
  if (!file_) refuse();
}

Output::~Output() {
  if (draft_is_named_) ::unlink(draft_.c_str());
}

void Output::create_draft() {
  const fs::path folder = destination_.parent_path();
  draft_ =
      folder / (".softlock-" + std::to_string(::getpid()) + "-" + std::to_string(std::random_device()()));
  file_ = open_unnamed(folder);
  if (file_) return;
  file_ = Descriptor(::open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode));
  if (!file_) refuse();
  draft_is_named_ = true;
}

void Output::refuse() const { refuse_with_errno("cannot write " + name_); }

bool Output::is_terminal() const { return ::isatty(file_.get()) != 0; }

void Output::send(std::string_view bytes) {
  if (held_ && !held_.write(bytes)) refuse_with_errno("cannot write " + scratch_name());
  if (!held_ && !file_.write(bytes)) refuse();
}

void Output::flush() { send({buffer_.data(), std::exchange(used_, 0)}); }

void Output::write_large(std::string_view bytes) {
  flush();
  if (bytes.size() >= buffer_.size() / 4) return send(bytes);
  used_ = bytes.copy(buffer_.data(), bytes.size());
}

void Output::allow_rewrite() {
  struct stat status {};
  const bool seekable_device =
      ::fstat(file_.get(), &status) == 0 && S_ISCHR(status.st_mode) && file_.rewind();
  if (draft_.empty() && !seekable_device) held_ = Descriptor::scratch();
}

void Output::rewrite_start(std::string_view bytes) {
  flush();
  if (!(held_ ? held_ : file_).rewind()) refuse();
  send(bytes);
}

void Output::release_held_bytes() {
  const Descriptor held(std::move(held_));
  if (!held.rewind()) refuse();
  while (const ssize_t size = ::read(held.get(), buffer_.data(), buffer_.size())) {
    if (size < 0) refuse_with_errno("cannot read " + scratch_name());
    send({buffer_.data(), static_cast<std::size_t>(size)});
  }
}

void Output::finish() {
  flush();
  if (held_) release_held_bytes();
  if (!draft_.empty() && !draft_is_named_) {
    if (::linkat(AT_FDCWD, link_to(file_).c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0)
      refuse();
    draft_is_named_ = true;
  }
  if (!file_.close()) refuse();
}

void Output::commit() {
  if (!draft_is_named_) return;
  if (::rename(draft_.c_str(), destination_.c_str()) != 0) refuse();
  draft_is_named_ = false;
}

}  // namespace softlock::io
