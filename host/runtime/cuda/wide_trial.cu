// The general judge for graphs of over 64 nodes.
#include "host/runtime/cuda/full_trial.cuh"

namespace softlock::detail::gpu {

void prepare_wide_trial() { load_kernels(full_trial_kernel<WideGraph>); }

void launch_wide_trial(const FullTrial& trial, const Device& device, cudaStream_t stream) {
  launch_full_trial<WideGraph>(trial, device, stream);
}

}  // namespace softlock::detail::gpu
