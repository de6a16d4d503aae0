// Arrays of floats, and arrays with channels.

#include <cmath>
#include <cstring>

#include "tests/io/npy_bytes.hpp"
#include "tests/io/reading.hpp"

namespace softlock::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

const Legend& zelda() {
  static const Legend legend = load_legend("pcgrl-zelda");
  return legend;
}

template <class Element>
std::string bytes_of(const std::vector<Element>& elements) {
  std::string bytes(elements.size() * sizeof(Element), '\0');
  std::memcpy(bytes.data(), elements.data(), bytes.size());
  return bytes;
}

/// An array of bytes, written as digits.
std::string array_of(const std::string& shape, std::string digits, bool fortran = false) {
  std::erase(digits, ' ');
  for (char& digit : digits) digit = static_cast<char>(digit - '0');
  return npy_bytes("|u1", shape, digits, fortran);
}

Strings read(const std::string& file, std::optional<std::ptrdiff_t> channel_axis = std::nullopt) {
  return read_as("a.npy", file, zelda(), {.channel_axis = channel_axis});
}

TEST(Floats, ThatAreWholeNumbersAreIds) {
  EXPECT_THAT(read(npy_bytes("<f4", "(1, 3)", bytes_of<float>({2, -0.0F, 4}))), ElementsAre("S.G"));
  EXPECT_THAT(read(npy_bytes("<f8", "(1, 3)", bytes_of<double>({2, 0, 4}))), ElementsAre("S.G"));
  EXPECT_THAT(read(npy_bytes("<f2", "(1, 3)", bytes_of<std::uint16_t>({0x4000, 0x3C00, 0x4400}))),
              ElementsAre("S#G"));
  EXPECT_THAT(read(npy_bytes(">f2", "(1, 3)", bytes_of<std::uint16_t>({0x40, 0x3C, 0x44}))),
              ElementsAre("S#G"));
}

TEST(Floats, AnyOtherMakesItsLevelInvalid) {
  EXPECT_THAT(read(npy_bytes("<f8", "(5, 1, 2)", bytes_of<double>({2, 0.5, NAN, 1, 1e300, 1, 1, 9, 2, 4}))),
              ElementsAre(HasSubstr("row 0, column 1: 0.5 is not a whole number"), HasSubstr("nan"),
                          HasSubstr("1e+300"), "row 0, column 1: unknown tile 9", "SG"));
}

TEST(Channels, AnAxisOfLengthOneIsDropped) {
  for (const char* shape : {"(2, 1, 2, 3)", "(2, 2, 3, 1)"})
    EXPECT_THAT(read(array_of(shape, "204 111  111 402")), ElementsAre("S.G/###", "###/G.S")) << shape;
  expect_refused_as("a", array_of("(1, 1, 3, 1)", "204"), "--channel-axis 1 (channel_axis in Python), or 3");
}

TEST(Channels, OneLevelIsNotTakenForABatch) {
  const std::string single = array_of("(2, 3, 1)", "204 111");
  const std::string last = array_of("(2, 2, 3)", "001 100  010 010");
  const std::string first = array_of("(3, 2, 2)", "0100  0011  1000");
  expect_refused_as("a", single, "may be one (H, W, 1) level or a batch");
  expect_refused_as("a", last, "--channel-axis -1");
  expect_refused_as("a", first, "--channel-axis 0");
  EXPECT_THAT(read(single, -1), ElementsAre("S.G/###"));
  EXPECT_THAT(read(last, -1), ElementsAre("S./##"));
  EXPECT_THAT(read(first, 0), ElementsAre("S./##"));
  EXPECT_THAT(read(array_of("(2, 1, 3, 1)", "204 111"), 1), ElementsAre("S/./G", "#/#/#"));
}

