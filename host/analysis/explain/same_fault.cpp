#include "host/analysis/explain/same_fault.hpp"

#include <numeric>

namespace softlock::detail {
namespace {

using Spots = std::vector<u32>;

struct Culprits {
  Spots operator()(const fault::KeyMissing& fault) const { return {fault.lock}; }
  Spots operator()(const fault::NoRoute& fault) const { return {fault.lock, fault.obstacle}; }
  Spots operator()(const fault::NoOrder& fault) const { return {fault.target}; }
  Spots operator()(const fault::Stopped& fault) const { return {fault.lock, fault.last}; }
  Spots operator()(const fault::Barrier& barrier) const { return std::visit(*this, barrier); }
  Spots operator()(const fault::KeyNotCarried& fault) const { return {fault.lock, fault.drop}; }
  Spots operator()(const fault::KeyDownstream& fault) const { return {fault.lock, fault.trap}; }
  Spots operator()(const fault::CrossedTwice& fault) const { return {fault.tile}; }
  Spots operator()(const fault::KeysShort& fault) const { return fault.locks; }

  Spots operator()(const fault::KeyCycle& fault) const {
    Spots locks(fault.links.size());
    std::ranges::transform(fault.links, locks.begin(), &fault::KeyCycle::Link::lock);
    return locks;
  }

  Spots operator()(const fault::Unentered& fault) const {
    return fault.barrier ? (*this)(*fault.barrier) : Spots{fault.thing};
  }

  template <class Other>
  Spots operator()(const Other& /*fault*/) const {
    return {};
  }
};

}  // namespace

std::vector<u32> culprits_of(const Fault& fault) {
  Spots spots = std::visit(Culprits{}, fault);
  std::erase(spots, no_tile);
  return spots;
}

const fault::Barrier* barrier_of(const Fault& fault) {
  const auto* unentered = std::get_if<fault::Unentered>(&fault);
  return unentered != nullptr && unentered->barrier ? &*unentered->barrier
                                                    : std::get_if<fault::Barrier>(&fault);
}

std::vector<Rules> find_repeats(std::span<const Diagnosed> faults) {
  std::vector<size_t> told(faults.size());
  std::iota(told.begin(), told.end(), 0);
  for (size_t later = 1; later < faults.size(); ++later) {
    const Spots& culprits = faults[later].culprits;
    const auto same = std::ranges::find_if(faults.first(later), [&](const Diagnosed& earlier) {
      return std::ranges::find_first_of(earlier.culprits, culprits) != earlier.culprits.end();
    });
    const size_t first = told[same - faults.begin()];
    // A key that lies behind its own door is no use whether or not a drop lies there too.
    const auto* barrier = std::get_if<fault::Barrier>(&faults[later].fault);
    if (barrier != nullptr && !std::holds_alternative<fault::NoOrder>(*barrier)) {
      told[first] = later;
    } else {
      told[later] = first;
    }
  }
  std::vector<Rules> repeats(faults.size());
  for (size_t i = 0; i < faults.size(); ++i) repeats[i] = told[i] == i ? 0 : faults[told[i]].rule;
  return repeats;
}

}  // namespace softlock::detail
