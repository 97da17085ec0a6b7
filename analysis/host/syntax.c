#include "analysis/host/syntax.h"

#include "parser/constant.h"

#include <string.h>

bool is_main_function(const struct symbol *function)
{
    return function->linkage == LINKAGE_EXTERNAL && strcmp(function->name, "main") == 0;
}

struct expr *changed_lvalue(const struct expr *expr)
{
    if (expr->kind == EXPR_ASSIGN)
        return expr->assign.target;
    return expr->kind == EXPR_INCREMENT ? expr->increment.target : NULL;
}

bool is_never_negative(const struct expr *count)
{
    int64_t constant;
    if (const_int(count, &constant))
        return constant >= 0;
    const struct type *type = count->type;
    if (count->kind == EXPR_CAST && type_size(type) > type_size(count->cast.operand->type))
        type = count->cast.operand->type;
    return type_is_integer(type) && !type_is_signed(type) && type_size(type) < 8;
}

bool declares_cleanup(const struct stmt *stmt)
{
    if (stmt->kind == STMT_DECLARATION)
        VEC_EACH (symbol, stmt->declared)
            if ((*symbol)->cleanup)
                return true;
    return false;
}

bool runs_once(const struct stmt *stmt)
{
    bool repeats;
    return stmt->kind == STMT_DO && const_truth(stmt->loop.condition, &repeats) && !repeats;
}

bool is_parallel_loop(const struct stmt *stmt)
{
    return stmt->kind == STMT_DIRECTIVE && stmt->directive->kind == DIRECTIVE_PARALLEL_FOR;
}

bool is_host_construct(const struct stmt *stmt)
{
    return stmt->construct && stmt->construct->openmp && stmt->construct->kind == DIRECTIVE_REGION;
}

expr_list parameter_lengths(struct arena *arena, const struct symbol *function)
{
    expr_list lengths = {0};
    VEC_EACH (parameter, function->parameters)
        for (const struct type *type = (*parameter)->type; type; type = type->base) {
            bool is_new = type->length_expr != NULL; /* With typeof, two types may share one. */
            VEC_EACH (known, lengths)
                is_new &= *known != type->length_expr;
            if (is_new)
                VEC_PUSH(arena, lengths, type->length_expr);
        }
    return lengths;
}

bool unit_mentions(const struct unit *unit, const char *name)
{
    VEC_EACH (token, unit->tokens)
        if (token->kind == TOKEN_NAME && strcmp(token->text, name) == 0)
            return true;
    return false;
}
