#include <algorithm>
#include <cstring>
#include <utility>

#include "host/formats/strings.hpp"
#include "softlock/files.hpp"

namespace softlock {
namespace {

/// A tile's value. One above INT64_MAX has no id, and keeps its bits.
struct Value {
  std::int64_t bits = 0;
  bool huge = false;
};

template <class Integer>
Value load(const char* at) {
  Integer value = 0;
  std::memcpy(&value, at, sizeof value);
  return {static_cast<std::int64_t>(value), !std::in_range<std::int64_t>(value)};
}

Value value_at(const TileBatch& level, std::size_t row, std::size_t column) {
  constexpr std::array loaders = {load<std::uint8_t>,  load<std::int8_t>,   load<std::uint16_t>,
                                  load<std::int16_t>,  load<std::uint32_t>, load<std::int32_t>,
                                  load<std::uint64_t>, load<std::int64_t>};
  return loaders[static_cast<std::size_t>(level.type)](
      static_cast<const char*>(level.data) + static_cast<std::ptrdiff_t>(row) * level.strides.row +
      static_cast<std::ptrdiff_t>(column) * level.strides.column);
}

std::string describe_id(Value value, bool is_character_code) {
  if (value.huge) return std::to_string(static_cast<std::uint64_t>(value.bits));
  std::string text = std::to_string(value.bits);
  if (is_character_code && value.bits > ' ' && value.bits <= '~') {
    text.append(" (").append(io::describe_character(static_cast<char32_t>(value.bits))).append(")");
  }
  return text;
}

}  // namespace

Batch Chunk::level(std::size_t index) const {
  for (const Batch& batch : batches) {
    if (index < shape_of(batch).count) return slice(batch, index, 1);
    index -= shape_of(batch).count;
  }
  throw Error(ErrorCode::bad_batch, "a chunk of " + io::counted(count, "level") + " has no such level");
}

std::string_view Chunk::bytes(std::size_t index) const {
  if (!blocks.empty()) return {&stored[blocks[index].title], blocks[index].end - blocks[index].title};
  const auto size = static_cast<std::size_t>(std::get<TileBatch>(batches.front()).strides.level);
  return {&stored[index * size], size};
}

std::string_view Chunk::title(std::size_t index) const {
  if (!labels.empty()) return labels[index].title;
  if (blocks.empty()) return {};
  std::string_view text(&stored[blocks[index].title], blocks[index].rows - blocks[index].title);
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  text.remove_prefix(text.find_last_of("\r\n") + 1);
  text.remove_prefix(std::min(text.find_first_not_of("; \t"), text.size()));
  return text;
}

std::string Chunk::why_invalid(std::size_t index, const Legend& legend) const {
  const auto found = std::ranges::lower_bound(malformed, index, {}, &Malformed::level);
  if (found != malformed.end() && found->level == index) return found->cause;

  const auto tiles = std::get<TileBatch>(level(index));
  for (std::size_t y = 0; y < tiles.shape.height; ++y) {
    for (std::size_t x = 0; x < tiles.shape.width; ++x) {
      const Value value = value_at(tiles, y, x);
      if (value.huge ? legend.spec().other.has_value()
                     : legend.code(value.bits, tiles.alphabet) != unknown_tile)
        continue;
      if (!blocks.empty()) {
        return "line " + std::to_string(blocks[index].line + y) + ", column " + std::to_string(x + 1) +
               ": unknown tile " + io::describe_character(static_cast<char32_t>(value.bits));
      }
      return "row " + std::to_string(y) + ", column " + std::to_string(x) + ": unknown tile " +
             describe_id(value, tiles.alphabet == Alphabet::characters || legend.spec().ids.empty());
    }
  }
  return {};
}

void Chunk::check(Validator& validator, std::span<Verdict> verdicts) const {
  if (verdicts.size() != count) {
    throw Error(ErrorCode::bad_batch, "a chunk of " + io::counted(count, "level") + " was given " +
                                          io::counted(verdicts.size(), "verdict"));
  }
  for (const Batch& batch : batches) {
    const std::size_t levels = shape_of(batch).count;
    validator.check(batch, verdicts.first(levels));
    verdicts = verdicts.subspan(levels);
  }
}

}  // namespace softlock
