#include "softlock/legend_file.hpp"
#include "tests/io/npy_bytes.hpp"
#include "tests/io/reading.hpp"

namespace softlock::test {
namespace {

using testing::ElementsAre;
using namespace std::string_literals;

TEST(Npy, ReadsEveryIntegerTypeInEveryLayout) {
  for (const char* type : {"u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8"}) {
    for (const char order : {'<', '>'}) {
      for (const bool fortran : {false, true}) {
        for (const int version : {1, 2, 3}) {
          const std::string data =
              widened(fortran ? "S<#..~Av>.G^" : "S.>#AG<~..v^", type[1] - '0', order == '>');
          const std::string file = npy_bytes(order + std::string(type), "(2, 2, 3)", data, fortran, version);
          EXPECT_THAT(levels_in(file), ElementsAre("S.>/#AG", "<~./.v^"))
              << order << type << fortran << version;
          EXPECT_EQ(levels_in(file, {}, {1, 1}), levels_in(file));
        }
      }
    }
  }
}

TEST(Npy, ReadsOneLevelBooleansAndCharacters) {
  EXPECT_THAT(levels_in(npy_bytes("|u1", "(2L, 3L)", "S.>#AG")), ElementsAre("S.>/#AG"));
  EXPECT_THAT(levels_in(npy_bytes("|u1", "(2, 3)", "S#.A>G", true)), ElementsAre("S.>/#AG"));
  EXPECT_THAT(levels_in(npy_bytes("|b1", "(1, 2)", "\0\1"s), load_legend("pcgrl-zelda")), ElementsAre(".#"));
  EXPECT_THAT(levels_in(npy_bytes("|S1", "(1, 2)", "SG")), ElementsAre("SG"));
  EXPECT_THAT(levels_in(npy_bytes(">U1", "(1, 2)", widened("SG", 4, true))), ElementsAre("SG"));
}

TEST(Npy, CharactersAreNotReadWithALegendOfIds) {
  const Legend ids = parse_legend("other = 'wall'\nids = { 1 = 'start', 2 = 'goal' }");
  const std::string cause = "holds characters, but the legend has no [tiles]";
  expect_refused(npy_bytes("|S1", "(1, 2)", "SG"), cause, ids);
  for (const auto& [name, text] : {std::pair("a.csv", "S,G\n\n1,2\n"), {"a.jsonl", "[\"SG\"]\n[[1, 2]]\n"}}) {
    Chunk chunk;
    ASSERT_TRUE(parse_levels(text, ids, name)->read(chunk));
    EXPECT_THAT(chunk.why_invalid(0, ids), testing::HasSubstr(cause));
    EXPECT_EQ(chunk.why_invalid(1, ids), "");
  }
}

TEST(Npy, AFortranArrayLargerThanTheReadersWindowKeepsItsOrder) {
  for (const Shape shape : {Shape{5, 4096, 4096}, Shape{17'000, 64, 64}}) {
    const auto tile = [](std::size_t n, std::size_t y, std::size_t x) {
      return static_cast<char>(n * 7 + y * 3 + x);
    };
    std::string data;
    data.reserve(shape.count * shape.area());
    for (std::size_t x = 0; x < shape.width; ++x) {
      for (std::size_t y = 0; y < shape.height; ++y) {
        for (std::size_t n = 0; n < shape.count; ++n) data += tile(n, y, x);
      }
    }
    const std::string side = ", " + std::to_string(shape.width);
    const std::string lengths =
        std::string("(").append(std::to_string(shape.count)).append(side).append(side) + ")";
    const auto reader = parse_levels(npy_bytes("|u1", lengths, data, true), {});
    std::size_t n = 0;
    for (Chunk chunk; reader->read(chunk);) {
      for (std::size_t i = 0; i < chunk.count; ++i, ++n) {
        for (std::size_t at = n % 97; at < shape.area(); at += 97) {
          ASSERT_EQ(chunk.bytes(i)[at], tile(n, at / shape.width, at % shape.width)) << n << " " << at;
        }
      }
    }
    EXPECT_EQ(n, shape.count);
  }
}

TEST(Npy, NamesAnUnknownValueWithoutNarrowingIt) {
  EXPECT_THAT(levels_in(npy_bytes("<i2", "(2, 1, 2)", "S\0G\1x\0G\0"s)),
              ElementsAre("row 0, column 1: unknown tile 327", "row 0, column 0: unknown tile 120 ('x')"));
  const std::string ones(8, '\xFF');
  const Legend legend = parse_legend("[ids]\n-1 = 'wall'");
  EXPECT_THAT(levels_in(npy_bytes("<i8", "(1, 1)", ones), legend), ElementsAre("#"));
  EXPECT_THAT(levels_in(npy_bytes("<u8", "(1, 1)", ones), legend),
              ElementsAre("row 0, column 0: unknown tile 18446744073709551615"));
}

TEST(Npy, EveryTruncationIsRefused) {
  const std::string file = npy_bytes("|u1", "(2, 1, 2)", "SGSG");
  for (std::size_t size = 1; size < file.size(); ++size) {
    expect_refused(file.substr(0, size), "sample: it is truncated");
  }
}

TEST(Npy, RefusesWhatIsNotLevels) {
  const std::string one = npy_bytes("|u1", "(1, 2)", "SG");
  expect_refused(one + one, "more data after the 1 level");
  expect_refused(npy_bytes("<c8", "(1, 1)", "........"), "dtype '<c8'");
  expect_refused(npy_bytes("|S2", "(1, 1)", "SG"), "a tile is one character");
  expect_refused(npy_bytes("|O", "(1, 1)", ""), "Python objects");
  expect_refused(npy_bytes("|u1", "(2,)", "SG"), "its shape is (2,)");
  expect_refused(npy_bytes("|u1", "(1, 1, 1, 1, 2)", "SG"), "(N, H, W) or (H, W)");
  expect_refused(npy_bytes("|u1", "(1, 4096, 4096, 17)", ""), "256 MB");
  expect_refused(npy_bytes("|u1", "(1, 0, 4)", ""), "1 to 4096");
  expect_refused(npy_bytes("|u1", "(1, 1, 4097)", ""), "1 to 4096");
  expect_refused(npy_bytes("|u1", "(9223372036854775809, 1, 2)", "SG"), "truncated");
  expect_refused(npy_bytes("|u1", "(-1, 2)", "SG"), "header is damaged");
  expect_refused(npy_bytes("|u1", "(1, 2)", "SG", false, 4), "version 4");
}

}  // namespace
}  // namespace softlock::test
