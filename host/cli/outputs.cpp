#include "host/cli/outputs.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

#include "host/io/formats/strings.hpp"
#include "softlock/error.hpp"

namespace softlock::cli {
namespace {

constexpr std::array ending_signals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

/// The unfinished files, for the signal handler. No command has more outputs.
std::array<std::atomic<const char*>, 8>
    drafts{};  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void end_by_signal(int signal) {
  for (const auto& draft : drafts) {
    if (const char* path = draft.load()) ::unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Holds back the ending signals while it lives.
class Uninterrupted {
 public:
  Uninterrupted() {
    sigset_t held{};
    sigemptyset(&held);
    for (const int signal : ending_signals) sigaddset(&held, signal);
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

/// What a path leads to. `standard_fd` stands in for "-".
class Target {
 public:
  Target(const std::string& path, int standard_fd)
      : exists_((path == "-" ? ::fstat(standard_fd, &status_) : ::stat(path.c_str(), &status_)) == 0),
        identity_(exists_ ? std::to_string(status_.st_dev) + ":" + std::to_string(status_.st_ino)
                          : io::resolve(path).string()) {}

  /// The same for any two paths to one file.
  [[nodiscard]] const std::string& identity() const { return identity_; }

  /// Such as /dev/null or a terminal, which many may share.
  [[nodiscard]] bool is_device() const { return exists_ && S_ISCHR(status_.st_mode); }

  /// Whether writing it can change what a reader gets.
  [[nodiscard]] bool can_be_input() const { return exists_ && !is_device() && !S_ISSOCK(status_.st_mode); }

 private:
  struct stat status_ {};
  bool exists_;
  std::string identity_;
};

}  // namespace

void handle_signals() {
  for (const int signal : ending_signals) {
    if (std::signal(signal, end_by_signal) == SIG_IGN) std::signal(signal, SIG_IGN);  // As under nohup.
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then an error with a message.
}

void reserve_standard_streams() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(fd, F_GETFD) < 0) ::open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

Outputs::~Outputs() {
  const Uninterrupted guard;
  for (auto& draft : drafts) draft = nullptr;
  files_.clear();
}

io::Output& Outputs::open(const std::string& option, const std::string& path) {
  const auto refuse = [&](const std::string& cause) {
    throw Error(ErrorCode::bad_option, option + " " + io::in_quotes(path) + " " + cause);
  };
  if (path.empty()) refuse("names no file");
  for (const char* part : {".tsx", ".tsj", ".tx", ".tj", ".ldtkl"}) {
    if (path.ends_with(part))
      refuse("is named like a tileset, template or level that a map may need; name another file");
  }
  const Target target(path, STDOUT_FILENO);
  if (target.can_be_input()) {
    for (const std::string& input : inputs_) {
      if (Target(input, STDIN_FILENO).identity() != target.identity()) continue;
      refuse("would overwrite the input (" + io::input_name(input) + "); name another file");
    }
  }
  const bool standard =
      path == "-" || (!target.is_device() && target.identity() == Target("-", STDOUT_FILENO).identity());
  if (standard || !target.is_device()) {
    const auto rival = std::ranges::find(claims_, target.identity(), &Claim::identity);
    if (rival != claims_.end()) refuse("is where " + rival->option + " goes; give each its own file");
    claims_.push_back({option, target.identity()});
  }
  if (standard) {
    standard_output_taken_ = true;
    return files_.emplace_back(STDOUT_FILENO);
  }
  io::Output& file = files_.emplace_back(path);
  if (!file.draft_path().empty()) drafts.at(files_.size() - 1) = file.draft_path().c_str();
  return file;
}

io::Output& Outputs::report() {
  if (!report_) report_.emplace(standard_output_taken_ ? STDERR_FILENO : STDOUT_FILENO);
  return *report_;
}

bool Outputs::shown_on_terminal() const { return std::ranges::any_of(files_, &io::Output::is_terminal); }

void Outputs::flush() {
  for (io::Output& file : files_) file.flush();
  if (report_) report_->flush();
}

void Outputs::commit() {
  for (io::Output& file : files_) file.finish();
  if (report_) report_->flush();
  const Uninterrupted guard;
  for (io::Output& file : files_) file.commit();
}

}  // namespace softlock::cli
