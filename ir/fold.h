/* Simplifications that ir/build.h applies. Each returns null where it has none. */
#ifndef IR_FOLD_H
#define IR_FOLD_H

#include "ir/ir.h"

const struct ir_expr *fold_unary(struct arena *arena, enum ir_op op, const struct ir_expr *operand);
const struct ir_expr *fold_binary(struct arena *arena, enum ir_op op, const struct ir_expr *left,
                                  const struct ir_expr *right);
const struct ir_expr *fold_cast(struct arena *arena, const struct ir_type *type,
                                const struct ir_expr *operand);

#endif
