#include <algorithm>

#include "python/binding/levels.hpp"
#include "softlock/pool.hpp"
#include "softlock/rooms.hpp"

namespace softlock::python {
namespace {

struct LevelZones {
  Shape shape;
  ZoneLabels zones;
  ZoneGraph graph;
  std::string why_invalid;
};

LevelZones zones_of(Validator& validator, const Chunk& chunk, std::size_t index, const Batch& level) {
  const Shape shape = shape_of(level);
  std::vector<TileCode> codes(shape.area());
  validator.decode(level, codes);
  if (std::ranges::count(codes, unknown_tile) == 0) {
    return {shape, validator.label(level), validator.graph(level), {}};
  }
  return {shape,
          {0, std::vector<std::uint32_t>(shape.area())},
          {},
          why_invalid(chunk, index, validator.legend())};
}

nb::list zones(const ValidatorPool& pool, const nb::list& list) {
  const Pieces pieces(list);
  std::vector<LevelZones> levels;
  {
    WithoutGil poll;
    pieces.read(pool.legend(), [&](const Chunk& chunk) {
      if (!room_graphs(chunk).empty())
        throw Error(ErrorCode::bad_batch, "zones() labels tiles, and a room graph has none");
      std::size_t in_chunk = 0;
      for (const Batch& batch : chunk.batches) {
        const std::size_t before = levels.size();
        levels.resize(before + shape_of(batch).count);
        const auto work = [&](Validator& validator, std::size_t first, std::size_t count) {
          for (std::size_t i = first; i < first + count; ++i)
            levels[before + i] = zones_of(validator, chunk, in_chunk + i, slice(batch, i, 1));
        };
        pool.share_out(shape_of(batch), work, std::ref(poll));
        in_chunk += shape_of(batch).count;
      }
      return true;
    });
  }
  nb::list all;
  for (LevelZones& level : levels) all.append(std::move(level));
  return all;
}

/// A view, which keeps the level alive.
NumPyArray<const std::int32_t> labels(const LevelZones& level) {
  return {level.zones.labels.data(), {level.shape.height, level.shape.width}};
}

nb::tuple graph(const LevelZones& level) {
  nb::list nodes;
  nb::list links;
  nb::list items;
  for (const auto& node : level.graph.nodes) nodes.append(nb::make_tuple(node.tile, node.row, node.column));
  for (const auto& link : level.graph.links) links.append(nb::make_tuple(link.from, link.to));
  for (const auto& item : level.graph.items)
    items.append(nb::make_tuple(item.tile, item.row, item.column, item.node));
  return nb::make_tuple(nodes, links, items);
}

}  // namespace

void bind_zones(nb::module_& module) {
  nb::class_<LevelZones>(module, "LevelZones")
      .def("count", [](const LevelZones& level) { return level.zones.count; })
      .def("labels", labels, nb::rv_policy::reference_internal)
      .def("graph", graph)
      .def("why_invalid", [](const LevelZones& level) { return to_text(level.why_invalid); });
  module.def("zones", zones);
}

}  // namespace softlock::python
