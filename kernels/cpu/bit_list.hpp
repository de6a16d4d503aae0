// Turns sparse bitboards into lists of bit indices, with few branches that depend on the bits.
#pragma once

#include "kernels/cpu/buffer.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

struct Indices {
  u32* values;
  u32 count;
};

/// Collects the words that are not empty, then lists their bits.
class BitList {
 public:
  SOFTLOCK_INLINE BitList(BitListScratch& scratch, size_t most_words)
      : scratch_(scratch), words_(scratch.words.reserve<Word>(most_words + 1)), end_(words_) {}

  /// Adds words that hold the bits from `first` on.
  SOFTLOCK_INLINE void add(const u64* words, u32 count, u32 first) {
    Word* end = end_;
    SOFTLOCK_UNROLL
    for (u32 i = 0; i < count; ++i) {
      const u64 bits = words[i];
      *end = {bits, first + 64 * i};
      end += bits != 0 ? 1 : 0;
    }
    end_ = end;
  }

  /// The indices, in the order that they were added. The list may be read 16 places past its end.
  SOFTLOCK_INLINE Indices list() const {
    const auto words = static_cast<u32>(end_ - words_);
    u32* values = scratch_.indices.reserve<u32>(size_t{words} * 64 + 16);
    // A word's first few bits are written whether it has them or not. The last list says how many are likely.
    const u32 burst = scratch_.burst;
    const u32 count = burst == 2 ? write<2>(values) : burst == 4 ? write<4>(values) : write<7>(values);
    scratch_.burst = 10 * count <= 13 * words ? 2 : 10 * count <= 26 * words ? 4 : 7;
    return {values, count};
  }

 private:
  struct Word {
    u64 bits;
    u32 first;
  };

  template <u32 Burst>
  SOFTLOCK_INLINE u32 write(u32* values) const {
    u32* next = values;
    for (const Word *word = words_, *end = end_; word != end; ++word) {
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
    return static_cast<u32>(next - values);
  }

  BitListScratch& scratch_;
  Word* words_;
  Word* end_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
