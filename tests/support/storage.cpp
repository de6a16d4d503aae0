#include "tests/support/storage.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace softlock::test {
namespace {

struct Array {
  std::unique_ptr<std::byte[]> memory;
  std::byte* first = nullptr;
  Strides strides{};
  std::ptrdiff_t channel_stride = 0;
};

template <class Bits>
Array lay_out(Shape shape, std::size_t channels, std::size_t element_size, const Layout& layout,
              const Bits& bits) {
  static_assert(std::endian::native == std::endian::little);
  const std::array lengths = {static_cast<int>(shape.count), static_cast<int>(channels),
                              static_cast<int>(shape.height), static_cast<int>(shape.width)};
  std::array<std::ptrdiff_t, 4> strides{};
  auto stride = static_cast<std::ptrdiff_t>(element_size);
  std::ptrdiff_t size = layout.misalignment + stride;
  std::ptrdiff_t first = layout.misalignment;
  for (int place = 3; place >= 0; --place) {
    const int axis = layout.order[place];
    stride += layout.gap[axis];
    size += (lengths[axis] - 1) * stride;
    if (layout.reversed[axis]) first += (lengths[axis] - 1) * stride;
    strides[axis] = layout.reversed[axis] ? -stride : stride;
    stride *= lengths[axis];
  }
  Array array{std::make_unique<std::byte[]>(size), nullptr, {strides[0], strides[2], strides[3]}, strides[1]};
  std::memset(array.memory.get(), 0xFF, size);
  array.first = array.memory.get() + first;
  for (int level = 0; level < lengths[0]; ++level) {
    for (int channel = 0; channel < lengths[1]; ++channel) {
      for (int row = 0; row < lengths[2]; ++row) {
        std::byte* start = array.first + level * strides[0] + channel * strides[1] + row * strides[2];
        for (int column = 0; column < lengths[3]; ++column) {
          const std::uint64_t element = bits(level, channel, row * lengths[3] + column);
          std::memcpy(start + column * strides[3], &element, element_size);
        }
      }
    }
  }
  return array;
}

}  // namespace

std::vector<Layout> layouts(Random& random) {
  std::vector<Layout> all = {
      {}, {.order = {3, 2, 1, 0}}, {.order = {0, 2, 3, 1}}, {.order = {0, 1, 3, 2}}, {.misalignment = 1}};
  for (int axis = 0; axis < 4; ++axis) {
    all.emplace_back().reversed[axis] = true;
    all.emplace_back().gap[axis] = 8;
  }
  for (int left = 3; left > 0; --left) {
    Layout& layout = all.emplace_back();
    random.shuffle(layout.order);
    for (bool& reversed : layout.reversed) reversed = random.percent(50);
    for (int& gap : layout.gap) gap = random.percent(50) ? 0 : random.below(6);
    layout.misalignment = random.below(8);
  }
  return all;
}

std::string describe(const Layout& layout) {
  return (testing::Message() << "axis order " << testing::PrintToString(layout.order) << ", reversed "
                             << testing::PrintToString(layout.reversed) << ", gaps "
                             << testing::PrintToString(layout.gap) << ", misaligned by "
                             << layout.misalignment)
      .GetString();
}

Stored store_tiles(const Grids& levels, TileType type, const Layout& layout) {
  const Shape shape = shape_of(levels);
  Array array = lay_out(shape, 1, size_of(type), layout, [&](int level, int, int at) {
    return static_cast<std::uint64_t>(levels[level].values[at]);
  });
  return {TileBatch{array.first, type, shape, array.strides}, std::move(array.memory)};
}

Stored store_tiles(const Grids& levels) {
  std::int64_t least = 0;
  std::int64_t most = 0;
  for (const Grid& level : levels) {
    const auto [low, high] = std::ranges::minmax(level.values);
    least = std::min(least, low);
    most = std::max(most, high);
  }
  const auto fits = [&]<class Integer>(Integer) {
    return std::in_range<Integer>(least) && std::in_range<Integer>(most);
  };
  return store_tiles(levels, fits(std::uint8_t{})   ? TileType::uint8
                             : fits(std::int8_t{})  ? TileType::int8
                             : fits(std::int16_t{}) ? TileType::int16
                             : fits(std::int32_t{}) ? TileType::int32
                                                    : TileType::int64);
}

Stored store_scores(Shape shape, std::size_t channels, ScoreType type, const Layout& layout,
                    const std::function<std::uint64_t(int, int, int)>& bits) {
  Array array = lay_out(shape, channels, size_of(type), layout, bits);
  return {ScoreBatch{array.first, type, shape, channels, array.strides, array.channel_stride},
          std::move(array.memory)};
}

Layers pack_plainly(const Legend& legend, const Grids& levels) {
  const Shape shape = shape_of(levels);
  const std::size_t words = (shape.area() + 63) / 64;
  const std::size_t layers = legend.layer_count();
  Layers packed{shape, layers, std::vector<std::uint64_t>(shape.count * layers * words)};
  for (std::size_t level = 0; level < shape.count; ++level) {
    for (std::size_t at = 0; at < shape.area(); ++at) {
      const TileCode code = legend.code(levels[level].values[at]);
      if (code == 0) continue;
      for (const int layer : {0, code - 1}) {
        packed.words.at((level * layers + layer) * words + at / 64) |= std::uint64_t{1} << (at % 64);
      }
    }
  }
  return packed;
}

}  // namespace softlock::test
