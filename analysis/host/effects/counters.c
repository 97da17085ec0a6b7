/* `for` loops in a stretch. One that counts gives its index a formula, so that subscripts become
 * ranges; in any other the index is just a variable that changes. */
#include "analysis/host/effects/stretch.h"

#include "analysis/nest/syntax.h"
#include "parser/constant.h"
#include "parser/walk.h"

struct counter {
    const struct symbol *index;
    const struct expr *first, *bound;
    int64_t step;
    enum op comparison;
};

static bool find_step(const struct expr *step, struct counter *loop)
{
    const struct expr *target = step ? changed_lvalue(step) : NULL;
    if (!target || target->kind != EXPR_NAME)
        return false;
    loop->index = target->symbol;
    loop->step = 1;
    enum op op = step->kind == EXPR_ASSIGN ? step->assign.op : step->increment.op;
    if (step->kind == EXPR_ASSIGN && !const_int(step->assign.value, &loop->step))
        return false;
    if ((op != OP_ADD && op != OP_SUB) || loop->step <= 0 || loop->step > INT32_MAX)
        return false;
    loop->step = op == OP_ADD ? loop->step : -loop->step;
    return true;
}

static bool find_first(const struct stmt *init, struct counter *loop)
{
    if (init && init->kind == STMT_DECLARATION && init->declared.count == 1 &&
        init->declared.items[0] == loop->index && loop->index->initializer &&
        loop->index->initializer->items.count == 1)
        loop->first = loop->index->initializer->items.items[0].value;
    else if (init && init->kind == STMT_EXPR && init->expr->kind == EXPR_ASSIGN &&
             init->expr->assign.op == OP_NONE &&
             named_variable(init->expr->assign.target) == loop->index)
        loop->first = init->expr->assign.value;
    return loop->first;
}

static bool find_bound(const struct expr *condition, struct counter *loop)
{
    if (!condition || condition->kind != EXPR_BINARY ||
        named_variable(condition->binary.left) != loop->index ||
        !type_is_integer(condition->binary.right->type))
        return false;
    loop->comparison = condition->binary.op;
    loop->bound = condition->binary.right;
    if (loop->step > 0)
        return loop->comparison == OP_LT || loop->comparison == OP_LE;
    return loop->comparison == OP_GT || loop->comparison == OP_GE;
}

struct body_check {
    const struct symbol *index;
    bool changes_index, may_end_early;
};

static bool check_body_expr(struct expr *expr, void *context)
{
    struct body_check *check = context;
    const struct expr *target = changed_lvalue(expr);
    const struct symbol *called = expr->kind == EXPR_CALL ? expr_called_function(expr) : NULL;
    check->changes_index |= target && named_variable(target) == check->index;
    check->may_end_early |= called && called->is_noreturn;
    return true;
}

static bool check_body_stmt(struct stmt *stmt, void *context)
{
    struct body_check *check = context;
    check->may_end_early |= stmt->kind == STMT_BREAK || stmt->kind == STMT_RETURN ||
                            stmt->kind == STMT_GOTO || stmt->kind == STMT_COMPUTED_GOTO;
    return true;
}

static bool is_counted(const struct stretch *stretch, const struct stmt *stmt, struct counter *loop)
{
    if (!find_step(stmt->loop.step, loop) || !find_first(stmt->loop.init, loop) ||
        !find_bound(stmt->loop.condition, loop))
        return false;
    const struct symbol *index = loop->index;
    if (!type_is_integer(index->type) || type_size(index->type) < 4 ||
        index->storage != STORAGE_AUTOMATIC || index->is_address_taken ||
        is_jumped_into(stretch->frame->function, stmt->loop.body->tokens))
        return false;
    struct body_check check = {.index = index};
    walk_stmt(&(struct visitor){check_body_expr, check_body_stmt, &check}, stmt->loop.body);
    /* A bound that is never reached may be SIZE_MAX, which no count can express. */
    return !check.changes_index && !(check.may_end_early && type_size(loop->bound->type) > 4);
}

