/* Printing statements, which are appended to the printer's `out`. */
#ifndef CODEGEN_DEVICE_STMT_STMT_H
#define CODEGEN_DEVICE_STMT_STMT_H

#include "codegen/device/expr/expr.h"

/* ---- stmt.c */

void print_statements(struct printer *printer, const ir_block *block);

/* ---- assign.c */

void print_declare(struct printer *printer, const struct ir_stmt *stmt);
/* Declares a local that has been given its name. `value` is null if it has none. */
void print_local(struct printer *printer, const struct ir_var *var, const char *value);
void print_assignment(struct printer *printer, const struct ir_stmt *stmt);
/* The value as the right side of an assignment to the place. */
const char *print_value_for(struct printer *printer, const struct ir_expr *place,
                            const struct ir_expr *value);
/* `target op= amount`, `target++` or `target--`. An amount that `has_own_type` is printed with it,
 * since the operation is done in that type and not in the target's. */
const char *update_text(struct printer *printer, struct code target, enum ir_op op,
                        const struct ir_expr *amount, bool has_own_type);

/* ---- atomic.c */

void print_atomic(struct printer *printer, const struct ir_stmt *stmt);
/* Whether it is printed as one call, and declares nothing. */
bool is_plain_call(struct printer *printer, const struct ir_stmt *atomic);

/* ---- effects.c */

enum { MOST_PRINTF_VALUES = 31 }; /* In one call, on CUDA. */
void print_effect(struct printer *printer, const struct ir_stmt *stmt);
void print_exchange(struct printer *printer, const struct ir_stmt *stmt);

#endif
