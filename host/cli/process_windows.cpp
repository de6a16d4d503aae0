#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <mutex>
#include <string>
#include <vector>

#include "host/cli/outputs.hpp"
#include "host/cli/process.hpp"

/// Windows' shells leave `*.tmx` to the program. This has MinGW's start-up code expand it.
extern "C" {
int _dowildcard = -1;
}

namespace softlock::cli {
namespace {

/// Ctrl-C is handled on a thread of its own, which locks this and never unlocks it.
std::mutex ending;

/// Makes the console show UTF-8 and colours. Its settings outlive the process, so they are put back.
class Console {
 public:
  Console() {
    ::SetConsoleOutputCP(CP_UTF8);
    if (::GetConsoleMode(output_, &mode_))
      ::SetConsoleMode(output_, mode_ | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }

  void restore() const {
    ::SetConsoleOutputCP(code_page_);
    ::SetConsoleMode(output_, mode_);
  }

 private:
  HANDLE output_ = ::GetStdHandle(STD_OUTPUT_HANDLE);
  UINT code_page_ = ::GetConsoleOutputCP();
  DWORD mode_ = 0;
};

const Console console;

BOOL WINAPI end_by_event(DWORD) {
  ending.lock();
  remove_unfinished_files();
  console.restore();
  return FALSE;  // The next handler ends the process.
}

std::string utf8_of(const wchar_t* text) {
  std::string bytes(::WideCharToMultiByte(CP_UTF8, 0, text, -1, nullptr, 0, nullptr, nullptr), '\0');
  ::WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr);
  return bytes;
}

}  // namespace

void uninterrupted(const std::function<void()>& action) {
  const std::scoped_lock held(ending);
  action();
}

}  // namespace softlock::cli

int wmain(int argc, wchar_t** wide_arguments) {
  namespace cli = softlock::cli;
  ::_setmode(::_fileno(stderr), _O_BINARY);
  ::SetConsoleCtrlHandler(cli::end_by_event, TRUE);
  std::vector<std::string> arguments(argc);
  std::vector<char*> argv(argc + 1);
  for (int i = 0; i < argc; ++i) {
    arguments[i] = cli::utf8_of(wide_arguments[i]);
    argv[i] = arguments[i].data();
  }
  const int code = cli::run_and_report(argc, argv.data());
  cli::console.restore();
  return code;
}
