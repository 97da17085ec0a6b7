#include "analysis/nest/update.h"

#include "analysis/nest/expand.h"
#include "analysis/nest/syntax.h"
#include "parser/constant.h"
#include "support/table.h"

struct update {
    struct arena *arena;
    enum reduction_op op;
    const struct expr *self; /* The place that is updated. */
    expr_list reads;         /* The reads of it that belong to an update. */
    type_list conversions;
    const struct type *real; /* As in struct update_match, but for the latest write alone. */
    bool is_logical;
};

/* Whether the expression does not mention the place that is updated. */
static bool is_independent(const struct update *update, const struct expr *expr)
{
    return !contains_expr(expr, update->self);
}

static bool is_truth_value(const struct expr *expr)
{
    expr = without_conversions(expr);
    if (expr->kind == EXPR_BINARY)
        return op_is_comparison(expr->binary.op) || expr->binary.op == OP_AND ||
               expr->binary.op == OP_OR;
    return expr->type->kind == TYPE_BOOL || (expr->kind == EXPR_UNARY && expr->unary.op == OP_NOT);
}

/* Whether `self op other` is an update. On truth values & is &&, and | is ||. */
static bool operator_fits(struct update *update, enum op op, const struct expr *other)
{
    update->is_logical |= op == OP_AND || op == OP_OR;
    switch (update->op) {
    case REDUCE_MUL:
        return op == OP_MUL || (op == OP_DIV && !type_is_integer(update->self->type));
    case REDUCE_BIT_AND:
        return op == OP_BIT_AND || op == OP_AND;
    case REDUCE_BIT_OR:
        return op == OP_BIT_OR || op == OP_OR;
    case REDUCE_BIT_XOR:
        return op == OP_BIT_XOR;
    case REDUCE_AND:
        return op == OP_AND || (op == OP_BIT_AND && is_truth_value(other));
    case REDUCE_OR:
        return op == OP_OR || (op == OP_BIT_OR && is_truth_value(other));
    case REDUCE_MIN:
    case REDUCE_MAX:
        return false;
    default:
        return op == OP_ADD || op == OP_SUB;
    }
}

static bool combines(struct update *update, const struct expr *expr);

/* Whether `running` is the variable's running value, and `other` a term that does not depend on it.
 */
static bool combines_with(struct update *update, const struct expr *running,
                          const struct expr *other)
{
    return is_independent(update, other) && combines(update, running);
}

/* `t = x` has the value of `t`. */
static const struct expr *named_value(const struct expr *expr)
{
    expr = without_conversions(expr);
    return expr->kind == EXPR_ASSIGN ? expr->assign.target : expr;
}

/* Whether the test holds only where `candidate` beats or equals `running`, and fails only where
 * it does not beat it, or for a reason that has nothing to do with the variable. */
static bool prefers(struct update *update, const struct expr *test, bool holds,
                    const struct expr *candidate, const struct expr *running)
{
    test = without_conversions(test);
    if (test->kind == EXPR_UNARY && test->unary.op == OP_NOT)
        return prefers(update, test->unary.operand, !holds, candidate, running);
    if (test->kind != EXPR_BINARY)
        return false;
    const struct expr *left = test->binary.left, *right = test->binary.right;
    enum op op = test->binary.op;
    if (op == (holds ? OP_AND : OP_OR))
        return is_independent(update, left) ? prefers(update, right, holds, candidate, running)
                                            : is_independent(update, right) &&
                                                  prefers(update, left, holds, candidate, running);
    if (!op_is_comparison(op))
        return false;
    op = holds ? op : op_negated(op);
    if (is_independent(update, right)) {
        left = test->binary.right, right = test->binary.left;
        op = op_swapped(op);
    }
    bool is_ordered = update->op == REDUCE_MAX
                          ? op == OP_GT || op == OP_GE
                          : update->op == REDUCE_MIN && (op == OP_LT || op == OP_LE);
    return is_ordered && same_expr(named_value(left), without_conversions(candidate)) &&
           same_expr(without_conversions(right), without_conversions(running)) &&
           combines_with(update, right, left);
}

/* `found = 1` is `found = found || 1`. */
static bool is_absorbing(const struct update *update, const struct expr *value)
{
    int64_t constant;
    if (!const_int(without_conversions(value), &constant))
        return false;
    return constant == 1
               ? update->op == REDUCE_OR
               : constant == 0 && (update->op == REDUCE_AND || update->op == REDUCE_BIT_AND);
}

