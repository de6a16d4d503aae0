// Lists one level's sites for the general judge, as kernels/model/sites.hpp lays down.
//
// In many virtual machines a load waits until every store before it knows its address, so the loops here do
// their loads before their stores.
#pragma once

#include "kernels/cpu/extract.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

class GateLister {
 public:
  SOFTLOCK_INLINE GateLister(StripLayout layout, Scratch& scratch) : layout_(layout), scratch_(scratch) {}

  /// The result holds until the next call.
  template <class Label>
  Sites<int> list(const Site<Label>* sites, u32 count) const {
    Gate<int>* const gates = scratch_.gates.reserve<Gate<int>>(count);
    u32* const numbers = scratch_.numbers.reserve<u32>(size_t{4} * count + 1);
    const u32 zones = number_zones(sites, count, numbers, gates);
    return {gates, count, zones, layout_.area(), join(sites, count, numbers, gates)};
  }

 private:
  /// Returns how many there are. Mention `4 * i + side + 1` is that side of site `i`.
  template <class Label>
  SOFTLOCK_INLINE u32 number_zones(const Site<Label>* sites, size_t count, u32* numbers,
                                   Gate<int>* gates) const {
    // Each label gets its first mention: the one that is written last.
    u32* const mentions =
        scratch_.mentions.reserve<u32>(greater(layout_.label_count(), 4 * static_cast<u32>(count) + 1));
    for (size_t i = count; i != 0; --i) {
      const Label* const sides = sites[i - 1].side;
      const size_t labels[4] = {sides[3], sides[2], sides[1], sides[0]};
      SOFTLOCK_UNROLL
      for (size_t back = 0; back < 4; ++back) mentions[labels[back]] = static_cast<u32>(4 * i - back);
    }
    // Each mention then gets the next zone's number, which stands if it is a first one.
    mentions[0] = numbers[0] = 0;
    u32 next_zone = 1;
    for (size_t i = 0; i < count; ++i) {
      SOFTLOCK_UNROLL
      for (size_t side = 0; side < 4; ++side) {
        const size_t first = mentions[sites[i].side[side]];
        numbers[4 * i + side + 1] = next_zone;
        next_zone += first == 4 * i + side + 1 ? 1 : 0;
        gates[i].side[side] = static_cast<int>(numbers[first]);
        keep_loop();
      }
      gates[i].code = static_cast<TileCode>(sites[i].code);
    }
    return next_zone - 1;
  }

  /// Gives gates that touch each other's places, and returns whether any do. `north` is scratch.
  template <class Label>
  SOFTLOCK_INLINE bool join(const Site<Label>* sites, size_t count, u32* north, Gate<int>* gates) const {
    constexpr u32 row = 1U << 16;
    const auto place = [&](size_t i) SOFTLOCK_LAMBDA { return load_as<u32>(&sites[i].x); };
    u32* const last_in_column = scratch_.columns.reserve<u32>(layout_.width);
    bool touching = false;
    for (size_t first = 0; first < count; first += 64) {
      u64 below = 0;
      u64 after = 0;
      for (size_t i = first, end = lesser(count, first + 64); i < end; ++i) {
        u32& last = last_in_column[sites[i].x];
        north[i] = lesser<u32>(last, i);  // It may be left from another level.
        last = static_cast<u32>(i);
        below |= u64{place(north[i]) + row == place(i)} << i % 64;
        after |= u64{place(i - (i != 0 ? 1 : 0)) + 1 == place(i)} << i % 64;
      }
      touching |= (below | after) != 0;
      for (; below != 0; below &= below - 1) {
        const size_t i = first + lowest_bit(below);
        gates[i].side[0] = ~static_cast<int>(north[i]);
        gates[north[i]].side[2] = ~static_cast<int>(i);
      }
      for (; after != 0; after &= after - 1) {
        const size_t i = first + lowest_bit(after);
        gates[i].side[3] = ~static_cast<int>(i - 1);
        gates[i - 1].side[1] = ~static_cast<int>(i);
      }
    }
    return touching;
  }

  StripLayout layout_;
  Scratch& scratch_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
