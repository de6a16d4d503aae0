// Turns sparse bitboards into lists of bit indices, with few branches that depend on the bits.
#pragma once

#include "kernels/cpu/buffer.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

/// Collects the words that are not empty, then lists their bits.
class BitList {
 public:
  SOFTLOCK_INLINE BitList(Buffer& buffer, size_t most_words)
      : words_(buffer.reserve<Word>(most_words + 1)), end_(words_) {}

  /// Adds the word that holds the bits from `first` on.
  SOFTLOCK_INLINE void add(u64 bits, u32 first) {
    *end_ = {bits, first};
    end_ += bits != 0 ? 1 : 0;
  }

  /// Lists the indices in the order that they were added, and returns how many there are.
  SOFTLOCK_INLINE u32 list(Buffer& buffer, u32*& indices) const {
    u32 total = 0;
    for (const Word* word = words_; word != end_; ++word) total += count_bits(word->bits);
    indices = buffer.reserve<u32>(total + 8);
    // A word's first few bits are written whether it has them or not.
    const auto words = static_cast<u32>(end_ - words_);
    if (2 * total <= 3 * words) {
      write<2>(indices);
    } else if (total <= 3 * words) {
      write<4>(indices);
    } else {
      write<8>(indices);
    }
    return total;
  }

 private:
  struct Word {
    u64 bits;
    u32 first;
  };

  template <u32 Burst>
  SOFTLOCK_INLINE void write(u32* next) const {
    for (const Word* word = words_; word != end_; ++word) {
      u64 bits = word->bits;
      const u32 first = word->first;
      u32* out = next;
      next += count_bits(bits);
      do {
        SOFTLOCK_UNROLL
        for (u32 i = 0; i < Burst; ++i) {
          out[i] = first + lowest_bit_or_any(bits);
          bits &= bits - 1;
          keep_loop();
        }
        out += Burst;
      } while (bits != 0);
    }
  }

  Word* words_;
  Word* end_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
