// Levels with known answers: those in tests/data, and those in the optional shared folder.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "softlock/verdict.hpp"
#include "tests/support/levels.hpp"

namespace softlock::test {

std::filesystem::path data_file(const std::string& name);
std::filesystem::path shared_file(const std::string& name);

/// A file's levels in order, with neighbours of one size together. Their values are the file's own.
std::vector<Grids> read_levels(const std::filesystem::path& path, const Legend& legend);

struct Case {
  Grids levels;
  std::vector<Verdict> expected;      ///< For all rules.
  std::vector<std::int32_t> steps{};  ///< Of the shortest win, or no_steps. Empty if the file has none.
};

/// Reads a `.expected` file, which has a line of broken rules for each level in the `.npy` or `.txt` beside
/// it. A line may go on with " | " and the steps of the shortest win, or "-".
std::vector<Case> read_cases(const std::filesystem::path& expected, const Legend& legend);

enum class View { top, side };

/// Calls `expect` with each batch in a folder of NAME.toml, NAME.txt and NAME.expected, in which the names of
/// the side view begin with "side". Skips the test if the folder is absent.
void for_movement_cases(const std::filesystem::path& folder, View view,
                        const std::function<void(const Legend&, const Case&)>& expect);

}  // namespace softlock::test
