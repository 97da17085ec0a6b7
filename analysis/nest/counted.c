#include "analysis/nest/counted.h"

#include "analysis/nest/syntax.h"
#include "parser/constant.h"
#include "parser/walk.h"

static bool fail(struct loop_fault *fault, struct loc loc, const char *problem)
{
    if (fault)
        *fault = (struct loop_fault){problem, loc};
    return false;
}

bool constant_step(const struct counted_loop *loop, int64_t *step)
{
    int64_t amount = 1;
    if (loop->step && !const_int(loop->step, &amount))
        return false;
    /* Adding 0xffffffffu to a 32-bit index takes one from it. */
    if (type_is_integer(loop->index->type) && type_size(loop->index->type) == 4)
        amount = (int32_t)amount;
    *step = loop->subtracts ? (int64_t)(0 - (uint64_t)amount) : amount;
    return true;
}

/* i++, i += c, i = i + c, i = c + i, and the same going down. */
static bool read_step(const struct expr *step, struct counted_loop *loop)
{
    step = without_conversions(step);
    if (step->kind == EXPR_INCREMENT) {
        loop->index = named_variable(step->increment.target);
        loop->subtracts = step->increment.op == OP_SUB;
        return loop->index;
    }
    if (step->kind != EXPR_ASSIGN || !(loop->index = named_variable(step->assign.target)))
        return false;
    enum op op = step->assign.op;
    loop->step = step->assign.value;
    if (op == OP_NONE) {
        const struct expr *sum = without_conversions(step->assign.value);
        if (sum->kind != EXPR_BINARY)
            return false;
        op = sum->binary.op;
        if (named_variable(sum->binary.left) == loop->index)
            loop->step = sum->binary.right;
        else if (op == OP_ADD && named_variable(sum->binary.right) == loop->index)
            loop->step = sum->binary.left;
        else
            return false;
    }
    loop->subtracts = op == OP_SUB;
    return (op == OP_ADD || op == OP_SUB) && !expr_names(loop->step, loop->index);
}

/* The side of the test that holds the index: i, (long)i, i + c, i - c or i--. Returns the index's
 * name there. */
static struct expr *read_tested_side(const struct expr *side, struct counted_loop *loop)
{
    struct expr *inner = without_conversions(side);
    if (!loop->stmt->loop.step) {
        if (inner->kind != EXPR_INCREMENT || !read_step(inner, loop))
            return NULL;
        loop->steps_in_test = true;
        loop->steps_first = !inner->increment.is_postfix;
        return inner->increment.target;
    }
    if (named_variable(inner) == loop->index)
        return type_size(side->type) >= type_size(inner->type) ? inner : NULL;
    if (inner->kind != EXPR_BINARY || (inner->binary.op != OP_ADD && inner->binary.op != OP_SUB))
        return NULL;
    struct expr *name = inner->binary.left, *bias = inner->binary.right;
    if (inner->binary.op == OP_ADD && named_variable(bias) == loop->index)
        name = inner->binary.right, bias = inner->binary.left;
    if (named_variable(name) != loop->index || !type_is_integer(bias->type) ||
        expr_names(bias, loop->index))
        return NULL;
    loop->bias = bias;
    loop->subtracts_bias = inner->binary.op == OP_SUB;
    return expr_without_implicit_casts(name);
}

static struct expr *read_test(const struct expr *test, struct counted_loop *loop)
{
    const struct expr *bare = expr_without_implicit_casts(test);
    if (type_is_integer(bare->type) && (bare->kind == EXPR_NAME || bare->kind == EXPR_INCREMENT)) {
        loop->ends_at_zero = true;
        loop->compare = OP_NE;
        return loop->limit = read_tested_side(bare, loop);
    }
    if (test->kind != EXPR_BINARY || !op_is_comparison(test->binary.op) || test->binary.op == OP_EQ)
        return NULL;
    struct expr *name = read_tested_side(test->binary.left, loop);
    loop->compare = name ? test->binary.op : op_swapped(test->binary.op);
    loop->limit = name ? test->binary.right : test->binary.left;
    if (!name)
        name = read_tested_side(test->binary.right, loop);
    return name && !expr_names(loop->limit, loop->index) ? name : NULL;
}

static void read_init(struct expr *index_name, struct counted_loop *loop)
{
    const struct stmt *init = loop->stmt->loop.init;
    const struct symbol *index = loop->index;
    loop->declares_index = init && index->declaration == init;
    if (loop->declares_index && init->declared.count == 1 && index->initializer &&
        index->initializer->items.count == 1)
        loop->first = index->initializer->items.items[0].value;
    else if (init && init->kind == STMT_EXPR && init->expr->kind == EXPR_ASSIGN &&
             init->expr->assign.op == OP_NONE && named_variable(init->expr->assign.target) == index)
        loop->first = init->expr->assign.value;
    loop->runs_init = !loop->first;
    if (loop->runs_init)
        loop->first = index_name;
}

