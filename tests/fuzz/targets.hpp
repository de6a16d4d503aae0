// What libFuzzer calls, and the tests replay. A target reports a fault as a GoogleTest failure, or by
// crashing.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace softlock::test {

using FuzzTarget = std::function<void(const std::string& bytes)>;

const std::map<std::string, FuzzTarget>& fuzz_targets();

}  // namespace softlock::test
