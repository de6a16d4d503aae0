// The grammar and help of explain, show and --report.
#pragma once

#include "host/cli/reading_options.hpp"

namespace softlock::cli {

inline constexpr const char* explain_examples = R"(Examples:
  softlock explain levels.txt --level 4
  softlock explain zelda.npy --level 12 --legend pcgrl-zelda -o why.svg
  softlock explain world.ldtk --level Cellar --legend my-game.toml
  softlock explain levels.npy --level 7 --format json

It judges the rules that check does. Exits with 0 whatever the verdict, and
with 2 on an error or an invalid level.)";

inline constexpr const char* show_examples = R"(Examples:
  softlock show levels.txt --level 4 --legend my-game.toml

Exits with 2 if the level is invalid. Tiles that the legend lacks show as ?.)";

inline void add_report(CLI::App& command, CheckArguments& arguments) {
  add_path(command, "--report", "Also write an HTML page about the batch", arguments.report);
}

inline void add_one_level(CLI::App& command, CheckArguments& arguments, ExplainArguments& wanted) {
  command.add_option("FILE", arguments.files, level_files_help)->type_name("")->required();
  CLI::Option* const level =
      add(command, "--level", "N|TITLE", "Which level: its index from 0, or its title\n(default: the first)",
          [&wanted](const std::string& text) { wanted.level = text; });
  add(command, "--title", "TITLE", "The level with this title, even if it is a number",
      [&wanted](const std::string& text) {
        wanted.level = text;
        wanted.by_title = true;
      })
      ->excludes(level);
  add_legend(command, arguments);
  add_reading_options(command, arguments);
}

template <class AddCommand>
void add_explain_commands(AddCommand add_command, CheckArguments& arguments, ExplainArguments& wanted) {
  CLI::App& explaining = add_command("explain", "Say and draw why a level fails", explain_examples,
                                     [&] { return explain(arguments, wanted); });
  add_one_level(explaining, arguments, wanted);
  add_path(explaining, "-o,--output", "Write a picture (.svg), or .json or .txt", wanted.output);
  add_choice<ExplainFormat>(explaining, "--format", {"text", "json", "svg"},
                            "By default text, or what -o ends in", wanted.format);
  add_rules(explaining, arguments);
  add_budget(explaining, arguments.options);

  add_one_level(add_command("show", "Print a level as it was read", show_examples,
                            [&] { return show(arguments, wanted); }),
                arguments, wanted);
}

}  // namespace softlock::cli
