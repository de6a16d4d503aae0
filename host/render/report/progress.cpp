#include "host/render/report/progress.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>

#include "host/io/formats/strings.hpp"

namespace softlock::report {
namespace {

/// The length of the line on the terminal.
std::atomic<std::size_t>& shown_length() {
  static std::atomic<std::size_t> length = 0;
  return length;
}

/// Covers the last line with blanks, which needs no escape codes.
void replace_line(const std::string& line) {
  const std::size_t old_length = shown_length().exchange(line.size());
  if (old_length == 0 && line.empty()) return;
  std::fputs(std::string("\r").append(old_length, ' ').append("\r").append(line).c_str(), stderr);
}

}  // namespace

Progress::Progress(bool wanted) : enabled_(wanted && ::isatty(STDERR_FILENO) != 0) {}

void Progress::show(std::uint64_t levels, std::optional<double> share) {
  if (!enabled_) return;
  const Clock::time_point now = Clock::now();
  if (now < due_) return;
  due_ = now + std::chrono::milliseconds(100);
  const double rate = static_cast<double>(levels) / std::chrono::duration<double>(now - start_).count();
  std::string line = io::counted(levels, "level");
  if (share) line += " (" + io::with_decimals(100 * *share, 0) + "%)";
  replace_line(line + ", " + io::with_commas(static_cast<std::uint64_t>(rate)) + " a second");
}

void Progress::clear() { replace_line({}); }

}  // namespace softlock::report
