#pragma once

#include "host/cli/commands.hpp"

namespace softlock::cli {

/// Without a `path`, it only lists the edits.
ExitCode repair(const CheckArguments& arguments, const std::optional<std::string>& path);

}  // namespace softlock::cli
