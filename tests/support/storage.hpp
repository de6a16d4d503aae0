// Levels in memory, in each form that a validator takes. Every allocation is of exactly the size that its
// view covers, so that AddressSanitizer sees a read past either end.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "softlock/validator.hpp"
#include "tests/support/levels.hpp"
#include "tests/support/random.hpp"

namespace softlock::test {

/// How the axes (level, channel, row, column) lie in memory. Tiles have one channel.
struct Layout {
  std::array<int, 4> order = {0, 1, 2, 3};  ///< Outermost first.
  std::array<bool, 4> reversed{};
  std::array<int, 4> gap{};  ///< Bytes of junk after each step along the axis.
  int misalignment = 0;      ///< Bytes before the first element.
};

/// C order, Fortran order, channels last, each axis reversed or padded, unaligned, and random mixtures.
std::vector<Layout> layouts(Random& random);
std::string describe(const Layout& layout);

/// A view and the memory that it points to.
struct Stored {
  Batch batch;
  std::unique_ptr<std::byte[]> memory;
};

Stored store_tiles(const Grids& levels, TileType type, const Layout& layout = {});

/// In the narrowest type that holds every value.
Stored store_tiles(const Grids& levels);

/// `bits(level, channel, tile)` is a score's bit pattern.
Stored store_scores(Shape shape, std::size_t channels, ScoreType type, const Layout& layout,
                    const std::function<std::uint64_t(int, int, int)>& bits);

/// Packs valid levels bit by bit, as LayerBatch describes.
Layers pack_plainly(const Legend& legend, const Grids& levels);

}  // namespace softlock::test
