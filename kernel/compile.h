/* From a parsed unit to kernels: the order of analyses and passes. */
#ifndef KERNEL_COMPILE_H
#define KERNEL_COMPILE_H

#include "kernel/kernel.h"
#include "kernel/options.h"

struct unit;

/* One entry for each outermost annotated loop, in source order. Errors go to the unit's diag. */
compiled_loop_list compile_loops(struct unit *unit, const struct kernel_options *options);

#endif
