#include "tests/support/compare.hpp"

const std::vector<softlock::test::Subject>& softlock::test::subjects() {
  static const std::vector<Subject> all = available_backends();
  return all;
}
