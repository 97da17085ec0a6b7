/* IR as host C, for the sizes and conditions that a launch works out.
 *
 * The text needs no header and declares nothing. It names no record: a field is reached by its
 * offset, and a pointer to anything but a number is a `void *`. */
#ifndef CODEGEN_DEVICE_HOST_EXPR_H
#define CODEGEN_DEVICE_HOST_EXPR_H

#include "ir/ir.h"

/* Gives a name, or any postfix or bracketed expression. A number must have the variable's type;
 * a pointer may have any pointer type. */
typedef const char *host_var_namer(const struct ir_var *var, void *context);

/* One line, fit to be an argument or an initialiser. The expression holds no IR_GRID or IR_LINK.
 * A place gives an lvalue, unless it is a record or an array. */
const char *print_host_expr(struct arena *arena, const struct ir_expr *expr, host_var_namer *namer,
                            void *context);

/* A type as a cast would name it: `unsigned long`, `float *`. */
const char *print_host_type(struct arena *arena, const struct ir_type *type);

#endif
