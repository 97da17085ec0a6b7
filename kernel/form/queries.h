/* Questions about a form that both the transforms and the planners ask. */
#ifndef KERNEL_FORM_QUERIES_H
#define KERNEL_FORM_QUERIES_H

#include "kernel/form/form.h"

/* ---- Variables */

/* Whether it depends on nothing but values and the grid's indices. */
bool follows_grid(const struct form *form, const struct ir_expr *expr);
/* Whether the variable gathers a result over all of a thread's iterations. */
bool is_running_result(const struct form *form, const struct ir_var *var);
/* Whether the statement itself, without its body, names a local that is not set just once. */
bool reads_changing_local(const struct form *form, const struct ir_stmt *stmt);
/* Whether the block assigns the whole variable before anything else in it mentions it. */
bool sets_before_use(const ir_block *block, const struct ir_var *var);
/* The same for a struct that is assigned field by field. */
bool sets_fields_before_use(const ir_block *block, const struct ir_var *var);

/* ---- Inner loops */

/* The trip count of an IR_FOR, or -1 if it is not a constant. */
int64_t constant_trips(const struct form *form, const struct ir_stmt *loop);
/* Whether two IR_FORs run through the same indices in the same order. */
bool same_range(const struct form *form, const struct ir_stmt *a, const struct ir_stmt *b);
/* Whether all its loops are of constant lengths that can be unrolled. */
bool has_short_loops(const struct form *form, const ir_block *block);
/* Whether streaming may cut the loop: it is parallel, or moves a write and so may join the grid. */
bool may_be_cut(const struct accesses *accesses, const struct ir_stmt *loop);

/* ---- Accesses */

/* The bytes that an access moves with each iteration of a loop. False unless that is invariant. */
bool stride_along(const struct form *form, const struct access *access, const struct ir_stmt *loop,
                  struct poly *stride);
/* The same, but false unless it is a constant. */
bool constant_stride_along(const struct form *form, const struct access *access,
                           const struct ir_stmt *loop, int64_t *bytes);
/* The condition under which the access's offset is its polynomial; null if none is known. */
const struct ir_expr *never_wraps(const struct form *form, const struct access *access);
/* Whether no other iteration writes the element, even where this one only reads it. That is not so
 * of a flag which many test and some set: a value that was read may not be stored back there. */
bool writes_own_element(const struct form *form, const struct access *write);

#endif
