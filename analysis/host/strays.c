#include "analysis/host/strays.h"

#include "analysis/nest/syntax.h"
#include "parser/constant.h"
#include "parser/walk.h"

/* In bytes. mc_guard_object finds the array of a pointer that lies this close before it. */
enum { HARMLESS_STEP_BACK = 16 };

struct stray_search {
    const struct host_program *program;
    bool found;
};

/* Whether the variable is never assigned to, and starts as `-first` or `-first * n`. A looser test
 * would also take in the likes of `(n + 15) & -16`. */
static bool is_negative_variable(const struct host_program *program, const struct symbol *variable)
{
    const struct initializer *initializer = variable->initializer;
    if (!initializer || initializer->items.count != 1 || table_get(&program->assigned, variable))
        return false;
    const struct expr *value = without_conversions(initializer->items.items[0].value);
    while (value->kind == EXPR_BINARY && value->binary.op == OP_MUL)
        value = without_conversions(value->binary.left);
    return value->kind == EXPR_UNARY && value->unary.op == OP_NEGATE;
}

/* Whether it is written as a negative number: `-first`, `1 - first`, `-first * n`. */
static bool is_negation(const struct host_program *program, const struct expr *count)
{
    int64_t constant;
    if (const_int(count, &constant))
        return constant < 0;
    if (count->kind == EXPR_NAME)
        return is_negative_variable(program, count->symbol);
    if (count->kind == EXPR_CAST)
        return is_negation(program, count->cast.operand);
    if (count->kind == EXPR_UNARY)
        return count->unary.op == OP_NEGATE;
    if (count->kind != EXPR_BINARY)
        return false;
    if (count->binary.op == OP_SUB)
        return const_int(count->binary.left, &constant) || is_negation(program, count->binary.left);
    return is_negation(program, count->binary.left) || is_negation(program, count->binary.right);
}

static bool is_far_back(const struct host_program *program, const struct expr *pointer, enum op op,
                        const struct expr *count)
{
    int64_t constant, size = type_size(pointer->type->base);
    if (!const_int(count, &constant))
        return op == OP_SUB || is_negation(program, count);
    int64_t most = size > 0 ? HARMLESS_STEP_BACK / size : 0;
    return op == OP_SUB ? constant > most : constant < -most;
}

static bool steps_back(const struct host_program *program, const struct expr *pointer)
{
    if (!pointer || pointer->type->kind != TYPE_POINTER)
        return false;
    if (pointer->kind == EXPR_CONDITIONAL)
        return steps_back(program, pointer->conditional.then) ||
               steps_back(program, pointer->conditional.otherwise);
    if (pointer->kind == EXPR_BINARY)
        return is_far_back(program, pointer, pointer->binary.op, pointer->binary.right) ||
               steps_back(program, pointer->binary.left);
    if (pointer->kind == EXPR_CAST && pointer->cast.kind == CAST_CONVERT)
        return steps_back(program, pointer->cast.operand);
    const struct expr *place = pointer->kind == EXPR_CAST      ? pointer->cast.operand
                               : pointer->kind == EXPR_ADDRESS ? pointer->operand
                                                               : NULL;
    return place && place->kind == EXPR_INDEX && place->index.base->type->kind == TYPE_POINTER &&
           (is_far_back(program, place->index.base, OP_ADD, place->index.index) ||
            steps_back(program, place->index.base));
}

static void search_initializer(struct stray_search *search, const struct initializer *initializer)
{
    if (initializer)
        VEC_EACH (item, initializer->items)
            search->found |= steps_back(search->program, item->value);
}

static bool search_expr(struct expr *expr, void *context)
{
    struct stray_search *search = context;
    if (expr->kind == EXPR_ASSIGN && expr->type->kind == TYPE_POINTER)
        search->found |=
            expr->assign.op == OP_NONE
                ? steps_back(search->program, expr->assign.value)
                : is_far_back(search->program, expr, expr->assign.op, expr->assign.value);
    else if (expr->kind == EXPR_COMPOUND_LITERAL)
        search_initializer(search, expr->literal.initializer);
    else if (expr->kind == EXPR_CALL && !find_callee(search->program, expr).library)
        VEC_EACH (argument, expr->call.arguments)
            search->found |= steps_back(search->program, *argument);
    return true;
}

static bool search_stmt(struct stmt *stmt, void *context)
{
    struct stray_search *search = context;
    if (stmt->kind == STMT_RETURN)
        search->found |= steps_back(search->program, stmt->expr);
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
