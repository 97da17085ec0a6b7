/* Guards for the lengths in a parameter list, as in `double a[][sizes[1]]`. A function evaluates
 * them before its body, so their guards stand inside the brackets, where C allows only an
 * expression. */
#ifndef CODEGEN_HOST_GUARDS_LENGTHS_H
#define CODEGEN_HOST_GUARDS_LENGTHS_H

#include "analysis/host/program.h"
#include "codegen/host/rewrite.h"

/* Whether a copy of the parameter list would do the same: no length needs a guard or has an effect.
 */
bool has_plain_lengths(const struct host_program *program, const struct host_function *function);

/* The guards run only if `condition` holds, unless that is null. */
void guard_lengths(struct rewrite *rewrite, const struct host_program *program,
                   const struct host_function *function, const char *condition);

#endif
