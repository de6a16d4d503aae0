// The kernels' parameters, and the functions that queue them on the current device.
#pragma once

#include "host/runtime/cuda/records.hpp"
#include "host/runtime/cuda/runtime.hpp"
#include "kernels/cuda/source.hpp"
#include "softlock/cuda.hpp"

namespace softlock::detail::gpu {

/// Packs and labels levels, a block to a group, and writes down what the purpose asks for.
struct Survey {
  Source source;
  Layout layout;
  FlatLegend legend;
  CodeKinds kinds;
  Records records;
  u32* zone_counts;
  unsigned long long* pool_used;
  u32 pool_bytes;
  u32 count;
  Queue in;
  Queue out;
  u8* workspaces;  ///< One for each block, or null for shared memory.
  Rules rules;
  u32 for_host;  ///< A level with any of these bits in its census is deferred. Every level counts as having
                 ///< wall.
  Purpose purpose;
};

/// Runs the lane judge, a thread to a level, and queues the levels that it leaves pending by their size.
struct LaneTrial {
  Records records;
  FlatLegend legend;
  u32 count;
  Queue small;
  Queue large;
  u32 block_levels = 0;  ///< The launch sets it.
};

/// Runs the general judge, a thread to a queued level.
struct FullTrial {
  Records records;
  FlatLegend legend;
  u32 budget;
  bool is_short;  ///< Whether it is below the caller's, so that undecided levels are tried again.
  Queue in;
  Queue out;          ///< For the levels that outgrow an arena or a short budget.
  Queue wide;         ///< For those whose graphs need the wide trial.
  u32 fewest_levels;  ///< A shorter queue is left deferred.
  u8* arenas;
  u32 arena_bytes;
  u32 threads;
};

// Each of these loads some kernels, so that launching them never waits. Once for each device is enough.
void prepare_survey(const Device& device);
void prepare_lane_trial();
void prepare_word_trial();
void prepare_wide_trial();
void prepare_copies();

/// `blocks` matters only with workspaces in global memory.
void launch_survey(const Survey& survey, const Device& device, u32 blocks, cudaStream_t stream);

void launch_lane_trial(LaneTrial trial, const Device& device, cudaStream_t stream);
void launch_word_trial(const FullTrial& trial, const Device& device, cudaStream_t stream);
void launch_wide_trial(const FullTrial& trial, const Device& device, cudaStream_t stream);

// With null scratch memory, these two only set `bytes`, as CUB does.

/// Lists the levels that passed or, with `deferred`, those that were deferred.
void launch_select(void* d_scratch, size_t& bytes, const Verdict* d_verdicts, size_t count, bool deferred,
                   i64* d_indices, i64* d_selected, cudaStream_t stream);
void launch_summarize(void* d_scratch, size_t& bytes, const Verdict* d_verdicts, size_t count,
                      cuda::Summary* d_summary, cudaStream_t stream);

inline size_t select_bytes(size_t count) {
  size_t bytes = 0;
  launch_select(nullptr, bytes, nullptr, count, false, nullptr, nullptr, nullptr);
  return bytes;
}

void launch_gather(const void* d_levels, size_t level_bytes, const i64* d_indices, const i64* d_selected,
                   size_t count, void* d_out, const Device& device, cudaStream_t stream);

/// Writes the tile codes of the listed levels, one after another.
void launch_decode(const Source& source, const i64* d_indices, u32 count, TileCode* d_codes,
                   cudaStream_t stream);

/// Gives each listed level its verdict.
void launch_scatter(const Verdict* d_finished, const i64* d_indices, u32 count, Verdict* d_verdicts,
                    cudaStream_t stream);

}  // namespace softlock::detail::gpu
