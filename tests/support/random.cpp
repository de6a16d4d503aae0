#include "tests/support/random.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string>

namespace softlock::test {
namespace {

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : "1";
}

}  // namespace

Random test_random() {
  std::uint64_t seed = std::stoull(setting("SOFTLOCK_SEED"));
  std::cout << "SOFTLOCK_SEED=" << seed << " SOFTLOCK_EFFORT=" << setting("SOFTLOCK_EFFORT") << '\n';
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  for (const unsigned char letter : std::string(test.test_suite_name()) + test.name()) {
    seed = Random(seed).bits() + letter;
  }
  return Random(seed);
}

int trials(int usual) { return std::max(1, static_cast<int>(usual * std::stod(setting("SOFTLOCK_EFFORT")))); }

}  // namespace softlock::test
