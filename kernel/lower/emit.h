/* Shorthands for building IR at the point that lowering has reached. Unlike those of ir/build.h,
 * they accept the opaque types of a loop with an obstacle. */
#ifndef KERNEL_LOWER_EMIT_H
#define KERNEL_LOWER_EMIT_H

#include "kernel/lower/context.h"

/* ---- Statements */

struct ir_stmt *emit(struct lowering *l, struct ir_stmt stmt);
void emit_assign(struct lowering *l, value_ref target, value_ref value);
void emit_all(struct lowering *l, const ir_block *block);
value_ref emit_declaration(struct lowering *l, const char *name, const struct ir_type *type);
value_ref emit_variable(struct lowering *l, const char *name, value_ref value);
/* The same, for a local that is never assigned. */
value_ref define(struct lowering *l, const char *name, value_ref value);
/* for (name = 0; name < count; name++), whose body the caller fills. */
struct ir_stmt *emit_count(struct lowering *l, const char *name, value_ref count);
/* Sends statements to `block`. Returns where they went before, for the caller to restore. */
ir_block *emit_into(struct lowering *l, ir_block *block);
/* Emits an `if` and sends statements to its body. Returns as emit_into does. */
ir_block *open_if(struct lowering *l, value_ref condition);

/* ---- Expressions */

value_ref constant(struct lowering *l, const struct ir_type *type, int64_t value);
value_ref address_of(struct lowering *l, value_ref place);
value_ref unary(struct lowering *l, enum ir_op op, value_ref operand);
value_ref binary(struct lowering *l, enum ir_op op, value_ref left, value_ref right);
value_ref binary_int(struct lowering *l, enum ir_op op, value_ref left, int64_t right);
value_ref choose(struct lowering *l, value_ref condition, value_ref then, value_ref otherwise);
value_ref cast(struct lowering *l, const struct ir_type *type, value_ref value);
value_ref truth(struct lowering *l, value_ref value); /* `value != 0` */
/* The same bits as another type of number. */
value_ref reinterpret(struct lowering *l, const struct ir_type *type, value_ref number);
/* Calls an intrinsic, converting the arguments. Those beyond its arity are ignored. */
value_ref intrinsic(struct lowering *l, const char *name, value_ref a, value_ref b, value_ref c);
/* The same for a function of <math.h>, in the precision of `a`. */
value_ref math(struct lowering *l, const char *name, value_ref a, value_ref b);

/* ---- What no device can run */

/* Records it, if it is the loop's first. */
void obstacle(struct lowering *l, const char *format, ...) PRINTF_LIKE(2, 3);
/* After an obstacle: a value that may differ in each iteration, and that reads `a` and `b`. */
value_ref unknown(struct lowering *l, const struct ir_type *type, value_ref a, value_ref b);

#endif
