/* The C interface, in the shared library softlock_c. It is C99. docs/c-api.md describes it.
 *
 *     softlock_validator* validator;
 *     softlock_verdict verdicts[2];
 *     if (softlock_create(NULL, NULL, &validator) != SOFTLOCK_OK) puts(softlock_last_error());
 *     softlock_check(validator, "S.A.a.G" "S.a.A.G", SOFTLOCK_CHAR8, 2, 1, 7, verdicts);
 *     // verdicts[0].broken has SOFTLOCK_RULE_UNWINNABLE, and verdicts[1].passed is 1
 *     softlock_destroy(validator);
 *
 * Levels are `count` grids of `height` rows and `width` columns, one after another, row by row, with no gaps.
 * Each side is 1 to 4096. Strings are UTF-8 and end in a NUL. No call keeps a pointer that it is given,
 * prints, or lets an exception out. A call that fails leaves its results and its levels as they were.
 */
#ifndef SOFTLOCK_SOFTLOCK_H
#define SOFTLOCK_SOFTLOCK_H

/* NOLINTBEGIN: the checks are for C++. */
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(SOFTLOCK_BUILDING_C)
#define SOFTLOCK_API __declspec(dllexport)
#else
#define SOFTLOCK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** What a call returns. A bad level is a verdict, never an error. */
typedef int32_t softlock_error;
enum {
  SOFTLOCK_OK = 0,
  SOFTLOCK_BAD_LEGEND = 1,          /**< A legend that cannot be read, or that contradicts itself. */
  SOFTLOCK_BAD_BATCH = 2,           /**< A size or a tile type that the call does not accept. */
  SOFTLOCK_BAD_OPTION = 3,          /**< An unknown rule, metric or back end. */
  SOFTLOCK_BACKEND_UNAVAILABLE = 4, /**< A back end that this library or machine cannot run. */
  SOFTLOCK_NULL_ARGUMENT = 5,
  SOFTLOCK_OUT_OF_MEMORY = 6,
  SOFTLOCK_INTERNAL_ERROR = 7
};

/** What one tile is. Characters are looked up in the legend's [tiles]. Integers are looked up in its [ids],
 * or taken for characters if it has none. */
typedef int32_t softlock_tile_type;
enum {
  SOFTLOCK_CHAR8 = 0,  /**< One byte a character, so none beyond U+00FF. */
  SOFTLOCK_CHAR16 = 1, /**< C#'s char. */
  SOFTLOCK_CHAR32 = 2,
  SOFTLOCK_UINT8 = 3,
  SOFTLOCK_INT8 = 4,
  SOFTLOCK_UINT16 = 5,
  SOFTLOCK_INT16 = 6,
  SOFTLOCK_UINT32 = 7,
  SOFTLOCK_INT32 = 8,
  SOFTLOCK_UINT64 = 9,
  SOFTLOCK_INT64 = 10
};

/** The bits of the built-in rules. A legend's house rules follow, from bit 8. */
enum {
  SOFTLOCK_RULE_START = 1 << 0,
  SOFTLOCK_RULE_GOAL = 1 << 1,
  SOFTLOCK_RULE_DOWNSTREAM = 1 << 2,
  SOFTLOCK_RULE_UNWINNABLE = 1 << 3,
  SOFTLOCK_RULE_DEAD_END = 1 << 4,
  SOFTLOCK_RULE_MISSABLE = 1 << 5,
  SOFTLOCK_RULE_UNREACHABLE = 1 << 6,
  SOFTLOCK_RULE_DISCONNECTED = 1 << 7
};

/** A legend, options and scratch memory. One thread at a time may use it. */
typedef struct softlock_validator softlock_validator;

/** A field that is 0 or NULL takes its default. */
typedef struct softlock_options {
  const char* rules;   /**< As the command's --rules, such as "default,unreachable". */
  const char* backend; /**< "auto", "avx512", "avx2", "neon" or "scalar". */
  uint32_t budget;     /**< The states that one search may expand: 20,000 by default. */
  uint32_t threads;    /**< The most that a call may use: every core by default. */
} softlock_options;

typedef struct softlock_verdict {
  uint32_t passed;    /**< 1 if the three fields below are all 0, and otherwise 0. */
  uint32_t broken;    /**< The rules that the level breaks. */
  uint32_t undecided; /**< The rules whose search ran out of budget. */
  uint32_t invalid;   /**< 1 if the level has a tile that the legend does not know. */
} softlock_verdict;

/** One change to a level. Rows and columns count from 0 at its top left. */
typedef struct softlock_edit {
  const char* kind; /**< Such as "dig" or "move-key". */
  int64_t old_value;
  int64_t new_value;
  uint32_t row;
  uint32_t column;
  uint32_t from_row; /**< A key that moves comes from this tile. In any other edit, it is the edited tile. */
  uint32_t from_column;
} softlock_edit;

typedef struct softlock_repair_result {
  uint32_t passed; /**< 1 if the level now passes. If not, it is unchanged. */
  uint32_t fewest; /**< 1 if it passes, and it is known that no repair weighs less. */
  size_t edit_count;
  const softlock_edit* edits; /**< In the order made. They last until the validator repairs again. */
} softlock_repair_result;

/** Such as "0.1.0". */
SOFTLOCK_API const char* softlock_version(void);

/** Why this thread's latest failed call failed. The text lasts until its next one does. */
SOFTLOCK_API const char* softlock_last_error(void);

/** Makes a validator. `legend` is the text of a legend file, the name of a preset, or NULL for the built-in
 * legend. `options` may be NULL. On failure, `*validator` is NULL. */
SOFTLOCK_API softlock_error softlock_create(const char* legend, const softlock_options* options,
                                            softlock_validator** validator);

/** Frees a validator, and all that it has lent. It accepts NULL. */
SOFTLOCK_API void softlock_destroy(softlock_validator* validator);

/** The name of the rule at a bit from 0 to 31, or NULL if there is none. It lasts as long as the validator.
 */
SOFTLOCK_API const char* softlock_rule_name(const softlock_validator* validator, uint32_t bit);

/** Writes `count` verdicts. */
SOFTLOCK_API softlock_error softlock_check(softlock_validator* validator, const void* tiles,
                                           softlock_tile_type type, size_t count, size_t height, size_t width,
                                           softlock_verdict* verdicts);

/** Writes `count` values of one metric, such as "steps" or one of the legend's own. A value is NaN if the
 * level is invalid, or the metric is undecided or has no value there. */
SOFTLOCK_API softlock_error softlock_measure(softlock_validator* validator, const void* tiles,
                                             softlock_tile_type type, size_t count, size_t height,
                                             size_t width, const char* metric, double* values);

/** Says why one level breaks any rule, as a line of JSON. The text lasts until the validator explains again.
 */
SOFTLOCK_API softlock_error softlock_explain(softlock_validator* validator, const void* tiles,
                                             softlock_tile_type type, size_t height, size_t width,
                                             const char** json);

/** Changes each level that does not pass, in place, by the fewest edits that it finds. Writes `count`
 * results. */
SOFTLOCK_API softlock_error softlock_repair(softlock_validator* validator, void* tiles,
                                            softlock_tile_type type, size_t count, size_t height,
                                            size_t width, softlock_repair_result* results);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
