/* What --explain says of the kernels of one loop. */
#ifndef KERNEL_EXPLAIN_H
#define KERNEL_EXPLAIN_H

#include "kernel/kernel.h"
#include "support/text.h"

/* What was done, what was not and why, and advice. */
void explain_loop(struct text *out, const struct compiled_loop *compiled);
/* Each kernel, and when it runs. */
void list_kernels(struct text *out, const struct compiled_loop *compiled);

#endif
