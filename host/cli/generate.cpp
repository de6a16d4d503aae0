#include <algorithm>

#include "host/cli/commands.hpp"
#include "host/cli/outputs.hpp"
#include "host/render/report/progress.hpp"

namespace softlock::cli {
namespace {

/// Enough levels to keep every thread busy, in bounded memory.
std::size_t levels_a_block(std::size_t area, unsigned threads) {
  const std::size_t bytes = std::min(threads * std::max(area, std::size_t{1} << 20), std::size_t{64} << 20);
  return bytes / area;
}

void write_text(io::Output& output, std::string_view tiles, const Recipe& recipe, bool begun) {
  for (std::size_t at = 0; at < tiles.size();) {
    if (begun || at > 0) output.write("\n");
    for (std::size_t y = 0; y < recipe.height; ++y, at += recipe.width) {
      output.write(tiles.substr(at, recipe.width));
      output.write("\n");
    }
  }
}

}  // namespace

ExitCode generate(const GenerateArguments& arguments) {
  const Recipe& recipe = arguments.recipe;
  softlock::generate(recipe, 0, {});  // Refuses a bad recipe before anything is opened.
  const unsigned threads = Validator({}, {.threads = arguments.threads}).options().threads;

  const auto format = arguments.format ? arguments.format : io::format_of_path(arguments.output);
  if (format && *format != FileFormat::npy && *format != FileFormat::text) {
    throw Error(ErrorCode::bad_option, "generate writes .npy or text; name such a file, or give --format");
  }
  Outputs outputs;
  io::Output& output = outputs.open("--output", arguments.output);
  const FileFormat usual = output.is_terminal() ? FileFormat::text : FileFormat::npy;
  std::optional<io::NpyWriter> array;
  if (format.value_or(usual) == FileFormat::npy) {
    array.emplace(output, "'|u1'", std::vector<std::uint64_t>{recipe.height, recipe.width}, arguments.count);
  }

  const std::size_t area = recipe.height * recipe.width;
  const std::size_t block = std::min<std::uint64_t>(levels_a_block(area, threads), arguments.count);
  std::vector<std::uint8_t> tiles(block * area);
  report::Progress progress(!output.is_terminal());
  for (std::uint64_t done = 0; done < arguments.count;) {
    const std::size_t count = std::min<std::uint64_t>(block, arguments.count - done);
    softlock::generate(recipe, done, {tiles.data(), count * area}, threads);
    const std::string_view bytes(reinterpret_cast<const char*>(tiles.data()), count * area);
    if (array) {
      array->append(bytes, count);
    } else {
      write_text(output, bytes, recipe, done > 0);
    }
    done += count;
    // In a pipe, the command that reads these levels shows the progress.
    if (arguments.output != "-")
      progress.show(done, static_cast<double>(done) / static_cast<double>(arguments.count));
  }
  outputs.commit();
  return success;
}

}  // namespace softlock::cli
