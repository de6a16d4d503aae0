// The row and column labels that pandas, R and spreadsheets save with a table.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "softlock/files.hpp"

namespace softlock::io {

/// The labels of a table, which may lie below a header of words. Throws a Fault if its first row or column
/// may as well be tiles.
CsvLabels find_labels(std::span<const std::string_view> rows, char separator, bool below_header);

}  // namespace softlock::io
