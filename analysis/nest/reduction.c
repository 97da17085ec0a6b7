/* Checks that a reduction variable is used only to update it by its operator. That is what lets
 * each thread start from the operator's identity, and the partial results be combined. */
#include "analysis/nest/check.h"

#include "analysis/nest/expand.h"
#include "analysis/nest/syntax.h"
#include "parser/constant.h"
#include "support/integer.h"
#include "support/table.h"

typedef VEC(const struct type *) type_list;

struct update {
    struct arena *arena;
    enum reduction_op op;
    const struct expr *self; /* The place that is updated. */
    expr_list reads;         /* The reads of it that belong to an update. */
    type_list conversions;   /* The types that the running value passes through. */
    bool is_logical;
};

static bool is_free(const struct update *update, const struct expr *expr)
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

static bool joins(struct update *update, const struct expr *running, const struct expr *other)
{
    return is_free(update, other) && combines(update, running);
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
        return is_free(update, left)
                   ? prefers(update, right, holds, candidate, running)
                   : is_free(update, right) && prefers(update, left, holds, candidate, running);
    if (!op_is_comparison(op))
        return false;
    op = holds ? op : op_negated(op);
    if (is_free(update, right)) {
        left = test->binary.right, right = test->binary.left;
        op = op_swapped(op);
    }
    bool is_ordered = update->op == REDUCE_MAX
                          ? op == OP_GT || op == OP_GE
                          : update->op == REDUCE_MIN && (op == OP_LT || op == OP_LE);
    return is_ordered && same_expr(named_value(left), without_conversions(candidate)) &&
           same_expr(without_conversions(right), without_conversions(running)) &&
           joins(update, right, left);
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
    return is_free(update, left) ? tests_undecided(update, right, holds)
                                 : is_free(update, right) && tests_undecided(update, left, holds);
}

static bool choice_combines(struct update *update, const struct expr *expr)
{
    const struct expr *test = expr->conditional.condition, *then = expr->conditional.then,
                      *otherwise = expr->conditional.otherwise;
    if (!then)
        return false;
    if (is_free(update, test))
        return combines(update, then) && combines(update, otherwise);
    if (is_free(update, then))
        return prefers(update, test, true, then, otherwise) && combines(update, otherwise);
    return prefers(update, test, false, otherwise, then) && combines(update, then);
}

