/* A loop as the tables of rt/mc_replay.h, which libmc interprets under MC_CHECK.
 *
 * They are made from the lowered nest, before any form or pass has changed it. Data is far cheaper
 * for cc to compile than a second, instrumented copy of the loop would be. */
#ifndef CODEGEN_HOST_REPLAY_H
#define CODEGEN_HOST_REPLAY_H

#include "kernel/kernel.h"
#include "support/text.h"

/* False where the IR does not say all that the loop does, or the loop always runs serially. */
bool has_replay(const struct compiled_loop *compiled);

/* Defines mc_replay_of_<the loop's name>. */
void print_replay(struct text *out, const struct compiled_loop *compiled);

#endif
