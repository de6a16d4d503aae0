// The scheduler of a block's threads. This file is built without sanitizers, and tells them of its fibres:
// AddressSanitizer of their stacks, and ThreadSanitizer of the barriers, which alone order their accesses.
#include "tests/cuda/emulator/device.hpp"

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <numeric>
#include <vector>

#include "tests/support/random.hpp"

dim3 threadIdx, blockIdx, blockDim, gridDim;

// Each is null unless the program has that sanitizer.
extern "C" {
__attribute__((weak)) void __sanitizer_start_switch_fiber(void**, const void*, std::size_t);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void*, const void**, std::size_t*);
__attribute__((weak)) void* __tsan_get_current_fiber();
__attribute__((weak)) void* __tsan_create_fiber(unsigned);
__attribute__((weak)) void __tsan_switch_to_fiber(void*, unsigned);
__attribute__((weak)) void __tsan_acquire(void*);
__attribute__((weak)) void __tsan_release(void*);
}

namespace softlock::emulator {
namespace {

using boost::context::fiber;

constexpr std::size_t stack_bytes = std::size_t{256} << 10;

[[noreturn]] void fail(const char* fault) {
  std::fprintf(stderr, "emulator: %s (block %u, thread %u)\n", fault, blockIdx.x, threadIdx.x);
  std::abort();
}

void release(void* what) {
  if (__tsan_release != nullptr) __tsan_release(what);
}

void acquire(void* what) {
  if (__tsan_acquire != nullptr) __tsan_acquire(what);
}

/// A fibre as the sanitizers know it.
struct Identity {
  const void* stack = nullptr;
  std::size_t size = 0;
  void* tsan = nullptr;
};

void arrive(void* saved, Identity* from) {
  if (__sanitizer_finish_switch_fiber == nullptr) return;
  __sanitizer_finish_switch_fiber(saved, from != nullptr ? &from->stack : nullptr,
                                  from != nullptr ? &from->size : nullptr);
}

/// Runs another fibre until it switches back, and then notes its stack in `returner`, if that is not null.
void switch_to(fiber& other, const Identity& identity, Identity* returner) {
  constexpr unsigned without_ordering = 1;
  void* saved = nullptr;
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(&saved, identity.stack, identity.size);
  if (__tsan_switch_to_fiber != nullptr) __tsan_switch_to_fiber(identity.tsan, without_ordering);
  other = std::move(other).resume();
  arrive(saved, returner);
}

/// Where a warp, or a block, waits for all of its threads. Two rounds can be under way at once.
struct Meeting {
  unsigned arrived = 0;
  unsigned round = 0;
  int line = 0;
  std::array<std::array<unsigned, 32>, 2> values{};
};

class Block {
 public:
  void run(std::size_t shared_bytes, const std::function<void()>& kernel) {
    while (threads_.size() < blockDim.x) add_thread();
    shared_ = std::vector<uint4>((shared_bytes + 15) / 16, {0xA5A5A5A5, ~0U, 0x5A5A5A5A, 1});
    kernel_ = &kernel;
    ready_count_ = ended_ = 0;
    wake(0, blockDim.x);
    if (__tsan_get_current_fiber != nullptr) scheduler_.tsan = __tsan_get_current_fiber();
    release(&kernel_);
    while (ready_count_ != 0) {
      unsigned& chosen = ready_[random_below(ready_count_)];
      threadIdx.x = std::exchange(chosen, ready_[--ready_count_]);
      Thread& thread = threads_[threadIdx.x];
      switch_to(thread.self, thread.identity, nullptr);
    }
    acquire(&ended_);
    if (ended_ != blockDim.x) fail("some threads wait for others that will never come");
  }

  std::uint8_t* shared_memory() { return reinterpret_cast<std::uint8_t*>(shared_.data()); }

