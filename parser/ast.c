#include "parser/ast.h"

const char *op_spelling(enum op op)
{
    static const char *const spellings[] = {
        [OP_NONE] = "",     [OP_ADD] = "+",     [OP_SUB] = "-",         [OP_MUL] = "*",
        [OP_DIV] = "/",     [OP_MOD] = "%",     [OP_SHL] = "<<",        [OP_SHR] = ">>",
        [OP_BIT_AND] = "&", [OP_BIT_OR] = "|",  [OP_BIT_XOR] = "^",     [OP_EQ] = "==",
        [OP_NE] = "!=",     [OP_LT] = "<",      [OP_LE] = "<=",         [OP_GT] = ">",
        [OP_GE] = ">=",     [OP_AND] = "&&",    [OP_OR] = "||",         [OP_NEGATE] = "-",
        [OP_NOT] = "!",     [OP_BIT_NOT] = "~", [OP_REAL] = "__real__", [OP_IMAG] = "__imag__",
    };
    return spellings[op];
}

bool op_is_comparison(enum op op)
{
    return op >= OP_EQ && op <= OP_GE;
}

enum op op_swapped(enum op op)
{
    static const enum op swapped[] = {[OP_EQ] = OP_EQ, [OP_NE] = OP_NE, [OP_LT] = OP_GT,
                                      [OP_LE] = OP_GE, [OP_GT] = OP_LT, [OP_GE] = OP_LE};
    return swapped[op];
}

enum op op_negated(enum op op)
{
    static const enum op negated[] = {[OP_EQ] = OP_NE, [OP_NE] = OP_EQ, [OP_LT] = OP_GE,
                                      [OP_LE] = OP_GT, [OP_GT] = OP_LE, [OP_GE] = OP_LT};
    return negated[op];
}

struct expr *expr_without_implicit_casts(const struct expr *expr)
{
    while (expr->kind == EXPR_CAST && expr->cast.is_implicit)
        expr = expr->cast.operand;
    return (struct expr *)expr;
}

const struct expr *expr_enclosing_object(const struct expr *expr)
{
    if (expr->kind == EXPR_MEMBER)
        return expr->member.base;
    if (expr->kind == EXPR_UNARY && (expr->unary.op == OP_REAL || expr->unary.op == OP_IMAG))
        return expr->unary.operand;
    if (expr->kind == EXPR_INDEX && expr->index.base->type->kind == TYPE_VECTOR)
        return expr->index.base;
    return NULL;
}

bool expr_is_lvalue(const struct expr *expr)
{
    while (expr_enclosing_object(expr))
        expr = expr_enclosing_object(expr);
    switch (expr->kind) {
    case EXPR_NAME:
    case EXPR_DEREF:
        return expr->type->kind != TYPE_FUNCTION;
    case EXPR_INDEX:
    case EXPR_STRING:
    case EXPR_COMPOUND_LITERAL:
        return true;
    default:
        return false;
    }
}

struct symbol *expr_called_function(const struct expr *call)
{
    const struct expr *callee = expr_without_implicit_casts(call->call.callee);
    while (callee->kind == EXPR_DEREF || callee->kind == EXPR_ADDRESS)
        callee = expr_without_implicit_casts(callee->operand);
    return callee->kind == EXPR_NAME && callee->symbol->kind == SYMBOL_FUNCTION ? callee->symbol
                                                                                : NULL;
}

struct symbol *expr_root_variable(const struct expr *lvalue)
{
    for (;;) {
        if (lvalue->kind == EXPR_INDEX && lvalue->index.base->kind == EXPR_CAST &&
            lvalue->index.base->cast.kind == CAST_ARRAY_DECAY)
            lvalue = lvalue->index.base->cast.operand;
        else if (expr_enclosing_object(lvalue))
            lvalue = expr_enclosing_object(lvalue);
        else
            break;
    }
    return lvalue->kind == EXPR_NAME && lvalue->symbol->kind == SYMBOL_VARIABLE ? lvalue->symbol
                                                                                : NULL;
}

bool stmt_contains(const struct stmt *outer, const struct stmt *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

bool stmt_is_loop(const struct stmt *stmt)
{
    return stmt->kind == STMT_FOR || stmt->kind == STMT_WHILE || stmt->kind == STMT_DO;
}

bool stmt_is_label(const struct stmt *stmt)
{
    return stmt->kind == STMT_LABEL || stmt->kind == STMT_CASE;
}

struct stmt *stmt_without_braces(const struct stmt *stmt)
{
    if (stmt->kind != STMT_BLOCK)
        return (struct stmt *)stmt;
    const struct stmt *only = NULL;
    VEC_EACH (item, stmt->block) {
        if ((*item)->kind == STMT_EMPTY)
            continue;
        if (only)
            return (struct stmt *)stmt;
        only = *item;
    }
    return only ? stmt_without_braces(only) : (struct stmt *)stmt;
}

bool symbol_is_exposed(const struct symbol *symbol)
{
    return symbol->is_address_taken || symbol->linkage == LINKAGE_EXTERNAL;
}
