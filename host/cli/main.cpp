// Sets up the process, and runs one command.

#include "host/cli/commands.hpp"
#include "host/cli/outputs.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>
#endif

namespace softlock::cli {
namespace {

/// With glibc a thread sets aside 72 MB of addresses, so many threads alone would use up a `ulimit -v`.
void fit_threads_to_address_limit() {
#ifdef __GLIBC__
  rlimit limit{};
  if (::getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  ::mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe): no thread has been started.
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, std::size_t{1} << 20);
  ::pthread_setattr_default_np(&attributes);
  ::pthread_attr_destroy(&attributes);
#endif
}

}  // namespace
}  // namespace softlock::cli

int main(int argc, char** argv) {
  namespace cli = softlock::cli;
  cli::reserve_standard_streams();
  cli::handle_signals();
  cli::fit_threads_to_address_limit();
  try {
    return cli::run_command_line(argc, argv);
  } catch (const std::bad_alloc&) {
    cli::complain("out of memory");
  } catch (const std::exception& error) {
    cli::complain(error.what());
  }
  return cli::trouble;
}
