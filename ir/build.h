/* Constructors of IR. Those of expressions fold constants and drop integer identities. */
#ifndef IR_BUILD_H
#define IR_BUILD_H

#include "ir/ir.h"

struct ir_var *ir_new_var(struct arena *arena, enum ir_storage storage, const char *name,
                          const struct ir_type *type);
struct ir_var *ir_new_label(struct arena *arena, const char *name);

const struct ir_expr *ir_int(struct arena *arena, const struct ir_type *type, int64_t value);
const struct ir_expr *ir_real(struct arena *arena, const struct ir_type *type, double value);
const struct ir_expr *ir_string(struct arena *arena, const char *text);
const struct ir_expr *ir_use(struct arena *arena, struct ir_var *var);
const struct ir_expr *ir_index(struct arena *arena, const struct ir_expr *base,
                               const struct ir_expr *index);
const struct ir_expr *ir_member(struct arena *arena, const struct ir_expr *record,
                                const struct ir_field *field);
const struct ir_expr *ir_address(struct arena *arena, const struct ir_expr *place);
const struct ir_expr *ir_unary(struct arena *arena, enum ir_op op, const struct ir_expr *operand);
const struct ir_expr *ir_binary(struct arena *arena, enum ir_op op, const struct ir_expr *left,
                                const struct ir_expr *right);
const struct ir_expr *ir_select(struct arena *arena, const struct ir_expr *condition,
                                const struct ir_expr *then, const struct ir_expr *otherwise);
const struct ir_expr *ir_cast(struct arena *arena, const struct ir_type *type,
                              const struct ir_expr *operand);
const struct ir_expr *ir_call(struct arena *arena, const struct ir_type *type, const char *name,
                              int count, const struct ir_expr *const *arguments);
const struct ir_expr *ir_grid(struct arena *arena, enum ir_grid_query query, int axis);
const struct ir_expr *ir_link(struct arena *arena, struct ir_var *pool, const struct ir_expr *slot);

/* `left op constant`, with the constant in left's type. */
const struct ir_expr *ir_binary_int(struct arena *arena, enum ir_op op, const struct ir_expr *left,
                                    int64_t constant);
/* The absolute value of a signed integer. */
const struct ir_expr *ir_magnitude(struct arena *arena, const struct ir_expr *value);
/* The same expression, marked as written at `loc`. */
const struct ir_expr *ir_located(struct arena *arena, const struct ir_expr *expr, struct loc loc);
/* `model` with other operands. */
const struct ir_expr *ir_rebuild(struct arena *arena, const struct ir_expr *model,
                                 const struct ir_expr *const *operands);

/* Each of these appends a statement to `block`, and returns it or what it declares. */
struct ir_stmt *ir_add(struct arena *arena, ir_block *block, struct ir_stmt stmt);
struct ir_stmt *ir_assign(struct arena *arena, ir_block *block, const struct ir_expr *target,
                          const struct ir_expr *value);
struct ir_stmt *ir_if(struct arena *arena, ir_block *block, const struct ir_expr *condition);
struct ir_stmt *ir_comment(struct arena *arena, ir_block *block, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* for (name = first; name < limit; name += step) */
struct ir_stmt *ir_for(struct arena *arena, ir_block *block, const char *name,
                       const struct ir_expr *first, const struct ir_expr *limit,
                       const struct ir_expr *step);
const struct ir_expr *ir_declare(struct arena *arena, ir_block *block, const char *name,
                                 const struct ir_type *type);
const struct ir_expr *ir_define(struct arena *arena, ir_block *block, const char *name,
                                const struct ir_expr *value);
void ir_append(struct arena *arena, ir_block *block, const ir_block *more);

#endif
