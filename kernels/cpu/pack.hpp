// Packs tiles into bitboards, as one stream of bits whatever the levels' shape.
#pragma once

#include "kernels/cpu/canvas.hpp"
#include "kernels/cpu/stage.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Tests bytes for membership of a ByteSet. Without `High`, the set's values from 128 up are taken as absent.
template <bool High>
class Membership {
 public:
  SOFTLOCK_INLINE explicit Membership(const ByteSet& set)
      : low_(repeat_lane(set.low)), high_(repeat_lane(set.high)) {}

  /// `column` has bit `tile / 16 % 8` in each byte.
  [[nodiscard]] SOFTLOCK_INLINE u64 test(Bytes tiles, Bytes column) const {
    Bytes row = lookup(low_, nibble_index(tiles));
    if constexpr (High) row = row | lookup(high_, nibble_index(tiles ^ repeat_byte(128)));
    return has_bit(row, column);
  }

 private:
  Bytes low_;
  Bytes high_;
};

/// Bit `i` of a layer is tile `i` of the staged levels.
struct Packed {
  u64* open;   ///< Zone floor: plain floor, keys and starts.
  u64* sites;  ///< All but plain wall and plain floor.
  u32 words;
};

template <bool High, bool WithSites>
SOFTLOCK_INLINE void pack_words(const Staged& staged, u32 tiles, const Packed& packed) {
  static constexpr u8 columns[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  const Bytes column_bits = repeat_lane(columns);
  const Membership<High> open(staged.meaning->open);
  const Membership<High> plain(staged.meaning->plain);
  u64* const open_words = packed.open;
  u64* const site_words = packed.sites;
  const auto pack_word = [&](const u8* from, u32 word) __attribute__((always_inline)) {
    u64 open_bits = 0;
    u64 plain_bits = 0;
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < 64; i += vector_bytes) {
      const Bytes values = load_bytes(from + i);
      const Bytes column = lookup(column_bits, high_nibble(values));
      open_bits |= open.test(values, column) << i;
      if constexpr (WithSites) plain_bits |= plain.test(values, column) << i;
    }
    open_words[word] = open_bits;
    if constexpr (WithSites) site_words[word] = ~plain_bits;
  };
  const u8* const bytes = staged.bytes;
  const u32 whole = tiles / 64;
  for (u32 word = 0; word < whole; ++word) pack_word(bytes + size_t{word} * 64, word);
  if (const u32 rest = tiles % 64; rest != 0) {
    u8 last[64] = {};
    __builtin_memcpy(last, bytes + size_t{whole} * 64, rest);
    pack_word(last, whole);
    site_words[whole] &= low_bits(rest);
  }
}

template <bool WithSites>
Packed pack(Canvas canvas, const Staged& staged, Scratch& scratch) {
  const u32 tiles = canvas.levels * canvas.area();
  const auto words = static_cast<u32>(ceil_div(tiles, 64));
  const Packed packed = {scratch.open.reserve<u64>(words + spare_words(canvas)),
                         scratch.sites.reserve<u64>(words + 64), words};
  if (staged.meaning->uses_high) {
    pack_words<true, WithSites>(staged, tiles, packed);
  } else {
    pack_words<false, WithSites>(staged, tiles, packed);
  }
  return packed;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
