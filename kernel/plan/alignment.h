/* When an access is aligned, which a wide load or store needs. The launch tests the condition. */
#ifndef KERNEL_PLAN_ALIGNMENT_H
#define KERNEL_PLAN_ALIGNMENT_H

#include "kernel/form/form.h"

/* The condition under which the access is aligned to `bytes` at the start of the grid and of each
 * inner loop, and stays so along each loop but the `excepted`. Null if it will hardly hold.
 * It ignores the constant part of the offset, and sets *lag to that modulo `bytes`. */
const struct ir_expr *aligned_along(const struct form *form, const struct access *access, int bytes,
                                    const loop_list *excepted, int64_t *lag);

#endif