/* The greatest value that it takes as the loops around it run, or with `sign` -1 the least. */
static struct affine extreme_of(struct arena *arena, struct affine form, int64_t sign)
{
    for (; form.term_count > 0; form.term_count--) {
        const struct term term = form.terms[form.term_count - 1];
        const struct amount last = amount_subtract(arena, *term.count, amount_of(1));
        if (term.stride.text)
            return unknown_number;
        if ((term.stride.constant > 0) == (sign > 0))
            form.start = amount_add(arena, form.start, amount_multiply(arena, term.stride, last));
    }
    return form;
}

/* A 64-bit bound may be SIZE_MAX also where a callee ends the loop, by `exit`. Few loops end so.
 * They stay counted, and their guards look at the bound. */
static void note_doubtful_bound(struct stretch *stretch, const struct stmt *stmt,
                                const struct expr *bound, struct amount value)
{
    const bool is_small = type_size(expr_without_implicit_casts(bound)->type) <= 4 ||
                          (!value.text && (uint64_t)value.constant <= INT32_MAX);
    if (is_small || !calls_own_function(stmt->loop.body))
        return;
    const char *text =
        arena_format(stretch->arena, "%s%s", type_is_signed(bound->type) ? "" : "(unsigned long)",
                     amount_operand(stretch->arena, value));
    list_add_once(stretch->arena, &stretch->effects.doubtful_bounds, text);
}

/* The index inside the body, or null if it cannot be bounded. That of a triangular loop is taken to
 * run over all that it ever does. */
static const struct value *index_value(struct stretch *stretch, const struct stmt *stmt,
                                       const struct counter *loop)
{
    struct arena *arena = stretch->arena;
    struct affine first = evaluate(stretch, loop->first).number;
    struct affine bound = extreme_of(arena, evaluate(stretch, loop->bound).number, loop->step);
    if (loop->step == 1 || loop->step == -1)
        first = extreme_of(arena, first, -loop->step);
    if (!affine_is_fixed(&first) || !affine_is_fixed(&bound))
        return NULL;
    if (loop->step > 0)
        note_doubtful_bound(stretch, stmt, loop->bound, bound.start);
    int64_t stride = loop->step > 0 ? loop->step : -loop->step;
    bool includes_bound = loop->comparison == OP_LE || loop->comparison == OP_GE;
    struct amount count = loop->step > 0 ? amount_subtract(arena, bound.start, first.start)
                                         : amount_subtract(arena, first.start, bound.start);
    count = amount_add(arena, count, amount_of(stride - 1 + includes_bound));
    if (!count.text)
        count.constant /= stride;
    else if (stride > 1)
        count = amount_of_text(
            arena_format(arena, "(%s / %d)", amount_operand(arena, count), (int)stride));

    struct value *index = NEW(arena, struct value);
    index->number = first;
    index->number.terms[index->number.term_count++] =
        (struct term){amount_of(loop->step), arena_copy(arena, &count, sizeof count)};
    return index;
}

void execute_for(struct stretch *stretch, const struct stmt *stmt)
{
    execute(stretch, stmt->loop.init);
    evaluate(stretch, stmt->loop.condition);
    evaluate(stretch, stmt->loop.step);
    struct counter loop = {0};
    const struct value *index =
        is_counted(stretch, stmt, &loop) ? index_value(stretch, stmt, &loop) : NULL;
    if (index)
        table_put(stretch->arena, &stretch->frame->bindings, loop.index, index);
    struct affine count = index ? affine_of(*index->number.terms[0].count) : unknown_number;
    stretch->trips = affine_multiply(stretch->arena, stretch->trips, count);
    stretch->most_trips = affine_multiply(stretch->arena, stretch->most_trips, count);
    if (stretch->trips.is_known)
        stretch->effects.trips = stretch->trips;
    stretch->effects.has_uncounted_loop |= !stretch->trips.is_known;
    execute(stretch, stmt->loop.body);
    if (index)
        table_put(stretch->arena, &stretch->frame->bindings, loop.index, NULL);
}
