// Puts the elements of an .npy file in the machine's byte order, and in C order.
#pragma once

#include <array>
#include <vector>

#include "host/io/formats/input.hpp"

namespace softlock::io {

/// Copies `from`, with the bytes of each element reversed.
void swap_bytes(std::span<const char> from, std::size_t element_size, char* to);

/// A Fortran-ordered file holds one element of every level, then the next element of every level, and so on,
/// column by column. This keeps a window of as many levels as memory allows, so that the reads are few.
class FortranWindow {
 public:
  /// `sides` are the two or three axes of one level.
  FortranWindow(std::size_t levels, std::span<const std::uint64_t> sides, std::size_t element_size,
                std::uint64_t origin);

  /// Writes up to `count` levels from `first` on in C order, and returns how many.
  std::size_t gather(Input& input, std::size_t first, std::size_t count, char* levels);

 private:
  void load(Input& input, std::size_t first);

  template <class Word>
  void transpose(std::size_t first, std::size_t count, char* levels) const;

  std::size_t levels_;
  std::array<std::size_t, 3> sides_{1, 1, 1};
  std::size_t area_ = 0;  ///< The elements of a level.
  std::size_t element_size_;
  std::uint64_t origin_;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
  std::vector<char> window_;
};

}  // namespace softlock::io
