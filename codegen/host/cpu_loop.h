/* The CPU version of an annotated loop: the user's own body, in place, run by OpenMP's threads.
 *
 * OpenMP only starts the threads. The iterations are dealt out by their numbers, so any counted
 * loop will do, and the threads' results are merged in the order of their numbers, so a sum has
 * the same bits on every run. With one thread the iterations run in their serial order. */
#ifndef CODEGEN_HOST_CPU_LOOP_H
#define CODEGEN_HOST_CPU_LOOP_H

#include "analysis/nest.h"
#include "codegen/host/rewrite.h"

/* Statements that evaluate the outermost header into NEST_FIRST, NEST_STEP and NEST_COUNT. What
 * the next two functions write needs them in scope. */
void print_loop_start(struct text *out, const struct unit *unit, const struct nest *nest);

/* How many of the outermost levels are dealt out to threads. libmc may narrow any one of them. */
int count_shared_levels(const struct nest *nest);

/* Edits the pragma and its loop into one statement, which runs the host's share of `mc_this` on
 * `mc_threads` threads; the caller declares both. It must start and end a line, and does not set
 * the final indices. */
void write_cpu_loop(struct rewrite *rewrite, const struct unit *unit, const struct nest *nest);

/* Statements that give live indices their serial values, wherever the loop ran. */
void print_final_indices(struct text *out, const struct unit *unit, const struct nest *nest);

/* Makes every atomic statement of the unit atomic. Call it once, after all write_cpu_loop. */
void write_cpu_atomics(struct rewrite *rewrite, const struct unit *unit);

#endif
