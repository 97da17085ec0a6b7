/* The ways into and out of a function: what its callers may rely on.
 *
 * Under its own name a function behaves as C does: it expects everything to be at home, and leaves
 * it there. Its second entry, mc_entry_NAME, is for other files that mesicc compiled, and
 * for calls through pointers: it guards what the function touches, and leaves data on the device.
 */
#ifndef CODEGEN_HOST_ENTRIES_H
#define CODEGEN_HOST_ENTRIES_H

#include "analysis/host/program.h"
#include "codegen/host/rewrite.h"

/* Whether it brings everything home as it returns, unless its caller has said not to. */
bool asks_for_its_caller(const struct host_function *function);

void write_entries(struct rewrite *rewrite, const struct host_program *program,
                   const struct host_function *function);

/* Tells the runtime of other files' functions that this one may call through pointers. */
void print_outside_targets(struct text *out, const struct host_program *program);

#endif
