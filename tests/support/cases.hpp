// Levels with known answers: those in tests/data, and those in the optional shared folder.
#pragma once

#include <filesystem>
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
  std::vector<Verdict> expected;  ///< For all rules.
};

/// Reads a `.expected` file, which has a line of broken rules for each level in the `.npy` or `.txt` beside
/// it.
std::vector<Case> read_cases(const std::filesystem::path& expected, const Legend& legend);

}  // namespace softlock::test
