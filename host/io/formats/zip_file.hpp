// Lets minizip work on something other than a path.
#pragma once

#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <cstdint>
#include <span>
#include <string_view>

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

}  // namespace softlock::io
