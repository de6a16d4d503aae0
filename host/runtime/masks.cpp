#include "softlock/masks.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "host/runtime/mask_layers.hpp"
#include "softlock/error.hpp"

namespace softlock {
namespace {

namespace mask_id = detail::mask_id;
using detail::layers_of;
using detail::MaskLayer;

std::string describe(Shape shape) {
  return std::to_string(shape.count) + "x" + std::to_string(shape.height) + "x" + std::to_string(shape.width);
}

/// Replaces each id with `combine(id, value)`.
template <class Value, class Combine>
void merge(const TileBatch& layer, std::uint8_t* ids, Combine combine) {
  const auto stretch = [&](const char* from, std::ptrdiff_t step, std::size_t length) {
    std::uint8_t* __restrict to = std::exchange(ids, ids + length);
    for (std::size_t i = 0; i < length; ++i) {
      Value value = 0;
      std::memcpy(&value, from + static_cast<std::ptrdiff_t>(i) * step, sizeof value);
      to[i] = combine(to[i], value);
    }
  };
  const Strides dense = Strides::dense(layer.shape, sizeof(Value));
  for (std::size_t level = 0; level < layer.shape.count; ++level) {
    const auto* row = static_cast<const char*>(layer.slice(level, 1).data);
    if (layer.strides.row == dense.row && layer.strides.column == dense.column) {
      stretch(row, sizeof(Value), layer.shape.area());
      continue;
    }
    for (std::size_t y = 0; y < layer.shape.height; ++y) {
      stretch(row + static_cast<std::ptrdiff_t>(y) * layer.strides.row, layer.strides.column,
              layer.shape.width);
    }
  }
}

template <class Value>
void merge(const MaskLayer& layer, std::uint8_t* ids) {
  if (layer.bit == 0) {
    merge<Value>(*layer.tiles, ids,
                 [](std::uint8_t id, Value value) { return mask_id::directed(id, value); });
  } else {
    merge<Value>(*layer.tiles, ids,
                 [bit = layer.bit](std::uint8_t id, Value value) { return mask_id::marked(id, value, bit); });
  }
}

}  // namespace

Shape Masks::shape() const {
  for (const MaskLayer& layer : layers_of(*this)) {
    if (layer.tiles == nullptr || layer.tiles->shape == base.shape) continue;
    throw Error(ErrorCode::bad_batch, std::string("the layer '") + layer.name + "' is " +
                                          describe(layer.tiles->shape) + ", but 'base' is " +
                                          describe(base.shape));
  }
  return base.shape;
}

Masks Masks::slice(std::size_t first, std::size_t count) const {
  Masks part = *this;
  for (TileBatch* layer : {&part.base, &part.trap, &part.key, &part.door})
    *layer = layer->slice(first, count);
  for (auto* layer : {&part.direction, &part.start, &part.goal}) {
    if (*layer) *layer = (*layer)->slice(first, count);
  }
  return part;
}

Rules Masks::rules(std::optional<Rules> asked) const {
  constexpr Rules need_both = rule::unwinnable | rule::dead_end | rule::missable;
  const Rules wanted = asked.value_or(start && goal ? rule::defaults : rule::downstream);
  std::string faults;
  for (std::size_t bit = 0; bit < rule_names.size(); ++bit) {
    const Rules one = wanted & Rules{1} << bit;
    const bool lacks_start = !start && (one & (need_both | rule::start | rule::unreachable)) != 0;
    const bool lacks_goal = !goal && (one & (need_both | rule::goal)) != 0;
    std::string lacks = lacks_start ? "a start layer" : "";
    if (one != 0 && !lacks_start && !start && !direction) lacks = "trap directions or a start layer";
    if (lacks_goal) lacks += lacks.empty() ? "a goal layer" : " and a goal layer";
    if (lacks.empty()) continue;
    faults.append(faults.empty() ? "" : "; ").append("'").append(rule_names[bit]).append("' needs " + lacks);
  }
  if (!faults.empty())
    throw Error(ErrorCode::bad_option, "these layers cannot be judged: the rule " + faults);
  return wanted;
}

TileBatch Masks::stack(std::span<std::uint8_t> ids) const {
  const Shape common = shape();
  if (ids.size() != common.count * common.area()) {
    throw Error(ErrorCode::bad_batch, "the output has room for " + std::to_string(ids.size()) +
                                          " tiles, but the layers are " + describe(common));
  }
  std::ranges::fill(ids, 0);
  for (const MaskLayer& layer : layers_of(*this)) {
    if (layer.tiles == nullptr) continue;
    switch (size_of(layer.tiles->type)) {
      case 1: merge<std::uint8_t>(layer, ids.data()); break;
      case 2: merge<std::uint16_t>(layer, ids.data()); break;
      case 4: merge<std::uint32_t>(layer, ids.data()); break;
      default: merge<std::uint64_t>(layer, ids.data());
    }
  }
  return TileBatch::of(ids.data(), common);
}

std::string Masks::why_invalid(std::size_t level) const {
  std::vector<std::uint8_t> ids(shape().area());
  slice(level, 1).stack(ids);
  const Legend legend = mask_legend();
  const auto found = std::ranges::find_if(ids, [&](auto id) { return legend.code(id) == unknown_tile; });
  if (found == ids.end()) return {};
  const auto tile = static_cast<std::size_t>(found - ids.begin());
  const std::string place = "row " + std::to_string(tile / base.shape.width) + ", column " +
                            std::to_string(tile % base.shape.width);
  if (*found / mask_id::trap > mask_id::bad_direction) return place + ": a trap's direction is not 0 to 4";
  std::string names = *found >= mask_id::trap ? "trap" : "";
  for (const MaskLayer& layer : layers_of(*this)) {
    if ((*found % mask_id::trap & layer.bit) > mask_id::base)
      names.append(names.empty() ? "" : " and ").append(layer.name);
  }
  return place + ": one tile is in the layers " + names;
}

Legend mask_legend(bool spent) {
  LegendSpec spec;
  spec.ids = {{mask_id::key, Tile::key("key")},
              {mask_id::door, Tile::door({{{"key", 1}}})},
              {mask_id::start, {Role::start}},
              {mask_id::goal, {Role::goal}},
              {mask_id::trap, {Role::collapsing}}};
  for (unsigned arrow = 0; arrow < 4; ++arrow) {
    spec.ids[mask_id::directed(mask_id::trap, arrow + 1)] = {
        static_cast<Role>(static_cast<unsigned>(Role::one_way_north) + arrow)};
  }
  for (const auto& [id, tile] : std::map(spec.ids)) spec.ids[id | mask_id::base] = tile;
  spec.ids[0] = {Role::wall};
  spec.ids[mask_id::base] = {Role::floor};
  if (spent) spec.spent = {"key"};
  return Legend(std::move(spec));
}

}  // namespace softlock
