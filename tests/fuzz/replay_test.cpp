#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "tests/fuzz/targets.hpp"

namespace softlock::test {
namespace {

TEST(Fuzz, EveryTargetSurvivesItsCorpus) {
  for (const auto& [name, target] : fuzz_targets()) {
    int inputs = 0;
    for (const auto& file :
         std::filesystem::directory_iterator(SOFTLOCK_SOURCE_DIR "/tests/fuzz/corpus/" + name)) {
      SCOPED_TRACE(file.path());
      std::ostringstream bytes;
      bytes << std::ifstream(file.path(), std::ios::binary).rdbuf();
      EXPECT_NO_THROW(target(bytes.str()));
      ++inputs;
    }
    EXPECT_GT(inputs, 0) << name;
  }
}

}  // namespace
}  // namespace softlock::test
