// A matrix of bits that can be moved by one row or one column: a quarter of a block of wave.hpp.
#pragma once

#include "kernels/cpu/simd.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Each row is one lane of a vector, and rows of 8 bits are the bytes of a word. Row `y` lies in part
/// `y % part_count`, so that a move north or south shifts the lanes of only one part.
template <class Row>
struct Quarter {
  static constexpr bool is_word = sizeof(Row) == 1;
  using Part = std::conditional_t<is_word, u64, Vector<Row>>;

  static constexpr u32 width = 8 * sizeof(Row);
  static constexpr u32 lanes = sizeof(Part) / sizeof(Row);
  static constexpr u32 part_count = (width + lanes - 1) / lanes;
  static constexpr u32 height = lanes * part_count;

  Part parts[part_count];

  /// `make(i)` gives each part.
  template <class Make>
  SOFTLOCK_INLINE static Quarter of(Make make) {
    return [&]<u32... I>(std::integer_sequence<u32, I...>) SOFTLOCK_LAMBDA { return Quarter{{make(I)...}}; }
    (std::make_integer_sequence<u32, part_count>{});
  }

  SOFTLOCK_INLINE Quarter operator|(const Quarter& other) const {
    return of([&](u32 i) SOFTLOCK_LAMBDA { return parts[i] | other.parts[i]; });
  }
  SOFTLOCK_INLINE Quarter operator&(const Quarter& other) const {
    return of([&](u32 i) SOFTLOCK_LAMBDA { return parts[i] & other.parts[i]; });
  }
  SOFTLOCK_INLINE Quarter operator-(const Quarter& other) const {
    return of([&](u32 i) SOFTLOCK_LAMBDA { return parts[i] & ~other.parts[i]; });
  }

  [[nodiscard]] SOFTLOCK_INLINE Quarter east(int by = 1) const {
    return of([&](u32 i) SOFTLOCK_LAMBDA {
      if constexpr (is_word) return parts[i] << by & each_byte(static_cast<u8>(255 << by));
      return parts[i] << by;
    });
  }
  [[nodiscard]] SOFTLOCK_INLINE Quarter west(int by = 1) const {
    return of([&](u32 i) SOFTLOCK_LAMBDA {
      if constexpr (is_word) return parts[i] >> by & each_byte(static_cast<u8>(255 >> by));
      return parts[i] >> by;
    });
  }
  [[nodiscard]] SOFTLOCK_INLINE Quarter south() const {
    return of([&](u32 i) SOFTLOCK_LAMBDA { return i == 0 ? moved<1>(parts[part_count - 1]) : parts[i - 1]; });
  }
  [[nodiscard]] SOFTLOCK_INLINE Quarter north() const {
    return of([&](u32 i)
                  SOFTLOCK_LAMBDA { return i + 1 == part_count ? moved<-1>(parts[0]) : parts[i + 1]; });
  }

  [[nodiscard]] SOFTLOCK_INLINE bool any() const {
    Part all = parts[0];
    SOFTLOCK_UNROLL
    for (u32 i = 1; i < part_count; ++i) all |= parts[i];
    if constexpr (is_word) {
      return all != 0;
    } else {
      return any_bit(load_as<Shorts>(&all));
    }
  }

  [[nodiscard]] SOFTLOCK_INLINE u32 row(u32 y) const { return load_as<Row>(bytes() + slot(y) * sizeof(Row)); }

  /// Flips the bits of a row that `bits` has.
  SOFTLOCK_INLINE void flip(u32 y, u32 bits) {
    if constexpr (is_word) {
      parts[0] ^= u64{bits} << 8 * y;
    } else {
      store_as(reinterpret_cast<u8*>(parts) + slot(y) * sizeof(Row), static_cast<Row>(row(y) ^ bits));
    }
  }

  /// Has some bits in one row, and none elsewhere.
  SOFTLOCK_INLINE static Quarter only(u32 y, u32 bits) {
    if constexpr (is_word) {
      return {{u64{bits} << 8 * y}};
    } else {
      const Part rows = ascending<Row>() * static_cast<Row>(part_count);
      return of([&](u32 i) SOFTLOCK_LAMBDA {
        return reinterpret_cast<Part>(rows == static_cast<Row>(y - i)) & static_cast<Row>(bits);
      });
    }
  }

  [[nodiscard]] SOFTLOCK_INLINE u32 count() const {
    u32 total = 0;
    for (u32 word = 0; word < word_count; ++word) total += count_bits(load_as<u64>(bytes() + 8 * word));
    return total;
  }

  /// Calls `visit(which, y, x)` for each bit of two quarters, in an order that depends on the instruction
  /// set.
  template <class Visit>
  SOFTLOCK_INLINE static void for_each(const Quarter (&both)[2], Visit visit) {
    u64 words[2 * word_count];
    memcpy(words, both, sizeof words);
    u64 occupied = 0;
    if constexpr (is_word) {
      occupied = u64{words[0] != 0} | u64{words[1] != 0} << 1;
    } else {
      for (u32 i = 0; i < 2 * word_count; i += vector_words) occupied |= nonzero_words(words + i) << i;
    }
    for (; occupied != 0; occupied &= occupied - 1) {
      const u32 word = lowest_bit(occupied);
      u64 bits = words[word];
      do {
        const u32 index = word % word_count * 64 + lowest_bit(bits);
        visit(word / word_count, index / width % lanes * part_count + index / width / lanes, index % width);
        bits &= bits - 1;
      } while (bits != 0);
    }
  }

 private:
  static constexpr u32 word_count = part_count * sizeof(Part) / 8;

  SOFTLOCK_INLINE static u32 slot(u32 y) { return y % part_count * lanes + y / part_count; }
  [[nodiscard]] SOFTLOCK_INLINE const u8* bytes() const { return reinterpret_cast<const u8*>(parts); }

  /// Moves the lanes up or down by one.
  template <int By>
  SOFTLOCK_INLINE static Part moved(Part part) {
    if constexpr (is_word) {
      return By > 0 ? part << 8 : part >> 8;
    } else {
      return [&]<u32... I>(std::integer_sequence<u32, I...>) SOFTLOCK_LAMBDA {
        return By > 0 ? __builtin_shufflevector(Part{}, part, (lanes - 1 + I)...)
                      : __builtin_shufflevector(part, Part{}, (I + 1)...);
      }
      (Elements<Row>{});
    }
  }
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
