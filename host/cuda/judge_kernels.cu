// The judge as device code.
#include "host/judge/judge.hpp"

namespace softlock::detail {

__global__ void judge_kernel(const Sites<int>* sites, FlatLegend legend, u32 budget, u8* storage,
                             size_t bytes, Finding* findings) {
  const Arena arena(storage + threadIdx.x * bytes, bytes);
  Finding& finding = findings[threadIdx.x];
  if (judge_zones(sites[threadIdx.x], legend, budget, arena, finding)) {
    judge_careless(sites[threadIdx.x], legend, budget, arena, finding);
  }
}

}  // namespace softlock::detail
