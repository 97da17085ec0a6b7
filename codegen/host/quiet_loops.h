/* Host loops that call other files, or through pointers, for each element.
 *
 * Such a callee may launch, so the loop must be guarded at each access. But most launch nothing,
 * and the running program can ask (enum mc_manner in rt/mc_guard.h). Where all of a loop's callees
 * are quiet, the loop is guarded once, in front, like any other. */
#ifndef CODEGEN_HOST_QUIET_LOOPS_H
#define CODEGEN_HOST_QUIET_LOOPS_H

#include "analysis/host/program.h"
#include "codegen/host/rewrite.h"

/* Returns `if (the callees are quiet) { guards; ... } else `, or null if the loop does not suit.
 * For a loop that may launch, the block holds an unguarded copy, and the guarded loop must follow.
 * For one that is guarded once, it holds only guards, and its guard of everything must follow.
 * Needs: no guards written in the loop yet. */
const char *quiet_alternative(struct rewrite *rewrite, const struct host_program *program,
                              const struct host_function *function, const struct stmt *loop);

#endif
