/* Plans in words: for --explain, and for the comments in emitted code. */
#ifndef KERNEL_EXPLAIN_H
#define KERNEL_EXPLAIN_H

#include "kernel/plan/plan.h"

/* "a 128 x 16 tile of a" */
const char *describe_tile(struct arena *arena, const struct tile *tile);
/* One sentence on how the threads share the work. */
const char *summarise_plan(const struct plan *plan);
/* Appends all that there is to say of a kernel and the plan that it came from. */
void explain_kernel(string_list *lines, const struct plan *plan, const struct kernel *kernel);

#endif
