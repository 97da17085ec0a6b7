#include "analysis/nest/expand.h"

#include "analysis/nest/syntax.h"

/* The statements that one expansion may look at, which also ends recursion. */
enum { STATEMENT_BUDGET = 48 };

struct expansion {
    struct arena *arena;
    const struct expr *subject;
    int budget;
};

struct binding {
    const struct symbol *variable;
    struct expr *value;
    const struct binding *earlier;
};

/* The statements that are left to run. */
struct rest {
    struct stmt *const *items;
    int count;
    const struct rest *then;
};

static struct expr *expand(struct expansion *expansion, const struct expr *expr,
                           const struct binding *bindings);

static const struct binding *bound(struct expansion *expansion, const struct symbol *variable,
                                   struct expr *value, const struct binding *earlier)
{
    return arena_copy(expansion->arena, &(struct binding){variable, value, earlier},
                      sizeof(struct binding));
}

/* The value that the statements return or end with; null if they do anything else. */
static struct expr *value_of(struct expansion *expansion, struct rest rest,
                             const struct binding *bindings)
{
    if (rest.count == 0)
        return rest.then ? value_of(expansion, *rest.then, bindings) : NULL;
    if (--expansion->budget < 0)
        return NULL;
    struct stmt *stmt = rest.items[0];
    rest.items++, rest.count--;
    switch (stmt->kind) {
    case STMT_BLOCK:
        return value_of(expansion, (struct rest){stmt->block.items, stmt->block.count, &rest},
                        bindings);
    case STMT_RETURN:
        return stmt->expr ? expand(expansion, stmt->expr, bindings) : NULL;
    case STMT_DECLARATION:
        VEC_EACH (symbol, stmt->declared) {
            const struct initializer *initializer = (*symbol)->initializer;
            if (initializer && (initializer->items.count != 1 || !type_is_scalar((*symbol)->type)))
                return NULL;
            if (initializer)
                bindings =
                    bound(expansion, *symbol,
                          expand(expansion, initializer->items.items[0].value, bindings), bindings);
        }
        return value_of(expansion, rest, bindings);
    case STMT_EXPR: {
        const struct expr *expr = stmt->expr;
        if (expr->kind != EXPR_ASSIGN)
            return rest.count == 0 && !rest.then ? expand(expansion, expr, bindings) : NULL;
        const struct symbol *variable = named_variable(expr->assign.target);
        if (!variable || variable->storage != STORAGE_AUTOMATIC)
            return NULL;
        struct expr update = {.kind = EXPR_BINARY,
                              .type = expr->type,
                              .binary = {expr->assign.op, expr->assign.target, expr->assign.value}};
        struct expr *value =
            expand(expansion, expr->assign.op == OP_NONE ? expr->assign.value : &update, bindings);
        return value_of(expansion, rest, bound(expansion, variable, value, bindings));
    }
    case STMT_IF: {
        struct rest otherwise = {&stmt->branch.otherwise, stmt->branch.otherwise != NULL, &rest};
        struct expr choice = {.kind = EXPR_CONDITIONAL};
        choice.conditional.condition = expand(expansion, stmt->branch.condition, bindings);
        choice.conditional.then =
            value_of(expansion, (struct rest){&stmt->branch.then, 1, &rest}, bindings);
        choice.conditional.otherwise = value_of(expansion, otherwise, bindings);
        if (!choice.conditional.then || !choice.conditional.otherwise)
            return NULL;
        choice.type = choice.conditional.then->type;
        return arena_copy(expansion->arena, &choice, sizeof choice);
    }
    default:
        return NULL;
    }
}

