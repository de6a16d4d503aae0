#pragma once

#include "tests/cuda/emulator/cub.hpp"