  int barrier(bool vote, int line) {
    unsigned& votes = whole_.values[whole_.round % 2][0];
    votes = (whole_.arrived == 0 ? 0 : votes) + (vote ? 1 : 0);
    release(&votes);
    meet(whole_, 0, blockDim.x, line);
    acquire(&votes);
    return static_cast<int>(votes);
  }

  const unsigned* exchange(unsigned mask, unsigned value, int line) {
    if (mask != ~0U || blockDim.x % 32 != 0) fail("only collectives of a whole warp are emulated");
    Meeting& warp = warps_[threadIdx.x / 32];
    auto& values = warp.values[warp.round % 2];
    values[threadIdx.x % 32] = value;
    meet(warp, threadIdx.x / 32 * 32, 32, line);
    return values.data();
  }

  void interleave() {
    wake(threadIdx.x, 1);
    suspend();
  }

 private:
  struct Thread {
    fiber self;
    fiber scheduler;
    Identity identity;
  };

  /// Its fibre serves every later block too.
  void add_thread() {
    Thread& thread = threads_.emplace_back();
    boost::context::fixedsize_stack allocator(stack_bytes);
    const boost::context::stack_context stack = allocator.allocate();
    thread.identity = {static_cast<char*>(stack.sp) - stack.size, stack.size,
                       __tsan_create_fiber != nullptr ? __tsan_create_fiber(0) : nullptr};
    thread.self = fiber(std::allocator_arg, boost::context::preallocated(stack.sp, stack.size, stack),
                        allocator, [this, &thread](fiber&& scheduler) -> fiber {
                          thread.scheduler = std::move(scheduler);
                          arrive(nullptr, &scheduler_);
                          for (;; suspend()) {
                            acquire(&kernel_);
                            (*kernel_)();
                            ++ended_;
                            release(&ended_);
                          }
                        });
  }

  void suspend() { switch_to(threads_[threadIdx.x].scheduler, scheduler_, &scheduler_); }

  void wake(unsigned first, unsigned count) {
    for (unsigned thread = first; thread < first + count; ++thread) ready_[ready_count_++] = thread;
  }

  void meet(Meeting& meeting, unsigned first, unsigned count, int line) {
    if (meeting.arrived != 0 && meeting.line != line) fail("threads meet at different places in the source");
    meeting.line = line;
    if (++meeting.arrived == count) {
      meeting.arrived = 0;
      ++meeting.round;
      wake(first, count);
    }
    suspend();
  }

  std::deque<Thread> threads_;
  Identity scheduler_;
  std::array<unsigned, 1024> ready_{};
  unsigned ready_count_ = 0;
  unsigned ended_ = 0;
  Meeting whole_;
  std::array<Meeting, 32> warps_;
  std::vector<uint4> shared_;
  const std::function<void()>* kernel_ = nullptr;
};

/// It is never destroyed, since its fibres never end.
Block& block() {
  static auto* const only = new Block;
  return *only;
}

}  // namespace

unsigned random_below(std::size_t limit) {
  static test::Random random([] {
    const char* seed = std::getenv("SOFTLOCK_SEED");
    return seed != nullptr ? std::strtoull(seed, nullptr, 10) : 1;
  }());
  return static_cast<unsigned>((random.bits() >> 32) * limit >> 32);
}

void run_grid(unsigned blocks, unsigned threads, std::size_t shared_bytes,
              const std::function<void()>& kernel) {
  gridDim = blocks;
  blockDim = threads;
  std::vector<unsigned> todo(blocks);
  std::iota(todo.begin(), todo.end(), 0);
  for (; !todo.empty(); todo.pop_back()) {
    blockIdx = std::exchange(todo[random_below(todo.size())], todo.back());
    block().run(shared_bytes, kernel);
  }
}

std::uint8_t* shared_memory() { return block().shared_memory(); }
int barrier(bool vote, int line) { return block().barrier(vote, line); }
const unsigned* exchange(unsigned mask, unsigned value, int line) {
  return block().exchange(mask, value, line);
}

void interleave() {
  if (random_below(2) == 0) block().interleave();
}

}  // namespace softlock::emulator
