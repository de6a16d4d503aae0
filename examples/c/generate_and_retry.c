/* Makes random rooms until one passes, and says what was wrong with the first that did not.
 *
 *     cc generate_and_retry.c -lsoftlock_c && ./a.out
 */
#include <softlock/softlock.h>
#include <stdio.h>
#include <stdlib.h>

enum { height = 6, width = 12, area = height * width, most_tries = 1000 };
enum { floor_id, wall_id, start_id, key_id, exit_id, drop_id };

static const char legend[] =
    "[ids]\n"
    "0 = 'floor'\n"
    "1 = 'wall'\n"
    "2 = 'start'\n"
    "3 = { key = 'gold' }\n"
    "4 = { goal = { gold = 1 } }\n"
    "5 = 'one-way-south'\n";

static void generate(int32_t* level) {
  for (int i = 0; i < area; ++i) {
    const int roll = rand() % 100;
    level[i] = roll < 35 ? wall_id : roll < 42 ? drop_id : floor_id;
  }
  level[0] = start_id;
  level[area - 1] = exit_id;
  level[1 + rand() % (area - 2)] = key_id;
}

static void require(softlock_error error) {
  if (error == SOFTLOCK_OK) return;
  fprintf(stderr, "%s\n", softlock_last_error());
  exit(2);
}

int main(void) {
  softlock_validator* validator = NULL;
  require(softlock_create(legend, NULL, &validator));

  int32_t level[area];
  softlock_verdict verdict = {0};
  int tries = 0;
  while (!verdict.passed && tries < most_tries) {
    generate(level);
    require(softlock_check(validator, level, SOFTLOCK_INT32, 1, height, width, &verdict));
    if (++tries == 1 && !verdict.passed) {
      const char* json = NULL;
      require(softlock_explain(validator, level, SOFTLOCK_INT32, height, width, &json));
      printf("The first level: %s\n", json);
    }
  }
  softlock_destroy(validator);
  if (!verdict.passed) return 1;

  printf("Level %d passed:\n", tries);
  for (int i = 0; i < area; ++i) printf("%c%s", ".#SkGv"[level[i]], i % width == width - 1 ? "\n" : "");
  return 0;
}
