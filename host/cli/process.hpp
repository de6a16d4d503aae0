// What the command needs of its process. process_posix.cpp and process_windows.cpp hold the entry point too.
#pragma once

#include <functional>

namespace softlock::cli {

/// Runs one command, whose arguments are UTF-8 on Windows, and returns its exit code.
int run_and_report(int argc, char** argv);

/// Holds back Ctrl-C, and the other requests to end the process, until `action` is done.
void uninterrupted(const std::function<void()>& action);

}  // namespace softlock::cli
