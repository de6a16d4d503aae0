#include "host/analysis/block_wave.hpp"

#include <bit>

#include "kernels/cpu/wave.hpp"

namespace softlock::detail {

struct BlockWave::Search {
  using Kernel = WaveKernel<u16>;

  Buffer storage;
  Kernel kernel;
  std::vector<Kernel::Front> trail;  ///< Every front so far, without the tiles at which it stopped.
  std::vector<size_t> layers;        ///< Where each step's fronts end in the trail.
  std::vector<u32> refused;          ///< Sorted, once the wave has ended.
  u32 halted = 0;

  explicit Search(const Grid& grid) : kernel(grid.height, grid.width, 1, storage) {}

  void note_fronts() {
    for (u32 i = 0; i < kernel.front_count(); ++i) trail.push_back(kernel.front(i));
    layers.push_back(trail.size());
  }
};

BlockWave::BlockWave(const Level& level) : level_(level), walkable_(level.area() / 64 + 3) {
  for (u32 first = 0; first < level.area(); first += 8) {
    u64 codes = 0;
    std::memcpy(&codes, &level.codes[first], std::min(8U, level.area() - first));
    walkable_[first / 64] |= nonzero_bytes(codes) << first % 64;
    for_each_bit(nonzero_bytes(codes & ~each_byte(code::floor)), [&](u32 i) {
      if (level.codes[first + i] != code::start) features_.push_back(first + i);
    });
  }
  for (const u64 word : walkable_) walkable_count_ += std::popcount(word);
}

BlockWave::BlockWave(BlockWave&&) noexcept = default;
BlockWave::~BlockWave() = default;

BlockWave::Search& BlockWave::search(bool backward) {
  std::unique_ptr<Search>& known = searches_[backward];
  if (known) return *known;
  known = std::make_unique<Search>(level_.grid);
  known->kernel.load(walkable_.data(), 0);
  const u32 width = level_.grid.width;
  for (const u32 tile : features_) {
    known->kernel.mark(tile / width, tile % width);
    if (const TileCode code = level_.codes[tile]; is_one_way(code))
      known->kernel.add_arrow(tile / width, tile % width, code - code::one_way, backward);
  }
  return *known;
}

u32 BlockWave::spread(std::span<const u32> seeds, bool backward, void* context,
                      Onward (*arrive)(void*, u32, u32)) {
  Search& now = search(backward);
  last_ = &now;
  for (const Search::Kernel::Front& front : now.trail) now.kernel.forget(front);
  now.trail.clear();
  now.layers.clear();
  now.refused.clear();
  now.halted = 0;
  now.kernel.enter_world(0);
  const u32 width = level_.grid.width;
  for (const u32 seed : seeds) now.kernel.seed(seed / width, seed % width);
  now.note_fronts();
  u32 last = no_tile;
  for (u32 steps = 0; last == no_tile; now.note_fronts()) {
    const bool marked = now.kernel.run(steps, 1);
    if (steps < now.layers.size()) break;
    if (!marked) continue;
    now.kernel.sift_marks([&](u32 y, u32 x) {
      const u32 tile = y * width + x;
      const Onward onward = last == no_tile ? arrive(context, tile, steps) : Onward::pass;
      if (onward == Onward::refuse) now.refused.push_back(tile);
      if (onward == Onward::finish) last = tile;
      now.halted += onward == Onward::halt || onward == Onward::finish ? 1 : 0;
      return onward == Onward::pass;
    });
  }
  std::ranges::sort(now.refused);
  return last;
}

bool BlockWave::may_enter(u32 tile, u32 side) const {
  const u32 from = level_.grid.neighbour(tile, side);
  return from != no_tile && can_step(level_.codes[from], level_.codes[tile], side ^ 2) &&
         (tile != barred_tile_ || (barred_sides_ >> side & 1) == 0);
}

void BlockWave::toggle_entrance(u32 tile, u32 side) {
  barred_tile_ = tile;
  barred_sides_ ^= 1U << side;
  const u32 width = level_.grid.width;
  search(false).kernel.allow(tile / width, tile % width, side ^ 2, may_enter(tile, side));
}

std::vector<u32> BlockWave::way_to(u32 tile) const {
  const std::vector<size_t>& layers = last_->layers;
  const u32 width = level_.grid.width;
  std::vector<u32> way(layers.size() - 1);
  u32 side = 0;
  for (size_t steps = way.size(); steps-- > 0;) {
    way[steps] = tile;
    const auto layer =
        std::span(last_->trail).first(layers[steps]).subspan(steps == 0 ? 0 : layers[steps - 1]);
    for (;; side = (side + 1) % 4) {  // Straight on is tried first, which keeps turns few.
      if (!may_enter(tile, side)) continue;
      const u32 from = level_.grid.neighbour(tile, side);
      const auto holds = [&, y = from / width, x = from % width](const Search::Kernel::Front& front) {
        return last_->kernel.holds(front, y, x);
      };
      if (std::ranges::none_of(layer, holds)) continue;
      tile = from;
      break;
    }
  }
  return way;
}

bool BlockWave::entered(u32 tile) const {
  return last_ != nullptr && last_->kernel.has_seen(tile / level_.grid.width, tile % level_.grid.width) &&
         (level_.codes[tile] <= code::start || !std::ranges::binary_search(last_->refused, tile));
}

u32 BlockWave::entered_count() const {
  u32 count = last_->halted;
  for (const Search::Kernel::Front& front : last_->trail) count += front.tiles.count();
  return count;
}

size_t BlockWave::effort() const { return last_->trail.size(); }

}  // namespace softlock::detail
