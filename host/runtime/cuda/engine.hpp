// A legend and rules on one device, and the order in which the kernels work on a batch.
#pragma once

#include "host/runtime/cuda/kernels.hpp"

namespace softlock::detail::gpu {

/// Hands out aligned pieces of scratch memory. Given none, it only adds up their sizes.
class Carver {
 public:
  explicit Carver(void* d_scratch) : base_(static_cast<u8*>(d_scratch)) {}

  template <class T = u8>
  T* take(size_t count) {
    const size_t skew = (0 - reinterpret_cast<std::uintptr_t>(base_)) % alignment;
    T* piece = base_ == nullptr ? nullptr : reinterpret_cast<T*>(base_ + skew + used_);
    used_ += ceil_div(count * sizeof(T), alignment) * alignment;
    return piece;
  }

  [[nodiscard]] size_t bytes() const { return used_ + alignment; }

 private:
  static constexpr size_t alignment = 256;

  u8* base_;
  size_t used_ = 0;
};

/// Throws bad_batch unless the caller's scratch memory is large enough.
void expect_room(const void* d_scratch, size_t given, size_t needed);

/// What is zeroed before each pass.
struct Counters {
  unsigned long long pool_used;
  u32 queued[8];  ///< Each queue of a pass has its own.
};

/// The scratch memory for a batch. It serves one pass at a time.
struct Plan {
  Plan(const Device& device, Shape shape, void* d_scratch);

  size_t pass_levels;
  Layout usual;  ///< For shared memory.
  Layout full;   ///< For global memory.
  size_t pool_bytes;
  size_t storage_bytes;
  size_t bytes;

  Counters* counters;
  Finding* findings;
  GraphRecord* graphs;
  u32* queues[4];
  u8* pool;
  u8* storage;
};

/// How far the device takes a level.
enum class Effort : u8 {
  graphs,  ///< No judging: the batch must be a single pass, whose graphs are left in the plan.
  brief,   ///< A few hard levels are deferred, for a host that is waiting and would be quicker.
  full,
};

/// Its calls expect the device to be current, and a batch that is well formed and aligned.
class Engine {
 public:
  Engine(Legend legend, const Options& options, int device);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] const Legend& legend() const { return legend_; }

  /// For a validator on the CPU, with the thread count filled in.
  [[nodiscard]] const Options& options() const { return options_; }

  [[nodiscard]] Plan plan(Shape shape, void* d_scratch) const { return {device_, shape, d_scratch}; }

  /// Grows the memory to suit.
  [[nodiscard]] Plan plan(Shape shape, Memory& scratch) const {
    return plan(shape, scratch.reserve(plan(shape, nullptr).bytes));
  }

  /// Throws bad_batch unless the batch is well formed and aligned.
  void inspect(const Batch& d_batch) const;

  [[nodiscard]] Source source(const Batch& d_batch) const;

  void check(const Plan& plan, const Batch& d_batch, Verdict* d_verdicts, Effort effort,
             cudaStream_t stream) const;
  void count_zones(const Plan& plan, const Batch& d_batch, u32* d_counts, cudaStream_t stream) const;

 private:
  class Pass;

  void upload_legend();

  Legend legend_;
  Options options_;
  Device device_;
  Memory tables_{Memory::device};
  FlatLegend flat_{};
  CodeKinds kinds_{};
  FlatCodes codes_[3]{};               ///< By Alphabet.
  const TileCode* signed_bytes_[3]{};  ///< Their `small` tables for int8.
};

}  // namespace softlock::detail::gpu
