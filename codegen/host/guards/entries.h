/* The ways into and out of a function: what its callers may rely on.
 *
 * Under its own name a function behaves as C does: it expects everything to be at home, and leaves
 * it there. Its second entry, mc_entry_NAME, is for other files that mesicc compiled, and
 * for calls through pointers: it guards what the function touches, and leaves data on the device.
 */
#ifndef CODEGEN_HOST_GUARDS_ENTRIES_H
#define CODEGEN_HOST_GUARDS_ENTRIES_H

#include "analysis/host/program.h"
#include "codegen/host/rewrite.h"

/* Whether it brings everything home as it returns, unless its caller has said not to. */
bool asks_for_its_caller(const struct host_function *function);

/* Whether that entry had better be a copy of the function with a guard at each access: guards in
 * front would have to load its pointers a second time, and with care. */
bool wants_guarded_body(const struct host_program *program, const struct host_function *function);

/* `guarded_body` is that copy, or null. */
void write_entries(struct rewrite *rewrite, const struct host_program *program,
                   const struct host_function *function, const char *guarded_body);

/* Tells the runtime of other files' functions that this one may call through pointers. */
void print_outside_targets(struct text *out, const struct host_program *program);

#endif
