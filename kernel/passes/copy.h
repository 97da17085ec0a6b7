/* What the form's variables and places stand for in one of a thread's iterations. Indices, and
 * integers that follow from them, are computed again where they are needed, to save registers. */
#ifndef KERNEL_PASSES_COPY_H
#define KERNEL_PASSES_COPY_H

#include "kernel/passes/builder.h"
#include "kernel/plan/batch.h"

/* One of a thread's iterations. */
struct copy {
    struct ir_rewrite rewrite;
    struct builder *builder;
    const struct ir_expr *number[AXES]; /* Among the thread's copies along each axis. */
    const struct ir_expr *offset[AXES]; /* In iterations, from the thread's first. */
    ir_block *head; /* Where indices are defined as they are needed; null to write them inline. */
    const batch_list *batches;   /* Or null. */
    const struct ir_expr **held; /* For each batched array, this copy's element. */
};

/* `which` has its number along each axis. A null, there or in place of it all, stands for 0. */
struct copy *new_copy(struct builder *builder, const struct ir_expr *const *which);
/* An expression of the form, as it is in that copy. */
const struct ir_expr *in_copy(struct copy *copy, const struct ir_expr *expr);
/* The same for one that is alike in all copies. */
const struct ir_expr *in_thread(struct builder *builder, const struct ir_expr *expr);
/* Appends the statements as they are in that copy. */
void build_copy(struct copy *copy, ir_block *out, const ir_block *statements);
/* The condition under which the copy is an iteration of the grid that the mask lets through. */
const struct ir_expr *copy_runs(struct copy *copy, struct mask mask);
/* Has the variable stand for `value` in all copies. A null value ends that. */
void bind_in_thread(struct builder *builder, const struct ir_var *var, const struct ir_expr *value);

/* Unrolled loops over a thread's copies, along every axis but `except` (or -1). Returns their body,
 * and sets `which` to their counters. */
ir_block *repeat_copies(struct builder *builder, ir_block *out, int except,
                        const struct ir_expr *which[AXES]);

#endif
