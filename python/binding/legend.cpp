#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "python/binding/binding.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::python {
namespace {

nb::dict describe_counts(const KeyCounts& counts) {
  nb::dict described;
  for (const auto& [kind, count] : counts)
    described[nb::cast(kind)] = count == all_keys ? nb::cast("all") : nb::cast(count);
  return described;
}

/// The role, kind, lock and count of each tile code.
nb::list describe_tiles(const Legend& legend) {
  nb::list tiles;
  for (const Tile& tile : legend.tiles()) {
    nb::list lock;
    for (const KeyCounts& counts : tile.lock) lock.append(describe_counts(counts));
    tiles.append(
        nb::make_tuple(role_names[static_cast<std::size_t>(tile.role)], tile.kind, lock, tile.count));
  }
  return tiles;
}

}  // namespace

void bind_legend(nb::module_& module) {
  nb::class_<Legend>(module, "Legend")
      .def("__init__",
           [](Legend* self, const nb::bytes& toml, const nb::bytes& name) {
             new (self) Legend(parse_legend(to_string(toml), to_string(name)));
           })
      .def("tiles", describe_tiles)
      .def("lists", [](const Legend& legend, std::uint32_t character) {
        return legend.spec().tiles.contains(character);
      });
  module.def("legend_text", [](const nb::bytes& preset_or_path) {
    const std::string text = legend_text(to_string(preset_or_path));
    return nb::bytes(text.data(), text.size());
  });
  module.def("presets", [] {
    nb::list names;
    for (const Preset& preset : presets()) names.append(preset.name);
    return names;
  });
}

}  // namespace softlock::python
