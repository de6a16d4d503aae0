// A set of any number of nodes that behaves like a value, without allocating.
#pragma once

#include "host/graph/set_pool.hpp"

namespace softlock::detail {
inline namespace SOFTLOCK_ISA {

class WideSet {
 public:
  /// An empty set.
  SOFTLOCK_HD explicit WideSet(SetPool& pool) : WideSet(pool, [](u32) { return u64{0}; }) {}

  /// A read-only view of words that someone else owns.
  SOFTLOCK_INLINE WideSet(SetPool& pool, u64* words) : words_(pool, words) {}

  SOFTLOCK_HD WideSet(const WideSet& other)
      : WideSet(other.words_.pool(), [&](u32 i) { return other.words_[i]; }) {}
  ~WideSet() = default;

  // Assigning a set to itself copies each word onto itself.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,cert-oop54-cpp)
  SOFTLOCK_HD WideSet& operator=(const WideSet& other) {
    fill([&](u32 i) { return other.words_[i]; });
    return *this;
  }

  SOFTLOCK_HD explicit operator bool() const {
    SOFTLOCK_ROLLED
    for (u32 i = 0; i < size(); ++i) {
      if (words_[i] != 0) return true;
    }
    return false;
  }

  [[nodiscard]] SOFTLOCK_INLINE bool has(u32 node) const { return (words_[node / 64] >> node % 64 & 1) != 0; }
  SOFTLOCK_INLINE void add(u32 node) { words_[node / 64] |= bit(node % 64); }
  SOFTLOCK_INLINE void add_if(bool condition, const WideSet& other) {
    if (condition) *this |= other;
  }
  SOFTLOCK_INLINE void remove(u32 node) { words_[node / 64] &= ~bit(node % 64); }

  [[nodiscard]] SOFTLOCK_HD u32 first() const {
    u32 i = 0;
    while (words_[i] == 0) ++i;
    return i * 64 + lowest_bit(words_[i]);
  }

  [[nodiscard]] SOFTLOCK_HD u32 count() const {
    u32 total = 0;
    SOFTLOCK_ROLLED
    for (u32 i = 0; i < size(); ++i) total += count_bits(words_[i]);
    return total;
  }

  [[nodiscard]] SOFTLOCK_HD u64 hash() const {
    u64 mixed = 0;
    SOFTLOCK_ROLLED
    for (u32 i = 0; i < size(); ++i) mixed = scramble(mixed ^ words_[i]);
    return mixed;
  }

  template <class Visit>
  SOFTLOCK_INLINE void for_each(Visit visit) const {
    SOFTLOCK_ROLLED
    for (u32 i = 0; i < size(); ++i) {
      for (u64 rest = words_[i]; rest != 0; rest &= rest - 1) visit(i * 64 + lowest_bit(rest));
    }
  }

  SOFTLOCK_HD WideSet operator|(const WideSet& other) const {
    return {words_.pool(), [&](u32 i) { return words_[i] | other.words_[i]; }};
  }
  SOFTLOCK_HD WideSet operator&(const WideSet& other) const {
    return {words_.pool(), [&](u32 i) { return words_[i] & other.words_[i]; }};
  }
  SOFTLOCK_HD WideSet operator-(const WideSet& other) const {
    return {words_.pool(), [&](u32 i) { return words_[i] & ~other.words_[i]; }};
  }
  SOFTLOCK_HD void operator|=(const WideSet& other) {
    fill([&](u32 i) { return words_[i] | other.words_[i]; });
  }
  SOFTLOCK_HD void operator-=(const WideSet& other) {
    fill([&](u32 i) { return words_[i] & ~other.words_[i]; });
  }

  [[nodiscard]] SOFTLOCK_INLINE u32 size() const { return words_.pool().words(); }
  [[nodiscard]] SOFTLOCK_INLINE u64& word(u32 i) { return words_[i]; }
  [[nodiscard]] SOFTLOCK_INLINE u64 word(u32 i) const { return words_[i]; }

 private:
  template <class WordAt>
  SOFTLOCK_INLINE WideSet(SetPool& pool, WordAt word_at) : words_(pool) {
    fill(word_at);
  }

  template <class WordAt>
  SOFTLOCK_INLINE void fill(WordAt word_at) {
    SOFTLOCK_ROLLED
    for (u32 i = 0, words = size(); i < words; ++i) words_[i] = word_at(i);
  }

  SetWords words_;
};

}  // namespace SOFTLOCK_ISA
}  // namespace softlock::detail
