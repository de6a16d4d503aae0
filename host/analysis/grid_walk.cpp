#include "host/analysis/grid_walk.hpp"

#include <algorithm>

namespace softlock::detail {

void GridWalk::load(const Grid& grid, const PackedLevels& levels, u32 level) {
  if (grid != grid_) {
    grid_ = grid;
    // A row is the first, the last, odd or even, and so is a column. That settles where the neighbours are.
    const auto kind = [](u32 at, u32 size) { return at == 0 ? 2 : at + 1 == size ? 3 : at % 2; };
    patterns_.assign(16, {});
    pattern_of_.resize(grid.area());
    for (u32 y = 0, tile = 0; y < grid.height; ++y) {
      for (u32 x = 0; x < grid.width; ++x, ++tile) {
        pattern_of_[tile] = static_cast<u8>(4 * kind(y, grid.height) + kind(x, grid.width));
        std::vector<int>& pattern = patterns_[pattern_of_[tile]];
        if (!pattern.empty()) continue;
        for_each_bit(grid.directions(), [&](u32 direction) {
          const u32 next = grid.neighbour(y, x, direction);
          pattern.push_back(next == no_tile ? 0 : static_cast<int>(next - tile));
        });
      }
    }
    steps_.resize(grid.area());
    queue_.resize(grid.area() + 1);
  }
  for (size_t tile = 0, at = size_t{level} * grid.area(); tile < steps_.size(); ++tile, ++at)
    steps_[tile] = solid + static_cast<std::int32_t>(levels.walkable[at / 64] >> at % 64 & 1);
  queued_ = 0;
}

void GridWalk::seed(u32 tile) {
  steps_[tile] = 0;
  queue_[queued_++] = tile;
}

std::span<const u32> GridWalk::spread() {
  u32* end = queue_.data() + queued_;
  std::int32_t* const steps = steps_.data();
  for (const u32* here = queue_.data(); here != end; ++here) {
    const u32 tile = *here;
    const std::int32_t gain = steps[tile] + 1 - unseen;
    for (const int offset : patterns_[pattern_of_[tile]]) {
      const u32 next = tile + static_cast<u32>(offset);
      const int is_new = steps[next] == unseen ? 1 : 0;
      steps[next] += gain & -is_new;
      *end = next;
      end += is_new;
    }
  }
  queued_ = static_cast<size_t>(end - queue_.data());
  return {queue_.data(), queued_};
}

std::span<const u32> GridWalk::spread_again(u32 tile) {
  for (size_t i = 0; i < queued_; ++i) steps_[queue_[i]] = unseen;
  queued_ = 0;
  seed(tile);
  return spread();
}

template <class Visit>
void GridWalk::for_each_region(Visit visit) {
  for (u32 tile = 0; tile < steps_.size(); ++tile) {
    if (steps_[tile] != unseen) continue;
    queued_ = 0;
    seed(tile);
    visit(spread());
  }
}

u32 GridWalk::count_regions() {
  u32 count = 0;
  for_each_region([&](auto) { ++count; });
  return count;
}

u32 GridWalk::double_sweep() {
  u32 longest = 0;
  for_each_region([&](std::span<const u32> tiles) {
    const u32 radius = steps_to(tiles.back());
    if (2 * radius <= longest) return;
    const auto rim = std::ranges::lower_bound(tiles, radius, {}, [&](u32 tile) { return steps_to(tile); });
    longest = std::max(longest, steps_to(spread_again(*std::min_element(rim, tiles.end())).back()));
  });
  return longest;
}

// A tile's *reach* is its distance to the farthest. A sweep from a tile of reach r shows that one which is d
// away has a reach of at least d and r - d, and at most r + d. Sweeps start in turn from the tile that may
// reach farthest and from the one that may be most central, until no tile can beat the best.
std::optional<u32> GridWalk::diameter(u32 budget) {
  struct Suspect {
    u32 tile;
    u32 least;
    u32 most;
  };
  constexpr u64 state_tiles = 4096;  // A sweep costs one state for every so many tiles, up to 256 states.
  std::vector<Suspect> suspects;
  u64 work = 0;
  u32 longest = 0;
  bool decided = true;
  for_each_region([&](std::span<const u32> tiles) {
    if (2 * steps_to(tiles.back()) <= longest || tiles.size() - 1 <= longest) return;
    suspects.clear();
    for (const u32 tile : tiles) suspects.push_back({tile, 0, ~u32{0}});
    for (bool outward = true; decided; outward = !outward) {
      const u32 reach = steps_to(tiles.back());
      longest = std::max(longest, reach);
      u64 best = 0;
      for (Suspect& suspect : suspects) {
        const u32 apart = steps_to(suspect.tile);
        suspect.least = std::max({suspect.least, apart, reach - apart});
        suspect.most = std::min(suspect.most, reach + apart);
      }
      // A central tile is worth a sweep even if it cannot be an end, so all stay listed.
      bool open = false;
      for (const Suspect& suspect : suspects) {
        open |= suspect.most > longest;
        const u32 merit = suspect.least == suspect.most ? 0 : outward ? suspect.most : ~suspect.least;
        best = std::max(best, u64{merit} << 32 | suspect.tile);
      }
      if (!open) break;
      work += std::min<u64>(tiles.size(), 256 * state_tiles);
      decided = work <= budget * state_tiles;
      if (decided) tiles = spread_again(static_cast<u32>(best));
    }
  });
  return decided ? std::optional(longest) : std::nullopt;
}

std::int32_t GridWalk::distance(const PackedLevels& levels, u32 level, bool first) {
  for_each_end(levels, level, first, [&](u32 tile, bool source, bool) {
    if (source) seed(tile);
  });
  spread();
  u32 nearest = ~u32{0};
  for_each_end(levels, level, first, [&](u32 tile, bool, bool target) {
    if (target) nearest = std::min(nearest, steps_to(tile));
  });
  return static_cast<std::int32_t>(nearest);
}

void GridWalk::field(const PackedLevels& levels, u32 level, std::int32_t* steps) {
  distance(levels, level, false);
  std::ranges::transform(steps_, steps, [](std::int32_t found) { return std::max(found, unseen); });
}

}  // namespace softlock::detail
