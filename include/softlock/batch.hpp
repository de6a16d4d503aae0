#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "softlock/legend.hpp"

namespace softlock {

/// The most rows or columns that a level may have.
inline constexpr std::size_t max_side = 4096;

/// Elements are in the machine's byte order. They need no alignment.
enum class TileType : std::uint8_t { uint8, int8, uint16, int16, uint32, int32, uint64, int64 };
enum class ScoreType : std::uint8_t { float32, float16, bfloat16, float64 };

constexpr std::size_t size_of(TileType type) { return std::size_t{1} << (static_cast<unsigned>(type) / 2); }
constexpr std::size_t size_of(ScoreType type) {
  return type == ScoreType::float64 ? 8 : type == ScoreType::float32 ? 4 : 2;
}

template <class Integer>
constexpr TileType tile_type_of() {
  static_assert(std::is_integral_v<Integer> && sizeof(Integer) <= 8);
  constexpr unsigned log_size = sizeof(Integer) == 8 ? 3 : sizeof(Integer) / 2;
  return static_cast<TileType>(2 * log_size + (std::is_signed_v<Integer> ? 1 : 0));
}

/// `count` levels of one size. The count may be 0; each side is 1 to max_side.
struct Shape {
  std::size_t count = 0;
  std::size_t height = 0;
  std::size_t width = 0;

  [[nodiscard]] constexpr std::size_t area() const { return height * width; }
  friend constexpr bool operator==(const Shape&, const Shape&) = default;
};

/// Distances in bytes. Any may be negative or zero.
struct Strides {
  std::ptrdiff_t level = 0;
  std::ptrdiff_t row = 0;
  std::ptrdiff_t column = 0;

  /// Of a C-ordered array with `planes` grids a level.
  static constexpr Strides dense(Shape shape, std::size_t element_size, std::size_t planes = 1) {
    return {static_cast<std::ptrdiff_t>(planes * shape.area() * element_size),
            static_cast<std::ptrdiff_t>(shape.width * element_size),
            static_cast<std::ptrdiff_t>(element_size)};
  }
  friend constexpr bool operator==(const Strides&, const Strides&) = default;
};

/// A view of (N, H, W) integers.
struct TileBatch {
  const void* data = nullptr;
  TileType type = TileType::uint8;
  Shape shape{};
  Strides strides{};
  Alphabet alphabet = Alphabet::ids;

  /// A view of a C-ordered array.
  template <class Integer>
  static constexpr TileBatch of(const Integer* data, Shape shape, Alphabet alphabet = Alphabet::ids) {
    return {data, tile_type_of<Integer>(), shape, Strides::dense(shape, sizeof(Integer)), alphabet};
  }

  [[nodiscard]] TileBatch slice(std::size_t first, std::size_t count) const {
    TileBatch part = *this;
    part.data = static_cast<const std::byte*>(data) + static_cast<std::ptrdiff_t>(first) * strides.level;
    part.shape.count = count;
    return part;
  }
};

/// A view of (N, C, H, W) scores. A tile's id is the channel with the highest score. A tie takes the lowest
/// channel, and a NaN makes the level invalid.
struct ScoreBatch {
  const void* data = nullptr;
  ScoreType type = ScoreType::float32;
  Shape shape{};
  std::size_t channels = 0;
  Strides strides{};
  std::ptrdiff_t channel_stride = 0;

  /// A view of a C-ordered array.
  static constexpr ScoreBatch of(const void* data, ScoreType type, Shape shape, std::size_t channels) {
    return {data,
            type,
            shape,
            channels,
            Strides::dense(shape, size_of(type), channels),
            static_cast<std::ptrdiff_t>(shape.area() * size_of(type))};
  }

  [[nodiscard]] ScoreBatch slice(std::size_t first, std::size_t count) const {
    ScoreBatch part = *this;
    part.data = static_cast<const std::byte*>(data) + static_cast<std::ptrdiff_t>(first) * strides.level;
    part.shape.count = count;
    return part;
  }
};

/// A view of levels that are already packed: (N, layers, words) bitboards, C-ordered.
///
/// The tile at row y and column x is bit `i % 64` of word `i / 64`, where `i = y * width + x`. Spare bits of
/// the last word are ignored. Layer 0 is the base: every tile but wall. Layer `k` above it holds the tiles of
/// code `k + 1`: the start, plain goals, four one-way tiles, collapsing tiles, then the legend's keys, doors
/// and locked goals. A tile in any of those need not be in the base; a tile in two makes its level invalid.
struct LayerBatch {
  const std::uint64_t* data = nullptr;
  Shape shape{};
  std::size_t layers = 0;  ///< Legend::layer_count().

  [[nodiscard]] constexpr std::size_t words_per_layer() const { return (shape.area() + 63) / 64; }
  [[nodiscard]] constexpr std::size_t words_per_level() const { return layers * words_per_layer(); }

  [[nodiscard]] LayerBatch slice(std::size_t first, std::size_t count) const {
    return {data + first * words_per_level(), {count, shape.height, shape.width}, layers};
  }
};

}  // namespace softlock
