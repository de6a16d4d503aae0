#include "host/io/formats/grid.hpp"

#include <array>
#include <cstring>
#include <utility>

#include "host/io/formats/readers.hpp"

namespace softlock::io {
namespace {

constexpr std::int64_t digit_base = unlisted_id - 10;

template <class Integer>
Value load(const char* at) {
  Integer value = 0;
  std::memcpy(&value, at, sizeof value);
  return {static_cast<std::int64_t>(value), !std::in_range<std::int64_t>(value)};
}

[[noreturn]] void refuse_side(const char* noun) {
  throw Fault("the level has over " + with_commas(max_side) + " " + noun + ", which is the most");
}

}  // namespace

std::string describe(Position position) {
  return "x " + std::to_string(position.x) + ", y " + std::to_string(position.y);
}

Value value_at(const TileBatch& level, std::size_t row, std::size_t column) {
  constexpr std::array loaders = {load<std::uint8_t>,  load<std::int8_t>,   load<std::uint16_t>,
                                  load<std::int16_t>,  load<std::uint32_t>, load<std::int32_t>,
                                  load<std::uint64_t>, load<std::int64_t>};
  return loaders[static_cast<std::size_t>(level.type)](
      static_cast<const char*>(level.data) + static_cast<std::ptrdiff_t>(row) * level.strides.row +
      static_cast<std::ptrdiff_t>(column) * level.strides.column);
}

std::optional<std::int64_t> whole_number(std::string_view text) {
  if (const auto number = parse_number<std::int64_t>(text)) return number;
  return whole_number(parse_number<double>(text).value_or(0.5));
}

void copy_level(const TileBatch& level, Grid& grid) {
  grid.clear();
  grid.height = level.shape.height;
  grid.width = level.shape.width;
  grid.alphabet = level.alphabet;
  grid.values.reserve(level.shape.area());
  for (std::size_t y = 0; y < grid.height; ++y) {
    for (std::size_t x = 0; x < grid.width; ++x) {
      const Value value = value_at(level, y, x);
      grid.values.push_back(value.huge ? unlisted_id : value.bits);
    }
  }
}

void pad_rows(std::span<const std::size_t> row_ends, Grid& grid) {
  if (grid.values.size() == grid.height * grid.width) return;
  std::vector<std::int64_t> padded(grid.height * grid.width, pad_id);
  for (std::size_t y = 0, begin = 0; y < grid.height; begin = row_ends[y++])
    std::copy(grid.values.data() + begin, grid.values.data() + row_ends[y], padded.data() + y * grid.width);
  grid.values.swap(padded);
}

std::string ragged_row(std::size_t size, std::size_t first_size) {
  return "ragged row: it has " + counted(size, "tile") + ", but the level's first row has " +
         with_commas(first_size) + "; 'pad' in a legend gives short rows a role to end with";
}

CellParser::CellParser(const Legend& legend)
    : pads_(legend.spec().pad.has_value()),
      digits_are_ids_(!legend.spec().ids.empty()),
      lists_characters_(!legend.spec().tiles.empty()) {
  for (char digit = '0'; digit <= '9'; ++digit)
    digits_are_tiles_ |= legend.code(digit, Alphabet::characters) != unknown_tile;
}

void CellParser::begin() {
  grid_.clear();
  row_ends_.clear();
  column_ = 0;
  has_numbers_ = has_characters_ = has_digits_ = false;
}

void CellParser::add(std::int64_t value) {
  if (has_numbers_ && has_characters_) throw Fault("the level mixes numbers and characters");
  if (column_ == max_side) refuse_side("columns");
  if (grid_.height == max_side) refuse_side("rows");
  grid_.values.push_back(value);
  ++column_;
}

void CellParser::add_number(std::int64_t number) {
  has_numbers_ = true;
  add(number);
}

void CellParser::add_character(char32_t character) {
  const bool is_digit = character >= '0' && character <= '9';
  if (is_digit && digits_are_ids_ && !digits_are_tiles_) return add_number(character - '0');
  (is_digit ? has_digits_ : has_characters_) = true;
  add(is_digit ? digit_base + (character - '0') : character);
}

void CellParser::add_text(std::string_view text) {
  if (text.size() == 1 && static_cast<unsigned char>(text.front()) < 0x80)
    return add_character(static_cast<char32_t>(text.front()));
  if (const auto number = whole_number(text)) return add_number(*number);
  if (const auto character = only_character(text)) return add_character(*character);
  if (text.empty()) throw Fault("the cell is empty");
  throw Fault(excerpt(text) + " is neither a whole number nor one character of UTF-8");
}

void CellParser::end_row() {
  if (grid_.height == 0 || (pads_ && column_ > grid_.width)) grid_.width = column_;
  if (column_ == 0) throw Fault("the row is empty");
  if (column_ != grid_.width && !pads_) throw Fault(ragged_row(column_, grid_.width));
  row_ends_.push_back(grid_.values.size());
  column_ = 0;
  ++grid_.height;
}

const Grid& CellParser::finish() {
  if (grid_.height == 0) throw Fault("the level has no rows");
  if (has_characters_ && !lists_characters_)
    throw Fault(std::string("the level ") + characters_without_tiles);
  const bool characters = has_characters_ || (!has_numbers_ && !digits_are_ids_);
  grid_.alphabet = characters ? Alphabet::characters : Alphabet::ids;
  if (has_digits_) {
    for (std::int64_t& value : grid_.values) {
      if (value >= digit_base && value < digit_base + 10) value -= digit_base - (characters ? '0' : 0);
    }
  }
  pad_rows(row_ends_, grid_);
  return grid_;
}

void BatchBuilder::add(const Grid& grid) {
  std::int64_t bits = 0;
  for (const std::int64_t value : grid.values) bits |= value;
  const TileType type = bits >> 8 == 0 ? TileType::uint8 : TileType::int64;
  const std::size_t size = grid.values.size() * size_of(type);
  char* to = make_room(tiles_, used_ + size) + used_;
  if (type == TileType::uint8) {
    std::ranges::transform(grid.values, to, [](std::int64_t value) { return static_cast<char>(value); });
  } else {
    std::memcpy(to, grid.values.data(), size);
  }
  used_ += size;
  const Shape shape{1, grid.height, grid.width};
  extend({nullptr, type, shape, Strides::dense(shape, size_of(type)), grid.alphabet});
}

void BatchBuilder::add_malformed(std::string cause, Shape shape) {
  malformed_.push_back({count_, std::move(cause)});
  extend({&unknown_tile, TileType::uint8, shape, {}, Alphabet::codes});
}

void BatchBuilder::extend(const TileBatch& level) {
  ++count_;
  TileBatch* last = batches_.empty() ? nullptr : &batches_.back();
  if (last != nullptr && last->shape.height == level.shape.height && last->shape.width == level.shape.width &&
      last->type == level.type && last->alphabet == level.alphabet) {
    ++last->shape.count;
  } else {
    batches_.push_back(level);
  }
}

void BatchBuilder::finish(Chunk& chunk) {
  chunk.decoded.swap(tiles_);
  chunk.malformed.swap(malformed_);
  chunk.batches.clear();
  const char* tiles = chunk.decoded.data();
  for (TileBatch& batch : batches_) {
    if (batch.data == nullptr) batch.data = tiles;
    tiles += static_cast<std::ptrdiff_t>(batch.shape.count) * batch.strides.level;
    chunk.batches.emplace_back(batch);
  }
  chunk.count = std::exchange(count_, 0);
  used_ = 0;
  batches_.clear();
  malformed_.clear();
}

}  // namespace softlock::io
