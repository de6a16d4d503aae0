// The options of the commands that judge batches.
#pragma once

#include "host/cli/reading_options.hpp"

namespace softlock::cli {

inline constexpr const char* check_examples = R"(Examples:
  softlock check levels.npy
  softlock check maps/*.txt --legend my-game.toml --rules all
  softlock check zelda.npy --legend pcgrl-zelda --format jsonl
  softlock check maps/*.txt --format github
  softlock check millions.npy --verdicts verdicts.npy
  softlock check levels.npy --metrics --report batch.html

Exits with 0 when all levels pass, 1 when some level fails or is undecided,
and 2 on an error or an invalid level.)";

inline void add_check_options(CLI::App& command, CheckArguments& arguments) {
  Options& options = arguments.options;
  add_legend(command, arguments);
  add_rules(command, arguments);
  if (command.get_name() == "check") {
    add_choice<report::Format>(command, "--format", {"text", "jsonl", "csv", "sarif", "github"},
                               "Text for people (default), records for programs,\nor annotations for CI",
                               arguments.format);
  } else {
    add_choice<report::Format>(command, "--format", {"text", "jsonl", "csv"},
                               "Text for people (default), or records for programs", arguments.format);
  }
  add_backend(command, options);
  add_choice<Judge>(command, "--judge", {"device", "host"}, "Where --backend cuda searches (default: device)",
                    options.judge);
  add_threads(command, options.threads);
  add_budget(command, options);
  add_path(command, "--verdicts", "Also write every verdict to an .npy array", arguments.verdicts);
  add_metrics(command, arguments);
  add_reading_options(command, arguments);
}

}  // namespace softlock::cli
