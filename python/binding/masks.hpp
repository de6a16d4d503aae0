#pragma once

#include "python/binding/levels.hpp"
#include "softlock/masks.hpp"

namespace softlock::python {

/// Plain layers, and the arrays that hold them.
struct MaskArrays {
  Masks masks;
  std::vector<Array> arrays;
};

}  // namespace softlock::python
