/* What an IR_ATOMIC does to its target, and whether the order of such updates shows. */
#ifndef IR_UPDATE_H
#define IR_UPDATE_H

#include "ir/ir.h"

/* `old op operand`, or the operand alone. */
struct ir_update {
    bool stores;
    enum ir_op op;
    const struct ir_expr *operand;
};

/* The one operation, in the target's own type, that does the statement exactly. The operand is null
 * if there is none. */
struct ir_update ir_update_of(struct arena *arena, const struct ir_stmt *atomic);

enum { NO_OPERATOR = -1 };

/* The enum ir_op of `x = x op e`, if such updates give the same in any order, rounding aside.
 * Subtraction counts as IR_ADD. The operation may be done in a wider type, as for a char. */
int commuting_operator(const struct ir_stmt *atomic);

/* Whether another statement of the nest uses the old value. */
bool is_captured(const ir_block *nest, const struct ir_stmt *atomic);

/* Whether the operator gives the same low bits at any width, and with either sign. */
bool ir_is_modular(enum ir_op op);

/* `a < b ? a : b` of integers, and its like, as a minimum or a maximum. Any other value as it is.
 */
const struct ir_expr *ir_as_extreme(struct arena *arena, const struct ir_expr *value);

/* Strips casts between integers, which wrap, and between floats, which round. */
const struct ir_expr *without_resizing(const struct ir_expr *expr);

#endif
