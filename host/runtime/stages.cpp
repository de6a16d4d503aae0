// The stages on their own, in forms that are made for reading rather than for speed.
#include <algorithm>

#include "host/analysis/zones.hpp"
#include "host/runtime/validator_state.hpp"

namespace softlock {
namespace {

using detail::u32;

[[noreturn]] void refuse(const detail::Level& level, std::size_t index, std::size_t tile, const char* what) {
  throw Error(ErrorCode::bad_batch, "level " + std::to_string(index) + " has " + what + ", at row " +
                                        std::to_string(tile / level.grid.width) + ", column " +
                                        std::to_string(tile % level.grid.width));
}

/// One level, whose tiles must all be known.
detail::Level decoded_level(Validator& validator, const Batch& batch, std::size_t index) {
  detail::Level level = detail::Level::decode(validator, detail::one_level(batch, index));
  const auto unknown =
      static_cast<std::size_t>(std::ranges::find(level.codes, unknown_tile) - level.codes.begin());
  if (unknown != level.codes.size()) refuse(level, index, unknown, "a tile that the legend does not know");
  return level;
}

detail::Level known_level(Validator& validator, const Batch& batch, std::size_t index) {
  detail::Level level = decoded_level(validator, batch, index);
  level.lay_out();
  return level;
}

/// A level's codes without the spare ones, which have no layer. That joins the doors that they keep apart, so
/// it throws if those use up keys.
std::vector<TileCode> layer_codes(Validator& validator, const Batch& batch, std::size_t index) {
  const Legend& legend = validator.legend();
  detail::Level level = decoded_level(validator, batch, index);
  for (u32 tile = 0; tile < level.area(); ++tile) {
    const TileCode usual = legend.compiled().usual_code(level.codes[tile]);
    if (usual != level.codes[tile] && level.meaning(tile).spent) {
      refuse(level, index, tile, "door objects that touch, which layers keep apart only with 'each = true'");
    }
    level.codes[tile] = usual;
  }
  return std::move(level.codes);
}

}  // namespace

Layers Validator::pack(const Batch& batch) {
  state_->inspect(batch);
  Layers packed{shape_of(batch), legend().layer_count(), {}};
  const LayerBatch layout = packed.view();
  packed.words.resize(packed.shape.count * layout.words_per_level());
  for (std::size_t level = 0; level < packed.shape.count; ++level) {
    const std::vector<TileCode> codes = layer_codes(*this, batch, level);
    std::uint64_t* base = packed.words.data() + level * layout.words_per_level();
    for (u32 tile = 0; tile < codes.size(); ++tile) {
      if (codes[tile] == detail::code::wall) continue;
      base[tile / 64] |= detail::bit(tile % 64);
      base[(codes[tile] - 1U) * layout.words_per_layer() + tile / 64] |= detail::bit(tile % 64);
    }
  }
  return packed;
}

ZoneLabels Validator::label(const Batch& batch, std::size_t level) {
  state_->inspect(batch);
  const detail::Level known = known_level(*this, batch, level);
  if (known.steps) return detail::label_zones(known);
  std::vector<u32> labels(known.area());
  state_->run(state_->pipeline->label, slice(batch, level, 1), labels.size(), std::span(labels));
  return detail::numbered(std::move(labels));
}

ZoneGraph Validator::graph(const Batch& batch, std::size_t level) {
  const ZoneLabels zones = label(batch, level);
  return detail::zone_graph(known_level(*this, batch, level), zones);
}

}  // namespace softlock
