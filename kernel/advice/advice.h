/* What a user could change in a loop's source to make it faster, for --explain.
 *
 * Advice is about the best kernel that the loop has, so nothing is asked for that a pass has
 * already done. Each piece names a line, says what it costs, and gives the change. */
#ifndef KERNEL_ADVICE_ADVICE_H
#define KERNEL_ADVICE_ADVICE_H

#include "kernel/kernel.h"
#include "kernel/plan/plan.h"

struct advice {
    struct loc loc;
    const char *finding, *remedy;
};

typedef VEC(struct advice) advice_list;

/* In the order of their lines. */
advice_list advise(struct arena *arena, const struct compiled_loop *compiled);

/* ---- Between the files of this folder */

struct adviser {
    struct arena *arena;
    const struct compiled_loop *compiled;
    const struct plan *plan;
    const struct form *form; /* The plan's. */
    advice_list list;
    bool wants_collapse; /* Advice on strides would contradict that, which changes the grid. */
};

/* Leaves out a finding that has been made before. */
void add_advice(struct adviser *adviser, struct loc loc, const char *finding, const char *remedy);

void advise_on_layout(struct adviser *adviser);
void advise_on_parallelism(struct adviser *adviser);
void advise_on_arithmetic(struct adviser *adviser);

#endif
