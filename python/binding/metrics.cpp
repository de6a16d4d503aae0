// Metrics, distance fields and entered tiles.
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "host/io/formats/stand_ins.hpp"
#include "host/runtime/edit_counts.hpp"
#include "python/binding/levels.hpp"
#include "python/binding/rooms.hpp"
#include "python/binding/verdicts.hpp"

namespace softlock::python {
namespace {

struct Measures {
  std::vector<Metrics> levels;
};

/// With `verdicts`, it counts edits, and fills those as well.
void measure_chunk(const ValidatorPool& pool, const Chunk& chunk, MetricSet asked, Measures& measures,
                   const ValidatorPool::Poll& poll, std::span<Verdict> verdicts = {}) {
  measures.levels.resize(measures.levels.size() + chunk.count);
  std::span<Metrics> results = std::span(measures.levels).last(chunk.count);
  const auto of_graphs = [&](Validator& validator, auto graphs) {
    return measure_rooms(validator, graphs, asked);
  };
  if (share_graphs(pool, chunk, results, of_graphs, poll)) return;
  io::for_each_grid_batch(chunk, [&](const Batch& batch, std::size_t before) {
    const auto work = [&](Validator& validator, std::size_t first, std::size_t count) {
      const Batch part = slice(batch, first, count);
      const std::span<Metrics> own = results.subspan(before + first, count);
      validator.measure(part, own, asked);
      if (!verdicts.empty()) detail::count_edits(validator, part, own, verdicts.subspan(before + first));
    };
    pool.share_out(shape_of(batch), std::ref(work), poll);
  });
}

Measures measure(const ValidatorPool& pool, const nb::list& list, MetricSet asked, nb::handle on_poll) {
  const Pieces pieces(list);
  Measures measures;
  WithoutGil poll(on_poll);
  pieces.read(pool.legend(), [&](const Chunk& chunk) {
    measure_chunk(pool, chunk, asked, measures, std::ref(poll));
    return true;
  });
  return measures;
}

/// Reads the levels once, since they may come through a pipe.
nb::tuple check_and_measure(const ValidatorPool& pool, const nb::list& list, MetricSet asked,
                            nb::handle on_poll) {
  const Pieces pieces(list);
  Verdicts verdicts;
  Measures measures;
  {
    WithoutGil poll(on_poll);
    pieces.read(pool.legend(), [&](const Chunk& chunk) {
      if ((asked & metric::edits) == 0 || chunk.graphs) {
        check_chunk(pool, chunk, verdicts, std::ref(poll));
        measure_chunk(pool, chunk, asked, measures, std::ref(poll));
        return true;
      }
      const auto judge = [&](std::span<Verdict> added) {
        std::ranges::fill(added, Verdict{.status = Status::invalid});  // Malformed levels are skipped.
        measure_chunk(pool, chunk, asked & ~metric::edits, measures, std::ref(poll), added);
      };
      verdicts.append(chunk.count, judge,
                      [&](std::size_t level) { return why_invalid(chunk, level, pool.legend()); });
      return true;
    });
  }
  return nb::make_tuple(std::move(verdicts), std::move(measures));
}

template <class Element>
nb::object column(const Measures& measures, auto field) {
  auto array = new_array<Element>({measures.levels.size()});
  std::ranges::transform(measures.levels, array.data(), field);
  return array.cast();
}

nb::object values(const Measures& measures, MetricSet bit) {
  if (bit == metric::progress) return column<double>(measures, &Metrics::progress);
  return column<std::int32_t>(measures, [&](const Metrics& level) {
    const double value = value_of(level, bit);
    return std::isnan(value) ? -1 : static_cast<std::int32_t>(value);
  });
}

nb::object undecided(const Measures& measures, MetricSet bit) {
  return column<bool>(measures, [&](const Metrics& level) { return (level.undecided & bit) != 0; });
}

/// Calls `fill(validator, levels, values)` to make an (N, H, W) array. A level that is no grid gets `none`.
template <class Element, class Fill>
NumPyArray<Element> per_tile(const ValidatorPool& pool, const nb::list& list, nb::handle on_poll,
                             Element none, Fill fill) {
  const Pieces pieces(list);
  auto values = std::make_unique<std::vector<Element>>();
  Shape all;
  Shape largest;  // It serves if all levels are malformed.
  {
    WithoutGil poll(on_poll);
    pieces.read(pool.legend(), [&](const Chunk& chunk) {
      if (!room_graphs(chunk).empty())
        throw Error(ErrorCode::bad_batch, "this gives a number for each tile, and a room graph has none");
      const std::size_t before_chunk = std::exchange(all.count, all.count + chunk.count);
      for (const Batch& batch : chunk.batches)
        largest = std::ranges::max(largest, shape_of(batch), {}, &Shape::area);
      io::for_each_grid_batch(chunk, [&](const Batch& batch, std::size_t in_chunk) {
        const Shape shape = shape_of(batch);
        const std::size_t before = before_chunk + in_chunk;
        if (all.area() == 0) all = {all.count, shape.height, shape.width};
        if (shape.height != all.height || shape.width != all.width) {
          throw Error(ErrorCode::bad_batch,
                      "the result is one array, so all levels must have one size, but level " +
                          std::to_string(before) + " has another");
        }
        values->resize(all.count * all.area(), none);
        const auto work = [&](Validator& validator, std::size_t first, std::size_t count) {
          fill(validator, slice(batch, first, count),
               std::span(*values).subspan((before + first) * all.area(), count * all.area()));
        };
        pool.share_out(shape, work, std::ref(poll));
      });
      return true;
    });
  }
  if (all.area() == 0) all = {all.count, largest.height, largest.width};
  values->resize(all.count * all.area(), none);
  values->reserve(1);  // NumPy takes no null pointer.
  const nb::capsule owner(values.get(),
                          [](void* kept) noexcept { delete static_cast<std::vector<Element>*>(kept); });
  return {values.release()->data(), {all.count, all.height, all.width}, owner};
}

}  // namespace

void bind_metrics(nb::module_& module) {
  nb::class_<Measures>(module, "Measures").def("values", values).def("undecided", undecided);
  nb::class_<TileNames>(module, "TileNames")
      .def("__init__", [](TileNames* self, const std::set<std::uint32_t>& tiles, std::set<std::int64_t> ids,
                          std::set<std::string> names) {
        new (self) TileNames{{tiles.begin(), tiles.end()}, std::move(ids), std::move(names)};
      });
  module.def("metric_bits", [](std::string_view names, const Legend& legend) {
    nb::dict bits;
    for (const NamedMetric& one : each_metric(parse_metrics(names, legend), legend))
      bits[nb::cast(one.name)] = one.bit;
    return bits;
  });
  module.def("measure", measure, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("check_and_measure", check_and_measure, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def(
      "distances",
      [](const ValidatorPool& pool, const nb::list& list, const TileNames& from, const TileNames& walls,
         nb::handle on_poll) {
        return per_tile(pool, list, on_poll, no_steps,
                        [&](Validator& validator, const Batch& levels, auto steps) {
                          validator.distances(levels, from, walls, steps);
                        });
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def(
      "entered",
      [](const ValidatorPool& pool, const nb::list& list, nb::handle on_poll) {
        return per_tile(
            pool, list, on_poll, std::int8_t{0},
            [](Validator& validator, const Batch& levels, auto tiles) { validator.entered(levels, tiles); });
      },
      nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace softlock::python
