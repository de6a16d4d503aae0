#include <softlock/legend_file.hpp>
#include <softlock/validator.hpp>

int main() {
  const int tiles[] = {2, 3, 4, 2, 4, 3};  // The key lies before the locked goal, and then behind it.
  softlock::Validator validator(softlock::load_legend("pcgrl-zelda"));
  const auto verdicts = validator.check(softlock::TileBatch::of(tiles, {2, 1, 3}));
  return verdicts[0].passed() && verdicts[1].broken == softlock::rule::unwinnable ? 0 : 1;
}
