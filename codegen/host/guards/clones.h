/* Copies of the user's functions under other names, for second entries and twins. */
#ifndef CODEGEN_HOST_GUARDS_CLONES_H
#define CODEGEN_HOST_GUARDS_CLONES_H

#include "codegen/host/rewrite.h"

/* The head of a definition of `name`, with the function's result and parameters, and in front of
 * those `first_parameter` unless it is null. Null if they cannot be written a second time.
 * A definition that only passes its parameters on may drop their lengths, so as not to evaluate
 * them. */
const char *heading_like(const struct unit *unit, const struct symbol *function, const char *name,
                         const char *first_parameter, expr_list dropped_lengths);

/* Whether another function with the same body would do the same, and is short. */
bool can_copy_body(const struct rewrite *rewrite, const struct unit *unit,
                   const struct symbol *function);

/* Makes `__func__` say the function's name in a copy of its body. */
void keep_function_name(struct rewrite *rewrite, const struct unit *unit,
                        const struct symbol *function);

#endif
