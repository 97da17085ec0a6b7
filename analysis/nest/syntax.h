/* Small questions about the shape of the tree, which the checks of a nest share. */
#ifndef ANALYSIS_NEST_SYNTAX_H
#define ANALYSIS_NEST_SYNTAX_H

#include "parser/ast.h"
#include "support/text.h"

/* Without the conversions around it, written or implied. */
struct expr *without_conversions(const struct expr *expr);

/* The variable that it names, under implied conversions; else null. */
struct symbol *named_variable(const struct expr *expr);

/* Whether the two are spelled alike, apart from parentheses and implied conversions. */
bool same_expr(const struct expr *a, const struct expr *b);

/* Whether `part` is spelled anywhere in `expr`. */
bool contains_expr(const struct expr *expr, const struct expr *part);

bool expr_names(const struct expr *expr, const struct symbol *symbol);
bool stmt_names(const struct stmt *stmt, const struct symbol *symbol);

/* Whether it assigns to the variable, or takes the address of the whole. */
bool stmt_may_change(const struct stmt *stmt, const struct symbol *variable);

/* The name of the C library's function that a call names, without any `__builtin_`; else "". */
const char *library_callee(const struct expr *call);

bool is_setjmp(const struct expr *call);

/* Whether it is or holds a loop; and a call of anything but the C library. */
bool holds_loop(const struct stmt *stmt);
bool calls_own_function(const struct stmt *stmt);

#endif
