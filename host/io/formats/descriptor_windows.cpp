#include <windows.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <random>
#include <system_error>
#include <thread>

#include "host/io/formats/descriptor.hpp"
#include "host/io/formats/paths.hpp"

namespace softlock::io {
namespace {

namespace fs = std::filesystem;

HANDLE native(Descriptor::Handle handle) { return reinterpret_cast<HANDLE>(handle); }

/// Passes on whether a call succeeded, and sets errno if it did not.
bool succeeded(bool result) {
  if (result) return true;
  const DWORD code = ::GetLastError();
  const auto condition = std::system_category().default_error_condition(static_cast<int>(code));
  errno = code == ERROR_INVALID_NAME                        ? EINVAL
          : code == ERROR_NO_DATA                           ? EPIPE
          : condition.category() == std::generic_category() ? condition.value()
                                                            : EIO;
  return false;
}

/// Others may read, write and remove the file meanwhile, as on other systems.
Descriptor open(const std::string& path, DWORD access, DWORD creation, DWORD flags = FILE_ATTRIBUTE_NORMAL) {
  const HANDLE handle =
      ::CreateFileW(path_of(path).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    nullptr, creation, flags, nullptr);
  succeeded(handle != INVALID_HANDLE_VALUE);
  return Descriptor(reinterpret_cast<Descriptor::Handle>(handle));
}

bool delete_on_close(Descriptor::Handle handle, bool wanted) {
  FILE_DISPOSITION_INFO disposition{wanted};
  return succeeded(
      ::SetFileInformationByHandle(native(handle), FileDispositionInfo, &disposition, sizeof disposition));
}

/// It ends in a backslash.
std::string scratch_folder() {
  std::array<wchar_t, MAX_PATH + 1> folder{};
  ::GetTempPathW(folder.size(), folder.data());
  return fs::path(folder.data()).string();
}

/// Only the first of the two calls has all the bits of ReFS's ids, and only the second works on FAT.
std::string identity_of(HANDLE file) {
  if (FILE_ID_INFO id{}; ::GetFileInformationByHandleEx(file, FileIdInfo, &id, sizeof id))
    return {reinterpret_cast<const char*>(&id), sizeof id};
  BY_HANDLE_FILE_INFORMATION facts{};
  ::GetFileInformationByHandle(file, &facts);
  return std::to_string(facts.dwVolumeSerialNumber) + ":" + std::to_string(facts.nFileIndexHigh) + ":" +
         std::to_string(facts.nFileIndexLow);
}

/// As much as one call is asked to move.
DWORD piece_of(std::size_t size) { return static_cast<DWORD>(std::min(size, std::size_t{1} << 24)); }

std::optional<std::size_t> read_from(Descriptor::Handle handle, std::span<char> bytes, OVERLAPPED* place) {
  DWORD size = 0;
  if (succeeded(::ReadFile(native(handle), bytes.data(), piece_of(bytes.size()), &size, place))) return size;
  if (::GetLastError() == ERROR_BROKEN_PIPE || ::GetLastError() == ERROR_HANDLE_EOF) return 0;
  return std::nullopt;
}

}  // namespace

Descriptor Descriptor::to_read(const std::string& path) {
  return open(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);  // It opens a folder too.
}

Descriptor Descriptor::to_write(const std::string& path) { return open(path, GENERIC_WRITE, OPEN_EXISTING); }

Descriptor Descriptor::create(const std::string& path) { return open(path, GENERIC_WRITE, CREATE_NEW); }

Descriptor Descriptor::create_transient(const std::string& path) {
  Descriptor file = open(path, GENERIC_WRITE | DELETE, CREATE_NEW);
  if (!file || delete_on_close(file.handle_, true)) return file;
  file.close();
  remove_file(path.c_str());
  return Descriptor();
}

bool Descriptor::keep_as(const std::string&) const { return delete_on_close(handle_, false); }

Descriptor Descriptor::standard(int stream) {
  constexpr std::array names = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
  const HANDLE original = ::GetStdHandle(names.at(static_cast<std::size_t>(stream)));
  const HANDLE process = ::GetCurrentProcess();
  HANDLE copy = nullptr;
  // INVALID_HANDLE_VALUE also stands for the process, which can be copied.
  if (original == INVALID_HANDLE_VALUE ||
      !::DuplicateHandle(process, original, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS)) {
    errno = EBADF;
    return Descriptor();
  }
  return Descriptor(reinterpret_cast<Handle>(copy));
}

Descriptor Descriptor::scratch() {
  std::random_device random;
  const std::string name = "softlock-" + std::to_string(random()) + "-" + std::to_string(random());
  Descriptor file = open(scratch_folder() + name, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                         FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
  if (!file) refuse_with_errno("cannot create " + scratch_name());
  return file;
}

std::optional<FileStatus> Descriptor::status() const {
  using Kind = FileStatus::Kind;
  const DWORD type = ::GetFileType(native(handle_));
  if (type == FILE_TYPE_CHAR) return FileStatus{Kind::device, 0, "device"};
  // Windows gives pipes no identity. They are reported as sockets, which are never suspected of being an
  // input too.
  if (type == FILE_TYPE_PIPE) return FileStatus{Kind::socket, 0, "pipe"};
  FILE_STANDARD_INFO facts{};
  if (!succeeded(::GetFileInformationByHandleEx(native(handle_), FileStandardInfo, &facts, sizeof facts)))
    return std::nullopt;
  return FileStatus{facts.Directory ? Kind::folder : Kind::regular, facts.EndOfFile.QuadPart,
                    identity_of(native(handle_))};
}

bool Descriptor::is_terminal() const {
  DWORD mode = 0;
  return ::GetConsoleMode(native(handle_), &mode);
}

bool Descriptor::is_silent_for(int milliseconds) const {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(milliseconds);
  for (DWORD waiting = 0;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    if (!::PeekNamedPipe(native(handle_), nullptr, 0, nullptr, &waiting, nullptr) || waiting > 0)
      return false;
    if (std::chrono::steady_clock::now() >= deadline) return true;
  }
}

std::optional<std::size_t> Descriptor::read(std::span<char> bytes) const {
  return read_from(handle_, bytes, nullptr);
}

std::optional<std::size_t> Descriptor::read_at(std::int64_t offset, std::span<char> bytes) const {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  const std::int64_t before = position();
  const auto size = read_from(handle_, bytes, &place);
  return size && seek(before) ? size : std::nullopt;
}

bool Descriptor::write(std::string_view bytes) const {
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    if (!succeeded(::WriteFile(native(handle_), bytes.data(), piece_of(bytes.size()), &written, nullptr)))
      return false;
  }
  return true;
}

std::int64_t Descriptor::position() const {
  LARGE_INTEGER place{};
  ::SetFilePointerEx(native(handle_), {}, &place, FILE_CURRENT);
  return place.QuadPart;
}

bool Descriptor::seek(std::int64_t offset) const {
  if (::GetFileType(native(handle_)) !=
      FILE_TYPE_DISK) {  // On anything else, the call may do nothing and succeed.
    errno = ESPIPE;
    return false;
  }
  return succeeded(::SetFilePointerEx(native(handle_), {.QuadPart = offset}, nullptr, FILE_BEGIN));
}

// A new file takes its permissions from its folder.
void Descriptor::copy_permissions(const std::string&) const {}

bool Descriptor::close() { return !*this || succeeded(::CloseHandle(native(std::exchange(handle_, -1)))); }

std::optional<FileStatus> status_of(const std::string& path) {
  // Opening a named pipe would use up its reader's one connection.
  if (path.starts_with(R"(\\.\pipe\)")) return FileStatus{FileStatus::Kind::pipe, 0, path};
  const Descriptor file = open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  return file ? file.status() : std::nullopt;
}

std::string comparable(const std::string& path) {
  std::wstring text = path_of(path).lexically_normal();
  ::CharUpperBuffW(text.data(), static_cast<DWORD>(text.size()));
  return fs::path(text).string();
}

bool may_write(const std::string& path) { return static_cast<bool>(Descriptor::to_write(path)); }

void remove_file(const char* path) noexcept { ::DeleteFileW(path_of(path).c_str()); }

std::string scratch_name() { return "a temporary file in " + scratch_folder() + " (set by TMP)"; }

}  // namespace softlock::io
