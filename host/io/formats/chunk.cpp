#include <algorithm>

#include "host/io/formats/grid.hpp"
#include "host/io/formats/stand_ins.hpp"
#include "host/io/formats/strings.hpp"
#include "softlock/rooms.hpp"

namespace softlock {
namespace {

using io::Value;

void expect_results(const Chunk& chunk, std::size_t count, const char* noun) {
  if (count == chunk.count) return;
  throw Error(ErrorCode::bad_batch,
              "a chunk of " + io::counted(chunk.count, "level") + " was given " + io::counted(count, noun));
}

std::string place_of(const Chunk& chunk, std::size_t index, std::size_t y, std::size_t x) {
  std::string in_array = "row " + std::to_string(y) + ", column " + std::to_string(x);
  switch (chunk.source ? chunk.source->format : FileFormat::npy) {
    case FileFormat::text:
    case FileFormat::csv: {
      const Chunk::Block& block = chunk.blocks[index];
      return "line " + std::to_string(block.line + y) + ", column " +
             std::to_string(block.indent + x * block.step + 1);
    }
    case FileFormat::json:
    case FileFormat::json_lines: return "line " + std::to_string(chunk.blocks[index].line) + ", " + in_array;
    case FileFormat::npy:
    case FileFormat::npz: return in_array;
    default:
      return io::describe({chunk.origin(index).x + static_cast<std::int64_t>(x),
                           chunk.origin(index).y + static_cast<std::int64_t>(y)});
  }
}

}  // namespace

std::string io::describe_id(Value value, bool is_character_code) {
  if (value.huge) return std::to_string(static_cast<std::uint64_t>(value.bits));
  std::string text = std::to_string(value.bits);
  if (is_character_code && value.bits > ' ' && value.bits <= '~') {
    text.append(" (").append(describe_character(static_cast<char32_t>(value.bits))).append(")");
  }
  return text;
}

Batch Chunk::level(std::size_t index) const {
  for (const Batch& batch : batches) {
    if (index < shape_of(batch).count) return slice(batch, index, 1);
    index -= shape_of(batch).count;
  }
  throw Error(ErrorCode::bad_batch, "a chunk of " + io::counted(count, "level") + " has no such level");
}

std::string_view Chunk::bytes(std::size_t index) const {
  if (!blocks.empty()) return {&stored[blocks[index].title], blocks[index].end - blocks[index].title};
  return {stored.data() + index * array_bytes, array_bytes};
}

std::string_view Chunk::title(std::size_t index) const {
  if (!labels.empty()) return labels[index].title;
  if (blocks.empty()) return source ? std::string_view(source->array) : "";
  std::string_view text(&stored[blocks[index].title], blocks[index].rows - blocks[index].title);
  text =
      text.substr(0, text.find_last_not_of(source->format == FileFormat::csv ? " \t\r\n,;" : " \t\r\n") + 1);
  text.remove_prefix(text.find_last_of("\r\n") + 1);
  text.remove_prefix(std::min(text.find_first_not_of("; \t"), text.size()));
  return text;
}

std::string Chunk::why_invalid(std::size_t index, const Legend& legend) const {
  const auto found = std::ranges::lower_bound(malformed, index, {}, &Malformed::level);
  if (found != malformed.end() && found->level == index) return found->cause;
  if (const auto rooms = room_graphs(*this); !rooms.empty())
    return io::printable(softlock::why_invalid(rooms[index], legend));

  const auto tiles = std::get<TileBatch>(level(index));
  for (std::size_t y = 0; y < tiles.shape.height; ++y) {
    for (std::size_t x = 0; x < tiles.shape.width; ++x) {
      const Value value = io::value_at(tiles, y, x);
      if (value.huge ? legend.spec().other.has_value()
                     : legend.code(value.bits, tiles.alphabet) != unknown_tile)
        continue;
      const bool is_character = tiles.alphabet == Alphabet::characters;
      return place_of(*this, index, y, x) + ": unknown tile " +
             (is_character && source && array_bytes == 0
                  ? io::describe_character(static_cast<char32_t>(value.bits))
                  : io::describe_id(value, is_character || legend.spec().ids.empty()));
    }
  }
  return {};
}

void Chunk::check(Validator& validator, std::span<Verdict> verdicts) const {
  expect_results(*this, verdicts.size(), "verdict");
  if (const auto rooms = room_graphs(*this); !rooms.empty())
    return void(std::ranges::copy(check_rooms(validator, rooms), verdicts.begin()));
  for (const Batch& batch : batches) {
    validator.check(batch, verdicts.first(shape_of(batch).count));
    verdicts = verdicts.subspan(shape_of(batch).count);
  }
}

void Chunk::measure(Validator& validator, std::span<Metrics> metrics, MetricSet asked) const {
  expect_results(*this, metrics.size(), "result");
  if (const auto rooms = room_graphs(*this); !rooms.empty())
    return void(std::ranges::copy(measure_rooms(validator, rooms, asked), metrics.begin()));
  for (const Malformed& level : malformed) metrics[level.level] = {};
  io::for_each_grid_batch(*this, [&](const Batch& batch, std::size_t first) {
    validator.measure(batch, metrics.subspan(first, shape_of(batch).count), asked);
  });
}

}  // namespace softlock
