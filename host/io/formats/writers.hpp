#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "host/io/formats/format_names.hpp"
#include "host/io/formats/output.hpp"
#include "softlock/files.hpp"

namespace softlock::io {

/// Writes a C-ordered array that grows along its first axis.
class NpyWriter {
 public:
  /// `descr` is as for format_npy_header(). With a `count` given in advance, a pipe gets the bytes at once.
  NpyWriter(Output& output, std::string descr, std::vector<std::uint64_t> item_shape,
            std::optional<std::uint64_t> count = std::nullopt);

  void append(std::string_view bytes, std::size_t items) {
    output_.write(bytes);
    written_ += items;
  }

  template <class Item>
  void append(std::span<const Item> items) {
    append({reinterpret_cast<const char*>(items.data()), items.size_bytes()}, items.size());
  }

  void finish();

 private:
  Output& output_;
  std::string descr_;
  std::vector<std::uint64_t> shape_;
  std::uint64_t written_ = 0;
};

/// Copies levels of one source, exactly as it stores them.
class LevelWriter {
 public:
  virtual ~LevelWriter() = default;
  virtual void write(const Chunk& chunk, std::size_t first, std::size_t count) = 0;
  virtual void finish() {}

  /// Makes finish() copy an .npz's other arrays too, from the file. Every level must have been written.
  virtual void keep_other_arrays(const std::string& /*path*/) {}
};

/// Whether some levels may be left out. If none is, an array of one level gets no batch axis that it had not.
enum class Copy : std::uint8_t { some, whole };

/// A writer for the levels of a source. Throws bad_file for an editor's map.
std::unique_ptr<LevelWriter> write_like(const std::shared_ptr<const Source>& source, Output& output,
                                        Copy copy = Copy::some);

std::unique_ptr<LevelWriter> write_npz(const std::shared_ptr<const Source>& source, Output& output,
                                       Copy copy);

}  // namespace softlock::io
