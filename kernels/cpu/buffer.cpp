#include "kernels/cpu/buffer.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

namespace softlock::detail {

namespace {

/// A large level would otherwise take longer to fault its pages in than to be judged.
void ask_for_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t page = size_t{2} << 20;
  if (std::align(page, page, block, bytes) != nullptr) ::madvise(block, bytes / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace

Buffer::~Buffer() { std::free(block_); }

// calloc leaves large blocks untouched, so room that is reserved for the worst case costs no memory until
// used.
void Buffer::grow(size_t bytes) {
  constexpr size_t alignment = 64;
  bytes = std::max(bytes, size_ + size_ / 2);
  size_t padded = bytes + alignment;
  void* block = std::calloc(padded, 1);
  if (block == nullptr) throw std::bad_alloc();
  ask_for_huge_pages(block, padded);
  std::free(block_);
  block_ = data_ = block;
  std::align(alignment, bytes, data_, padded);
  size_ = bytes;
}

}  // namespace softlock::detail
