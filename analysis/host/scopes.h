/* What names mean at a point in a function. A guard in front of a loop names variables that only
 * the loop's callees use, and there a local may hide them. */
#ifndef ANALYSIS_HOST_SCOPES_H
#define ANALYSIS_HOST_SCOPES_H

#include "analysis/host/program.h"

/* Fills `scopes`, which leads from a block and a name to the first declaration of it there, and
 * `enumerators`, which leads from a function to the names of its own. */
void find_scopes(struct host_program *program);

/* Whether the variable's name is sure to mean it just before `where`, a statement of `function`. */
bool is_in_scope(const struct host_program *program, const struct symbol *function,
                 const struct stmt *where, const struct symbol *variable);

#endif
