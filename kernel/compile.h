/* From a parsed unit to kernels: the order of analyses and passes. */
#ifndef KERNEL_COMPILE_H
#define KERNEL_COMPILE_H

#include "kernel/kernel.h"

struct unit;

struct kernel_options {
    int64_t shared_bytes; /* --shared-mem, or -1 for the default. */
    bool stage_always, direct, require_gpu, fast_math;
    bool cpu_only; /* No device target is built, so no kernel and no warning of obstacles. */
    const struct tuning *tuning; /* Or null: see kernel/tuning.h. */
};

/* One entry for each outermost annotated loop, in source order. Errors go to the unit's diag. */
compiled_loop_list compile_loops(struct unit *unit, const struct kernel_options *options);

/* What --explain says of one loop: what was done, what was not, and advice. Then its kernels. */
struct text;
void explain_loop(struct text *out, const struct compiled_loop *compiled);
void list_kernels(struct text *out, const struct compiled_loop *compiled);

#endif
