// The memory in which a block labels a *group*: a few consecutive levels, or one large one.
//
// A group is packed as one stream of tiles, row after row and level after level, 32 to a word of a bitboard.
// No row is padded, so it is read in the same way whatever its shape.
//
// It is labelled two rows at a time. Such a pair is a *band*, and up to 32 of its columns are a *segment*. A
// *run* is a stretch of a band's columns whose open tiles hang together:
//
//     upper row  # # . . # . # # . #
//     lower row  . # # . . # . # . #
//     run        0 0 0   1 2 3 3   4
#pragma once

#include "kernels/divider.hpp"
#include "kernels/model/sites.hpp"

namespace softlock::detail::gpu {

/// The places in a level's sites. Each side of each gate may be a zone of its own.
using Side = std::int16_t;
inline constexpr u32 most_gates = INT16_MAX / 4;

inline constexpr u32 most_block_warps = 12;

/// What a labelling is for.
enum class Purpose : u8 {
  zones,       ///< Sites, with the floor cut at each.
  regions,     ///< The number of components of all but wall.
  zone_count,  ///< The number of zones.
};

struct alignas(16) Four {
  u32 word[4];
};

/// Runs are counted in steps of the size of an entry in the forest.
inline constexpr u32 run_step = sizeof(u32);

struct alignas(8) Segment {
  u32 starts;  ///< The first column of each run.
  u32 before;  ///< The count of the group's runs that begin in earlier segments.
};

/// A word of these says where a segment lies, which is the same in every group.
namespace outline {
inline constexpr u32 has_left = 1U << 5;  // Below it is the number of columns that lie outside the level.
inline constexpr u32 has_above = 1U << 6;
inline constexpr u32 has_lower_row = 1U << 7;
inline constexpr u32 first_tile = 1U << 8;  ///< Times the index of that tile.
}  // namespace outline

inline u32 segments_in(u32 height, u32 width) { return (height + 1) / 2 * ((width + 31) / 32); }

/// What is learnt of each level of a group. One more entry holds the end of the last one's gates.
struct LevelNotes {
  u32 first_gate;
  Census census;   ///< With gates_touch among its roles.
  u16 first_zone;  ///< Among those of the levels that are labelled together.
  u16 end_zone;
  u32 components;
};

inline constexpr u32 gates_touch = 1U << 31;

/// What a workspace holds at most.
struct Capacity {
  u32 levels;  ///< No more than the block has threads.
  u32 runs;
  u32 listed;  ///< Merges, and then gates. More of either take longer. It is not 0.
};

/// Values that the whole block shares. They begin its workspace.
struct alignas(16) BlockNotes {
  u32 kinds[256];       ///< By byte: 1 for open, and 1 << 16 for a site.
  TileCode codes[256];  ///< By byte.
  u32 warp_sums[2][most_block_warps];
  u64 graphs_at;
  u32 merge_count;
};

/// An array in a workspace.
template <class T>
struct Slice {
  u32 offset;
};

/// The shape of a group, and where each of its arrays lies.
struct Layout {
  u32 height;
  u32 width;
  u32 area;
  u32 band_segments;
  u32 level_segments;
  Divider by_width;
  Divider by_area;
  Divider by_band_segments;
  Divider by_level_segments;
  Capacity capacity;
  u32 bytes = sizeof(BlockNotes);

  // One word for 32 tiles. Each has four spare words before it, and four after.
  Slice<u32> open = board();  ///< The floor that is labelled.
  Slice<u32> sites = board();
  Slice<u32> gates_before = take<u32>(words(capacity.levels) / 4 + 1);  ///< For each four words.

  // One entry for each segment, in whole fours.
  Slice<u32> outlines = take<u32>(capacity.levels * level_segments);
  Slice<Segment> segments = take<Segment>(capacity.levels * level_segments + 4);
  Slice<u32> contacts = take<u32>(capacity.levels * level_segments);  ///< Columns open to the band above.

  Slice<LevelNotes> levels = take<LevelNotes>(capacity.levels + 1);
  Slice<Four> forest = take<Four>(capacity.runs / 4 + 1);
  Slice<u32> list = take<u32>(capacity.listed);

  Layout(u32 level_height, u32 level_width, Capacity most)
      : height(level_height),
        width(level_width),
        area(height * width),
        band_segments(segments_in(1, width)),
        level_segments(segments_in(height, width)),
        by_width(width),
        by_area(area),
        by_band_segments(band_segments),
        by_level_segments(level_segments),
        capacity(most) {}

  /// The words of so many levels, in whole fours.
  [[nodiscard]] SOFTLOCK_INLINE u32 words(u32 level_count) const {
    return (level_count * area + 127) / 128 * 4;
  }

 private:
  template <class T>
  Slice<T> take(size_t count) {
    const u32 offset = bytes;
    bytes += static_cast<u32>(ceil_div(count * sizeof(T), 16) * 16);
    return {offset};
  }

  Slice<u32> board() { return {take<u32>(words(capacity.levels) + 8).offset + 16}; }
};

}  // namespace softlock::detail::gpu
