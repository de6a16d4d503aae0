#include "host/cli/outputs.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "host/cli/process.hpp"
#include "host/io/formats/strings.hpp"
#include "softlock/error.hpp"

namespace softlock::cli {
namespace {

using Kind = io::FileStatus::Kind;

/// The paths of the unfinished files, for a signal handler. No command has more than eight outputs.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
std::array<std::atomic<const char*>, 8> drafts{};

/// What a path leads to. `stream` stands in for "-".
class Target {
 public:
  Target(const std::string& path, int stream)
      : status_(path == "-" ? io::Descriptor::standard(stream).status() : io::status_of(path)),
        identity_(status_ ? status_->identity : io::comparable(io::resolve(path).string())) {}

  /// The same for any two paths to one file.
  [[nodiscard]] const std::string& identity() const { return identity_; }

  /// Such as /dev/null or a terminal, which many may share.
  [[nodiscard]] bool is_device() const { return status_ && status_->kind == Kind::device; }

  /// Whether writing it can change what a reader gets.
  [[nodiscard]] bool can_be_input() const { return status_ && !is_device() && status_->kind != Kind::socket; }

 private:
  std::optional<io::FileStatus> status_;
  std::string identity_;
};

}  // namespace

void remove_unfinished_files() noexcept {
  for (const auto& draft : drafts) {
    if (const char* path = draft.load()) io::remove_file(path);
  }
}

Outputs::~Outputs() {
  uninterrupted([this] {
    for (auto& draft : drafts) draft = nullptr;
    files_.clear();
  });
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
  const Target target(path, io::standard_output);
  if (target.can_be_input()) {
    for (const std::string& input : inputs_) {
      if (Target(input, io::standard_input).identity() != target.identity()) continue;
      refuse("would overwrite the input (" + io::input_name(input) + "); name another file");
    }
  }
  const bool standard = path == "-" || (!target.is_device() &&
                                        target.identity() == Target("-", io::standard_output).identity());
  if (standard || !target.is_device()) {
    const auto rival = std::ranges::find(claims_, target.identity(), &Claim::identity);
    if (rival != claims_.end()) refuse("is where " + rival->option + " goes; give each its own file");
    claims_.push_back({option, target.identity()});
  }
  if (standard) {
    standard_output_taken_ = true;
    return files_.emplace_back(io::standard_output);
  }
  io::Output& file = files_.emplace_back(path);
  if (!file.draft_path().empty()) drafts.at(files_.size() - 1) = file.draft_path().c_str();
  return file;
}

io::Output& Outputs::report() {
  if (!report_) report_.emplace(standard_output_taken_ ? io::standard_error : io::standard_output);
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
  uninterrupted([this] {
    for (io::Output& file : files_) file.commit();
  });
}

}  // namespace softlock::cli
