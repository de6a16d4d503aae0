// The metrics that need no player, for a level in each lane.
#pragma once

#include "kernels/cpu/lane_wave.hpp"
#include "kernels/divider.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Each function takes `count` levels from `first` on. It needs no constructor, and is too large for a stack.
template <class Row>
class LaneDistances {
  using Wave = LaneWave<Row>;
  using Bits = typename Wave::Bits;
  using Plane = typename Wave::Plane;

 public:
  /// Each round sweeps the next region of every level that has one left.
  Bits double_sweep(const PackedLevels& levels, u32 first, u32 count) {
    wave_.load(levels, first, count);
    wave_.for_each_line([&](size_t line) SOFTLOCK_LAMBDA {
      unseen_[0][line] = unseen_[1][line] = wave_.open[line] & wave_.beside(wave_.open, line);
    });
    Bits longest = Wave::repeat(0);
    while (wave_.seed_first(unseen_[0], ~Wave::repeat(0))) {
      const Bits out = wave_.sweep(unseen_[0]);
      if (!wave_.seed_first(wave_.front, where_less(longest, out + out))) continue;
      const Bits back = wave_.sweep(unseen_[1]);
      longest = blend(where_less(longest, back), back, longest);
    }
    return longest;
  }

  /// As Waves::distance.
  Bits distance(const PackedLevels& levels, u32 first, u32 count, bool between_firsts) {
    wave_.load(levels, first, count);
    wave_.clear(sources_);
    wave_.clear(targets_);
    const Divider by_width(levels.width);
    Row known[Wave::lanes] = {};
    for (u32 lane = 0; lane < count; ++lane) {
      const auto add = [&](u32 tile, bool source, bool target) SOFTLOCK_LAMBDA {
        const u32 y = by_width(tile);
        const u32 x = tile - y * levels.width;
        Plane::flip(&sources_, Plane::place(lane, line_of(y, x)), u32{source} << x);
        Plane::flip(&targets_, Plane::place(lane, line_of(y, x)), u32{target} << x);
      };
      known[lane] = for_each_end(levels, first + lane, between_firsts, add).meet ? 0 : Wave::never;
    }
    Bits steps = load_as<Bits>(known);
    for (size_t colour = 0; colour < 2; ++colour) {
      wave_.for_each_line([&](size_t line) SOFTLOCK_LAMBDA {
        wave_.front[line] = sources_[line] & Wave::repeat(line % 2 == colour ? ~0U : 0);
        unseen_[0][line] = wave_.open[line];
      });
      typename Wave::Target target = {&targets_, ~Wave::repeat(0), steps};
      wave_.template seek<false, 1>(unseen_[0], &target, steps, target.wanted);
      steps = least(steps, target.steps);
    }
    return Wave::or_none(steps);
  }

 private:
  Wave wave_;
  Plane unseen_[2];  ///< For the first sweeps, and for the second.
  Plane sources_;
  Plane targets_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
