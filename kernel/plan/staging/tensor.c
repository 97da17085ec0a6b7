#include "kernel/plan/staging/tensor.h"

#include "ir/build.h"
#include "ir/rewrite.h"
#include "kernel/plan/cost.h"
#include "kernel/plan/reductions.h"
#include "kernel/plan/staging/layout.h"

/* A launch passes over a kernel that needs more than its device gives. */
enum { TENSOR_SHARED_BYTES = 160 * 1024 };
/* Putting named values in their places may double a statement for each. */
enum { MAX_NAMED_VALUES = 8 };

struct factors {
    const struct form *form;
    const struct stage *stage;
    const struct ir_expr *along[2]; /* The product of those that vary along y, and along x. */
};

/* Adds to `axes` a bit for each axis that it varies along. False unless it is made of tiles,
 * values and arithmetic, and so may be evaluated for any iteration. */
static bool find_axes(const struct factors *factors, const struct ir_expr *expr, unsigned *axes)
{
    const struct tile *tile;
    if (staged_member(factors->stage, expr, &tile)) {
        *axes |= (tile_term_of(tile, X) ? 1U << X : 0) | (tile_term_of(tile, Y) ? 1U << Y : 0);
        return true;
    }
    if (ir_is_place(expr))
        return expr->kind == IR_VAR && expr->var->storage == IR_VALUE;
    for (int at = 0; at < expr->operand_count; at++)
        if (!find_axes(factors, expr->operands[at], axes))
            return false;
    return expr->kind != IR_BINARY || expr->type->kind == IR_FLOAT;
}

static bool add_factor(struct factors *factors, const struct ir_expr *expr)
{
    unsigned axes = 0;
    if (!find_axes(factors, expr, &axes))
        return false;
    if (axes == (1U << X | 1U << Y))
        return expr->kind == IR_BINARY && expr->op == IR_MUL &&
               add_factor(factors, expr->operands[0]) && add_factor(factors, expr->operands[1]);
    const struct ir_expr **side = &factors->along[axes == 1U << X];
    *side = *side ? ir_binary(factors->form->arena, IR_MUL, *side, expr) : expr;
    return true;
}

bool is_product(const struct form *form, const struct stage *stage, const struct ir_stmt *stmt,
                struct product *product)
{
    const struct ir_expr *sum = stmt->target, *value = stmt->value;
    if (stmt->kind != IR_ASSIGN || sum->kind != IR_VAR || !ir_same_type(sum->type, &ir_f64) ||
        is_running_result(form, sum->var) || value->kind != IR_BINARY ||
        (value->op != IR_ADD && value->op != IR_SUB))
        return false;
    const int own = value->op == IR_ADD && ir_equal(value->operands[1], sum);
    struct factors factors = {.form = form, .stage = stage};
    if (!ir_equal(value->operands[own], sum) || !add_factor(&factors, value->operands[!own]) ||
        !factors.along[0] || !factors.along[1])
        return false;
    *product = (struct product){sum, factors.along[0], factors.along[1]};
    if (value->op == IR_SUB)
        product->left = ir_unary(form->arena, IR_NEGATE, product->left);
    return true;
}

/* The body as one statement, if all before its last only name values; else null. */
static const struct ir_stmt *single_statement(struct arena *arena, const ir_block *body)
{
    struct ir_rewrite rewrite = {.arena = arena};
    ir_block single = {0};
    for (int at = 0; at < body->count - 1; at++) {
        const struct ir_stmt *stmt = body->items[at];
        if (stmt->kind != IR_DECLARE || !stmt->value || ir_may_change(body, stmt->var) ||
            body->count > MAX_NAMED_VALUES)
            return NULL;
        /* Subscripts keep their names, by which the tiles know them. */
        if (stmt->var->type->kind == IR_FLOAT)
            ir_replace(&rewrite, stmt->var, ir_rewrite_expr(&rewrite, stmt->value));
    }
    return body->count ? ir_rewrite_stmt(&rewrite, VEC_LAST(*body), &single) : NULL;
}

bool tensor_plan(const struct planner *planner, const stage_list *sites, struct tensor_shape shape,
                 struct plan *plan)
{
    const struct form *form = planner->form;
    if (sites->count != 1 || form->loop->has_block_clause || form->axis_level[Y] < 0)
        return false;
    struct stage stage = sites->items[0];
    /* The unit adds to every result, so the loop may not stand under a test of the user's. */
    bool is_outermost = false;
    const ir_block *body = form->edges.count ? &form->grid.body->items[0]->body : form->grid.body;
    VEC_EACH (stmt, *body)
        is_outermost |= *stmt == stage.loop;
    const struct ir_stmt *step =
        is_outermost ? single_statement(form->arena, &stage.loop->body) : NULL;
    if (!step || words_per_copy(form, &stage) > 2 ||
        !is_product(form, &stage, step, &(struct product){0}))
        return false;
    stage.product = step;
    stage.chunk = shape.chunk;
    stage.buffers = shape.buffers;

    *plan = simple_plan(planner, "tensor");
    plan->axes[X] = (struct axis_plan){TENSOR_SIDE, shape.columns, 2};
    plan->axes[Y] = (struct axis_plan){TENSOR_SIDE, shape.rows, 1};
    plan->axes[Z].threads = 1;
    VEC_PUSH(form->arena, plan->stages, stage);
    const struct stage sized = sized_stage(plan, &stage, stage.chunk, stage.buffers);
    const int64_t allowed = planner->options->shared_bytes;
    return stage_bytes(&sized) + reduction_bytes(form, plan_threads(plan)) <=
           (allowed < 0 ? TENSOR_SHARED_BYTES : allowed);
}
