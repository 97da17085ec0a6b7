/* Plans in words: for --explain, and for the comments in emitted code. */
#ifndef KERNEL_PLAN_DESCRIBE_H
#define KERNEL_PLAN_DESCRIBE_H

#include "kernel/kernel.h"
#include "kernel/plan/plan.h"

/* As in "a tile of 128 x 16 elements of 'a', transposed". */
const char *describe_tile(struct arena *arena, const struct tile *tile);
/* One sentence on how the threads share the work. */
const char *summarise_plan(const struct plan *plan);
/* Gives a kernel its description, from the plan that it came from. */
void describe_kernel(const struct plan *plan, struct kernel *kernel);

#endif
