/* What an IR_ATOMIC does to its target, and whether the order of such updates shows. */
#ifndef ANALYSIS_UPDATES_H
#define ANALYSIS_UPDATES_H

#include "ir/ir.h"

/* Strips casts between integers, which wrap, and between floats, which round. */
const struct ir_expr *without_resizing(const struct ir_expr *expr);

enum { NO_OPERATOR = -1 };

/* The enum ir_op of `x = x op e`, if such updates give the same in any order. */
int commuting_operator(const struct ir_stmt *atomic);

/* Whether another statement of the nest uses the old value. */
bool is_captured(const ir_block *nest, const struct ir_stmt *atomic);

#endif
