/* Calls of the C library that are edited where they stand, even in code that is otherwise guarded
 * from outside. */
#ifndef CODEGEN_HOST_GUARDS_LIBRARY_CALLS_H
#define CODEGEN_HOST_GUARDS_LIBRARY_CALLS_H

#include "analysis/host/program.h"
#include "codegen/host/rewrite.h"

void edit_library_calls(struct rewrite *rewrite, const struct host_program *program,
                        const struct stmt *body);

#endif
