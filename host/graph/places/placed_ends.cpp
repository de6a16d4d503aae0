#include "host/graph/places/placed_ends.hpp"

#include <cstring>

namespace softlock::detail {
namespace {

bool has(std::span<const TileCode> codes, u32 code) {
  return std::memchr(codes.data(), static_cast<int>(code), codes.size()) != nullptr;
}

bool draws_a_goal(const FlatLegend& legend, std::span<const TileCode> codes) {
  for (u32 code = legend.first_door; code < legend.tile_count; ++code) {
    if (legend.tiles[code].role == Role::goal && has(codes, code)) return true;
  }
  return has(codes, code::goal);
}

}  // namespace

void place_ends(const CompiledLegend& legend, u32 width, std::span<TileCode> codes) {
  const Movement& movement = legend.spec.movement;
  const auto height = static_cast<u32>(codes.size() / width);
  if (movement.start && !has(codes, code::start)) {
    const auto counted = [](std::int32_t at, u32 size) { return static_cast<u32>(at) + (at < 0 ? size : 0); };
    const u32 column = counted(movement.start->x, width);
    const u32 row = counted(movement.start->y, height);
    if (row < height && column < width && codes[row * width + column] == code::floor)
      codes[row * width + column] = code::start;
  }
  if (!movement.goal || draws_a_goal(legend.flat, codes)) return;
  using Edge = Movement::Edge;
  const bool upright = movement.goal == Edge::east || movement.goal == Edge::west;
  u32 tile = movement.goal == Edge::east    ? width - 1
             : movement.goal == Edge::south ? (height - 1) * width
                                            : 0;
  for (u32 left = upright ? height : width; left > 0; --left, tile += upright ? width : 1) {
    const Role role = codes[tile] == unknown_tile ? Role::wall : legend.flat.tiles[codes[tile]].role;
    if (role == Role::floor || role == Role::ladder || role == Role::rope) codes[tile] = code::goal;
  }
}

}  // namespace softlock::detail