TEST(Channels, NorIsOneThatIsNotQuiteOneHot) {
  const auto refused = [](const std::string& file, std::string_view words) {
    expect_error(ErrorCode::bad_file, words, [&] { read(file); });
  };
  refused(array_of("(2, 2, 3)", "001 000  010 100"), "may be one (H, W, C) level");
  refused(array_of("(2, 2, 3)", "010 010  010 010"), "may be one (H, W, C) level");
  refused(array_of("(2, 2, 6)", "101000 100100  010000 100010"), "may be one (H, W, C) level");
  refused(array_of("(8, 2, 2)", "1000 0100 0010 0000 0000 0000 0000 0000"), "may be one (C, H, W) level");
  refused(array_of("(2, 2, 4)", "0100 0000  0000 0001"), "may be one (H, W, C) level");
  refused(array_of("(4, 2, 2)", "0000 1000 0000 0001"), "may be one (C, H, W) level");
  refused(array_of("(2, 2, 3)", "222 444  111 111"), "its ids in three channels");
  EXPECT_THAT(read(array_of("(2, 2, 3)", "111 111  000 000")), ElementsAre("###/###", ".../..."));
  EXPECT_THAT(read_as("a.npy", array_of("(2, 2, 3)", "010 010  010 010"),
                      parse_legend("ids = { 0 = 'floor', 1 = 'wall' }")),
              ElementsAre(".#./.#.", ".#./.#."));
}

TEST(Channels, ABatchOfZerosAndOnesIsStillABatch) {
  EXPECT_THAT(read(array_of("(2, 2, 2)", "0000 1111")), ElementsAre("../..", "##/##"));
  EXPECT_THAT(read(array_of("(3, 2, 2)", "1001 0110 1111")), SizeIs(3));
}

TEST(Channels, AOneHotBatchNeedsNoOption) {
  EXPECT_THAT(read(array_of("(2, 3, 2, 2)", "0100 0011 1000  1110 0000 0001")),
              ElementsAre("S./##", "../.S"));
  EXPECT_THAT(read(array_of("(1, 2, 2, 3)", "001 100 010 010")), ElementsAre("S./##"));
  EXPECT_THAT(read(array_of("(1, 2, 2, 3)", "0010 0101 1000", true)), ElementsAre("S./##"));
  expect_refused_as("a", array_of("(1, 2, 2, 2)", "2041 1111"),
                    "reshape it, or for scores give --channel-axis");
}

TEST(Channels, ATileThatIsNotOneHotMakesItsLevelInvalid) {
  EXPECT_THAT(
      read(array_of("(3, 1, 2, 3)", "001 000  011 100  001 100"), 3),
      ElementsAre("row 0, column 1: no channel is set", HasSubstr("column 0: several channels"), "S."));
}

TEST(Channels, ScoresTakeTheBestAndNeedSeveral) {
  const std::string scores = bytes_of<float>({0.1F, 0.7F, 0.7F, NAN, 0, 0});
  EXPECT_THAT(read(npy_bytes("<f4", "(2, 3, 1, 1)", scores), 1), ElementsAre("#", HasSubstr("NaN")));
  expect_refused_as("a", npy_bytes("<f4", "(1, 1, 2, 3)", scores), "one channel of scores",
                    {.channel_axis = 1});
  expect_refused_as("a", npy_bytes("<f4", "(2, 1, 1, 3)", scores), "channel axis after N",
                    {.channel_axis = 0});
}

TEST(Channels, NestedListsAreNotTakenForABatch) {
  expect_refused_as("a.json", "[[[2], [4]], [[1], [1]]]", "lists of channels");
  expect_refused_as("a.json", "[[[0, 0, 1], [1, 0, 0]], [[0, 1, 0], [0, 1, 0]]]", "lists of channels");
  expect_refused_as("a.json", "[[[0, 0, 1], [0, 0, 0]], [[0, 1, 0], [1, 0, 0]]]", "lists of channels");
  expect_refused_as("a.json", "[[[0, 1], [0, 0]], [[0, 0], [1, 1]], [[1, 0], [0, 0]]]", "lists of channels");
  expect_refused_as("a.json", "[[[2, 2, 2], [4, 4, 4]], [[1, 1, 1], [1, 1, 1]]]", "lists of channels");
  EXPECT_THAT(read_as("a.json", "[[[1, 1], [0, 1]], [[0, 0], [1, 1]], [[2, 4, 0]]]", zelda()), SizeIs(3));
  EXPECT_THAT(read_as("a.jsonl", "[[2], [4]]\n[[1], [1]]", zelda()), ElementsAre("S/G", "#/#"));
}

TEST(Arrays, AnEmptyBatchHasNoLevels) {
  for (const char* shape : {"(0, 4, 4)", "(0, 4, 1)", "(0, 8, 4, 4)"})
    EXPECT_THAT(read(array_of(shape, "")), IsEmpty()) << shape;
}

}  // namespace
}  // namespace softlock::test
