#pragma once

#include <cstdint>

#include "softlock/batch.hpp"

namespace softlock::detail {

/// Calls `visit(Integer{})`, with the integer that a type stands for.
template <class Visit>
auto with_integer(TileType type, Visit visit) {
  switch (type) {
    case TileType::uint8: return visit(std::uint8_t{});
    case TileType::int8: return visit(std::int8_t{});
    case TileType::uint16: return visit(std::uint16_t{});
    case TileType::int16: return visit(std::int16_t{});
    case TileType::uint32: return visit(std::uint32_t{});
    case TileType::int32: return visit(std::int32_t{});
    case TileType::uint64: return visit(std::uint64_t{});
    default: return visit(std::int64_t{});
  }
}

}  // namespace softlock::detail
