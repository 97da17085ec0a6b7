/* Lowering of statements, and the steps that tidy the statements which come out. */
#ifndef KERNEL_LOWER_STMT_STMT_H
#define KERNEL_LOWER_STMT_STMT_H

#include "kernel/lower/context.h"

/* ---- statement.c. A null statement is skipped. */

void lower_stmt(struct lowering *l, const struct stmt *stmt);
void lower_into(struct lowering *l, const struct stmt *stmt, ir_block *block);
value_ref lower_statement_expr(struct lowering *l, const struct stmt *block, bool wants_value);

/* ---- loops.c and levels.c */

/* A counted loop in the IR's terms. */
struct counter {
    struct ir_stmt loop; /* An IR_FOR, without its body. */
    value_ref index;     /* The user's index in terms of the loop's variable. */
};

/* Lowers the limit and step of a plain header. A pointer `first` must outlast the loop. */
struct counter lower_counter(struct lowering *l, const struct counted_loop *header,
                             value_ref first);
/* Any loop but a level. `parallel` counts the annotated loops that start here. */
void lower_any_loop(struct lowering *l, const struct stmt *stmt, int parallel);
/* Emits the perfect nest, and sends statements to its innermost body. */
void open_levels(struct lowering *l);

/* ---- atomic.c and atomic_complex.c */

void lower_atomic(struct lowering *l, const struct directive *directive);
/* Emits an IR_ATOMIC, whose `var` is the old value and whose `value` the caller may set. Null if no
 * other iteration can see the object. */
struct ir_stmt *begin_atomic(struct lowering *l, struct lvalue object);
/* Does the step, and binds the old value if it is captured. False unless the target is a shared
 * complex number. */
bool lower_complex_step(struct lowering *l, const struct atomic *atomic, struct lvalue target);

/* ---- jumps.c */

/* Emits a block and the label after it, unless if and else can do the work of its jumps there. */
void emit_with_end(struct lowering *l, ir_block *block, struct ir_var *end);
bool jumps_to(const ir_block *block, const struct ir_var *label);
struct table labels_in(const struct lowering *l, const ir_block *block); /* That a goto names. */
/* Whether a goto or a switch outside the block may jump into it. */
bool has_entries(const struct lowering *l, const ir_block *block);

/* ---- locals.c and declarations.c */

/* Declares each local where it gets its value, and drops what nothing reads. */
void tidy_locals(struct lowering *l, ir_block *block);
/* Moves declarations so that no jump passes one that has a value. */
void move_bypassed_declarations(struct lowering *l, ir_block *block);

#endif
