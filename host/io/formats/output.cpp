#include "host/io/formats/output.hpp"

#include <cerrno>
#include <random>

#include "host/io/formats/paths.hpp"
#include "softlock/error.hpp"

namespace softlock::io {

namespace fs = std::filesystem;

fs::path resolve(const std::string& path) {
  constexpr int most_links = 40;
  std::error_code error;
  fs::path place = fs::absolute(path_of(path), error);
  for (int links = 0; links < most_links && fs::is_symlink(place, error); ++links) {
    place = place.parent_path() / fs::read_symlink(place, error);
  }
  const fs::path canonical = fs::weakly_canonical(place, error);
  return error ? place : canonical;
}

Output::Output(const std::string& path) : name_(path) {
  const auto old = status_of(path);
  if (!old && (errno != ENOENT || !path_of(path).has_filename())) refuse();
  if (old && old->kind == FileStatus::Kind::folder) refuse(EISDIR);
  if (old && old->kind != FileStatus::Kind::regular) {
    file_ = Descriptor::to_write(path);
    if (!file_) refuse();
    return;
  }
  if (old && !may_write(path)) refuse();
  destination_ = resolve(path);
  create_draft();
  if (old) file_.copy_permissions(path);
}

Output::Output(int stream)
    : name_(stream == standard_output ? "standard output" : "standard error"),
      file_(Descriptor::standard(stream)) {
  if (!file_) refuse();
}

Output::~Output() {
  if (draft_is_named_) remove_file(draft_.c_str());
}

void Output::create_draft() {
  std::random_device random;
  const std::string name = ".softlock-" + std::to_string(random()) + "-" + std::to_string(random());
  draft_ = (destination_.parent_path() / name).string();
  file_ = Descriptor::create_transient(draft_);
  if (file_) return;
  file_ = Descriptor::create(draft_);
  if (!file_) refuse();
  draft_is_named_ = true;
}

void Output::refuse(int error) const {
  errno = error;
  refuse();
}

void Output::refuse() const { refuse_with_errno("cannot write " + name_); }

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
  const auto status = file_.status();
  const bool seekable_device = status && status->kind == FileStatus::Kind::device && file_.rewind();
  if (draft_.empty() && !seekable_device) held_ = Descriptor::scratch();
}

void Output::rewrite_start(std::string_view bytes) {
  flush();
  if (!(held_ ? held_ : file_).rewind()) refuse();
  send(bytes);
}

void Output::release_held_bytes() {
  const Descriptor held(std::move(held_));
  replay(held, [&](std::string_view bytes) { send(bytes); });
}

void Output::finish() {
  flush();
  if (held_) release_held_bytes();
  if (!draft_.empty() && !draft_is_named_) {
    if (!file_.keep_as(draft_)) refuse();
    draft_is_named_ = true;
  }
  if (!file_.close()) refuse();
}

void Output::commit() {
  if (!draft_is_named_) return;
  std::error_code error;
  fs::rename(path_of(draft_), destination_, error);
  if (error) throw Error(ErrorCode::bad_file, "cannot write " + name_ + ": " + error.message());
  draft_is_named_ = false;
}

}  // namespace softlock::io
