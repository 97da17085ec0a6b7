/* Lowering of expressions. See kernel/lower/context.h for how long a value lasts. */
#ifndef KERNEL_LOWER_EXPR_EXPR_H
#define KERNEL_LOWER_EXPR_EXPR_H

#include "kernel/lower/context.h"

/* ---- expression.c */

value_ref lower_value(struct lowering *l, const struct expr *expr); /* Null if it is void. */
value_ref lower_condition(struct lowering *l, const struct expr *expr);
void lower_effects(struct lowering *l, const struct expr *expr);
/* `left && second` or `left || second`. The effects of `second` happen only if it is needed. */
value_ref lower_lazily(struct lowering *l, enum ir_op op, value_ref left,
                       const struct expr *second);
/* Converts between real scalar types, as C does. */
value_ref lower_conversion(struct lowering *l, value_ref value, const struct type *to);
enum ir_op lower_operator(enum op op); /* A binary one. */
/* `left op right` in `type`, which may be that of a pointer on the left. */
value_ref operate(struct lowering *l, enum op op, const struct type *type, value_ref left,
                  value_ref right);

/* ---- assignment.c */

void store_expr(struct lowering *l, struct lvalue object, const struct expr *expr);
/* An assignment or an increment. Returns its value if that is wanted. */
value_ref lower_update(struct lowering *l, const struct expr *expr, bool wants_value);

/* ---- complex.c */

/* Takes a real number too, and then leaves `im` null. */
struct complex_parts lower_complex(struct lowering *l, const struct expr *expr);
struct complex_parts load_complex(struct lowering *l, struct lvalue object);
void store_complex(struct lowering *l, struct lvalue object, struct complex_parts z);
/* Either operand may lack `im`. */
struct complex_parts operate_complex(struct lowering *l, enum op op, struct complex_parts a,
                                     struct complex_parts b);
/* Both parts, as `part`. */
struct complex_parts convert_complex(struct lowering *l, struct complex_parts z,
                                     const struct ir_type *part);
struct complex_parts hold_complex(struct lowering *l, struct complex_parts z);
/* A new local that holds the number. */
value_ref complex_place(struct lowering *l, const struct type *type, struct complex_parts z);
value_ref complex_truth(struct lowering *l, struct complex_parts z);

/* ---- call.c and inline.c */

value_ref lower_call(struct lowering *l, const struct expr *call, bool wants_value);
/* The values of the first `count` expressions, evaluated in the host compiler's order. */
value_ref *lower_arguments(struct lowering *l, struct expr *const *arguments, int count);
value_ref inline_call(struct lowering *l, const struct symbol *function, const struct expr *call);
void lower_return(struct lowering *l, const struct stmt *stmt);

#endif
