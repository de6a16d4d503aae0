// CUB does not compile for a CPU. These plain loops stand in for the two algorithms that the project calls,
// so its own predicates, sums and handling of scratch memory run, but none of CUB's code does.
#pragma once

#include <cstring>

#include "tests/cuda/emulator/runtime.hpp"

namespace softlock::emulator {

/// Answers a query for the size of scratch memory, or else queues `work`, which then spoils that memory.
inline cudaError_t with_scratch(void* d_scratch, std::size_t& bytes, std::int64_t count, cudaStream_t stream,
                                const std::function<void()>& work) {
  const std::size_t needed = 767 + count / 64;
  if (d_scratch == nullptr) return bytes = needed, cudaSuccess;
  if (bytes < needed) return cudaErrorInvalidValue;
  return enqueue(stream, [=] { work(), std::memset(d_scratch, 0xC3, needed); });
}

}  // namespace softlock::emulator

namespace thrust {

template <class T>
struct counting_iterator {
  explicit counting_iterator(T from) : first(from) {}
  T operator[](T index) const { return first + index; }
  T first;
};

}  // namespace thrust

namespace cub {

struct DeviceSelect {
  template <class In, class Out, class Count, class Predicate>
  static cudaError_t If(void* d_scratch, std::size_t& bytes, In in, Out* d_out, Count* d_selected,
                        std::int64_t count, Predicate predicate, cudaStream_t stream) {
    return softlock::emulator::with_scratch(d_scratch, bytes, count, stream, [=] {
      *d_selected = 0;
      for (std::int64_t i = 0; i < count; ++i) {
        if (predicate(in[i])) d_out[(*d_selected)++] = in[i];
      }
    });
  }
};

struct DeviceReduce {
  template <class In, class Sum, class Add, class Transform>
  static cudaError_t TransformReduce(void* d_scratch, std::size_t& bytes, In in, Sum* d_sum,
                                     std::int64_t count, Add add, Transform transform, Sum zero,
                                     cudaStream_t stream) {
    return softlock::emulator::with_scratch(d_scratch, bytes, count, stream, [=] {
      *d_sum = zero;
      for (std::int64_t i = 0; i < count; ++i) *d_sum = add(*d_sum, transform(in[i]));
    });
  }
};

}  // namespace cub
