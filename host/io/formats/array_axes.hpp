// Tells which axes of an array are its batch, rows, columns and channels.
#pragma once

#include "host/io/formats/array_levels.hpp"
#include "softlock/legend.hpp"

namespace softlock::io {

struct AxisOptions {
  std::optional<std::ptrdiff_t> channel_axis{};  ///< As the user gave it.
  bool in_file = false;                          ///< A file has at most one batch axis, which is its first.
  const Legend* legend = nullptr;                ///< Its ids tell what channels there may be.
};

/// Throws a Fault for an array that holds no levels, or that can be read in two ways.
ArrayLevels find_levels(const ArrayView& array, const AxisOptions& options);

struct OneLevel {
  const char* form;                 ///< For a message: "one-hot (H, W, C) level".
  std::optional<int> channel_axis;  ///< None if naming it would not read the level.
};

/// How an array of three axes is one level with channels, if that is as likely as a batch.
std::optional<OneLevel> as_one_level(const ArrayView& array, const Legend* legend);

/// Whether an array of three axes could still be one level with channels, going by the part that is loaded.
bool may_be_one_level(const ArrayView& array, const Legend& legend);

}  // namespace softlock::io
