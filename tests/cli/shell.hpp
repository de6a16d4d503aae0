#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

namespace softlock::test {

using testing::HasSubstr;
using testing::Not;

/// Runs shell commands in a folder of its own, with `softlock` on the path, $DATA set to data/, and $NULL to
/// the null device as the command knows it.
///
/// If $SOFTLOCK_EXE names the command as built for Windows, `softlock` runs that under Wine.
class Shell : public testing::Test {
 protected:
  struct Result {
    int code;
    std::string out;
    std::string err;
  };

  using Names = std::set<std::string>;

  void SetUp() override {
    std::string folder = testing::TempDir() + "/softlock-test-XXXXXX";
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    root_ = folder;
    std::filesystem::create_directory(path(""));
    if (!on_windows()) return;
    write("../softlock", "#!/bin/sh\nexec wine \"$SOFTLOCK_EXE\" \"$@\"\n");
    std::filesystem::permissions(root_ / "softlock", std::filesystem::perms::owner_all);
  }

  static bool on_windows() { return std::getenv("SOFTLOCK_EXE") != nullptr; }

  void TearDown() override { std::filesystem::remove_all(root_); }

  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return root_ / "work" / name; }

  void write(const std::string& name, const std::string& bytes) const {
    std::ofstream(path(name), std::ios::binary) << bytes;
  }

  [[nodiscard]] std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(path(name), std::ios::binary).rdbuf();
    return bytes.str();
  }

  [[nodiscard]] Names files() const {
    Names names;
    for (const auto& entry : std::filesystem::directory_iterator(path("")))
      names.insert(entry.path().filename());
    return names;
  }

  [[nodiscard]] Result run(const std::string& commands) const {
    const std::string folder = on_windows() ? root_.string() : SOFTLOCK_COMMAND_DIR;
    write("../script", "PATH='" + folder + "':$PATH DATA='" SOFTLOCK_SOURCE_DIR "/data' NULL=" +
                           (on_windows() ? "NUL" : "/dev/null") + "\n" + commands);
    const int status =
        std::system(("cd '" + path("").string() + "' && bash ../script </dev/null >../out 2>../err").c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err")};
  }

  /// What commands print, if they end with that exit code.
  [[nodiscard]] std::string output_of(const std::string& commands, int code = 0) const {
    const Result result = run(commands);
    EXPECT_EQ(result.code, code) << commands << "\n" << result.err;
    return result.out;
  }

  void succeed(const std::string& commands) const { std::ignore = output_of(commands); }

  void expect_error(const std::string& commands, const std::string& cause) const {
    const Result result = run(commands);
    EXPECT_EQ(result.code, 2) << commands;
    EXPECT_THAT(result.err, HasSubstr(cause)) << commands;
  }

 private:
  std::filesystem::path root_;
};

/// The elements of a version 1 .npy file.
inline std::string npy_data(const std::string& file) { return file.substr(file.find('\n', 10) + 1); }

}  // namespace softlock::test
