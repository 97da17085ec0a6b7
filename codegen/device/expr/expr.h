/* Printing expressions. Each gives its text with its precedence, so that the caller can bracket it.
 */
#ifndef CODEGEN_DEVICE_EXPR_EXPR_H
#define CODEGEN_DEVICE_EXPR_EXPR_H

#include "codegen/device/printer.h"

enum precedence {
    PREC_SELECT,
    PREC_OR,
    PREC_AND,
    PREC_BIT_OR,
    PREC_BIT_XOR,
    PREC_BIT_AND,
    PREC_EQUALITY,
    PREC_RELATION,
    PREC_SHIFT,
    PREC_SUM,
    PREC_PRODUCT,
    PREC_PREFIX,
    PREC_POSTFIX,
};

struct code {
    const char *text;
    enum precedence precedence; /* Of its outermost operator. */
};

/* ---- expr.c */

struct code code_of(struct printer *printer, enum precedence precedence, const char *format, ...)
    PRINTF_LIKE(3, 4);
const char *bracketed(struct printer *printer, struct code code, enum precedence least);
struct code cast_code(struct printer *printer, const char *type, struct code operand);
struct code call_code(struct printer *printer, const char *function, int count,
                      const char *const *arguments);
struct code select_code(struct printer *printer, const struct ir_expr *condition, struct code then,
                        struct code otherwise);
const char *operator_text(enum ir_op op); /* Null for IR_MIN and IR_MAX. */
/* Code of exactly the expression's type, or of the type that C promotes that to. */
struct code print_expr(struct printer *printer, const struct ir_expr *expr);
/* Code of the same value, for where C itself converts it to the expression's type. */
struct code print_converted(struct printer *printer, const struct ir_expr *expr);
/* Code of the same value, for where any integer type will do. */
struct code print_index(struct printer *printer, const struct ir_expr *expr);
/* The right operand of `left op right`, where left has been printed exactly. */
struct code print_right(struct printer *printer, enum ir_op op, const struct ir_expr *right);
/* Sees to it that constant operands which C leaves undefined or pointless give no warning. */
void silence_warnings_about(struct printer *printer, enum ir_op op, const struct ir_expr *left,
                            const struct ir_expr *right);
struct code print_condition(struct printer *printer, const struct ir_expr *expr);

/* ---- pointers.c */

struct code print_place(struct printer *printer, const struct ir_expr *place);
struct code print_pointer(struct printer *printer, const struct ir_expr *pointer);
struct code print_pointer_as(struct printer *printer, const struct ir_expr *pointer,
                             struct qualifiers wanted);
struct code print_address(struct printer *printer, const struct ir_expr *place);
/* A pointer as memory holds it. */
struct code print_stored(struct printer *printer, const struct ir_expr *pointer);
struct qualifiers qualifiers_of(struct printer *printer, const struct ir_expr *pointer);

/* ---- literals.c */

/* With the suffix of its type; without one where it fits an int; the same in hexadecimal. */
enum literal_style { LITERAL_TYPED, LITERAL_BARE, LITERAL_MASK };
struct code print_literal(struct printer *printer, const struct ir_expr *literal,
                          enum literal_style style);
void define_table(struct printer *printer, const struct ir_var *table);

/* ---- calls.c. An integer result may have another integer type. */

struct code print_call(struct printer *printer, const struct ir_expr *call);
struct code print_extreme(struct printer *printer, const struct ir_expr *extreme);

#endif
