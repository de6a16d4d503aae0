// The same levels give the same verdicts in every integer type and layout, and as packed layers.
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/compare.hpp"
#include "tests/support/legends.hpp"
#include "tests/support/makers.hpp"
#include "tests/support/storage.hpp"

namespace softlock::test {
namespace {

constexpr Size sizes[] = {{1, 1},   {1, 9},  {5, 1},  {3, 5},  {7, 11}, {8, 8},
                          {16, 16}, {5, 31}, {4, 64}, {3, 65}, {2, 130}};
constexpr Verdict invalid = {.status = Status::invalid};

/// Ids at the ends and in the middle of a type's range.
std::vector<std::int64_t> extreme_ids(TileType type) {
  const bool is_signed = static_cast<unsigned>(type) % 2 != 0;
  const std::size_t value_bits = 8 * size_of(type) - (is_signed || type == TileType::uint64 ? 1 : 0);
  const auto most = static_cast<std::int64_t>((std::uint64_t{1} << value_bits) - 1);
  std::vector<std::int64_t> ids;
  for (std::int64_t i = 0; i < 8; ++i) {
    ids.insert(ids.end(), {i, most - i, most / 2 - 3 + i, is_signed ? -1 - i : 8 + i});
    if (is_signed) ids.push_back(-most - 1 + i);
  }
  return ids;
}

class IntegerType : public testing::TestWithParam<TileType> {
 protected:
  Random random = test_random();
};

TEST_P(IntegerType, InEveryLayout) {
  const Legend legend(usual_legend());
  for (const Size size : sizes) {
    Grids levels = make(any_level, random, usual_legend(), size, random.between(1, trials(12)));
    levels[random.below(std::ssize(levels))].values.back() = random.percent(50) ? U'?' : U'.';
    const std::vector<Verdict> expected = verdicts_of(legend, levels);
    for (const Layout& layout : layouts(random)) {
      SCOPED_TRACE(describe(layout));
      expect_verdicts(legend, levels, store_tiles(levels, GetParam(), layout).batch, expected);
    }
  }
}

TEST_P(IntegerType, WithIdsAtTheEndsOfItsRange) {
  for (const Size size : sizes) {
    Grids levels = make(any_level, random, usual_legend(), size, trials(12));
    const std::vector<Verdict> expected = verdicts_of(Legend(usual_legend()), levels);
    const Legend legend(renumber(random, usual_legend(), extreme_ids(GetParam()), levels));
    expect_verdicts(legend, levels, store_tiles(levels, GetParam()).batch, expected);
  }
}

TEST_P(IntegerType, IsNeverNarrowed) {
  for (const Size size : sizes) {
    Grids levels;
    for (std::size_t bit = 7; bit < 8 * size_of(GetParam()); ++bit) {
      Grid& level = levels.emplace_back(any_level(random, usual_legend(), size));
      level.values[random.below(level.area())] |= static_cast<std::int64_t>(std::uint64_t{1} << bit);
    }
    expect_verdicts(Legend(usual_legend()), levels, store_tiles(levels, GetParam()).batch,
                    std::vector(levels.size(), invalid));
  }
}

TEST_P(IntegerType, KeepsItsSign) {
  // All bits set is -1 in a signed type, and the largest value in an unsigned one.
  const bool is_signed = static_cast<unsigned>(GetParam()) % 2 != 0;
  const Grids levels = {{1, 3, {1, -1, 2}}};
  const Stored stored = store_tiles(levels, GetParam());
  for (const std::int64_t id :
       {std::int64_t{-1}, std::int64_t{255}, std::int64_t{65'535}, std::int64_t{UINT32_MAX}}) {
    const Legend legend({.ids = {{1, {Role::start}}, {2, {Role::goal}}, {id, {Role::floor}}}});
    const bool known = is_signed
                           ? id == -1
                           : size_of(GetParam()) < 8 && id + 1 == std::int64_t{1} << 8 * size_of(GetParam());
    expect_verdicts(legend, levels, stored.batch, {known ? Verdict{} : invalid});
  }
}

TEST_P(IntegerType, WithZeroStrides) {
  const Legend legend(usual_legend());
  const auto expect_view = [&](const Grid& source, Shape shape, auto zero_a_stride, auto source_tile) {
    Grid level = filled({static_cast<int>(shape.height), static_cast<int>(shape.width)}, 0);
    for (int at = 0; at < level.area(); ++at) level.values[at] = source.values[source_tile(at)];
    const Grids levels(shape.count, level);
    const Stored stored = store_tiles({source}, GetParam());
    TileBatch view = std::get<TileBatch>(stored.batch);
    view.shape = shape;
    view.strides.level = 0;
    zero_a_stride(view.strides);
    expect_verdicts(legend, levels, view, verdicts_of(legend, levels));
  };
  for (int left = trials(10); left > 0; --left) {
    expect_view(
        tangle(random, usual_legend(), {4, 16}), {9, 4, 16}, [](Strides&) {}, [](int at) { return at; });
    expect_view(
        tangle(random, usual_legend(), {1, 9}), {3, 5, 9}, [](Strides& strides) { strides.row = 0; },
        [](int at) { return at % 9; });
    expect_view(
        tangle(random, usual_legend(), {9, 1}), {3, 9, 70}, [](Strides& strides) { strides.column = 0; },
        [](int at) { return at / 70; });
  }
}

std::string type_name(const testing::TestParamInfo<TileType>& type) {
  return (type.index % 2 == 0 ? "uint" : "int") + std::to_string(8 * size_of(type.param));
}

INSTANTIATE_TEST_SUITE_P(Tiles, IntegerType,
                         testing::Values(TileType::uint8, TileType::int8, TileType::uint16, TileType::int16,
                                         TileType::uint32, TileType::int32, TileType::uint64,
                                         TileType::int64),
                         type_name);

TEST(Alphabets, IdsCharactersAndCodesAreKeptApart) {
  Random random = test_random();
  LegendSpec spec = usual_legend();
  spec.tiles[U'█'] = {Role::wall};
  Grids characters = make(tangle, random, usual_legend(), {5, 7}, trials(100));
  const std::vector<Verdict> expected = verdicts_of(Legend(spec), characters);
  for (Grid& level : characters) std::ranges::replace(level.values, '#', U'█');

  // The ids are the same numbers as the characters, with other meanings.
  std::vector<std::int64_t> numbers;
  numbers.reserve(spec.tiles.size());
  for (const auto& [character, tile] : spec.tiles) numbers.push_back(character);
  Grids ids = characters;
  spec.ids = renumber(random, spec, numbers, ids).ids;
  const Legend legend(spec);
  Grids codes = ids;
  for (Grid& level : codes) {
    for (std::int64_t& value : level.values) value = legend.code(value);
  }
  for (const auto& [alphabet, levels] :
       {std::pair{Alphabet::ids, ids}, {Alphabet::characters, characters}, {Alphabet::codes, codes}}) {
    Stored stored = store_tiles(levels);
    std::get<TileBatch>(stored.batch).alphabet = alphabet;
    expect_verdicts(legend, levels, stored.batch, expected);
  }
}

TEST(PackedLayers, GiveTheVerdictsOfTheirTiles) {
  Random random = test_random();
  for (const Size size : sizes) {
    for (const int kinds : {2, 40}) {
      const Legend legend(random_legend(random, kinds));
      const Grids levels = make(any_level, random, legend.spec(), size, trials(15));
      const std::vector<Verdict> expected = verdicts_of(legend, levels);
      Layers packed = pack_plainly(legend, levels);
      expect_verdicts(legend, levels, packed.view(), expected);

      SCOPED_TRACE("with spare bits set, and only floor in the base");
      const std::size_t words = packed.view().words_per_layer();
      for (std::size_t layer = 0; layer < levels.size() * packed.layers; ++layer) {
        const std::size_t base = layer - layer % packed.layers;
        for (std::size_t i = 0; i < words && layer != base; ++i) {
          packed.words[base * words + i] &= ~packed.words[layer * words + i];
        }
        const std::size_t last_bits = packed.shape.area() % 64;
        if (last_bits != 0) packed.words[(layer + 1) * words - 1] |= random.bits() << last_bits;
      }
      expect_verdicts(legend, levels, packed.view(), expected);
    }
  }
}

TEST(PackedLayers, ATileInTwoMakesItsLevelInvalid) {
  Random random = test_random();
  const Legend legend(usual_legend());
  for (const Size size : sizes) {
    const Grids levels = make(any_level, random, usual_legend(), size, 7);
    std::vector<Verdict> expected = verdicts_of(legend, levels);
    Layers packed = pack_plainly(legend, levels);
    const int level = random.below(7);
    const int at = random.below(levels[0].area());
    const int lower = random.between(1, static_cast<int>(packed.layers) - 2);
    for (const int layer : {lower, random.between(lower + 1, static_cast<int>(packed.layers) - 1)}) {
      const std::size_t word = (level * packed.layers + layer) * packed.view().words_per_layer() + at / 64;
      packed.words[word] |= std::uint64_t{1} << at % 64;
    }
    expected[level] = invalid;
    expect_verdicts(legend, levels, packed.view(), expected);
  }
}

TEST(EmptyBatches, GiveNoVerdicts) {
  const Legend legend;
  const Shape shape = {0, 16, 16};
  for (const Subject& subject : subjects()) {
    for (const Batch& batch : {Batch{TileBatch::of<std::uint8_t>(nullptr, shape)},
                               Batch{ScoreBatch::of(nullptr, ScoreType::float32, shape, 4)},
                               Batch{LayerBatch{nullptr, shape, legend.layer_count()}}}) {
      EXPECT_TRUE(subject.check(legend, {}, batch).empty()) << subject.name;
    }
  }
}

}  // namespace
}  // namespace softlock::test
