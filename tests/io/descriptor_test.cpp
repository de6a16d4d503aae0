#include "host/io/formats/descriptor.hpp"

#include <gtest/gtest.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif

#include <array>

namespace softlock::test {
namespace {

using io::Descriptor;

/// The end to read, and the end to write.
std::pair<Descriptor, Descriptor> new_pipe() {
#ifdef _WIN32
  std::array<HANDLE, 2> ends{};
  EXPECT_TRUE(::CreatePipe(&ends[0], &ends[1], nullptr, 0));
  return {Descriptor(reinterpret_cast<Descriptor::Handle>(ends[0])),
          Descriptor(reinterpret_cast<Descriptor::Handle>(ends[1]))};
#else
  std::array<int, 2> ends{};
  EXPECT_EQ(::pipe(ends.data()), 0);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
#endif
}

TEST(Descriptor, APipeIsSilentUntilItHasBytesOrEnds) {
  auto [from, to] = new_pipe();
  std::array<char, 8> bytes{};
  EXPECT_TRUE(from.is_silent_for(2));
  ASSERT_TRUE(to.write("\r\n\x1A"));
  EXPECT_FALSE(from.is_silent_for(2));
  EXPECT_EQ(from.read(bytes), 3U);
  EXPECT_STREQ(bytes.data(), "\r\n\x1A");
  EXPECT_FALSE(to.rewind());
  to.close();
  EXPECT_FALSE(from.is_silent_for(2));
  EXPECT_EQ(from.read(bytes), 0U);
}

TEST(Descriptor, ReadsAtAnOffsetAndKeepsItsPosition) {
  const Descriptor file = Descriptor::scratch();
  std::array<char, 2> bytes{};
  ASSERT_TRUE(file.write("abcd") && file.seek(1));
  EXPECT_EQ(file.read_at((std::int64_t{1} << 32) + 2, bytes), 0U);
  EXPECT_EQ(file.read_at(2, bytes), 2U);
  EXPECT_EQ(bytes, (std::array{'c', 'd'}));
  EXPECT_EQ(file.position(), 1);
}

}  // namespace
}  // namespace softlock::test
