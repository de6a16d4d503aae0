#pragma once

#include "kernels/base.hpp"

namespace softlock::detail {

/// What a wave does at a place that it comes to.
enum class Onward : u8 {
  pass,    ///< Enters it and goes on.
  halt,    ///< Enters it and goes no further that way.
  refuse,  ///< Does not enter it.
  finish,  ///< Enters it, and the wave ends.
};

}  // namespace softlock::detail
