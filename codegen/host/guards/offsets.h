/* The tests of offsets that may take a pointer before its array: see analysis/host/strays.h. */
#ifndef CODEGEN_HOST_GUARDS_OFFSETS_H
#define CODEGEN_HOST_GUARDS_OFFSETS_H

#include "analysis/host/program.h"
#include "codegen/host/rewrite.h"

/* Does nothing unless the expression is such an offset. It comes after the edits inside it. */
void test_offset(struct rewrite *rewrite, const struct host_program *program,
                 const struct expr *expr);

/* For all of them in a statement that gets no other guards. */
void test_offsets_in(struct rewrite *rewrite, const struct host_program *program,
                     const struct stmt *stmt);

#endif
