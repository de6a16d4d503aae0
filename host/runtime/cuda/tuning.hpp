// Sizes that affect speed, and which levels are deferred, but never a verdict.
#pragma once

#include "kernels/cuda/workspace.hpp"
#include "softlock/verdict.hpp"

namespace softlock::detail::gpu::tuning {

inline constexpr size_t mebibyte = size_t{1} << 20;

// A batch is taken in passes, which bounds its scratch memory.
inline constexpr size_t pass_levels = size_t{1} << 20;

/// Every kernel ends with a few threads at work, so a larger card needs longer passes.
inline size_t pass_tiles(u32 multiprocessors) { return size_t{1} << (multiprocessors < 100 ? 28 : 30); }

inline size_t most_pool_bytes(size_t tiles) { return greater(512 * mebibyte, 2 * tiles); }

// A group fills 27 to 32 KiB of shared memory, so that an H100's multiprocessor holds seven.
inline constexpr u32 group_tiles = 16384;
inline constexpr u32 group_segments = 512;
inline constexpr u32 group_levels = 128;

/// The registers that a thread may use if a multiprocessor is to hold seven such blocks, or five on other
/// cards.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
inline constexpr int survey_registers = 72;
#else
inline constexpr int survey_registers = 96;
#endif

inline u32 survey_threads(u32 tiles) {
  return tiles <= group_tiles ? 128 : tiles <= 2 * group_tiles ? 256 : 32 * most_block_warps;
}

/// Room for ordinary levels. Noise has up to a run for every six tiles, and a merge for every twenty.
inline Capacity usual_capacity(u32 height, u32 width) {
  const u32 area = height * width;
  const u32 levels = lesser(group_tiles / area, group_segments / segments_in(height, width));
  const u32 tiles = greater(group_tiles, area);
  return {greater(1U, lesser(group_levels, levels)), tiles / 16 * 3, tiles / 16};
}

/// Room for one level of any pattern.
inline Capacity full_capacity(u32 height, u32 width) {
  return {1, (height + 1) / 2 * width, greater(group_tiles, height * width) / 16};
}

inline constexpr int lane_trial_registers = 128;
inline constexpr u32 lane_trial_blocks = 4;     // What a multiprocessor then holds: 16 warps.
inline constexpr u32 lane_trial_levels = 2048;  // The most for a block.

inline constexpr int full_trial_registers = 255;
inline constexpr u32 full_trial_warps = 8;  // What a multiprocessor then holds.

// The general judge has arenas of three sizes. A level begins with the first that suits its number of gates,
// and goes on to the next if its search outgrows that.
inline constexpr u32 most_small_gates = 128;
inline u32 small_arena_bytes(u32 tile_codes) { return (6144 + 9 * tile_codes) / 256 * 256 + 128; }
inline constexpr u32 medium_arena_bytes = 64 * 1024 + 128;
inline constexpr u32 large_arena_bytes = mebibyte + 128;

// For a host that is waiting, a level is *hard* if it needs more than a short budget and a small arena. One
// thread of a GPU is so much slower than a core that the host is quicker with a few such levels.
inline constexpr u32 short_budget = 16;
inline constexpr size_t hard_levels_per_core = 256;

/// For the arenas, or the workspaces that do not fit in shared memory.
inline size_t storage_per_level(size_t area) { return greater<size_t>(2048, 4 * area); }
inline constexpr size_t storage_per_multiprocessor = 2 * size_t{large_arena_bytes};

// Levels in host memory go through pinned buffers in chunks.
inline constexpr size_t chunk_bytes = 8 * mebibyte;
inline constexpr size_t chunk_levels = size_t{1} << 17;

}  // namespace softlock::detail::gpu::tuning
