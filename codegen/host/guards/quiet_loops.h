/* Host loops for which only the running program can say whether guards in front will do.
 *
 * A callee in another file, or behind a pointer, may launch. But most are quiet: they never launch,
 * and they say so (enum mc_manner in rt/mc_calls.h). And a loop over `u[index[k]]` is guarded by
 * the whole of `u`, which is right for a sweep but wasteful for a few probes. */
#ifndef CODEGEN_HOST_GUARDS_QUIET_LOOPS_H
#define CODEGEN_HOST_GUARDS_QUIET_LOOPS_H

#include "codegen/host/guards/twins.h"

/* Returns `if (guards in front will do) { guards; the loop } else `, for the loop to follow with a
 * guard at each access. Null for any other statement. */
const char *unguarded_copy(struct twins *twins, const struct host_function *function,
                           const struct stmt *stmt);

/* For a loop that is guarded once. Returns `if (its callees are quiet) { guards } else `, for its
 * guard of everything to follow; or null. */
const char *quiet_guards(struct twins *twins, const struct host_function *function,
                         const struct stmt *stmt);

#endif
