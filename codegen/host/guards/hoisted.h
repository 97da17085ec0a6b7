/* The guards that stand in front of a loop or a call: its effects, as calls of rt/mc_guard.h. */
#ifndef CODEGEN_HOST_GUARDS_HOISTED_H
#define CODEGEN_HOST_GUARDS_HOISTED_H

#include "analysis/host/effects.h"

/* Expressions of type void, in the order in which they must run. Where `device_is_empty`, only
 * the one that notes unknown code. */
string_list guard_calls(struct arena *arena, const struct effects *effects, bool device_is_empty);

/* A system's function, such as qsort, cannot ask for a kept array that it is given (mc.h). `names`
 * holds a variable for each argument that has been evaluated, and otherwise null. */
void guard_kept_arguments(const struct unit *unit, string_list *calls, const struct expr *call,
                          const char *const *names);

/* Whether guarding the pointer's whole array would move little, beside that many trips. */
const char *cost_test(struct arena *arena, enum use use, const char *pointer, const char *trips);

/* The calls, each followed by `separator`. */
const char *join_calls(struct arena *arena, string_list calls, const char *separator);

#endif
