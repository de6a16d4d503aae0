// Lets minizip work on something other than a path.
#pragma once

#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "host/io/formats/input.hpp"

namespace softlock::io {

/// Bytes that can be read or written at any offset. The calls come through C, so they throw nothing.
class ZipStorage {
 public:
  virtual ~ZipStorage() = default;

  zlib_filefunc64_def functions() {
    zlib_filefunc64_def table{};
    table.opaque = this;
    table.zopen64_file = [](void* self, const void*, int) { return self; };
    table.zread_file = [](void* self, void*, void* bytes, uLong size) {
      return of(self).advance(of(self).load({static_cast<char*>(bytes), size}));
    };
    table.zwrite_file = [](void* self, void*, const void* bytes, uLong size) {
      return of(self).advance(of(self).store({static_cast<const char*>(bytes), size}));
    };
    table.ztell64_file = [](void* self, void*) -> ZPOS64_T { return of(self).position_; };
    table.zseek64_file = [](void* self, void*, ZPOS64_T offset, int from) {
      ZipStorage& storage = of(self);
      storage.position_ = offset + (from == ZLIB_FILEFUNC_SEEK_CUR   ? storage.position_
                                    : from == ZLIB_FILEFUNC_SEEK_END ? storage.size_
                                                                     : 0);
      return 0L;
    };
    table.zclose_file = table.zerror_file = [](void*, void*) { return 0; };
    return table;
  }

 protected:
  /// These return how many bytes they moved, at `position_`.
  virtual std::size_t load(std::span<char>) { return 0; }
  virtual std::size_t store(std::string_view) { return 0; }

  std::uint64_t position_ = 0;
  std::uint64_t size_ = 0;

 private:
  static ZipStorage& of(void* self) { return *static_cast<ZipStorage*>(self); }

  uLong advance(std::size_t bytes) {
    position_ += bytes;
    if (bytes > 0 && position_ > size_) size_ = position_;
    return bytes;
  }
};

/// An archive that is open for reading.
class ZipInput : ZipStorage {
 public:
  explicit ZipInput(Input input) : input_(std::move(input)) {
    input_.make_seekable();
    size_ = *input_.size();
    zlib_filefunc64_def table = functions();
    zip_.reset(unzOpen2_64("", &table));
    if (!zip_) input_.refuse("it is a zip archive, but is empty, truncated or damaged");
  }

  /// Makes each member the current one, and calls `visit(name, facts)`.
  template <class Visit>
  void for_each_member(Visit visit) {
    for (int status = unzGoToFirstFile(zip_.get()); status != UNZ_END_OF_LIST_OF_FILE;
         status = unzGoToNextFile(zip_.get())) {
      check(status);
      unz_file_info64 facts{};
      check(unzGetCurrentFileInfo64(zip_.get(), &facts, nullptr, 0, nullptr, 0, nullptr, 0));
      std::string name(facts.size_filename, '\0');
      check(unzGetCurrentFileInfo64(zip_.get(), nullptr, name.data(), name.size(), nullptr, 0, nullptr, 0));
      visit(name, facts);
    }
  }

  /// Gives `visit` the current member's bytes as they are stored, a few at a time.
  template <class Visit>
  void read_stored(Visit visit) {
    check(unzOpenCurrentFile2(zip_.get(), nullptr, nullptr, 1));
    std::string bytes(std::size_t{1} << 16, '\0');
    while (const int size =
               unzReadCurrentFile(zip_.get(), bytes.data(), static_cast<unsigned>(bytes.size()))) {
      check(size);
      visit(std::string_view(bytes).substr(0, static_cast<std::size_t>(size)));
    }
    check(unzCloseCurrentFile(zip_.get()));
  }

 protected:
  void check(int status) const {
    if (status < 0)
      input_.refuse(status == UNZ_CRCERROR ? "it is damaged: a checksum is wrong"
                                           : "it is a damaged zip archive");
  }

  Input input_;
  std::unique_ptr<void, int (*)(unzFile)> zip_{nullptr, unzClose};

 private:
  std::size_t load(std::span<char> bytes) override {
    if (position_ >= size_) return 0;
    bytes = bytes.first(std::min<std::uint64_t>(bytes.size(), size_ - position_));
    try {
      input_.read_at(position_, bytes);
    } catch (const Error&) {
      return 0;
    }
    return bytes.size();
  }
};

}  // namespace softlock::io
