/* Where a pointer comes from, and so which address space it has. The IR's types do not say, but the
 * variable that a pointer is made from does. */
#ifndef CODEGEN_DEVICE_ORIGIN_H
#define CODEGEN_DEVICE_ORIGIN_H

#include "ir/ir.h"

/* What is left of a pointer without its casts and offsets. */
const struct ir_expr *pointer_origin(const struct ir_expr *pointer);

enum ir_space pointer_space(const struct ir_expr *pointer);
enum ir_space place_space(const struct ir_expr *place);

/* The variable that a place lies in, perhaps through a cast of its address; or null. */
const struct ir_var *enclosing_var(const struct ir_expr *place);

#endif
