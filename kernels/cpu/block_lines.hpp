// The tiles of one colour in a square block, as the lines of checkered.hpp.
#pragma once

#include "kernels/cpu/checkered.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// A `Row` has a bit for each column, and each line is one lane of a vector. That of pair `p` lies in part
/// `p % part_count`, so that a step moves the lanes of only two parts.
template <class Row>
struct BlockLines {
  static constexpr u32 side = 8 * sizeof(Row);
  static constexpr u32 pairs = side / 2;
  static constexpr u32 part_count = (pairs * sizeof(Row) + vector_bytes - 1) / vector_bytes;
  static constexpr u32 lanes = pairs / part_count;
  using Part = typename VectorType<Row, lanes * sizeof(Row)>::Type;

  Part parts[part_count];

  BlockLines() = default;
  BlockLines(const BlockLines&) = default;
  ~BlockLines() = default;

  /// GCC would copy 16 bytes at a time, which stalls the next load of a whole part.
  SOFTLOCK_INLINE BlockLines& operator=(BlockLines other) {
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < part_count; ++i) parts[i] = other.parts[i];
    return *this;
  }

  /// `make(i)` gives each part.
  template <class Make>
  SOFTLOCK_INLINE static BlockLines of(Make make) {
    BlockLines made;
    [&]<u32... I>(std::integer_sequence<u32, I...>) SOFTLOCK_LAMBDA { ((made.parts[I] = make(I)), ...); }
    (std::make_integer_sequence<u32, part_count>{});
    return made;
  }

  SOFTLOCK_INLINE BlockLines operator|(const BlockLines& other) const {
    return of([&](u32 i) SOFTLOCK_LAMBDA { return parts[i] | other.parts[i]; });
  }
  SOFTLOCK_INLINE BlockLines operator&(const BlockLines& other) const {
    return of([&](u32 i) SOFTLOCK_LAMBDA { return parts[i] & other.parts[i]; });
  }
  SOFTLOCK_INLINE BlockLines operator-(const BlockLines& other) const {
    return of([&](u32 i) SOFTLOCK_LAMBDA { return parts[i] & ~other.parts[i]; });
  }

  /// The last column, as the first of the block to the east. And the other way about.
  [[nodiscard]] SOFTLOCK_INLINE BlockLines east_edge() const {
    return of([&](u32 i) SOFTLOCK_LAMBDA { return parts[i] >> (side - 1); });
  }
  [[nodiscard]] SOFTLOCK_INLINE BlockLines west_edge() const {
    return of([&](u32 i) SOFTLOCK_LAMBDA { return parts[i] << (side - 1); });
  }

  /// The tiles of the block that are one step away, and have `colour`. `allowed` is by Entry.
  template <bool Directed>
  [[nodiscard]] SOFTLOCK_INLINE BlockLines step(u32 colour, const BlockLines* allowed) const {
    const Part upper = Part{} + upper_columns<Row>(colour);
    return of([&](u32 i) SOFTLOCK_LAMBDA {
      const Part above = i == 0 ? moved<1>(parts[part_count - 1]) : parts[i - 1];
      const Part below = i + 1 == part_count ? moved<-1>(parts[0]) : parts[i + 1];
      return step_onto<Directed>(above, parts[i], below, upper,
                                 [&](Entry entry) SOFTLOCK_LAMBDA { return allowed[entry].parts[i]; });
    });
  }

  /// The union of the parts, which is enough to tell whether there is a tile.
  [[nodiscard]] SOFTLOCK_INLINE Part folded() const {
    Part all = parts[0];
    SOFTLOCK_UNROLL
    for (u32 i = 1; i < part_count; ++i) all |= parts[i];
    return all;
  }
  SOFTLOCK_INLINE static bool any(Part part) {
    if constexpr (sizeof part == vector_bytes) {
      return any_bit(load_as<Shorts>(&part));
    } else {
      const auto words = reinterpret_cast<typename VectorType<u64, sizeof part>::Type>(part);
      return (words[0] | words[1]) != 0;
    }
  }
  [[nodiscard]] SOFTLOCK_INLINE bool any() const { return any(folded()); }

  [[nodiscard]] SOFTLOCK_INLINE Row line(u32 pair) const { return load_as<Row>(bytes() + place(pair)); }
  SOFTLOCK_INLINE void set_line(u32 pair, Row bits) {
    store_as(reinterpret_cast<u8*>(parts) + place(pair), bits);
  }

  /// Has some bits in one line, and none elsewhere.
  SOFTLOCK_INLINE static BlockLines only_line(u32 pair, Row bits) {
    const Part firsts = []<u32... I>(std::integer_sequence<u32, I...>) SOFTLOCK_LAMBDA {
      return Part{I * part_count...};
    }
    (std::make_integer_sequence<u32, lanes>{});
    return of([&](u32 i) SOFTLOCK_LAMBDA {
      return reinterpret_cast<Part>(firsts == static_cast<Row>(pair - i)) & bits;
    });
  }

  // These take a tile's position in the level.
  [[nodiscard]] SOFTLOCK_INLINE bool has(u32 y, u32 x) const {
    return (line(y % side / 2) >> x % side & 1) != 0;
  }
  SOFTLOCK_INLINE void flip(u32 y, u32 x, bool really = true) {
    set_line(y % side / 2, static_cast<Row>(line(y % side / 2) ^ u64{really} << x % side));
  }
  SOFTLOCK_INLINE static BlockLines only(u32 y, u32 x) {
    return only_line(y % side / 2, static_cast<Row>(bit(x % side)));
  }

  [[nodiscard]] SOFTLOCK_INLINE u32 count() const {
    u32 total = 0;
    for (u32 word = 0; word < word_count; ++word) total += count_bits(load_as<u64>(bytes() + 8 * word));
    return total;
  }

  /// Calls `visit(y, x)` with each tile's position in the block, in an order that depends on the instruction
  /// set.
  template <class Visit>
  SOFTLOCK_INLINE void for_each(u32 colour, Visit visit) const {
    u64 words[word_count];
    memcpy(words, parts, sizeof words);
    u64 occupied = 0;
    if constexpr (word_count == 2) {
      occupied = u64{words[0] != 0} | u64{words[1] != 0} << 1;
    } else {
      for (u32 i = 0; i < word_count; i += vector_words) occupied |= nonzero_words(words + i) << i;
    }
    for (; occupied != 0; occupied &= occupied - 1) {
      const u32 word = lowest_bit(occupied);
      u64 bits = words[word];
      do {
        const u32 index = word * 64 + lowest_bit(bits);
        const u32 pair = index / side % lanes * part_count + index / side / lanes;
        visit(line_of(2 * pair + colour, index), index % side);
        bits &= bits - 1;
      } while (bits != 0);
    }
  }

 private:
  static constexpr u32 word_count = pairs * sizeof(Row) / 8;

  SOFTLOCK_INLINE static size_t place(u32 pair) {
    return (pair % part_count * lanes + pair / part_count) * sizeof(Row);
  }
  [[nodiscard]] SOFTLOCK_INLINE const u8* bytes() const { return reinterpret_cast<const u8*>(parts); }

  /// Moves the lanes up or down by one.
  template <int By>
  SOFTLOCK_INLINE static Part moved(Part part) {
    return [&]<u32... I>(std::integer_sequence<u32, I...>) SOFTLOCK_LAMBDA {
      return By > 0 ? __builtin_shufflevector(Part{}, part, (lanes - 1 + I)...)
                    : __builtin_shufflevector(part, Part{}, (I + 1)...);
    }
    (std::make_integer_sequence<u32, lanes>{});
  }
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