/* Whether the test holds only while a flag is still undecided: `!found && ...`. */
static bool tests_undecided(struct update *update, const struct expr *test, bool holds)
{
    test = without_conversions(test);
    if (same_expr(test, update->self))
        return update->op == (holds ? REDUCE_AND : REDUCE_OR) && combines(update, test);
    if (test->kind == EXPR_UNARY && test->unary.op == OP_NOT)
        return tests_undecided(update, test->unary.operand, !holds);
    if (test->kind != EXPR_BINARY)
        return false;
    const struct expr *left = test->binary.left, *right = test->binary.right;
    int64_t constant;
    if ((test->binary.op == OP_EQ || test->binary.op == OP_NE) && const_int(right, &constant) &&
        constant == 0)
        return tests_undecided(update, left, holds == (test->binary.op == OP_NE));
    if (test->binary.op != (holds ? OP_AND : OP_OR))
        return false;
    return is_independent(update, left)
               ? tests_undecided(update, right, holds)
               : is_independent(update, right) && tests_undecided(update, left, holds);
}

static bool choice_combines(struct update *update, const struct expr *expr)
{
    const struct expr *test = expr->conditional.condition, *then = expr->conditional.then,
                      *otherwise = expr->conditional.otherwise;
    if (!then)
        return false;
    if (is_independent(update, test))
        return combines(update, then) && combines(update, otherwise);
    if (is_independent(update, then))
        return prefers(update, test, true, then, otherwise) && combines(update, otherwise);
    return prefers(update, test, false, otherwise, then) && combines(update, then);
}

static bool call_combines(struct update *update, const struct expr *call)
{
    const char *name = library_callee(call);
    struct expr *const *arguments = call->call.arguments.items;
    if (update->op == REDUCE_ADD && is_one_of(name, "fma fmaf fmal"))
        return is_independent(update, arguments[0]) &&
               combines_with(update, arguments[2], arguments[1]);
    if ((update->op == REDUCE_MAX && is_one_of(name, "fmax fmaxf fmaxl")) ||
        (update->op == REDUCE_MIN && is_one_of(name, "fmin fminf fminl")))
        return combines_with(update, arguments[0], arguments[1]) ||
               combines_with(update, arguments[1], arguments[0]);
    return false;
}

/* Either may be null. */
static const struct type *narrower(const struct type *a, const struct type *b)
{
    return !a || (b && type_size(b) < type_size(a)) ? b : a;
}

/* Whether the value is the variable's own, combined with others by its operator. */
static bool combines(struct update *update, const struct expr *expr)
{
    for (; expr->kind == EXPR_CAST && expr->cast.kind == CAST_CONVERT; expr = expr->cast.operand)
        VEC_PUSH(update->arena, update->conversions, expr->type);
    if (same_expr(expr, update->self)) {
        VEC_PUSH(update->arena, update->reads, (struct expr *)expr);
        return true;
    }
    if (expr->kind == EXPR_CONDITIONAL || expr->kind == EXPR_CALL) {
        const bool fits = (expr->kind == EXPR_CALL ? call_combines : choice_combines)(update, expr);
        if (fits && type_is_floating(expr->type))
            update->real = narrower(update->real, expr->type);
        return fits;
    }
    if (expr->kind != EXPR_BINARY)
        return is_absorbing(update, expr);
    const struct expr *left = expr->binary.left, *right = expr->binary.right;
    enum op op = expr->binary.op;
    if (is_independent(update, right))
        return operator_fits(update, op, right) && combines(update, left);
    return op != OP_SUB && op != OP_DIV && operator_fits(update, op, left) &&
           combines_with(update, right, left);
}

/* The assignment or increment of `self` in a statement's expression, if its value is unused. */
static const struct expr *find_store(const struct expr *expr, const struct expr *self)
{
    if (!expr)
        return NULL;
    expr = without_conversions(expr);
    const struct expr *first = NULL, *second = NULL;
    if (expr->kind == EXPR_ASSIGN)
        return expr->assign.target == self ? expr : NULL;
    if (expr->kind == EXPR_INCREMENT)
        return expr->increment.target == self ? expr : NULL;
    if (expr->kind == EXPR_COMMA)
        first = expr->binary.left, second = expr->binary.right;
    if (expr->kind == EXPR_BINARY && (expr->binary.op == OP_AND || expr->binary.op == OP_OR))
        first = expr->binary.right;
    if (expr->kind == EXPR_CONDITIONAL)
        first = expr->conditional.then, second = expr->conditional.otherwise;
    first = find_store(first, self);
    return first ? first : find_store(second, self);
}

