#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const auto& target = softlock::test::fuzz_targets().at(SOFTLOCK_FUZZ_TARGET);
  target({data, size});
  if (testing::Test::HasFailure()) std::abort();
  return 0;
}
