#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string_view>

#include "softlock/error.hpp"

namespace softlock::test {

/// Expects that a call throws an Error with this code, and with these words in its message.
inline void expect_error(ErrorCode code, std::string_view words, const std::function<void()>& call) {
  try {
    call();
    ADD_FAILURE() << "no error about: " << words;
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code) << error.what();
    EXPECT_NE(std::string_view(error.what()).find(words), std::string_view::npos)
        << "'" << words << "' is not in: " << error.what();
  }
}

}  // namespace softlock::test
