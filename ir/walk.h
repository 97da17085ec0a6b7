/* Searching the IR, and the small questions that many passes ask about it. */
#ifndef IR_WALK_H
#define IR_WALK_H

#include "ir/ir.h"
#include "support/table.h"

/* Searches run parents first, and stop with true as soon as the test gives true. */
typedef bool ir_expr_test(const struct ir_expr *expr, void *context);
typedef bool ir_stmt_test(struct ir_stmt *stmt, void *context);

bool ir_any_expr(const struct ir_expr *expr, ir_expr_test *test, void *context); /* Null: false. */
bool ir_any_own_expr(const struct ir_stmt *stmt, ir_expr_test *test, void *context);
bool ir_any_stmt(const ir_block *block, ir_stmt_test *test, void *context);
bool ir_any_expr_in(const ir_block *block, ir_expr_test *test, void *context);

bool ir_equal(const struct ir_expr *a, const struct ir_expr *b);
/* Whether it has more than `most` nodes, a shared one counting each time that it is reached. */
bool ir_has_more_nodes(const struct ir_expr *expr, int most);
bool ir_is_place(const struct ir_expr *expr);
bool ir_is_int(const struct ir_expr *expr, int64_t value);
bool ir_is_var(const struct ir_expr *expr, const struct ir_var *var);
bool ir_mentions(const struct ir_expr *expr, const struct ir_var *var);
bool ir_stmt_mentions(const struct ir_stmt *stmt,
                      const struct ir_var *var); /* Outside its bodies. */
bool ir_block_mentions(const ir_block *block, const struct ir_var *var);
bool ir_declares(const ir_block *block, const struct ir_var *var); /* At any depth. */
bool ir_has_stmt(const ir_block *block, enum ir_stmt_kind kind);

/* The variable that a place is part of, or null if it is reached through a pointer. */
struct ir_var *ir_place_var(const struct ir_expr *place);
/* The pointer through which a place is reached, or null if it is part of a variable. */
const struct ir_expr *ir_place_pointer(const struct ir_expr *place);
/* The variable of which, or of a part of which, the expression is the address; or null. */
struct ir_var *ir_addressed_var(const struct ir_expr *expr);
bool ir_takes_address(const ir_block *block, const struct ir_var *var); /* Or of a part. */
/* Whether the block assigns to the variable or a part of it, or takes its address. */
bool ir_may_change(const ir_block *block, const struct ir_var *var);

/* A test for the searches above; it needs no context. */
bool ir_takes_local_address(const struct ir_expr *expr, void *context);

/* The ways in which control may leave a block other than by its end. */
enum { IR_BREAKS = 1, IR_CONTINUES = 2, IR_JUMPS = 4 };
unsigned ir_exits(const ir_block *block);

/* Whether the statement is `if (c) { ...; continue; }`. */
bool ir_is_skip(const struct ir_stmt *stmt);

/* Whether it holds a case of a switch that stands outside it. */
bool ir_has_open_case(const ir_block *block);

/* A view of the statements in [first, end). */
ir_block ir_slice(const ir_block *block, int first, int end);

#endif
