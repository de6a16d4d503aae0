#pragma once

#include <string>
#include <string_view>

namespace softlock::test {

/// An .npy file, put together with none of the library's code.
inline std::string npy_bytes(const std::string& dtype, const std::string& shape, std::string_view data,
                             bool fortran = false, int version = 1) {
  const std::string header = "{'descr': '" + dtype + "', 'fortran_order': " + (fortran ? "True" : "False") +
                             ", 'shape': " + shape + ", }\n";
  std::string file = "\x93NUMPY";
  file += {static_cast<char>(version), '\0', static_cast<char>(header.size())};
  return file.append(version == 1 ? 1 : 3, '\0').append(header).append(data);
}

/// Each character as an integer of `size` bytes.
inline std::string widened(std::string_view characters, std::size_t size, bool big_endian = false) {
  std::string bytes(characters.size() * size, '\0');
  for (std::size_t i = 0; i < characters.size(); ++i)
    bytes[i * size + (big_endian ? size - 1 : 0)] = characters[i];
  return bytes;
}

}  // namespace softlock::test
