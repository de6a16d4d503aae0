// Stands in for the toolkit's header, so that a C++ compiler builds CUDA sources unchanged for the emulator.
#pragma once

#include "tests/cuda/emulator/device.hpp"
#include "tests/cuda/emulator/runtime.hpp"
