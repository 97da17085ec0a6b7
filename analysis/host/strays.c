#include "analysis/host/strays.h"

#include "parser/constant.h"
#include "parser/walk.h"

/* In bytes. mc_guard_object finds the array of a pointer that lies this close before it. */
enum { HARMLESS_STEP_BACK = 16 };

struct stray_search {
    const struct host_program *program;
    bool found;
};

/* Whether it is written as a negative number: `-first`, `1 - first`, `-first * n`. */
static bool is_negation(const struct expr *count)
{
    int64_t constant;
    if (const_int(count, &constant))
        return constant < 0;
    if (count->kind == EXPR_CAST)
        return is_negation(count->cast.operand);
    if (count->kind == EXPR_UNARY)
        return count->unary.op == OP_NEGATE;
    if (count->kind != EXPR_BINARY)
        return false;
    if (count->binary.op == OP_SUB)
        return const_int(count->binary.left, &constant) || is_negation(count->binary.left);
    return is_negation(count->binary.left) || is_negation(count->binary.right);
}

static bool is_far_back(const struct expr *pointer, enum op op, const struct expr *count)
{
    int64_t constant, size = type_size(pointer->type->base);
    if (!const_int(count, &constant))
        return op == OP_SUB || is_negation(count);
    int64_t most = size > 0 ? HARMLESS_STEP_BACK / size : 0;
    return op == OP_SUB ? constant > most : constant < -most;
}

static bool steps_back(const struct expr *pointer)
{
    if (!pointer || pointer->type->kind != TYPE_POINTER)
        return false;
    if (pointer->kind == EXPR_CONDITIONAL)
        return steps_back(pointer->conditional.then) || steps_back(pointer->conditional.otherwise);
    if (pointer->kind == EXPR_BINARY)
        return is_far_back(pointer, pointer->binary.op, pointer->binary.right) ||
               steps_back(pointer->binary.left);
    if (pointer->kind == EXPR_CAST && pointer->cast.kind == CAST_CONVERT)
        return steps_back(pointer->cast.operand);
    const struct expr *place = pointer->kind == EXPR_CAST      ? pointer->cast.operand
                               : pointer->kind == EXPR_ADDRESS ? pointer->operand
                                                               : NULL;
    return place && place->kind == EXPR_INDEX && place->index.base->type->kind == TYPE_POINTER &&
           (is_far_back(place->index.base, OP_ADD, place->index.index) ||
            steps_back(place->index.base));
}

static void search_initializer(struct stray_search *search, const struct initializer *initializer)
{
    if (initializer)
        VEC_EACH (item, initializer->items)
            search->found |= steps_back(item->value);
}

static bool search_expr(struct expr *expr, void *context)
{
    struct stray_search *search = context;
    if (expr->kind == EXPR_ASSIGN && expr->type->kind == TYPE_POINTER)
        search->found |= expr->assign.op == OP_NONE
                             ? steps_back(expr->assign.value)
                             : is_far_back(expr, expr->assign.op, expr->assign.value);
    else if (expr->kind == EXPR_COMPOUND_LITERAL)
        search_initializer(search, expr->literal.initializer);
    else if (expr->kind == EXPR_CALL && !find_callee(search->program, expr).library)
        VEC_EACH (argument, expr->call.arguments)
            search->found |= steps_back(*argument);
    return true;
}

static bool search_stmt(struct stmt *stmt, void *context)
{
    struct stray_search *search = context;
    if (stmt->kind == STMT_RETURN)
        search->found |= steps_back(stmt->expr);
    else if (stmt->kind == STMT_DECLARATION)
        VEC_EACH (symbol, stmt->declared)
            search_initializer(search, (*symbol)->initializer);
    return !is_parallel_loop(stmt);
}

bool may_make_stray_pointers(const struct host_program *program)
{
    struct stray_search search = {.program = program};
    VEC_EACH (global, program->unit->globals)
        search_initializer(&search, (*global)->initializer);
    VEC_EACH (function, program->unit->functions)
        walk_stmt(&(struct visitor){search_expr, search_stmt, &search}, (*function)->body);
    return search.found;
}
