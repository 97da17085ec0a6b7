/* Calls of the C library that are edited where they stand, even in code that is otherwise guarded
 * from outside: `signal`, those that print a va_list, and those that keep a pointer. */
#ifndef CODEGEN_HOST_GUARDS_LIBRARY_CALLS_H
#define CODEGEN_HOST_GUARDS_LIBRARY_CALLS_H

#include "codegen/host/guards/explain.h"
#include "codegen/host/rewrite.h"

void edit_library_calls(struct rewrite *rewrite, struct movement *movement,
                        const struct stmt *body);

#endif
