// The command line's grammar and help.

#include <cmath>

#include "host/cli/check_options.hpp"
#include "host/cli/explain_options.hpp"
#include "host/cli/outputs.hpp"
#include "host/cli/reading_options.hpp"
#include "host/cli/repair.hpp"
#include "host/io/formats/strings.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::cli {
namespace {

constexpr const char* examples = R"(Examples:
  softlock generate dungeon --count 10000 --size 32x32 --seed 1 -o levels.npy
  softlock check levels.npy
  softlock filter levels.npy -o good.npy --rejects bad.npy
  softlock repair levels.npy -o repaired.npy
  softlock explain levels.npy --level 3 -o why.svg
  softlock generate cave --count 10000 --size 32x32 -o - | softlock filter - -o good.npy
  softlock check maps/*.txt --legend gvgai-zelda --rules all --format jsonl

'softlock COMMAND --help' lists a command's options.)";

constexpr const char* filter_examples = R"(Examples:
  softlock filter levels.npy -o good.npy
  softlock filter levels.txt -o good.txt --rejects bad.txt --indices kept.txt
  softlock generate dungeon --count 10000 -o - | softlock filter - -o good.npy

Exits with 0, or with 2 on an error or when no level is valid. A failed or
interrupted run leaves no output file.)";

constexpr const char* repair_examples = R"(Examples:
  softlock repair levels.npy -o repaired.npy
  softlock repair levels.txt -o repaired.txt --format jsonl > edits.jsonl
  softlock repair crypt.tmx --legend crypt.toml

An editor's map is not rewritten: its edits are listed. Exits with 0 when all
levels now pass, 1 when some could not be repaired, and 2 on an error or an
invalid level.)";

constexpr const char* generate_examples = R"(Examples:
  softlock generate dungeon --size 16x40
  softlock generate dungeon --count 100000 --size 32x32 --seed 1 --faults 0.5 -o levels.npy
  softlock generate maze --count 3 --size 21x41 -o mazes.txt)";

constexpr const char* bench_examples = R"(Examples:
  softlock bench levels.npy --threads 1
  softlock bench levels.npy --rules downstream --backend scalar --format jsonl)";

void read_size(const std::string& text, Recipe& recipe) {
  const std::size_t cross = text.find_first_of("xX");
  const auto height = io::parse_number<std::size_t>(text.substr(0, cross));
  const auto width =
      cross == std::string::npos ? height : io::parse_number<std::size_t>(text.substr(cross + 1));
  if (!height || !width) refuse("--size", "rows and columns, such as 16x32", text);
  recipe.height = *height;
  recipe.width = *width;
}

void read_faults(const std::string& text, Recipe& recipe) {
  const double share = io::parse_number<double>(text).value_or(-1);
  if (!(share >= 0 && share <= 1)) refuse("--faults", "a share from 0 to 1, such as 0.25", text);
  if (recipe.family != "dungeon" && recipe.family != "puzzle" && recipe.family != "platformer")
    throw Error(ErrorCode::bad_option, "--faults applies to dungeons, puzzles and platformers only");
  recipe.faults_per_million = static_cast<std::uint32_t>(std::lround(share * 1e6));
}

void add_generate_options(CLI::App& command, GenerateArguments& arguments) {
  Recipe& recipe = arguments.recipe;
  command.add_option("FAMILY", recipe.family, io::join(families(), ", "))->type_name("")->required();
  add_number(command, "--count", "How many levels (default: 1)", arguments.count, std::uint64_t{1});
  add(command, "--size", "HxW", "Rows and columns (default: 32x32)",
      [&recipe](const std::string& text) { read_size(text, recipe); });
  add_number(command, "--seed", "The same seed gives the same levels (default: 0)", recipe.seed,
             std::uint64_t{0});
  add(command, "--faults", "SHARE", "The share of dungeons with a planted fault (default: 0.3)",
      [&recipe](const std::string& text) { read_faults(text, recipe); });
  command.add_option("-o,--output", arguments.output, "Where to write; - is standard output (default)")
      ->type_name("FILE");
  add_choice<FileFormat>(command, "--format", {"npy", "text"},
                         "By default, text for a .txt file or a terminal,\nand otherwise npy",
                         arguments.format);
  add_threads(command, arguments.threads);
}

void add_filter_options(CLI::App& command, FilterArguments& paths) {
  command
      .add_option("-o,--output", paths.output,
                  "Where passing levels go, in the input's format;\n- is standard output")
      ->type_name("FILE")
      ->required();
  add_path(command, "--rejects", "Where the other levels go", paths.rejects);
  add_path(command, "--indices",
           "The passing levels' indices, from 0: one a line,\nor an array if the name ends in .npy",
           paths.indices);
}

void add_repair_options(CLI::App& command, CheckArguments& arguments, std::optional<std::string>& output) {
  command.add_option("IN", arguments.files, level_files_help)->type_name("")->required();
  add_path(command, "-o,--output", "Where every level goes, in the input's format;\n- is standard output",
           output);
  add_legend(command, arguments);
  add_rules(command, arguments);
  add_choice<report::Format>(command, "--format", {"text", "jsonl", "csv"},
                             "Text for people (default), or records of the edits", arguments.format);
  add_backend(command, arguments.options);
  add_threads(command, arguments.options.threads);
  add_budget(command, arguments.options);
  add_reading_options(command, arguments);
}

}  // namespace

ExitCode run_command_line(int argc, char** argv) {
  CLI::App app("Finds soft-locks in generated tile levels.", "softlock");
  app.allow_windows_style_options(false);  // "/maps/a.tmx" is a path there too.
  app.set_version_flag("--version", "softlock " SOFTLOCK_VERSION);
  app.get_formatter()->column_width(28);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.require_subcommand(0, 1);

  ExitCode code = trouble;
  const auto add_command = [&](const char* name, const char* purpose, const char* footer,
                               const std::function<ExitCode()>& action) -> CLI::App& {
    return *app.add_subcommand(name, purpose)->group("Commands")->footer(footer)->callback([&code, action] {
      code = action();
    });
  };

  CheckArguments checking;
  CLI::App& check_command = add_command("check", "Judge levels and report on them", check_examples,
                                        [&] { return check(checking); });
  check_command.add_option("FILE", checking.files, level_files_help)->type_name("")->required();
  add_check_options(check_command, checking);
  add_report(check_command, checking);

  FilterArguments filtering;
  CLI::App& filter_command = add_command("filter", "Keep the levels that pass", filter_examples,
                                         [&] { return filter(checking, filtering); });
  add_input(filter_command, "IN", checking);
  add_filter_options(filter_command, filtering);
  add_check_options(filter_command, checking);
  add_report(filter_command, checking);

  std::optional<std::string> repaired;
  add_repair_options(add_command("repair", "Make failing levels pass with few edits", repair_examples,
                                 [&] { return repair(checking, repaired); }),
                     checking, repaired);

  ExplainArguments explaining;
  add_explain_commands(add_command, checking, explaining);

  GenerateArguments generating;
  add_generate_options(add_command("generate", "Make seeded candidate levels", generate_examples,
                                   [&] { return generate(generating); }),
                       generating);

  CLI::App& bench_command =
      add_command("bench", "Time a batch in memory", bench_examples, [&] { return bench(checking); });
  add_input(bench_command, "FILE", checking);
  add_check_options(bench_command, checking);

  std::string legend_path = "-";
  add_init_options(add_command("init", "Write a starter legend for some files", init_examples,
                               [&] { return init(checking, legend_path); }),
                   checking, legend_path);

  add_command("info", "List the back ends and the one chosen", "", info);
  app.footer(examples);

  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) std::fputs(app.help().c_str(), stderr);
    return code;
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return success;
  } catch (const CLI::ParseError& error) {
    const auto given = app.get_subcommands();
    if (given.empty() && argc > 1 && argv[1][0] != '-') {
      complain("unknown command " + io::in_quotes(argv[1]) + "; see 'softlock --help'");
      return trouble;
    }
    complain(std::string(error.what()) + "; see 'softlock " +
             (given.empty() ? "" : given.front()->get_name() + " ") + "--help'");
    return trouble;
  }
}

}  // namespace softlock::cli
