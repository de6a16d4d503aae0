#include "kernels/cpu/buffer.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

namespace softlock::detail {

Buffer::~Buffer() { std::free(block_); }

// calloc leaves large blocks untouched, so room that is reserved for the worst case costs no memory until
// used.
void Buffer::grow(size_t bytes) {
  constexpr size_t alignment = 64;
  bytes = std::max(bytes, size_ + size_ / 2);
  size_t padded = bytes + alignment;
  void* block = std::calloc(padded, 1);
  if (block == nullptr) throw std::bad_alloc();
  std::free(block_);
  block_ = data_ = block;
  std::align(alignment, bytes, data_, padded);
  size_ = bytes;
}

}  // namespace softlock::detail
