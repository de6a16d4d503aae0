#include "softlock/pool.hpp"

#include <algorithm>
#include <optional>

#include "host/runtime/parallel.hpp"

namespace softlock {
namespace {

/// Idle validators are kept for this many callers. Any more make their own.
constexpr std::size_t most_callers = 64;

/// A batch up to this size is one slice. A GPU needs far more than a core to keep it busy.
constexpr std::size_t most_direct_tiles = std::size_t{1} << 12;
constexpr std::size_t gpu_slice_tiles = std::size_t{1} << 28;

}  // namespace

/// A validator, taken from the pool for as long as this lives.
class ValidatorPool::Loan {
 public:
  explicit Loan(const ValidatorPool& pool) : pool_(pool) {
    for (auto& slot : pool.idle_) {
      if (slot.load(std::memory_order_relaxed) != nullptr) validator.reset(slot.exchange(nullptr));
      if (validator) return;
    }
    Options options = pool.options_;
    if (options.backend != "cuda") options.threads = 1;  // A GPU's one validator has all the threads.
    validator = std::make_unique<Validator>(pool.legend_, std::move(options));
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  ~Loan() {
    Validator* returned = validator.release();
    for (auto& slot : pool_.idle_) {
      if (Validator* empty = nullptr; slot.compare_exchange_strong(empty, returned)) return;
    }
    delete returned;
  }

  std::unique_ptr<Validator> validator;

 private:
  const ValidatorPool& pool_;
};

ValidatorPool::ValidatorPool(Legend legend, const Options& options)
    : legend_(std::move(legend)),
      options_(Validator(legend_, options).options()),
      idle_(detail::usable_cores() + most_callers) {}

ValidatorPool::~ValidatorPool() {
  for (auto& slot : idle_) delete slot.load();
}

void ValidatorPool::share_out(Shape shape, const Work& work, const Poll& poll) const {
  const Loan own(*this);
  if (shape.count * shape.area() <= most_direct_tiles) {
    work(*own.validator, 0, shape.count);
    if (poll) poll();
  } else if (options_.backend == "cuda") {
    const std::size_t levels = std::max<std::size_t>(gpu_slice_tiles / shape.area(), 1);
    for (std::size_t first = 0; first < shape.count; first += levels) {
      work(*own.validator, first, std::min(levels, shape.count - first));
      if (poll) poll();
    }
  } else {
    std::vector<std::optional<Loan>> helpers(detail::useful_threads(shape, options_.threads));
    detail::for_each_slice(shape, helpers.size(), [&](unsigned thread, std::size_t first, std::size_t count) {
      if (thread != 0 && !helpers[thread]) helpers[thread].emplace(*this);
      work(*(thread == 0 ? own : *helpers[thread]).validator, first, count);
      if (thread == 0 && poll) poll();
    });
  }
}

void ValidatorPool::check(const Batch& batch, std::span<Verdict> verdicts, const Poll& poll) const {
  const Shape shape = shape_of(batch);
  if (verdicts.size() != shape.count) return Loan(*this).validator->check(batch, verdicts);  // It refuses.
  const auto work = [&batch, &verdicts](Validator& validator, std::size_t first, std::size_t count) {
    validator.check(slice(batch, first, count), verdicts.subspan(first, count));
  };
  share_out(shape, work, poll);
}

}  // namespace softlock
