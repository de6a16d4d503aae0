// The options that several commands share. CLI11 is slow to compile, so only grammar.cpp includes this.
#pragma once

#include <CLI/CLI.hpp>

#include "host/cli/commands.hpp"
#include "host/io/formats/strings.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::cli {

inline constexpr const char* level_files_help =
    "Levels: .npy, .npz, text, CSV, JSON, JSON Lines,\nTiled, LDtk or MovingAI; - is standard input";

inline constexpr unsigned most_threads = 4096;

[[noreturn]] inline void refuse(const std::string& option, const std::string& expected,
                                const std::string& given) {
  throw Error(ErrorCode::bad_option, option + " takes " + expected + ", not " + io::in_quotes(given));
}

/// An option whose text goes to `use`.
inline CLI::Option* add(CLI::App& command, const std::string& names, const std::string& placeholder,
                        const std::string& help, const std::function<void(const std::string&)>& use) {
  return command.add_option_function<std::string>(names, use, help)->type_name(placeholder);
}

/// A decimal number. CLI11's own would read 010 as eight.
template <class Number>
void add_number(CLI::App& command, const std::string& name, const std::string& help, Number& number,
                Number least, Number most = std::numeric_limits<Number>::max()) {
  add(command, name, "N", help, [=, &number](const std::string& text) {
    const auto parsed = io::parse_number<Number>(text);
    if (!parsed || *parsed < least || *parsed > most) {
      refuse(name, "a whole number from " + std::to_string(least) + " to " + std::to_string(most), text);
    }
    number = *parsed;
  });
}

/// `names` are in the order of the enumeration.
template <class Enum, class Target>
void add_choice(CLI::App& command, const std::string& option, const std::vector<std::string>& names,
                const std::string& help, Target& target) {
  add(command, option, io::join(names, "|"), help, [=, &target](const std::string& text) {
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) refuse(option, "one of " + io::join(names, ", "), text);
    target = static_cast<Enum>(found - names.begin());
  });
}

inline void add_path(CLI::App& command, const std::string& name, const std::string& help,
                     std::optional<std::string>& path) {
  add(command, name, "FILE", help, [&path](const std::string& text) { path = text; });
}

inline void add_threads(CLI::App& command, unsigned& threads) {
  add_number(command, "--threads", "How many threads to use (default, or 0: every core)", threads, 0U,
             most_threads);
}

inline void add_input(CLI::App& command, const std::string& name, CheckArguments& arguments) {
  add(command, name, "", level_files_help, [&arguments](const std::string& path) {
    arguments.files = {path};
  })->required();
}

template <class Named>
std::string list_names(const std::vector<Named>& items) {
  std::vector<std::string_view> names(items.size());
  std::ranges::transform(items, names.begin(), &Named::name);
  return io::join(names, ", ");
}

inline void add_legend(CLI::App& command, CheckArguments& arguments) {
  command
      .add_option("--legend", arguments.legend,
                  "What the tiles mean: a TOML file, or one of\n" + list_names(presets()))
      ->type_name("FILE|PRESET");
}

inline void add_rules(CLI::App& command, CheckArguments& arguments) {
  add(command, "--rules", "a,b,-c|all",
      "By default: " + io::join(Legend().names_of(rule::defaults), ",") + ",\nand the legend's house rules" +
          "\nOthers: " + io::join(Legend().names_of(rule::all & ~rule::defaults), ",") +
          "\nA minus leaves one out: default,-missable",
      [&arguments](const std::string& names) { arguments.rules = names; });
}

inline void add_metrics(CLI::App& command, CheckArguments& arguments) {
  command.add_flag("--metrics{default}", arguments.metrics,
                   "Also measure regions, zones, steps and progress, or\nthose named: --metrics=steps,path\n"
                   "Others: diameter, edits, and the legend's own");
}

inline void add_backend(CLI::App& command, Options& options) {
  command.add_option("--backend", options.backend, "auto (default), " + io::join(backend_names(), ", "))
      ->type_name("NAME");
}

inline void add_budget(CLI::App& command, Options& options) {
  add_number(command, "--budget",
             "States that a search may expand before its rule is\nundecided (default: " +
                 std::to_string(default_budget) + ")",
             options.budget, 1U);
}

}  // namespace softlock::cli
