// Runs one command, and turns what it throws into a message and an exit code.

#include "host/cli/commands.hpp"
#include "host/cli/process.hpp"

namespace softlock::cli {

int run_and_report(int argc, char** argv) {
  try {
    return run_command_line(argc, argv);
  } catch (const std::bad_alloc&) {
    complain("out of memory");
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return trouble;
}

}  // namespace softlock::cli
