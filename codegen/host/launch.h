/* The host code that stands in for an annotated loop: it describes the launch to libmc, and holds
 * the loop's CPU version for when libmc hands the work back. */
#ifndef CODEGEN_HOST_LAUNCH_H
#define CODEGEN_HOST_LAUNCH_H

#include "kernel/kernel.h"
#include "support/text.h"

struct rewrite;
struct unit;

/* The loop's file-scope tables. They go after `#include "mc_rt.h"` and the definition of
 * `static struct mc_module mc_module` (needed only if some loop suits a device), and before the
 * user's first line. */
void print_loop_tables(struct text *out, const struct compiled_loop *compiled);

/* Replaces the loop, with its pragma, by one compound statement. */
void write_launch(struct rewrite *rewrite, const struct unit *unit,
                  const struct compiled_loop *compiled);

#endif
