#include <filesystem>

#include "host/cli/commands.hpp"
#include "host/cli/outputs.hpp"
#include "host/io/formats/paths.hpp"
#include "host/io/formats/strings.hpp"
#include "softlock/legend_file.hpp"

namespace softlock::cli {

ExitCode init(const CheckArguments& arguments, const std::string& path) {
  std::error_code unreadable;
  if (path != "-" && std::filesystem::is_regular_file(io::path_of(path), unreadable)) {
    throw Error(ErrorCode::bad_option,
                path + " exists, and may be a legend that has been edited; remove it or name another file");
  }
  Outputs outputs(arguments.files);
  outputs.open("--output", path).write(starter_legend(arguments.files, arguments.reading, complain));
  if (path != "-") {
    outputs.report().write(
        "Wrote " + io::printable(path) +
        ". Answer the questions that it marks \"?\", check its guesses, and pass it to --legend.\n");
  }
  outputs.commit();
  return success;
}

}  // namespace softlock::cli
