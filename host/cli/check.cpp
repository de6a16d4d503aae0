#include "host/cli/run.hpp"

namespace softlock::cli {

ExitCode check(const CheckArguments& arguments) {
  Run run(arguments);
  bool unreadable = false;
  const auto reader = open_levels(
      arguments.files, run.legend(),
      [&](const Error& error) {
        complain(error.what());
        unreadable = true;
      },
      arguments.reading);
  run.judge(*reader);
  // The rows of --verdicts would not match the levels.
  if (!unreadable) run.commit();
  run.conclude();
  if (unreadable && arguments.verdicts)
    complain("--verdicts was not written, since a file could not be read");
  if (unreadable && arguments.report) complain("--report was not written, since a file could not be read");

  if (unreadable || run.tally().invalid > 0) return trouble;
  return run.tally().passed == run.tally().levels() ? success : some_level_fails;
}

}  // namespace softlock::cli
