// Takes from a group's sites the tiles that are labelled as floor although they do more: ice, and *marks*,
// which are stairs, arrivals and switches.
#pragma once

#include "kernels/cpu/bit_list.hpp"
#include "kernels/cpu/pack.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

struct Marked {
  Indices marks = {nullptr, 0};  ///< Tiles of the staged levels.
  const u64* ice = nullptr;      ///< A layer as in Packed, or null if the group has none.
};

/// Ice and switches are taken only on a square grid that does not wrap. Elsewhere they stay sites.
class MarkFinder {
 public:
  SOFTLOCK_INLINE explicit MarkFinder(const CompiledLegend& legend) : legend_(legend) {}

  /// Moves those tiles from `packed.sites` to `packed.open`.
  SOFTLOCK_OUTLINE Marked take(StripLayout layout, const Staged& staged, const Packed& packed,
                               Scratch& scratch) {
    if (staged.meaning != meaning_) learn(*staged.meaning);
    u64* const __restrict ice = scratch.ice.reserve<u64>(packed.words + spare_words);
    u64* const __restrict marks = scratch.marks.reserve<u64>(packed.words + 64);
    const u32 tiles = layout.levels * layout.area();
    const Packed both = {ice, marks, packed.words};
    uses_high_ ? find<true>(staged, tiles, both) : find<false>(staged, tiles, both);
    u64* const __restrict open = packed.open;
    u64* const __restrict sites = packed.sites;
    u64 any_ice = 0;
    for (size_t word = 0, end = packed.words; word < end; ++word) {
      const u64 taken = (ice[word] | marks[word]) & sites[word];
      any_ice |= ice[word] & taken;
      open[word] |= taken;
      sites[word] ^= taken;
    }
    return {list_bits(marks, packed.words, scratch.mark_list), any_ice != 0 ? ice : nullptr};
  }

 private:
  void learn(const ByteCodes& meaning) {
    meaning_ = &meaning;
    ice_ = marks_ = {};
    uses_high_ = false;
    for (u32 value = 0; value < 256; ++value) {
      if ((meaning.roles[value] & (census_link | census_places)) == 0) continue;
      const Role role = legend_.flat.tiles[meaning.codes[value]].role;
      const bool taken = role == Role::stairs || role == Role::arrival ||
                         (legend_.square_walk && (role == Role::ice || role == Role::block_switch));
      if (!taken) continue;
      ByteSet& set = role == Role::ice ? ice_ : marks_;
      u8* const half = value < 128 ? set.low : set.high;
      half[value % 16] |= 1U << value / 16 % 8;
      uses_high_ |= value >= 128;
    }
  }

  template <bool High>
  SOFTLOCK_INLINE void find(const Staged& staged, u32 tiles, const Packed& both) const {
    const Bytes column_bits = as_bytes(Vector<u64>{} + 0x8040201008040201);
    const Membership<High> ice(ice_);
    const Membership<High> marks(marks_);
    pack_words<Packing::zones_and_sites>(staged.bytes, tiles, both, [&](Bytes values) SOFTLOCK_LAMBDA {
      const Bytes column = lookup(column_bits, high_nibble(values));
      return PackedBits{ice.test(values, column), ~marks.test(values, column)};
    });
  }

  const CompiledLegend& legend_;
  const ByteCodes* meaning_ = nullptr;  ///< What the rest was learnt from.
  ByteSet ice_;
  ByteSet marks_;
  bool uses_high_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
