#include "host/runtime/general_judge.hpp"

#include "host/graph/judge.hpp"

namespace softlock::detail {
namespace {

template <class Level>
void judge(const Level& level, const Job& job, Buffer& storage, Finding& finding) {
  for (size_t bytes = size_t{1} << 20;; bytes = storage.size() * 4) {
    void* const block = storage.reserve<u8>(bytes);
    if (judge_zones(level, job.legend->flat, job.budget, Arena(block, storage.size()), finding)) return;
  }
}

}  // namespace

void SOFTLOCK_JUDGE(const Sites<int>& sites, const Job& job, Buffer& storage, Finding& finding) {
  judge(sites, job, storage, finding);
}

void SOFTLOCK_JUDGE(const NodeList& nodes, const Job& job, Buffer& storage, Finding& finding) {
  judge(nodes, job, storage, finding);
}

}  // namespace softlock::detail