/* The test of the nearest `if` that reads the variable and holds nothing but this statement. */
static const struct expr *guard_of(const struct update *update, const struct stmt *stmt)
{
    for (const struct stmt *outer = stmt->parent; outer; outer = outer->parent) {
        if (outer->kind == STMT_BLOCK && stmt_without_braces(outer) == stmt)
            continue;
        if (outer->kind != STMT_DIRECTIVE && (outer->kind != STMT_IF || outer->branch.otherwise))
            return NULL;
        if (outer->kind == STMT_IF && !is_independent(update, outer->branch.condition))
            return outer->branch.condition;
        stmt = outer;
    }
    return NULL;
}

/* The test of an `if (...) continue;` that skips nothing but this statement, or null. */
static const struct expr *skip_before(const struct stmt *stmt)
{
    const struct stmt *block = stmt->parent;
    if (!block || block->kind != STMT_BLOCK || block->block.count < 2 ||
        VEC_LAST(block->block) != stmt)
        return NULL;
    const struct stmt *test = block->block.items[block->block.count - 2];
    if (test->kind != STMT_IF || test->branch.otherwise)
        return NULL;
    const struct stmt *jump = stmt_without_braces(test->branch.then);
    bool skips_rest = jump->kind == STMT_CONTINUE && jump->jump.target == block->parent;
    return skips_rest ? test->branch.condition : NULL;
}

/* The expression that a statement evaluates only for its effects. */
static const struct expr *top_expr(const struct stmt *stmt)
{
    return stmt->kind == STMT_EXPR ? stmt->expr : stmt->kind == STMT_FOR ? stmt->loop.step : NULL;
}

const struct expr *store_of(const struct event *write)
{
    return find_store(top_expr(write->stmt), write->expr);
}

static bool is_update(struct update *update, const struct event *write)
{
    const struct stmt *stmt = write->stmt;
    const struct expr *top = top_expr(stmt);
    const struct expr *store = store_of(write);
    update->self = write->expr;
    if (!store)
        return false;
    if (store->kind == EXPR_INCREMENT)
        return update->op == REDUCE_ADD && combines(update, update->self);
    const struct expr *value = expand_helpers(update->arena, store->assign.value, update->self);
    const struct expr *guard =
        stmt->kind == STMT_EXPR && store == top ? guard_of(update, stmt) : NULL;
    guard = guard ? expand_helpers(update->arena, guard, update->self) : NULL;
    bool is_undecided = guard && tests_undecided(update, guard, true);
    if (store->assign.op != OP_NONE)
        return operator_fits(update, store->assign.op, value) &&
               combines_with(update, update->self, value);
    if (combines(update, value) || (is_undecided && is_truth_value(value)))
        return true;
    if (guard)
        return prefers(update, guard, true, value, update->self);
    const struct expr *skip = store == top ? skip_before(stmt) : NULL;
    return skip && prefers(update, skip, false, value, update->self);
}

static const struct event *first_misuse(struct update *update, event_list events,
                                        struct update_match *match)
{
    VEC_EACH (event, events) {
        const bool is_write = (*event)->kind == EVENT_WRITE;
        update->real = NULL;
        if ((*event)->kind == EVENT_ESCAPE || (is_write && !is_update(update, *event)))
            return *event;
        match->real = narrower(match->real, update->real);
        match->has_other_updates |= is_write && !update->real;
    }
    struct table allowed = {0};
    VEC_EACH (read, update->reads)
        table_put(update->arena, &allowed, *read, *read);
    VEC_EACH (event, events)
        if ((*event)->kind == EVENT_READ && !table_get(&allowed, (*event)->expr))
            return *event;
    return NULL;
}

struct update_match match_updates(struct arena *arena, enum reduction_op op, event_list events)
{
    struct update update = {.arena = arena, .op = op};
    struct update_match match = {0};
    match.misuse = first_misuse(&update, events, &match);
    match.conversions = update.conversions;
    match.is_logical = update.is_logical;
    return match;
}
