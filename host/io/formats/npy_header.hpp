#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/formats/input.hpp"

namespace softlock::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  std::string dtype;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;
  bool has_fields = false;  ///< Its elements are records, and `dtype` is empty.

  /// The dtype without its byte order: "i4".
  [[nodiscard]] std::string_view type_code() const {
    return std::string_view(dtype).substr(std::min(dtype.find_first_not_of("<>|="), dtype.size()));
  }
};

/// Reads a header of version 1, 2 or 3, and leaves the input at the first element.
NpyHeader read_npy_header(Input& input);

/// The header of a C-ordered array. Its length does not depend on `shape[0]`, so it can be written again when
/// that is known. `descr` is a Python literal: a dtype in quotes, or a list of fields.
std::string format_npy_header(std::string_view descr, std::span<const std::uint64_t> shape);

/// "(3, 16, 16)", "(3,)".
std::string format_npy_shape(std::span<const std::uint64_t> shape);

}  // namespace softlock::io
