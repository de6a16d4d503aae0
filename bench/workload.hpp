// The batches that are timed.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "softlock/validator.hpp"

namespace softlock::bench {

struct Workload {
  std::string name;
  Batch batch;
  std::shared_ptr<const void> memory;  ///< What the batch points into.
};

/// 4 MiB of each family at each of 16, 32, 64 and 256 tiles square, in the built-in legend.
std::vector<Workload> generated_workloads();

/// A file of levels of one size, or each `.npy` file in a folder.
std::vector<Workload> read_workloads(const std::filesystem::path& path, const Legend& legend);

}  // namespace softlock::bench
