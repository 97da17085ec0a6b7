/* Plans in words: for --explain, and for the comments in emitted code. */
#ifndef KERNEL_EXPLAIN_H
#define KERNEL_EXPLAIN_H

#include "kernel/plan/plan.h"

/* "a 128 x 16 tile of a" */
const char *describe_tile(struct arena *arena, const struct tile *tile);
/* One sentence on how the threads share the work. */
const char *summarise_plan(const struct plan *plan);
/* Gives a kernel its description, from the plan that it came from. */
void explain_kernel(const struct plan *plan, struct kernel *kernel);

#endif
