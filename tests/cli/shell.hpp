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

/// Runs shell commands in a folder of its own, with `softlock` on the path and $DATA set to data/.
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
  }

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
    write("../script",
          "PATH='" SOFTLOCK_COMMAND_DIR "':$PATH DATA='" SOFTLOCK_SOURCE_DIR "/data'\n" + commands);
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
