// The part of the command line's grammar that is about reading levels: the init command, and the options of
// the others.
#pragma once

#include <CLI/CLI.hpp>

#include "host/cli/options.hpp"
#include "host/io/formats/strings.hpp"

namespace softlock::cli {

inline constexpr const char* init_examples = R"(Examples:
  softlock init world.ldtk -o legend.toml
  softlock init maps/*.tmx -o legend.toml
  softlock check maps/*.tmx --legend legend.toml --start 0,0)";

/// Reads X,Y or X,Y,FLOOR.
inline Position read_position(const std::string& option, const std::string& text,
                              std::optional<std::size_t>& floor) {
  std::string_view rest = text;
  const auto x = io::parse_number<std::int64_t>(io::trimmed(io::take_until(rest, ',')));
  const auto y = io::parse_number<std::int64_t>(io::trimmed(io::take_until(rest, ',')));
  floor = io::parse_number<std::size_t>(io::trimmed(rest));
  if (!x || !y || (!floor && std::ranges::count(text, ',') > 1)) {
    throw Error(ErrorCode::bad_option, option + " takes X,Y: a column and a row from 0, such as 4,2, not " +
                                           io::in_quotes(text) +
                                           "; with --join, X,Y,FLOOR names a floor from 0");
  }
  return {*x, *y};
}

/// The options that say how a file is laid out.
inline void add_layout_options(CLI::App& command, ReadOptions& reading) {
  command.add_option("--array", reading.array, "The one array to read from an .npz")->type_name("NAME");
  add(command, "--channel-axis", "AXIS", "The axis of an array that holds channels, such as 1 or -1",
      [&reading](const std::string& text) {
        reading.channel_axis = io::parse_number<std::ptrdiff_t>(text);
        if (!reading.channel_axis) refuse("--channel-axis", "an axis, such as 1 or -1", text);
      });
  add_choice<CsvLabels>(command, "--labels", {"none", "header", "index", "both"},
                        "Whether a CSV level's first row or column is labels", reading.labels);
}

/// Reads every --goal: some positions, or one edge.
inline void read_goals(const std::vector<std::string>& texts, CheckArguments& arguments) {
  constexpr std::array<std::string_view, 4> edges = {"north", "east", "south", "west"};
  ReadOptions& reading = arguments.reading;
  for (const std::string& text : texts) {
    if (text.empty() || !io::is_letter(text.front())) {
      reading.goals.push_back(read_position("--goal", text, reading.goal_floors.emplace_back()));
      continue;
    }
    const auto* const edge = std::ranges::find(edges, text);
    if (edge == edges.end()) refuse("--goal", "X,Y or one of " + io::join(edges, ", "), text);
    if (texts.size() > 1) throw Error(ErrorCode::bad_option, "--goal " + text + " must be the only --goal");
    arguments.goal_edge = static_cast<Movement::Edge>(edge - edges.begin());
  }
}

inline void add_reading_options(CLI::App& command, CheckArguments& arguments) {
  ReadOptions& reading = arguments.reading;
  command
      .add_option_function<std::string>(
          "--start",
          [&reading](const std::string& text) {
            reading.start = read_position("--start", text, reading.start_floor);
          },
          "Put the start in this column and row, from 0")
      ->type_name("X,Y");
  command
      .add_option_function<std::vector<std::string>>(
          "--goal", [&arguments](const std::vector<std::string>& texts) { read_goals(texts, arguments); },
          "Put the goal there; repeat it for several.\nnorth, east, south or west makes that edge the\n"
          "goal of the levels that draw none")
      ->allow_extra_args(false)
      ->type_name("X,Y|EDGE");
  command.add_flag("--join", reading.join_worlds, "Read a world, or several files, as one level");
  add_layout_options(command, reading);
}

inline void add_init_options(CLI::App& command, CheckArguments& arguments, std::string& output) {
  command.add_option("FILE", arguments.files, level_files_help)->type_name("")->required();
  command.add_option("-o,--output", output, "Where to write; - is standard output (default)")
      ->type_name("FILE");
  add_layout_options(command, arguments.reading);
}

}  // namespace softlock::cli
