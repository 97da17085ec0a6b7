/* Declares variables to the runtime, which then knows their extents and may keep them on a device.
 * A variable that is left out is copied at each launch, which is slower and just as right. */
#ifndef CODEGEN_HOST_OBJECTS_H
#define CODEGEN_HOST_OBJECTS_H

#include "analysis/host/program.h"
#include "codegen/host/rewrite.h"

/* Each variable of a block, static or not, after its declaration; and parameters. */
void declare_locals(struct rewrite *rewrite, const struct host_program *program);

/* For the end of the host file. */
void print_globals(struct text *out, const struct host_program *program);

#endif
