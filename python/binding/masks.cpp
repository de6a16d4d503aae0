#include "python/binding/masks.hpp"

#include <nanobind/stl/optional.h>

#include "python/binding/verdicts.hpp"
#include "softlock/pool.hpp"

namespace softlock::python {
namespace {

MaskArrays masks_of(const nb::dict& layers) {
  MaskArrays held;
  const auto view = [&](const char* name) -> std::optional<TileBatch> {
    if (!layers.contains(name)) return std::nullopt;
    const std::string called = std::string("the layer '") + name + "'";
    return tiles_of(held.arrays.emplace_back(array_of(layers[name], called.c_str())), called);
  };
  held.masks = {view("base").value(), view("trap").value(), view("key").value(), view("door").value(),
                view("direction"),    view("start"),        view("goal")};
  return held;
}

Verdicts check_masks(const ValidatorPool& pool, const MaskArrays& held) {
  for (const Array& array : held.arrays) require_host(array);
  const Masks& masks = held.masks;
  const Shape shape = masks.shape();
  Verdicts verdicts;
  WithoutGil poll;
  const auto judge = [&](std::span<Verdict> all) {
    const auto work = [&](Validator& validator, std::size_t first, std::size_t count) {
      std::vector<std::uint8_t> ids(count * shape.area());
      validator.check(masks.slice(first, count).stack(ids), all.subspan(first, count));
    };
    pool.share_out(shape, work, std::ref(poll));
  };
  verdicts.append(shape.count, judge, [&](std::size_t level) { return masks.why_invalid(level); });
  return verdicts;
}

}  // namespace

void bind_masks(nb::module_& module) {
  nb::class_<MaskArrays>(module, "Masks")
      .def("__init__",
           [](MaskArrays* self, const nb::dict& layers) { new (self) MaskArrays(masks_of(layers)); })
      .def(
          "rules", [](const MaskArrays& held, std::optional<Rules> asked) { return held.masks.rules(asked); },
          nb::arg("asked").none());
  module.def("mask_legend", mask_legend);
  module.def("check_masks", check_masks);
}

}  // namespace softlock::python
