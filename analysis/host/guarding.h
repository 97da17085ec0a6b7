/* Which functions hold guards of their own, and which are guarded by their callers.
 *
 * A loop that launches nothing should run as the C compiler would have compiled it, so it is
 * guarded once, in front, and the functions that it calls hold no guards. Every other call of such
 * a function is then guarded by what the body does. A function that may launch keeps its guards. */
#ifndef ANALYSIS_HOST_GUARDING_H
#define ANALYSIS_HOST_GUARDING_H

#include "analysis/host/program.h"

/* Sets guards_itself, has_unknown_callers and runs_in_parallel_loop. Needs: each one's reach. */
void choose_guarding(const struct host_program *program);

/* Also takes the guards out of exported accessors (manner.h). Needs: the escaping variables. */
void unguard_accessors(const struct host_program *program);

/* Whether one set of guards in front covers it: a loop that launches nothing, an atomic statement,
 * which is rewritten as a whole, or an OpenMP construct that the host compiler runs. */
bool is_guarded_once(const struct host_program *program, const struct host_function *function,
                     const struct stmt *stmt);

#endif
