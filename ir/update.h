/* What an IR_ATOMIC does to its target, where that is one operation. */
#ifndef IR_UPDATE_H
#define IR_UPDATE_H

#include "ir/ir.h"

/* `old op operand`, or the operand alone. */
struct ir_update {
    bool stores;
    enum ir_op op;
    const struct ir_expr *operand;
};

/* The operand is null if the statement has no such form. */
struct ir_update ir_update_of(struct arena *arena, const struct ir_stmt *atomic);

/* These give the same low bits at any width. */
bool ir_is_modular(enum ir_op op);

#endif
