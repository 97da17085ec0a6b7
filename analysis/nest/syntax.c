#include "analysis/nest/syntax.h"

#include "parser/walk.h"

struct expr *without_conversions(const struct expr *expr)
{
    while (expr->kind == EXPR_CAST && expr->cast.kind == CAST_CONVERT)
        expr = expr->cast.operand;
    return (struct expr *)expr;
}

struct symbol *named_variable(const struct expr *expr)
{
    expr = expr_without_implicit_casts(expr);
    return expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE ? expr->symbol : NULL;
}

static bool same_call(const struct expr *a, const struct expr *b)
{
    if (!same_expr(a->call.callee, b->call.callee) ||
        a->call.arguments.count != b->call.arguments.count)
        return false;
    for (int i = 0; i < a->call.arguments.count; i++)
        if (!same_expr(a->call.arguments.items[i], b->call.arguments.items[i]))
            return false;
    return true;
}

bool same_expr(const struct expr *a, const struct expr *b)
{
    if (!a || !b)
        return a == b;
    a = expr_without_implicit_casts(a);
    b = expr_without_implicit_casts(b);
    if (a == b)
        return true;
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case EXPR_INTEGER:
        return a->integer == b->integer;
    case EXPR_FLOATING:
        return a->floating == b->floating;
    case EXPR_NAME:
        return a->symbol == b->symbol;
    case EXPR_ADDRESS:
    case EXPR_DEREF:
        return same_expr(a->operand, b->operand);
    case EXPR_INDEX:
        return same_expr(a->index.base, b->index.base) && same_expr(a->index.index, b->index.index);
    case EXPR_MEMBER:
        return a->member.member == b->member.member && same_expr(a->member.base, b->member.base);
    case EXPR_UNARY:
        return a->unary.op == b->unary.op && same_expr(a->unary.operand, b->unary.operand);
    case EXPR_BINARY:
        return a->binary.op == b->binary.op && same_expr(a->binary.left, b->binary.left) &&
               same_expr(a->binary.right, b->binary.right);
    case EXPR_CONDITIONAL:
        return same_expr(a->conditional.condition, b->conditional.condition) &&
               same_expr(a->conditional.then, b->conditional.then) &&
               same_expr(a->conditional.otherwise, b->conditional.otherwise);
    case EXPR_CAST:
        return type_same_unqualified(a->type, b->type) &&
               same_expr(a->cast.operand, b->cast.operand);
    case EXPR_CALL:
        return same_call(a, b);
    default:
        return false;
    }
}

struct search {
    const struct symbol *symbol;
    const struct expr *part;
    bool found;
};

static bool spot_part(struct expr *expr, void *context)
{
    struct search *search = context;
    search->found |= same_expr(expr, search->part);
    return !search->found;
}

bool contains_expr(const struct expr *expr, const struct expr *part)
{
    struct search search = {.part = part};
    walk_expr(&(struct visitor){.expr = spot_part, .context = &search}, expr);
    return search.found;
}

static bool spot_name(struct expr *expr, void *context)
{
    struct search *search = context;
    search->found |= expr->kind == EXPR_NAME && expr->symbol == search->symbol;
    return !search->found;
}

bool expr_names(const struct expr *expr, const struct symbol *symbol)
{
    struct search search = {.symbol = symbol};
    walk_expr(&(struct visitor){.expr = spot_name, .context = &search}, expr);
    return search.found;
}

bool stmt_names(const struct stmt *stmt, const struct symbol *symbol)
{
    struct search search = {.symbol = symbol};
    walk_stmt(&(struct visitor){.expr = spot_name, .context = &search}, stmt);
    return search.found;
}

static bool spot_change(struct expr *expr, void *context)
{
    struct search *search = context;
    const struct expr *target = expr->kind == EXPR_ASSIGN      ? expr->assign.target
                                : expr->kind == EXPR_INCREMENT ? expr->increment.target
                                : expr->kind == EXPR_ADDRESS   ? expr->operand
                                                               : NULL;
    search->found |= target && expr_root_variable(target) == search->symbol;
    return !search->found;
}

static bool spot_output(struct stmt *stmt, void *context)
{
    struct search *search = context;
    if (stmt->kind == STMT_ASM)
        VEC_EACH (output, stmt->assembly.outputs)
            search->found |= expr_root_variable(*output) == search->symbol;
    return !search->found;
}

bool stmt_may_change(const struct stmt *stmt, const struct symbol *variable)
{
    struct search search = {.symbol = variable};
    walk_stmt(&(struct visitor){spot_change, spot_output, &search}, stmt);
    return search.found;
}

const char *library_callee(const struct expr *call)
{
    static const char prefix[] = "__builtin_";
    const struct symbol *function = call->kind == EXPR_CALL ? expr_called_function(call) : NULL;
    if (!function || function->body || !(function->in_system_header || function->is_builtin))
        return "";
    bool has_prefix = starts_with(function->name, prefix);
    return function->name + (has_prefix ? sizeof prefix - 1 : 0);
}

bool is_setjmp(const struct expr *call)
{
    return is_one_of(library_callee(call), "setjmp _setjmp sigsetjmp __sigsetjmp");
}

bool holds_loop(const struct stmt *stmt)
{
    return stmt_holds(stmt, stmt_is_loop);
}

static bool is_own_call(const struct expr *expr)
{
    return expr->kind == EXPR_CALL && !*library_callee(expr);
}

bool calls_own_function(const struct stmt *stmt)
{
    return stmt_holds_expr(stmt, is_own_call);
}
