// Makes the tables that turn a batch's values into tile codes. The legend's flat form must be made first.
#pragma once

#include <map>

#include "kernels/model/sites.hpp"
#include "kernels/model/tile_codes.hpp"

namespace softlock::detail {

/// Tabulates `code_at(byte)`.
template <class CodeAt>
ByteCodes byte_codes(const CompiledLegend& legend, CodeAt code_at) {
  ByteCodes bytes{};
  for (int i = 0; i < 16; ++i) bytes.floor_by_nibble[i] = bytes.wall_by_nibble[i] = static_cast<u8>(i ^ 1);
  bytes.has_nibble_tables = true;
  for (int value = 0; value < 256; ++value) {
    const TileCode code = bytes.codes[value] = code_at(value);
    bytes.roles[value] = code == unknown_tile ? census_unknown : legend.flat_tiles[code].census;
    if (code == unknown_tile) continue;
    const auto add = [&](ByteSet& set) {
      auto& half = value < 128 ? set.low : set.high;
      half[value % 16] |= 1U << value / 16 % 8;
      bytes.uses_high = bytes.uses_high || value >= 128;
    };
    const Role role = legend.tiles[code].role;
    if (has_trait(role, trait::zone)) add(bytes.open);
    if (role != Role::floor && !has_trait(role, trait::solid)) continue;
    add(bytes.plain);
    // Named first, because GCC 12's bounds sanitizer would index a copy of a conditional array.
    auto& by_nibble = role == Role::floor ? bytes.floor_by_nibble : bytes.wall_by_nibble;
    u8& entry = by_nibble[value % 16];
    if (entry % 16 == value % 16 || value >= 128) bytes.has_nibble_tables = false;
    entry = static_cast<u8>(value);
  }
  return bytes;
}

inline CodeTable make_table(const CompiledLegend& legend, const std::map<std::int64_t, TileCode>& listed,
                            TileCode other) {
  CodeTable table;
  table.other = other;
  for (const auto& [value, code] : listed) {
    if (value >= 0 && value < 256) continue;
    table.values.push_back(value);
    table.codes.push_back(code);
  }
  table.small =
      byte_codes(legend, [&](int value) { return listed.contains(value) ? listed.at(value) : other; });
  table.small_signed =
      byte_codes(legend, [&](int value) { return table.find(value < 128 ? value : value - 256); });
  table.channels =
      byte_codes(legend, [&](int value) { return value < 255 ? table.find(value) : unknown_tile; });
  return table;
}

template <class Value>
CodeTable make_table(const CompiledLegend& legend, const std::map<Value, Tile>& tiles) {
  std::map<std::int64_t, TileCode> listed;
  for (const auto& [value, tile] : tiles) listed[value] = code_of(legend, tile);
  for (TileCode code = 0; code < code::first_key; ++code) listed.emplace(first_reserved_id + code, code);
  for (std::size_t i = 0; i < legend.spec.named.size(); ++i) {
    if (const auto& tile = legend.spec.named[i].tile) listed.emplace(named_id(i), code_of(legend, *tile));
  }
  for (std::size_t i = 0; i < legend.aliases.size(); ++i)
    listed.emplace(legend.alias_id(i), legend.aliases[i].code);
  if constexpr (std::is_same_v<Value, std::int64_t>) {
    for (const auto& [character, tile] : legend.spec.tiles)
      listed.emplace(character_id(character), code_of(legend, tile));
  }
  if (legend.spec.pad) listed.emplace(pad_id, code_of(legend, *legend.spec.pad));
  return make_table(legend, listed, legend.spec.other ? code_of(legend, *legend.spec.other) : unknown_tile);
}

inline CodeTable identity_table(const CompiledLegend& legend) {
  std::map<std::int64_t, TileCode> listed;
  for (std::size_t code = 0; code < first_take_off(legend); ++code) {
    listed[static_cast<std::int64_t>(code)] = static_cast<TileCode>(code);
  }
  return make_table(legend, listed, unknown_tile);
}

}  // namespace softlock::detail
