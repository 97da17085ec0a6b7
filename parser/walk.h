/* Visits a tree in source order, parents first. */
#ifndef PARSER_WALK_H
#define PARSER_WALK_H

#include "parser/ast.h"

/* A callback returns whether to go on into the node's children. One left null always does.
 * To act after the children, call walk_*_children from the callback and return false. */
struct visitor {
    bool (*expr)(struct expr *expr, void *context);
    bool (*stmt)(struct stmt *stmt, void *context);
    void *context;
};

/* A null node is skipped. Children include the values of initialisers, variable array lengths
 * where they are written, and the expressions of a directive's `if`, `block` and sections. */
void walk_expr(const struct visitor *visitor, const struct expr *expr);
void walk_stmt(const struct visitor *visitor, const struct stmt *stmt);
void walk_expr_children(const struct visitor *visitor, const struct expr *expr);
void walk_stmt_children(const struct visitor *visitor, const struct stmt *stmt);
void walk_initializer(const struct visitor *visitor, const struct initializer *initializer);

/* Whether the test accepts the node itself or any node inside it. */
typedef bool expr_test(const struct expr *expr);
typedef bool stmt_test(const struct stmt *stmt);
bool expr_holds(const struct expr *expr, expr_test *test);
bool stmt_holds(const struct stmt *stmt, stmt_test *test);
bool stmt_holds_expr(const struct stmt *stmt, expr_test *test);

/* Whether it holds an assignment, an increment, a call, a statement or a volatile access. */
bool expr_has_side_effects(const struct expr *expr);

#endif
