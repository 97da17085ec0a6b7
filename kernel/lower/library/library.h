/* Calls of the C library and of gcc's builtins, as intrinsics or as plain IR.
 *
 * Each lower_..._call returns false, having appended nothing, for a call that is not its own.
 * Otherwise it sets the call's result, if there is one. */
#ifndef KERNEL_LOWER_LIBRARY_LIBRARY_H
#define KERNEL_LOWER_LIBRARY_LIBRARY_H

#include "kernel/lower/context.h"

struct library_call {
    const char *name; /* lower_library_call takes off any `__builtin_`. */
    const struct type *type;
    int count;
    struct expr *const *arguments;
    bool wants_value;
    value_ref result;
};

/* Tries each of the families below. */
bool lower_library_call(struct lowering *l, struct library_call *call);

bool lower_math_call(struct lowering *l, struct library_call *call);
bool lower_builtin_call(struct lowering *l, struct library_call *call);
bool lower_complex_call(struct lowering *l, struct library_call *call);
bool lower_string_call(struct lowering *l, struct library_call *call);
bool lower_print_call(struct lowering *l, struct library_call *call);
bool lower_atomic_call(struct lowering *l, struct library_call *call);

/* Whether the arguments are, in order: i integers, r real numbers, z any numbers, p pointers. */
bool takes(const struct library_call *call, const char *kinds);
bool is_call_of(const struct library_call *call, const char *name, const char *kinds);

#endif
