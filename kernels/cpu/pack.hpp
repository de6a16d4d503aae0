// Packs tiles into bitboards, as one stream of bits whatever the levels' shape.
#pragma once

#include "kernels/cpu/stage.hpp"
#include "kernels/cpu/strip_layout.hpp"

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

/// What is packed.
enum class Packing : u8 {
  zones,  ///< Only `open`.
  zones_and_sites,
  cut_at_sites,  ///< Both, with no site in `open`.
};

/// Bit `i` of a layer is tile `i` of the staged levels.
struct Packed {
  u64* open;   ///< Zone floor: plain floor, keys and starts.
  u64* sites;  ///< All but plain wall and plain floor.
  u32 words;
};

SOFTLOCK_INLINE Packed reserve_layers(u32 tiles, Scratch& scratch) {
  const auto words = static_cast<u32>(ceil_div(tiles, 64));
  return {scratch.open.reserve<u64>(words + spare_words), scratch.sites.reserve<u64>(words + 64), words};
}

/// A bit for each byte of a vector.
using VectorBits =
    std::conditional_t<vector_bytes == 64, u64, std::conditional_t<vector_bytes == 32, u32, u16>>;

/// A vector's worth of each layer.
struct PackedBits {
  u64 open;
  u64 plain;
};

/// `classify(values)` gives the PackedBits of a vector of tiles.
template <Packing Mode, class Classify>
SOFTLOCK_INLINE void pack_words(const u8* bytes, u32 tiles, const Packed& packed, Classify classify) {
  u8* const open = reinterpret_cast<u8*>(packed.open);
  u8* const sites = reinterpret_cast<u8*>(packed.sites);
  const auto pack_word = [&](const u8* from, size_t word) SOFTLOCK_LAMBDA {
    SOFTLOCK_UNROLL
    for (size_t i = 0; i < 64; i += vector_bytes) {
      const PackedBits bits = classify(load_bytes(from + i));
      store_as(open + 8 * word + i / 8,
               static_cast<VectorBits>(Mode == Packing::cut_at_sites ? bits.open & bits.plain : bits.open));
      if constexpr (Mode != Packing::zones)
        store_as(sites + 8 * word + i / 8, static_cast<VectorBits>(~bits.plain));
      keep_memory();
    }
  };
  const size_t whole = tiles / 64;
  for (size_t word = 0; word < whole; ++word) {
    prefetch(bytes + word * 64, 128 * cache_line);
    pack_word(bytes + word * 64, word);
  }
  if (const u32 rest = tiles % 64; rest != 0) {
    u8 last[64] = {};
    __builtin_memcpy(last, bytes + whole * 64, rest);
    pack_word(last, whole);
    packed.sites[whole] &= low_bits(rest);
  }
}

template <bool High, Packing Mode>
SOFTLOCK_INLINE void pack_any_values(const Staged& staged, u32 tiles, const Packed& packed) {
  static constexpr u8 columns[16] = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  const Bytes column_bits = repeat_lane(columns);
  const Membership<High> open(staged.meaning->open);
  const Membership<High> plain(staged.meaning->plain);
  pack_words<Mode>(staged.bytes, tiles, packed, [&](Bytes values) SOFTLOCK_LAMBDA {
    const Bytes column = lookup(column_bits, high_nibble(values));
    return PackedBits{open.test(values, column), Mode == Packing::zones ? 0 : plain.test(values, column)};
  });
}

template <Packing Mode>
Packed pack(StripLayout layout, const Staged& staged, Scratch& scratch) {
  const u32 tiles = layout.levels * layout.area();
  const Packed packed = reserve_layers(tiles, scratch);
  const ByteCodes& meaning = *staged.meaning;
  if (Mode == Packing::cut_at_sites && meaning.has_nibble_tables) {
    const Bytes floors = repeat_lane(meaning.floor_by_nibble);
    const Bytes walls = repeat_lane(meaning.wall_by_nibble);
    pack_words<Packing::zones_and_sites>(staged.bytes, tiles, packed, [&](Bytes values) SOFTLOCK_LAMBDA {
      const u64 floor = equal_bytes(lookup(floors, nibble_index(values)), values);
      return PackedBits{floor, floor | equal_bytes(lookup(walls, nibble_index(values)), values)};
    });
  } else if (meaning.uses_high) {
    pack_any_values<true, Mode>(staged, tiles, packed);
  } else {
    pack_any_values<false, Mode>(staged, tiles, packed);
  }
  return packed;
}

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