static struct expr *expand_call(struct expansion *expansion, struct expr *call,
                                const struct binding *bindings)
{
    struct symbol *function = expr_called_function(call);
    expr_list written = call->call.arguments;
    call->call.arguments = (expr_list){0};
    VEC_EACH (argument, written)
        VEC_PUSH(expansion->arena, call->call.arguments, expand(expansion, *argument, bindings));
    if (!function || !function->body || function->parameters.count != written.count ||
        !contains_expr(call, expansion->subject))
        return call;
    const struct binding *parameters = NULL;
    for (int i = 0; i < call->call.arguments.count; i++)
        parameters = bound(expansion, function->parameters.items[i], call->call.arguments.items[i],
                           parameters);
    struct expr *value = value_of(expansion, (struct rest){&function->body, 1, NULL}, parameters);
    return value ? value : call;
}

/* What is not looked into must still be seen to use the values that it names. */
static struct expr *opaque(struct expansion *expansion, const struct expr *expr,
                           const struct binding *bindings)
{
    for (; bindings; bindings = bindings->earlier)
        if (expr_names(expr, bindings->variable) &&
            contains_expr(bindings->value, expansion->subject)) {
            struct expr both = {.kind = EXPR_COMMA,
                                .type = expr->type,
                                .binary = {OP_NONE, bindings->value, (struct expr *)expr}};
            return arena_copy(expansion->arena, &both, sizeof both);
        }
    return (struct expr *)expr;
}

/* Binds the statics in which a macro keeps its arguments: `a = x, b = y`. False for all else. */
static bool bind_assignments(struct expansion *expansion, const struct expr *expr,
                             const struct binding **bindings)
{
    if (expr->kind == EXPR_COMMA)
        return bind_assignments(expansion, expr->binary.left, bindings) &&
               bind_assignments(expansion, expr->binary.right, bindings);
    if (expr->kind != EXPR_ASSIGN || expr->assign.op != OP_NONE)
        return false;
    const struct symbol *variable = named_variable(expr->assign.target);
    if (!variable || variable->linkage != LINKAGE_INTERNAL ||
        same_expr(expr->assign.target, expansion->subject))
        return false;
    *bindings =
        bound(expansion, variable, expand(expansion, expr->assign.value, *bindings), *bindings);
    return true;
}

static struct expr *expand(struct expansion *expansion, const struct expr *expr,
                           const struct binding *bindings)
{
    if (!expr || same_expr(expr, expansion->subject))
        return (struct expr *)expr;
    struct expr *copy = arena_copy(expansion->arena, expr, sizeof *expr);
    switch (expr->kind) {
    case EXPR_NAME:
        for (; bindings; bindings = bindings->earlier)
            if (bindings->variable == expr->symbol)
                return bindings->value;
        return copy;
    case EXPR_CAST:
        copy->cast.operand = expand(expansion, expr->cast.operand, bindings);
        return copy;
    case EXPR_UNARY:
        copy->unary.operand = expand(expansion, expr->unary.operand, bindings);
        return copy;
    case EXPR_BINARY:
        copy->binary.left = expand(expansion, expr->binary.left, bindings);
        copy->binary.right = expand(expansion, expr->binary.right, bindings);
        return copy;
    case EXPR_CONDITIONAL:
        copy->conditional.condition = expand(expansion, expr->conditional.condition, bindings);
        copy->conditional.then = expand(expansion, expr->conditional.then, bindings);
        copy->conditional.otherwise = expand(expansion, expr->conditional.otherwise, bindings);
        return copy;
    case EXPR_CALL:
        return expand_call(expansion, copy, bindings);
    case EXPR_COMMA:
        return bind_assignments(expansion, expr->binary.left, &bindings)
                   ? expand(expansion, expr->binary.right, bindings)
                   : opaque(expansion, expr, bindings);
    case EXPR_STATEMENT: {
        struct rest all = {expr->block->block.items, expr->block->block.count, NULL};
        struct expr *value = value_of(expansion, all, bindings);
        return value ? value : opaque(expansion, expr, bindings);
    }
    default:
        return opaque(expansion, expr, bindings);
    }
}

const struct expr *expand_helpers(struct arena *arena, const struct expr *expr,
                                  const struct expr *subject)
{
    return expand(&(struct expansion){arena, subject, STATEMENT_BUDGET}, expr, NULL);
}
