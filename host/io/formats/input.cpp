#include "host/io/formats/input.hpp"

#include <array>
#include <vector>

#include "host/io/formats/strings.hpp"
#include "softlock/error.hpp"

namespace softlock::io {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t longest_signature = 6;
constexpr int stall_milliseconds = 20;
constexpr const char* shrunk = "it was truncated while it was being read";

struct Signature {
  std::string_view bytes;
  std::string_view cause;
};

constexpr std::string_view wide_text = "it is UTF-16 or UTF-32 text; save it as UTF-8";
constexpr std::array<Signature, 8> not_text = {{
    {"\xFF\xFE", wide_text},
    {"\xFE\xFF", wide_text},
    {"\0\0\xFE\xFF"sv, wide_text},
    {"PK\x03\x04", "it is a zip archive"},
    {"\x1F\x8B", "it is compressed with gzip; unpack it first"},
    {"\xFD\x37zXZ", "it is compressed with xz; unpack it first"},
    {"\x28\xB5\x2F\xFD", "it is compressed with zstd; unpack it first"},
    {"\x89PNG", "it is a PNG image"},
}};

}  // namespace

Input::Input(const std::string& path)
    : name_(path), file_(path == "-" ? Descriptor::standard(standard_input) : Descriptor::to_read(path)) {
  const auto status = file_ ? file_.status() : std::nullopt;
  if (!status) refuse_with_errno(input_name(name_));
  if (status->kind == FileStatus::Kind::folder) refuse("it is a folder; name the files in it");
  if (status->kind == FileStatus::Kind::regular) {
    origin_ = path == "-" ? file_.position() : 0;
    size_ = static_cast<std::uint64_t>(std::max<std::int64_t>(status->size - origin_, 0));
  }
  std::array<char, 8192> piece;  // NOLINT(cppcoreguidelines-pro-type-member-init): read into.
  while (head_.size() < longest_signature && !ended_) head_.append(piece.data(), read_file(piece));
}

Input::Input(std::string bytes, std::string name)
    : name_(std::move(name)), head_(std::move(bytes)), size_(head_.size()), ended_(true) {}

Input::Input(Stream stream, std::uint64_t size, std::string name)
    : name_(std::move(name)), stream_(std::move(stream)), size_(size) {}

std::string_view Input::peek(const std::function<bool(std::string_view)>& enough) {
  constexpr std::size_t most = std::size_t{64} << 10;
  for (std::array<char, 8192> piece{};; head_.append(piece.data(), read_file(piece))) {
    std::string_view text = head().substr(0, most);
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    if (ended_ || head_.size() >= most || enough(text)) return text;
  }
}

std::string Input::newline() const {
  const std::size_t feed = head_.find('\n');
  if (feed != std::string::npos) return head().substr(0, feed).ends_with('\r') ? "\r\n" : "\n";
  const std::size_t carriage_return = head_.find('\r');
  if (carriage_return == std::string::npos) return "\n";
  return carriage_return + 1 < head_.size() ? "\r" : "\r\n";
}

std::size_t Input::read_file(std::span<char> bytes) {
  if (stream_) return stream_(bytes);
  if (ended_ || bytes.empty()) return 0;
  const auto size = file_.read(bytes);
  if (!size) refuse_with_errno(input_name(name_));
  taken_ += *size;
  ended_ = *size == 0;
  if (ended_ && has_shrunk()) refuse(shrunk);
  if (watcher_) watcher_({bytes.data(), *size});
  return *size;
}

bool Input::has_shrunk() const {
  if (!size_) return false;
  const auto status = file_.status();
  return taken_ < *size_ || (status && status->size < origin_ + static_cast<std::int64_t>(taken_));
}

std::size_t Input::read_some(std::span<char> bytes) {
  const std::size_t size =
      position_ < head_.size() ? head_.copy(bytes.data(), bytes.size(), position_) : read_file(bytes);
  position_ += size;
  return size;
}

std::size_t Input::read(std::span<char> bytes) {
  std::size_t filled = 0;
  while (const std::size_t size = read_some(bytes.subspan(filled))) filled += size;
  return filled;
}

std::optional<std::string> Input::read_all(std::size_t most) {
  if (size_ > most) return std::nullopt;
  std::string bytes;
  bytes.reserve(size_.value_or(0));
  std::array<char, 1 << 14> piece{};
  while (const std::size_t size = read_some(piece)) {
    if (bytes.size() + size > most) return std::nullopt;
    bytes.append(piece.data(), size);
  }
  return bytes;
}

bool Input::stalled() const {
  return !size_ && position_ >= head_.size() && file_.is_silent_for(stall_milliseconds);
}

void Input::make_seekable() {
  if (size_ && !stream_) return;
  Descriptor copy = Descriptor::scratch();
  origin_ = -static_cast<std::int64_t>(position_);
  std::vector<char> piece(std::size_t{1} << 18);
  while (const std::size_t size = read(piece)) {
    if (!copy.write({piece.data(), size})) refuse_with_errno("cannot write " + scratch_name());
  }
  file_ = std::move(copy);
  stream_ = nullptr;
  size_ = std::exchange(position_, static_cast<std::uint64_t>(-origin_));
}

void Input::read_at(std::uint64_t offset, std::span<char> bytes) {
  if (!file_) {
    head_.copy(bytes.data(), bytes.size(), offset);
    return;
  }
  while (!bytes.empty()) {
    const auto size = file_.read_at(origin_ + static_cast<std::int64_t>(offset), bytes);
    if (!size) refuse_with_errno(input_name(name_));
    if (*size == 0) refuse(shrunk);
    offset += *size;
    bytes = bytes.subspan(*size);
  }
}

void Input::require_text() const {
  for (const Signature& signature : not_text) {
    if (head().starts_with(signature.bytes)) refuse(std::string(signature.cause));
  }
  if (head().substr(0, 64).find('\0') != std::string_view::npos) {
    refuse("it has NUL bytes, so it is binary data or UTF-16; text must be UTF-8");
  }
}

void Input::refuse(const std::string& cause) const {
  throw Error(ErrorCode::bad_file, input_name(name_) + ": " + cause);
}

}  // namespace softlock::io
