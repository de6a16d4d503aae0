// Levels from Python, in any form, as the chunks that the library's readers give.
#pragma once

#include <functional>
#include <optional>
#include <variant>

#include "host/io/formats/array_levels.hpp"
#include "python/binding/binding.hpp"
#include "softlock/files.hpp"

namespace softlock::python {

/// Any type and any strides, never converted.
using Array = nb::ndarray<nb::ro>;

/// Throws bad_batch, calling it `name`, for what DLPack cannot hand over.
Array array_of(nb::handle object, const char* name);

/// A view of (H, W) or (N, H, W) integers. Errors call the array `name`.
TileBatch tiles_of(const Array& array, const std::string& name);

/// Throws bad_batch unless the CPU can read the array.
void require_host(const Array& array);

/// A run of levels. Whatever Python takes as levels becomes a list of these.
struct Piece {
  struct View {
    Array array;
    Batch batch;
  };
  /// An array that is no single Batch: it has several batch axes, or its ids must be worked out.
  struct Parts {
    Array array;
    io::ArrayLevels levels;
  };
  struct File {
    std::vector<std::string> paths;
    ReadOptions options;
  };
  struct Text {
    std::string bytes;
  };
  /// Exactly one level, which is invalid unless the text holds exactly one.
  struct Candidate {
    std::string bytes;
    std::string name;  ///< For messages, and for its extension.
  };
  /// One invalid level.
  struct Malformed {
    std::string cause;
  };
  /// Levels that are made from other pieces as they are read.
  struct Derived {
    std::function<bool(const Legend&, const std::function<bool(const Chunk&)>&)> read;
    bool may_be_large = false;
    std::vector<std::size_t> batch_shape;
  };

  std::variant<View, Parts, File, Text, Candidate, Malformed, Derived> form;
};

/// Holds the pieces, so that they outlive a call whatever other threads do to the list.
class Pieces {
 public:
  explicit Pieces(const nb::list& list);

  /// Visits every level in order, until `visit` returns false. It needs no GIL.
  void read(const Legend& legend, const std::function<bool(const Chunk&)>& visit) const;

 private:
  nb::tuple owner_;
  std::vector<const Piece*> pieces_;
};

/// The place and cause that make a level of a chunk invalid, with the name of its file if it has one.
std::string why_invalid(const Chunk& chunk, std::size_t level, const Legend& legend);

}  // namespace softlock::python
