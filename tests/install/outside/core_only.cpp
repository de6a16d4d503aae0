#include <softlock/validator.hpp>

int main() {
  const char tiles[] = "GA.S>.aS.a>.AG";
  const auto verdicts = softlock::Validator().check(softlock::TileBatch::of(tiles, {2, 1, 7}));
  return (verdicts[0].broken & softlock::rule::downstream) != 0 && verdicts[1].passed() ? 0 : 1;
}
