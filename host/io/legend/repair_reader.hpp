// The [repair] table of a legend file.
#pragma once

#include "host/io/legend/house_rules_file.hpp"
#include "host/io/legend/role_reader.hpp"

namespace softlock::io {

/// Reads it into a spec that has all its tiles.
inline void read_repair_settings(const RoleReader& file, const toml::node& table, LegendSpec& spec) {
  const auto refuse = [&](const auto& place, const std::string& cause) { file.refuse(place, cause); };
  const auto edit_called = [&](std::string_view name, const toml::source_region& place) {
    const auto* found = std::ranges::find(edit_names, name);
    if (found == edit_names.end())
      refuse(place, "unknown edit " + in_quotes(name) + "; the edits are " + join(edit_names, ", "));
    return static_cast<std::size_t>(found - edit_names.begin());
  };
  if (!table.is_table()) refuse(table.source(), "'repair' is a table: write [repair]");
  RepairSettings& settings = spec.repair;
  auto allowed = settings.weights;
  for (const auto& [key, value] : *table.as_table()) {
    if (key == "edits") {
      constexpr const char* expected = R"('edits' lists those that may be made, such as ["dig", "move-key"])";
      if (!value.is_array()) refuse(value.source(), expected);
      allowed.fill(0);
      for (const toml::node& name : *value.as_array()) {
        if (!name.is_string()) refuse(name.source(), expected);
        allowed[edit_called(name.as_string()->get(), name.source())] = 1;
      }
    } else if (key == "weights") {
      if (!value.is_table()) refuse(value.source(), "'weights' is a table, such as { dig = 3 }");
      for (const auto& [name, weight] : *value.as_table()) {
        const std::int64_t given = weight.value_exact<std::int64_t>().value_or(0);
        if (given < 1 || given > max_edit_weight)
          refuse(weight.source(), "a weight is a whole number from 1 to " + std::to_string(max_edit_weight));
        settings.weights[edit_called(name.str(), name.source())] = static_cast<std::uint32_t>(given);
      }
    } else if (key == "frozen") {
      read_tile_names(key, value, refuse, settings.frozen_tiles, settings.frozen_ids, settings.frozen_names);
      try {
        detail::check_repair_settings(spec);
      } catch (const Error& error) {
        refuse(value.source(), error.what());
      }
    } else {
      refuse(key.source(),
             "unknown name " + in_quotes(key.str()) + "; [repair] has 'edits', 'weights' and 'frozen'");
    }
  }
  for (std::size_t kind = 0; kind < allowed.size(); ++kind) settings.weights[kind] *= allowed[kind];
}

}  // namespace softlock::io
