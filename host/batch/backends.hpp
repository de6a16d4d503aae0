// Which back ends this build and this machine have.
#pragma once

#include <string_view>

#include "host/batch/pipeline.hpp"

namespace softlock::detail {

struct CpuBackend {
  std::string_view name;
  const Pipeline* pipeline;  ///< Null if it cannot run here.
};

/// Takes a back end's name, or "auto". Throws bad_option or backend_unavailable.
CpuBackend choose_backend(std::string_view name);

}  // namespace softlock::detail
