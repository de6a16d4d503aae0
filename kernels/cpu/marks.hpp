// Packs a group, and keeps from its sites the tiles that are labelled as floor although they do more: ice,
// and *marks*, which are stairs, arrivals and switches.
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

  /// As pack() with Packing::cut_at_sites, but those tiles are in `open` and not among the sites.
  SOFTLOCK_OUTLINE Packed pack(StripLayout layout, const Staged& staged, Scratch& scratch, Marked& marked) {
    if (staged.meaning != meaning_) learn(*staged.meaning);
    const u32 tiles = layout.levels * layout.area();
    const Packed packed = reserve_layers(tiles, scratch);
    u64* const ice = scratch.ice.reserve<u64>(packed.words + spare_words);
    u64* const marks = scratch.marks.reserve<u64>(packed.words + 64);
    uses_high_ ? find<true>(staged, tiles, packed, ice, marks)
               : find<false>(staged, tiles, packed, ice, marks);
    const u64 last = low_bits(tiles - (packed.words - 1) * 64);
    ice[packed.words - 1] &= last;
    marks[packed.words - 1] &= last;
    u64 any_ice = 0;
    for (size_t word = 0, end = packed.words; word < end; ++word) any_ice |= ice[word];
    marked = {list_bits(marks, packed.words, scratch.mark_list), any_ice != 0 ? ice : nullptr};
    return packed;
  }

 private:
  void learn(const ByteCodes& meaning) {
    meaning_ = &meaning;
    ice_ = marks_ = floor_ = {};
    plain_ = meaning.plain;
    uses_high_ = meaning.uses_high;
    for (u32 i = 0; i < 16; ++i) {
      floor_.low[i] = meaning.open.low[i] & plain_.low[i];
      floor_.high[i] = meaning.open.high[i] & plain_.high[i];
    }
    for (u32 value = 0; value < 256; ++value) {
      if ((meaning.roles[value] & (census_link | census_places)) == 0) continue;
      const Role role = legend_.flat.tiles[meaning.codes[value]].role;
      const bool taken = role == Role::stairs || role == Role::arrival ||
                         (legend_.square_walk && (role == Role::ice || role == Role::block_switch));
      if (!taken) continue;
      ByteSet* const sets[] = {role == Role::ice ? &ice_ : &marks_, &floor_, &plain_};
      for (ByteSet* const set : sets) {
        u8* const half = value < 128 ? set->low : set->high;
        half[value % 16] |= 1U << value / 16 % 8;
      }
      uses_high_ |= value >= 128;
    }
  }

  template <bool High>
  SOFTLOCK_INLINE void find(const Staged& staged, u32 tiles, const Packed& packed, u64* ice_layer,
                            u64* mark_layer) const {
    const Bytes column_bits = as_bytes(Vector<u64>{} + 0x8040201008040201);
    const Membership<High> floor(floor_);
    const Membership<High> plain(plain_);
    const Membership<High> ice(ice_);
    const Membership<High> marks(marks_);
    size_t done = 0;
    pack_words<Packing::zones_and_sites>(staged.bytes, tiles, packed, [&](Bytes values) SOFTLOCK_LAMBDA {
      const Bytes column = lookup(column_bits, high_nibble(values));
      store_as(reinterpret_cast<u8*>(ice_layer) + done, static_cast<VectorBits>(ice.test(values, column)));
      store_as(reinterpret_cast<u8*>(mark_layer) + done, static_cast<VectorBits>(marks.test(values, column)));
      done += sizeof(VectorBits);
      return PackedBits{floor.test(values, column), plain.test(values, column)};
    });
  }

  const CompiledLegend& legend_;
  const ByteCodes* meaning_ = nullptr;  ///< What the rest was learnt from.
  ByteSet floor_;
  ByteSet plain_;
  ByteSet ice_;
  ByteSet marks_;
  bool uses_high_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
