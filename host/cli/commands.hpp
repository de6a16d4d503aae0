#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/render/report/records.hpp"
#include "softlock/generate.hpp"
#include "softlock/validator.hpp"

namespace softlock::cli {

enum ExitCode { success = 0, some_level_fails = 1, trouble = 2 };

/// What check, filter and bench share.
struct CheckArguments {
  std::vector<std::string> files;
  std::string legend = "builtin";
  std::string rules = "default";  ///< Read once the legend is, whose house rules it may name.
  Options options;
  ReadOptions reading;
  std::optional<Movement::Edge> goal_edge;  ///< In place of the legend's.
  report::Format format = report::Format::text;
  std::optional<std::string> verdicts;
  std::optional<std::string> metrics;  ///< Their names, which may be the legend's too.
  std::optional<std::string> report;
};

enum class ExplainFormat : std::uint8_t { text, json, svg };

/// What explain and show add to CheckArguments.
struct ExplainArguments {
  std::optional<std::string> level;  ///< Its index, or else its title.
  bool by_title = false;             ///< Whether `level` is a title even if it is a number.
  std::optional<ExplainFormat> format;
  std::optional<std::string> output;
};

struct FilterArguments {
  std::string output;
  std::optional<std::string> rejects;
  std::optional<std::string> indices;
};

struct GenerateArguments {
  Recipe recipe;
  std::uint64_t count = 1;
  unsigned threads = 0;
  std::string output = "-";
  std::optional<FileFormat> format;
};

ExitCode check(const CheckArguments& arguments);
ExitCode filter(const CheckArguments& arguments, const FilterArguments& paths);
ExitCode bench(const CheckArguments& arguments);
ExitCode explain(const CheckArguments& arguments, const ExplainArguments& wanted);
ExitCode show(const CheckArguments& arguments, const ExplainArguments& wanted);
ExitCode generate(const GenerateArguments& arguments);
ExitCode init(const CheckArguments& arguments, const std::string& path);
ExitCode info();

/// Parses the arguments, and runs the command that they name.
ExitCode run_command_line(int argc, char** argv);

/// Writes "softlock: " and a message to standard error.
void complain(std::string_view message);

/// Writes to standard output. Throws bad_file if that fails.
void print(std::string_view text);

}  // namespace softlock::cli
