#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <bit>

#include "python/binding/levels.hpp"
#include "python/binding/rooms.hpp"
#include "python/binding/verdicts.hpp"
#include "softlock/pool.hpp"

namespace softlock::python {
namespace {

Verdicts check(const ValidatorPool& pool, const nb::list& list, nb::handle on_poll) {
  const Pieces pieces(list);
  Verdicts verdicts;
  WithoutGil poll(on_poll);
  pieces.read(pool.legend(), [&](const Chunk& chunk) {
    check_chunk(pool, chunk, verdicts, std::ref(poll));
    return true;
  });
  return verdicts;
}

NumPyArray<bool> passed(const Verdicts& verdicts) {
  auto array = new_array<bool>({verdicts.levels.size()});
  std::ranges::transform(verdicts.levels, array.data(), [](const Verdict& verdict) {
    return (verdict.broken | verdict.undecided | static_cast<Rules>(verdict.status)) == 0;
  });
  return array;
}

/// A view, which keeps the verdicts alive.
NumPyArray<const std::int32_t> records(const Verdicts& verdicts) {
  static_assert(sizeof(Verdict) == 3 * sizeof(std::int32_t));
  static constexpr Verdict none;  // NumPy takes no null pointer.
  return {verdicts.levels.empty() ? &none : verdicts.levels.data(), {verdicts.levels.size(), 3}};
}

nb::dict rule_bits(const Legend& legend, Rules rules) {
  nb::dict bits;
  for (; rules != 0; rules &= rules - 1)
    bits[nb::cast(legend.names_of(rules).front())] = std::countr_zero(rules);
  return bits;
}

}  // namespace

void check_chunk(const ValidatorPool& pool, const Chunk& chunk, Verdicts& verdicts,
                 const ValidatorPool::Poll& poll) {
  const auto judge = [&](std::span<Verdict> rest) {
    if (share_graphs(pool, chunk, rest, check_rooms, poll)) return;
    for (const Batch& batch : chunk.batches) {
      pool.check(batch, rest.first(shape_of(batch).count), poll);
      rest = rest.subspan(shape_of(batch).count);
    }
  };
  verdicts.append(chunk.count, judge,
                  [&](std::size_t level) { return why_invalid(chunk, level, pool.legend()); });
}

void bind_check(nb::module_& module) {
  nb::class_<Verdicts>(module, "Verdicts")
      .def("__len__", [](const Verdicts& verdicts) { return verdicts.levels.size(); })
      .def("passed", passed)
      .def("records", records, nb::rv_policy::reference_internal)
      .def("first_invalid", [](const Verdicts& verdicts) { return to_text(verdicts.first_invalid); });
  nb::class_<ValidatorPool>(module, "Pool")
      .def("__init__",
           [](ValidatorPool* self, const Legend& legend, Rules rules, std::uint32_t budget, unsigned threads,
              const std::string& backend) {
             new (self) ValidatorPool(legend, {rules, budget, threads, backend});
           })
      .def("rule_bits",
           [](const ValidatorPool& pool) { return rule_bits(pool.legend(), pool.options().rules); })
      .def_prop_ro("has_house_rules",
                   [](const ValidatorPool& pool) { return (pool.options().rules & rule::house) != 0; })
      .def_prop_ro("threads", [](const ValidatorPool& pool) { return pool.options().threads; })
      .def_prop_ro("backend", [](const ValidatorPool& pool) { return pool.options().backend; })
      .def("check", check, nb::arg(), nb::arg().none());
  module.attr("default_budget") = default_budget;
  module.attr("max_side") = max_side;
  module.def("parse_rules", parse_rules);
  module.def("backends", [] {
    nb::dict available;
    for (const Backend& backend : backends()) available[nb::cast(backend.name)] = backend.available;
    return available;
  });
}

}  // namespace softlock::python
