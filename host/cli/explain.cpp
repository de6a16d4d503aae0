// explain and show, which each take one level of a file.
#include "softlock/explain.hpp"

#include <algorithm>
#include <cstdlib>

#include "host/cli/run.hpp"
#include "host/io/formats/floors.hpp"
#include "host/io/formats/paths.hpp"
#include "softlock/rooms.hpp"

namespace softlock::cli {
namespace {

/// The level that was asked for.
class Chosen {
 public:
  Chosen(const CheckArguments& arguments, const Legend& legend, const ExplainArguments& wanted) {
    const std::string& path = arguments.files.front();
    if (arguments.files.size() > 1 && !io::joins_floors(legend, arguments.reading)) {
      throw Error(
          ErrorCode::bad_option,
          "name one file; several are the floors of one level only with --join, and a legend that has "
          "stairs or teleports");
    }
    const auto reader = open_levels(arguments.files, legend, {}, arguments.reading);
    const std::string file = io::printable(io::input_name(path));
    const std::string asked = wanted.level.value_or("0");
    const auto index = wanted.by_title ? std::nullopt : io::parse_number<std::uint64_t>(asked);
    find(*reader, file, index, wanted.level);
    if (!wanted.level && chunk_.count > 1)
      complain("this is the file's first level; --level N chooses another");
    if (const auto own = io::parse_number<std::uint64_t>(chunk_.title(index_));
        wanted.level && index && own && own != index) {
      complain("level " + asked + " has the title " + io::excerpt(chunk_.title(index_)) + "; --title " +
               asked + " chooses by title");
    }
    why_invalid_ = chunk_.why_invalid(index_, legend);
    if (std::ranges::count(chunk_.malformed, index_, &Chunk::Malformed::level) != 0) refuse_if_invalid();
  }

  [[nodiscard]] Batch batch() const { return chunk_.level(index_); }
  /// Null for a level of tiles.
  [[nodiscard]] const RoomGraph* graph() const {
    return room_graphs(chunk_).empty() ? nullptr : &room_graphs(chunk_)[index_];
  }
  [[nodiscard]] Caption caption() const {
    return Caption::of(chunk_, index_, report::level_name(chunk_, index_));
  }

  /// The fields with which a record of `check` begins.
  [[nodiscard]] std::string json_opening() const {
    return "{\"file\":" + report::json_string(chunk_.source->name) +
           ",\"level\":" + std::to_string(chunk_.first + index_) + ",";
  }

  void refuse_if_invalid(const std::string& advice = {}) const {
    if (!why_invalid_.empty())
      throw Error(ErrorCode::bad_file, "invalid level: " + caption().title + ", " + why_invalid_ + advice);
  }

 private:
  /// Takes the level at `index`, and then reads no further. If there is none, it takes the one with the
  /// title, which needs the whole file, since only one level may have it.
  void find(LevelReader& reader, const std::string& file, std::optional<std::uint64_t> index,
            const std::optional<std::string>& title) {
    constexpr std::size_t most_listed = 8;
    std::vector<std::uint64_t> matches;
    std::vector<std::string> titles;
    std::uint64_t count = 0;
    for (Chunk chunk; reader.read(chunk);) {
      count += chunk.count;
      if (index && *index < count) {
        index_ = *index - chunk.first;
        chunk_ = std::move(chunk);
        return;
      }
      for (std::size_t i = 0; i < chunk.count; ++i) {
        const std::string_view own = chunk.title(i);
        if (own.empty()) continue;
        if (own == title && matches.size() < 2) matches.push_back(chunk.first + i);
        if (!index && titles.size() <= most_listed && std::ranges::count(titles, io::excerpt(own)) == 0)
          titles.push_back(io::excerpt(own));
      }
      if (!matches.empty() && matches.front() >= chunk.first) std::swap(chunk, chunk_);
    }
    if (matches.size() == 1) {
      index_ = matches.front() - chunk_.first;
      return;
    }
    const std::string quoted = io::excerpt(title.value_or(""));
    if (!matches.empty()) {
      throw Error(ErrorCode::bad_option, file + ": levels " + std::to_string(matches[0]) + " and " +
                                             std::to_string(matches[1]) + " both have the title " + quoted +
                                             "; give --level an index");
    }
    if (index) {
      throw Error(ErrorCode::bad_option, file + " has no level " + std::to_string(*index) + ": it has " +
                                             io::counted(count, "level") + ", numbered from 0");
    }
    if (titles.size() > most_listed) titles.back() = "...";
    throw Error(ErrorCode::bad_option,
                file + " has no level with the title " + quoted +
                    (titles.empty() ? "; its levels have no titles, so give --level an index from 0"
                                    : "; it has " + io::join(titles, ", ")));
  }

  Chunk chunk_;
  std::size_t index_ = 0;
  std::string why_invalid_;
};

/// Follows the NO_COLOR convention.
bool takes_colour(const io::Output& output) {
  const auto setting = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  return output.is_terminal() && setting("NO_COLOR").empty() && setting("TERM") != "dumb";
}

ExplainFormat format_of(const ExplainArguments& wanted) {
  if (wanted.format || !wanted.output) return wanted.format.value_or(ExplainFormat::text);
  const std::string extension = io::extension_of(*wanted.output);
  if (extension == ".json") return ExplainFormat::json;
  if (extension == ".txt") return ExplainFormat::text;
  if (extension.empty() || extension == ".svg") return ExplainFormat::svg;
  throw Error(ErrorCode::bad_option, "--output " + io::in_quotes(*wanted.output) +
                                         " does not end in .svg, .json or .txt; rename it, or give --format");
}

}  // namespace

ExitCode explain(const CheckArguments& arguments, const ExplainArguments& wanted) {
  const ExplainFormat format = format_of(wanted);
  Run run(arguments);
  io::Output& output = run.outputs().open("--output", wanted.output.value_or("-"));
  const Chosen level(arguments, run.legend(), wanted);
  level.refuse_if_invalid("; 'softlock show' prints it as it was read");
  const auto write = [&](const auto& why) {
    switch (format) {
      case ExplainFormat::text: output.write(to_text(why, takes_colour(output))); break;
      case ExplainFormat::json: output.write(level.json_opening() + to_json(why).substr(1) + "\n"); break;
      case ExplainFormat::svg: output.write(to_svg(why)); break;
    }
    if (format == ExplainFormat::svg && wanted.output.value_or("-") != "-") {
      io::Output& terminal = run.outputs().report();
      terminal.write(to_text(why, takes_colour(terminal)) + "\nWrote the picture to " +
                     io::printable(output.name()) + "\n");
    }
  };
  const Validator validator(run.legend(), run.options());
  if (const RoomGraph* graph = level.graph()) {
    write(softlock::explain(validator, *graph, level.caption()));
  } else {
    write(softlock::explain(validator, level.batch(), 0, level.caption()));
  }
  run.commit();
  return success;
}

ExitCode show(const CheckArguments& arguments, const ExplainArguments& wanted) {
  Run run(arguments);
  const Chosen level(arguments, run.legend(), wanted);
  io::Output& terminal = run.outputs().report();
  const bool colour = takes_colour(terminal);
  terminal.write(level.graph() != nullptr
                     ? softlock::show(run.legend(), *level.graph(), level.caption(), colour)
                     : softlock::show(run.legend(), level.batch(), 0, level.caption(), colour));
  terminal.flush();
  level.refuse_if_invalid();
  return success;
}

}  // namespace softlock::cli
