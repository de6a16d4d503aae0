#include <algorithm>

#include "host/cli/commands.hpp"
#include "host/io/formats/strings.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::cli {

ExitCode info() {
  const Options chosen = Validator().options();
  std::string text = "softlock " SOFTLOCK_VERSION "\n\nback ends:\n";
  for (const Backend& backend : backends()) {
    std::string name(backend.name);
    name.resize(std::max<std::size_t>(name.size() + 1, 8), ' ');
    text.append("  ").append(name).append(backend.available ? "available\n"
                                                            : "not on this machine or build\n");
  }
  std::vector<std::string_view> legends;
  for (const Preset& preset : presets()) legends.push_back(preset.name);
  print(text + "\nchosen:        " + chosen.backend + "\nthreads:       " + std::to_string(chosen.threads) +
        "\ndefault rules: " + io::join(Legend().names_of(rule::defaults), ", ") +
        "\nother rules:   " + io::join(Legend().names_of(rule::all & ~rule::defaults), ", ") +
        "\npresets:       " + io::join(legends, ", ") + "\n");
  return success;
}

}  // namespace softlock::cli
