// Bitboards of any size that behave like values. Bit `i` is tile `i`.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "host/graph/places/grid.hpp"

namespace softlock::detail {

/// Lends the words of one grid's sets, which it must outlive. Each block has an empty word before and after.
class TilePool {
 public:
  explicit TilePool(u32 area) : words_(ceil_div(area, 64)) {}

  [[nodiscard]] size_t words() const { return words_; }

  u64* borrow() {
    if (free_.empty()) {
      free_.reserve(2 * blocks_.size() + 1);  // So that give_back() cannot fail.
      return blocks_.emplace_back(new u64[words_ + 2]()).get() + 1;
    }
    u64* const block = free_.back();
    free_.pop_back();
    return block;
  }

  void give_back(u64* block) noexcept { free_.push_back(block); }

 private:
  size_t words_;
  std::vector<std::unique_ptr<u64[]>> blocks_;
  std::vector<u64*> free_;
};

class TileSet {
 public:
  /// An empty set.
  explicit TileSet(TilePool& pool) : TileSet(pool, [](size_t) { return u64{0}; }) {}

  template <class WordAt>
  TileSet(TilePool& pool, WordAt word_at) : pool_(&pool), words_(pool.borrow()) {
    fill(word_at);
  }

  TileSet(const TileSet& other) : TileSet(*other.pool_, [&](size_t i) { return other[i]; }) {}
  TileSet(TileSet&& other) noexcept : pool_(other.pool_), words_(std::exchange(other.words_, nullptr)) {}
  TileSet& operator=(TileSet other) noexcept {
    std::swap(pool_, other.pool_);
    std::swap(words_, other.words_);
    return *this;
  }
  ~TileSet() {
    if (words_ != nullptr) pool_->give_back(words_);
  }

  [[nodiscard]] size_t words() const { return pool_->words(); }
  u64 operator[](size_t word) const { return words_[word]; }
  u64& operator[](size_t word) { return words_[word]; }

  [[nodiscard]] bool has(u32 tile) const { return (words_[tile / 64] >> tile % 64 & 1) != 0; }
  void add(u32 tile) { words_[tile / 64] |= bit(tile % 64); }
  void remove(u32 tile) { words_[tile / 64] &= ~bit(tile % 64); }

  explicit operator bool() const {
    u64 any = 0;
    for (size_t i = 0, end = words(); i < end; ++i) any |= words_[i];
    return any != 0;
  }

  /// Calls `visit(tile)` in rising order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (size_t i = 0, end = words(); i < end; ++i)
      for_each_bit(words_[i], [&](u32 index) { visit(static_cast<u32>(64 * i + index)); });
  }

  /// The tiles `t` for which `t + distance` is in this set. It may have bits past the last tile.
  [[nodiscard]] TileSet before(std::int64_t distance) const {
    TileSet result(*pool_);
    const auto count = static_cast<std::int64_t>(words());
    const std::int64_t skip = distance >> 6;
    const auto shift = static_cast<u32>(distance & 63);
    for (std::int64_t i = greater<std::int64_t>(0, -1 - skip), end = lesser(count, count - skip); i < end;
         ++i)
      result.words_[i] = words_[i + skip] >> shift | words_[i + skip + 1] << 1 << (63 - shift);
    return result;
  }

  void operator|=(const TileSet& other) {
    fill([&](size_t i) { return words_[i] | other[i]; });
  }
  void operator&=(const TileSet& other) {
    fill([&](size_t i) { return words_[i] & other[i]; });
  }
  void operator-=(const TileSet& other) {
    fill([&](size_t i) { return words_[i] & ~other[i]; });
  }
  friend TileSet operator|(TileSet a, const TileSet& b) {
    a |= b;
    return a;
  }
  friend TileSet operator&(TileSet a, const TileSet& b) {
    a &= b;
    return a;
  }
  friend TileSet operator-(TileSet a, const TileSet& b) {
    a -= b;
    return a;
  }

 private:
  template <class WordAt>
  void fill(WordAt word_at) {
    for (size_t i = 0, end = words(); i < end; ++i) words_[i] = word_at(i);
  }

  TilePool* pool_;
  u64* words_;
};

}  // namespace softlock::detail
