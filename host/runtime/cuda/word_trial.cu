// The general judge for graphs of up to 64 nodes.
#include "host/runtime/cuda/full_trial.cuh"

namespace softlock::detail::gpu {

void prepare_word_trial() { load_kernels(full_trial_kernel<WordGraph>); }

void launch_word_trial(const FullTrial& trial, const Device& device, cudaStream_t stream) {
  launch_full_trial<WordGraph>(trial, device, stream);
}

}  // namespace softlock::detail::gpu
