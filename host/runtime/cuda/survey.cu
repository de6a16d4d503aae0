// Pack, label and extract in one kernel, so that only compact graphs reach global memory.
#include "host/runtime/cuda/kernels.hpp"
#include "host/runtime/cuda/queue.cuh"
#include "host/runtime/cuda/tuning.hpp"
#include "kernels/cuda/extract.cuh"
#include "kernels/cuda/pack.cuh"

namespace softlock::detail::gpu {
namespace {

/// The whole block calls each function. Where levels have a thread each, a group's level `i` has thread `i`.
class Surveyor {
 public:
  SOFTLOCK_DEVICE Surveyor(const Survey& job, Workspace workspace)
      : job_(job),
        packer_(job.source, job.layout, workspace, job.kinds, job.purpose),
        bands_(job.layout, workspace),
        shared_(workspace.notes()),
        notes_(workspace[job.layout.levels]) {
    packer_.prepare();
    bands_.prepare();
    __syncthreads();
  }

  /// Labels a group whole or, if its counts show that it is crowded, as many levels at a time as fit.
  SOFTLOCK_DEVICE void survey(u32 first, u32 levels) const {
    if (job_.purpose == Purpose::regions) {
      if (__syncthreads_count(threadIdx.x < levels && is_wanted(first + threadIdx.x)) == 0) return;
    }
    const Reader reader(job_.source, job_.layout, shared_.codes, first);
    packer_.pack(reader, levels);
    __syncthreads();
    const bool all_fit = bands_.number(levels);
    SOFTLOCK_ROLLED
    for (u32 begin = 0; begin < levels;) {
      const Span span = {begin, all_fit ? levels : bands_.end_of_fit(begin, levels)};
      if (span.begin != span.end) {
        label(reader, first, span);
      } else if (threadIdx.x == 0) {
        pass_on(first + begin, bands_.gates_in({begin, begin + 1}));
      }
      begin = greater(span.end, begin + 1);
      __syncthreads();
    }
  }

 private:
  [[nodiscard]] SOFTLOCK_DEVICE bool is_wanted(u32 level) const {
    return job_.purpose != Purpose::regions ||
           (job_.records.findings[level].pending & rule::disconnected) != 0;
  }

  SOFTLOCK_DEVICE void pass_on(u32 level, u32 gates) const {
    if (gates > most_gates) return job_.records.abandon(level, Status::deferred);
    if (is_wanted(level)) push(job_.out, level);
  }

  SOFTLOCK_DEVICE void label(const Reader& reader, u32 first, Span span) const {
    const Forest forest(bands_, span);
    forest.clear();
    __syncthreads();
    const u32 first_gate = notes_[span.begin].first_gate;
    const u32 bytes = (notes_[span.end].first_gate - first_gate) * sizeof(Gate<Side>);
    u64 at = 0;  // It is not needed until the forest has grown, by which time it has arrived.
    if (threadIdx.x == 0 && bytes != 0)
      at = atomicAdd(job_.pool_used, static_cast<unsigned long long>(bytes));
    forest.link();
    __syncthreads();
    forest.merge();
    if (threadIdx.x == 0) shared_.graphs_at = at;
    __syncthreads();

    const bool has_level = threadIdx.x >= span.begin && threadIdx.x < span.end;
    if (job_.purpose != Purpose::zones) {
      forest.count();
      __syncthreads();
      if (has_level) note_components(first + threadIdx.x, notes_[threadIdx.x].components);
      return;
    }
    forest.shorten_for(notes_[span.end].first_gate - first_gate);
    const bool stored = shared_.graphs_at + bytes <= job_.pool_bytes;
    const auto gates_at = static_cast<u32>(shared_.graphs_at);
    Extraction(bands_, forest, reader, job_.legend)
        .write(span, stored ? reinterpret_cast<Gate<Side>*>(job_.records.pool + gates_at) : nullptr);
    if (!has_level) return;
    const LevelNotes own = notes_[threadIdx.x];
    job_.records.graphs[first + threadIdx.x] = {
        gates_at + (own.first_gate - first_gate) * static_cast<u32>(sizeof(Gate<Side>)),
        static_cast<u16>(notes_[threadIdx.x + 1].first_gate - own.first_gate),
        static_cast<u16>(own.end_zone - own.first_zone), static_cast<u16>(own.census.roles),
        (own.census.roles & gates_touch) != 0};
    note_census(first + threadIdx.x, own.census, stored);
  }

  SOFTLOCK_DEVICE void note_components(u32 level, u32 components) const {
    if (job_.purpose == Purpose::zone_count) {
      job_.zone_counts[level] = components;
    } else if (is_wanted(level)) {
      Finding finding = job_.records.findings[level];
      if (components > 1) finding.broken |= rule::disconnected;
      finding.pending &= ~rule::disconnected;
      job_.records.note(level, finding);
    }
  }

  SOFTLOCK_DEVICE void note_census(u32 level, Census census, bool stored) const {
    if ((census.roles & census_unknown) != 0) return job_.records.abandon(level, Status::invalid);
    if (((census.roles | role_bit(Role::wall)) & job_.for_host) != 0)
      return job_.records.abandon(level, Status::deferred);
    const Finding finding = judge_census(census, job_.rules);
    if (!stored && (finding.pending & zone_rules) != 0) return job_.records.abandon(level, Status::deferred);
    job_.records.note(level, finding);
  }

  const Survey& job_;
  Packer packer_;
  Bands bands_;
  BlockNotes& shared_;
  LevelNotes* notes_;
};

template <bool InSharedMemory>
__global__ void __maxnreg__(InSharedMemory ? tuning::survey_registers : 128)
    survey_kernel(const __grid_constant__ Survey job) {
  const bool queued = job.in.levels != nullptr;  // Then a group is one level.
  const u32 step = job.layout.capacity.levels;
  const u32 count = queued ? *job.in.count : job.count;
  if (blockIdx.x * step >= count) return;
  const Surveyor surveyor(
      job, {InSharedMemory ? shared_memory() : job.workspaces + size_t{blockIdx.x} * job.layout.bytes,
            InSharedMemory});
  for (u32 index = blockIdx.x * step; index < count; index += gridDim.x * step) {
    surveyor.survey(queued ? job.in.levels[index] : index, lesser(step, count - index));
  }
}

}  // namespace

void prepare_survey(const Device& device) {
  load_kernels(survey_kernel<true>, survey_kernel<false>);
  allow_all_shared_memory(survey_kernel<true>, device);
}

void launch_survey(const Survey& survey, const Device& device, u32 blocks, cudaStream_t stream) {
  const Layout& layout = survey.layout;
  const u32 threads = tuning::survey_threads(layout.capacity.levels * layout.area);
  if (survey.workspaces != nullptr) return launch(survey_kernel<false>, {blocks, threads}, stream, survey);

  // Blocks stay resident and take group after group, so that each prepares its tables once.
  int resident = 0;
  SOFTLOCK_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor, &resident, survey_kernel<true>,
                static_cast<int>(threads), layout.bytes);
  const size_t groups = ceil_div(survey.count, layout.capacity.levels);
  launch(survey_kernel<true>,
         {lesser(groups, size_t{device.multiprocessors} * resident), threads, layout.bytes}, stream, survey);
}

}  // namespace softlock::detail::gpu