/* `!=` means `<` or `>` unless the index may wrap on its way to the limit. */
static void order_inequality(struct counted_loop *loop, int64_t step)
{
    const struct type *type = loop->index->type;
    bool is_pointer = type->kind == TYPE_POINTER;
    if (!is_pointer && !type_same_unqualified(type, loop->limit->type) &&
        !(type_is_signed(type) && type_is_signed(loop->limit->type)))
        return;
    int64_t low;
    if (is_pointer || type_is_signed(type) ||
        (const_int(step > 0 ? loop->first : loop->limit, &low) && low == 0))
        loop->compare = step > 0 ? OP_LT : OP_GT;
}

static bool is_assignment(const struct expr *expr)
{
    return expr->kind == EXPR_ASSIGN || expr->kind == EXPR_INCREMENT;
}

static bool check_progress(struct counted_loop *loop, struct loop_fault *fault)
{
    const struct stmt *stmt = loop->stmt;
    struct loc step_loc = (loop->steps_in_test ? stmt->loop.condition : stmt->loop.step)->loc;
    const struct type *type = loop->index->type, *compared = loop->limit->type;
    if (!(type_is_integer(type) || type->kind == TYPE_POINTER) || type_size(type) > 8 ||
        type->kind == TYPE_BOOL)
        return fail(fault, step_loc, "its index is neither an integer nor a pointer");
    if (loop->step && !type_is_integer(loop->step->type))
        return fail(fault, step_loc, "its step is not an integer");
    if (expr_holds(loop->limit, is_assignment) || expr_holds(loop->step, is_assignment) ||
        expr_holds(loop->bias, is_assignment))
        return fail(fault, stmt->loc, "its limit or its step assigns to a variable");

    int64_t step = 0;
    bool is_constant = constant_step(loop, &step), wraps = false;
    if (is_constant && step == 0)
        return fail(fault, step_loc, "its step is zero");
    if (is_constant && loop->compare == OP_NE && !loop->ends_at_zero)
        order_inequality(loop, step);
    if (is_constant && loop->compare != OP_NE &&
        (step > 0) != (loop->compare == OP_LT || loop->compare == OP_LE)) {
        /* for (size_t i = n - 1; i < n; i--) ends as the index passes zero. */
        wraps = step < 0 && type_is_integer(type) && !type_is_signed(type) && !loop->bias;
        if (!wraps)
            return fail(fault, step_loc, "its step moves the index away from the limit");
    }
    bool compares_exactly =
        compared->kind == TYPE_POINTER || (type_is_integer(compared) && type_size(compared) <= 8);
    loop->is_plain = compares_exactly && loop->compare != OP_NE && !wraps && !loop->runs_init &&
                     !loop->steps_in_test && !loop->bias;
    return true;
}

bool read_loop_header(const struct stmt *stmt, struct counted_loop *loop, struct loop_fault *fault)
{
    *loop = (struct counted_loop){.stmt = stmt};
    const struct expr *test = stmt->loop.condition, *step = stmt->loop.step;
    if (!test)
        return fail(fault, stmt->loc, "it has no test");
    if (step && !read_step(step, loop))
        return fail(fault, step->loc, "its step is not just a fixed amount added to one index");
    struct expr *index_name = read_test(test, loop);
    if (!index_name)
        return fail(fault, test->loc,
                    step ? "its test does not compare the index with a fixed limit"
                         : "it has no step");
    read_init(index_name, loop);
    return check_progress(loop, fault);
}

struct stability {
    const struct stmt *body;
    bool changes;
};

static bool spot_changed_name(struct expr *expr, void *context)
{
    struct stability *stability = context;
    if (expr->kind == EXPR_NAME && stmt_may_change(stability->body, expr->symbol))
        stability->changes = true;
    return !stability->changes;
}

bool find_counted_loop(const struct stmt *stmt, struct counted_loop *loop)
{
    if (stmt->kind != STMT_FOR || !read_loop_header(stmt, loop, NULL) || !loop->is_plain ||
        expr_has_side_effects(loop->limit) || (loop->step && expr_has_side_effects(loop->step)))
        return false;
    struct stability stability = {.body = stmt->loop.body};
    struct visitor visitor = {.expr = spot_changed_name, .context = &stability};
    walk_expr(&visitor, stmt->loop.condition);
    walk_expr(&visitor, loop->step);
    return !stability.changes;
}
