#include "host/render/report/sample.hpp"

#include <algorithm>
#include <cstring>

#include "host/render/report/tally.hpp"
#include "kernels/base.hpp"

namespace softlock::report {
namespace {

constexpr std::size_t most_levels = 2000;
constexpr std::size_t most_tiles = std::size_t{1} << 23;

Failure copy_of(const Chunk& chunk, std::size_t index, std::uint64_t order, Verdict verdict) {
  if (const auto graphs = room_graphs(chunk); !graphs.empty())
    return {order, verdict, {level_name(chunk, index)}, {}, {}, graphs[index]};
  const auto level = std::get<TileBatch>(chunk.level(index));
  const std::size_t size = size_of(level.type);
  Failure failure{order, verdict, Caption::of(chunk, index, level_name(chunk, index)), level,
                  std::vector<char>(level.shape.area() * size)};
  failure.layout.strides = Strides::dense(level.shape, size);
  char* to = failure.bytes.data();
  for (std::size_t y = 0; y < level.shape.height; ++y) {
    const char* from =
        static_cast<const char*>(level.data) + static_cast<std::ptrdiff_t>(y) * level.strides.row;
    for (std::size_t x = 0; x < level.shape.width; ++x, from += level.strides.column, to += size)
      std::memcpy(to, from, size);
  }
  return failure;
}

}  // namespace

void FailureSample::add(const Chunk& chunk, std::span<const Verdict> verdicts) {
  for (std::size_t i = 0; i < verdicts.size(); ++i, ++levels_) {
    if (verdicts[i].broken == 0) continue;
    for (Rules fresh = verdicts[i].broken & ~seen_; fresh != 0; fresh &= fresh - 1) {
      firsts_[fresh & (0 - fresh)] = copy_of(chunk, i, levels_, verdicts[i]);
    }
    seen_ |= verdicts[i].broken;
    const std::uint64_t hash = detail::scramble(detail::scramble(levels_ + 1));
    if (hash >= bar_) continue;
    tiles_ += (by_hash_[hash] = copy_of(chunk, i, levels_, verdicts[i])).size();
    while (by_hash_.size() > most_levels || (by_hash_.size() > 1 && tiles_ > most_tiles)) {
      const auto highest = by_hash_.extract(std::prev(by_hash_.end()));
      bar_ = highest.key();
      tiles_ -= highest.mapped().size();
    }
  }
}

std::vector<const Failure*> FailureSample::sample() const {
  std::vector<const Failure*> failures;
  failures.reserve(by_hash_.size());
  for (const auto& [hash, failure] : by_hash_) failures.push_back(&failure);
  std::ranges::sort(failures, {}, &Failure::order);
  return failures;
}

}  // namespace softlock::report
