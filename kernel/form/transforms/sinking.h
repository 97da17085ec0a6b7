/* What sink.c, which moves loops into the grid, asks of sink_apart.c. */
#ifndef KERNEL_FORM_TRANSFORMS_SINKING_H
#define KERNEL_FORM_TRANSFORMS_SINKING_H

#include "kernel/form/form.h"

struct sinking {
    const struct form *form;
    loop_list loops;      /* Those that are to sink. They have one range, and none holds another. */
    struct ir_var *index; /* Of the level that they become. */
};

static inline bool is_sunk(const struct sinking *sinking, const struct ir_stmt *stmt)
{
    return position_in(&sinking->loops, stmt) >= 0;
}

/* An invariant ir_bool under which, in one iteration of the grid, different values of the index
 * never meet in the array. It may be plain false. `sunk` is the form that sinking would give. */
const struct ir_expr *when_indices_stay_apart(const struct sinking *sinking,
                                              const struct form *sunk,
                                              const struct ir_array *array);

#endif