static bool call_combines(struct update *update, const struct expr *call)
{
    const char *name = library_callee(call);
    struct expr *const *arguments = call->call.arguments.items;
    if (update->op == REDUCE_ADD && is_one_of(name, "fma fmaf fmal"))
        return is_free(update, arguments[0]) && joins(update, arguments[2], arguments[1]);
    if ((update->op == REDUCE_MAX && is_one_of(name, "fmax fmaxf fmaxl")) ||
        (update->op == REDUCE_MIN && is_one_of(name, "fmin fminf fminl")))
        return joins(update, arguments[0], arguments[1]) ||
               joins(update, arguments[1], arguments[0]);
    return false;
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
    if (expr->kind == EXPR_CONDITIONAL)
        return choice_combines(update, expr);
    if (expr->kind == EXPR_CALL)
        return call_combines(update, expr);
    if (expr->kind != EXPR_BINARY)
        return is_absorbing(update, expr);
    const struct expr *left = expr->binary.left, *right = expr->binary.right;
    enum op op = expr->binary.op;
    if (is_free(update, right))
        return operator_fits(update, op, right) && combines(update, left);
    return op != OP_SUB && op != OP_DIV && operator_fits(update, op, left) &&
           joins(update, right, left);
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
        if (outer->kind == STMT_IF && !is_free(update, outer->branch.condition))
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

static bool is_update(struct update *update, const struct event *write)
{
    const struct stmt *stmt = write->stmt;
    const struct expr *top = top_expr(stmt);
    const struct expr *store = find_store(top, write->expr);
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
        return operator_fits(update, store->assign.op, value) && joins(update, update->self, value);
    if (combines(update, value) || (is_undecided && is_truth_value(value)))
        return true;
    if (guard)
        return prefers(update, guard, true, value, update->self);
    const struct expr *skip = store == top ? skip_before(stmt) : NULL;
    return skip && prefers(update, skip, false, value, update->self);
}

static const char *usual_update(struct arena *arena, enum reduction_op op, const char *name)
{
    if (op == REDUCE_MIN || op == REDUCE_MAX)
        return arena_format(arena, "if (x %c %s) %s = x;", op == REDUCE_MIN ? '<' : '>', name,
                            name);
    if (op == REDUCE_AND || op == REDUCE_OR)
        return arena_format(arena, "%s = %s %s x;", name, name, reduction_spelling(op));
    return arena_format(arena, "%s %s= x;", name, reduction_spelling(op));
}

static const struct event *first_misuse(struct update *update, event_list events)
{
    VEC_EACH (event, events)
        if ((*event)->kind == EVENT_ESCAPE ||
            ((*event)->kind == EVENT_WRITE && !is_update(update, *event)))
            return *event;
    struct table allowed = {0};
    VEC_EACH (read, update->reads)
        table_put(update->arena, &allowed, *read, *read);
    VEC_EACH (event, events)
        if ((*event)->kind == EVENT_READ && !table_get(&allowed, (*event)->expr))
            return *event;
    return NULL;
}

/* Whether a sum or product is worked out in floating point, and so cut to an integer each time. */
static bool rounds(const struct event *write)
{
    const struct expr *store = find_store(top_expr(write->stmt), write->expr);
    if (store->kind != EXPR_ASSIGN || !type_is_integer(write->expr->type) ||
        write->expr->type->kind == TYPE_BOOL)
        return false;
    const struct expr *value = store->assign.value;
    if (store->assign.op == OP_NONE)
        return !type_is_integer(without_conversions(value)->type);
    /* A double holds a sum of whole numbers exactly. */
    return !type_is_integer(value->type) &&
           !(value->kind == EXPR_CALL &&
             is_one_of(library_callee(value), "floor ceil round trunc rint nearbyint"));
}

static void check_rounding(struct checker *checker, const struct nest_variable *variable,
                           event_list events)
{
    if (variable->op != REDUCE_ADD && variable->op != REDUCE_MUL)
        return;
    VEC_EACH (event, events)
        if ((*event)->kind == EVENT_WRITE && rounds(*event))
            run_serially(
                checker, (*event)->expr->loc,
                arena_format(checker->arena,
                             "an integer reduction, '%s', that rounds at each update (cast "
                             "the operand to an integer)",
                             variable->symbol->name));
}

/* How many bits hold its values from zero up. */
static int value_bits(const struct type *integer)
{
    return integer->kind == TYPE_BOOL ? 1 : 8 * (int)type_size(integer) - type_is_signed(integer);
}

/* Whether the conversion loses what joining partial results would need: a fraction, or high bits.
 * An integer scalar's minimum or maximum needs neither, if it keeps to narrow_range. */
static bool is_lossy(const struct nest_variable *variable, const struct type *converted)
{
    const struct type *own = variable->element;
    if (!type_is_integer(converted) || variable->is_logical)
        return false;
    if (!type_is_integer(own))
        return true;
    if (variable->op != REDUCE_MIN && variable->op != REDUCE_MAX)
        return type_size(converted) < type_size(own) ||
               (converted->kind == TYPE_BOOL && own->kind != TYPE_BOOL);
    bool holds_all = value_bits(converted) >= value_bits(own) &&
                     type_is_signed(converted) >= type_is_signed(own);
    return !holds_all && (!type_is_integer(variable->symbol->type) || type_size(own) > 8);
}

/* Finds the values of an integer that all these conversions keep. */
static void narrow_range(struct nest_variable *variable, type_list conversions)
{
    const struct type *own = variable->element;
    int bits = value_bits(own);
    bool is_signed = type_is_signed(own);
    VEC_EACH (type, conversions)
        if (type_is_integer(*type)) {
            bits = (int)min_of(bits, value_bits(*type));
            is_signed &= type_is_signed(*type);
        }
    variable->is_narrowed = bits < value_bits(own) || is_signed != type_is_signed(own);
    if (!variable->is_narrowed)
        return;
    variable->greatest = INT64_MAX >> (63 - bits);
    variable->least = is_signed ? -variable->greatest - 1 : 0;
}

/* A partial result starts from the operator's identity, which a conversion may not keep. */
static void check_conversions(struct checker *checker, struct nest_variable *variable,
                              type_list conversions, event_list events)
{
    VEC_EACH (type, conversions)
        if (is_lossy(variable, *type)) {
            run_serially(checker, first_event(events, EVENT_WRITE)->expr->loc,
                         arena_format(checker->arena,
                                      "a reduction, '%s', whose updates convert it to '%s' (give "
                                      "both one type)",
                                      variable->symbol->name,
                                      type_spelling(checker->arena, *type, "")));
            return;
        }
    if ((variable->op == REDUCE_MIN || variable->op == REDUCE_MAX) &&
        type_is_integer(variable->element))
        narrow_range(variable, conversions);
}

static void check_uses(struct checker *checker, struct nest_variable *variable,
                       const struct reduction_clause *clause, event_list events)
{
    struct update update = {.arena = checker->arena, .op = variable->op};
    const struct event *misuse = first_misuse(&update, events);
    variable->is_logical =
        update.is_logical || variable->op == REDUCE_AND || variable->op == REDUCE_OR;
    if (!misuse) {
        check_rounding(checker, variable, events);
        check_conversions(checker, variable, update.conversions, events);
        return;
    }
    const char *name = variable->symbol->name, *op = reduction_spelling(clause->op);
    if (misuse->kind == EVENT_WRITE)
        diag_error(checker->diag, misuse->expr->loc,
                   "this is not a plain '%s' update of the reduction variable '%s'", op, name);
    else
        diag_error(checker->diag, misuse->expr->loc,
                   "the reduction variable '%s' is used here other than to update it", name);
    bool is_section = !type_is_arithmetic(variable->symbol->type);
    diag_note(checker->diag, clause->item.loc,
              "inside the loop it holds only a partial result, so use it only as in '%s'",
              usual_update(checker->arena, variable->op,
                           is_section ? arena_format(checker->arena, "%s[k]", name) : name));
    if (variable->op == REDUCE_MIN || variable->op == REDUCE_MAX)
        diag_note(checker->diag, clause->item.loc,
                  "the 'if' may hold nothing else; to learn where the best value lies, look for it "
                  "in a second loop");
}

static const char *type_problem(const struct nest_variable *variable)
{
    enum reduction_op op = variable->op;
    if (!type_is_arithmetic(variable->element))
        return "it is not made of numbers";
    if ((op == REDUCE_BIT_AND || op == REDUCE_BIT_OR || op == REDUCE_BIT_XOR) &&
        !type_is_integer(variable->element))
        return "it is not made of integers";
    if ((op == REDUCE_MIN || op == REDUCE_MAX) && variable->element->kind == TYPE_COMPLEX)
        return "complex numbers have no order";
    return NULL;
}

void make_reduction(struct checker *checker, struct nest_variable *variable,
                    const struct reduction_clause *clause, event_list events)
{
    const struct type *type = variable->symbol->type;
    if (type->kind == TYPE_POINTER && clause->item.length)
        type = type->base;
    variable->role = ROLE_REDUCTION;
    variable->op = clause->op == REDUCE_SUB ? REDUCE_ADD : clause->op;
    variable->lower = clause->item.lower;
    variable->length = clause->item.length;
    variable->element = type_innermost_element(type);
    const char *problem = type_problem(variable);
    if (problem)
        diag_error(checker->diag, clause->item.loc, "cannot reduce '%s' with '%s': %s",
                   variable->symbol->name, reduction_spelling(clause->op), problem);
    else
        check_uses(checker, variable, clause, events);
}

bool find_reduction(struct checker *checker, struct nest_variable *variable, event_list events)
{
    static const enum reduction_op ops[] = {REDUCE_MIN, REDUCE_MAX, REDUCE_ADD, REDUCE_MUL};
    const struct type *type = variable->symbol->type;
    const bool may_reorder = type_is_integer(type) || !checker->nest->directive->keeps_rounding;
    for (int i = 0; i < COUNT_OF(ops) && type_is_arithmetic(type); i++)
        if ((may_reorder || ops[i] == REDUCE_MIN || ops[i] == REDUCE_MAX) &&
            !first_misuse(&(struct update){.arena = checker->arena, .op = ops[i]}, events)) {
            make_reduction(checker, variable, &(struct reduction_clause){.op = ops[i]}, events);
            return true;
        }
    return false;
}
