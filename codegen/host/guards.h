/* Puts a guard wherever host code may touch what a device holds (analysis/host/program.h has the
 * rule that makes this enough).
 *
 * A loop that launches nothing is guarded once, in front, by its effects. Anywhere else each access
 * is guarded as it is evaluated, so by its exact address, and each call after its arguments.
 * Nothing inside an annotated loop is edited: the runtime guards the loop's CPU version.
 * Needs: the launches written and the locals declared, since these edits go around them. */
#ifndef CODEGEN_HOST_GUARDS_H
#define CODEGEN_HOST_GUARDS_H

#include "analysis/host/program.h"
#include "codegen/host/rewrite.h"

/* Appends to `explanation` a line for each place where data may move. */
void place_guards(struct rewrite *rewrite, const struct host_program *program,
                  struct text *explanation);

#endif
