// The results as Markdown.
#pragma once

#include <array>
#include <iosfwd>
#include <span>
#include <string>

#include "bench/timings.hpp"

namespace softlock::bench {

/// One batch on one back end.
struct Row {
  std::string backend;
  std::string batch;
  const Time* opencv = nullptr;
  std::array<const Time*, 3> ours{};  ///< Pack and label; `downstream`; the default rules.
  const Time* two_threads = nullptr;  ///< The default rules.
  std::size_t undecided = 0;          ///< Levels, under the default rules.
};

void print_heading(std::ostream& out);

/// Prints one back end's rows, then their geometric mean and their worst.
void print_rows(std::ostream& out, std::span<const Row> rows);

}  // namespace softlock::bench
