#include "analysis/footprint/formula.h"

#include "analysis/range.h"
#include "ir/build.h"
#include "ir/rewrite.h"
#include "ir/walk.h"
#include "support/integer.h"

/* Past these limits a subscript, or a part of it, is bounded for the whole loop only. */
enum { MOST_STEPS = 400, MOST_DEPTH = 40, MOST_ADJUSTMENTS = 4, MOST_ADJUSTED_NODES = 2000 };

struct writer {
    const struct accesses *accesses;
    const struct grid *grid;
    struct arena *arena;
    formula steps;
    int depth;
    bool follows_grid; /* The current access has used an index of the grid. */
    bool is_linear;    /* Nothing so far says more than a box does. */
};

/* ---- Locals that are adjusted and then used, as in `k = i - 1; if (k < 0) k = 0;` */

static bool reads_memory(const struct ir_expr *expr, void *context)
{
    (void)context;
    return ir_is_place(expr) && ir_place_pointer(expr);
}

/* The local's value after statements that do nothing but set it; or null. */
static const struct ir_expr *adjusted(struct arena *arena, const ir_block *block,
                                      const struct ir_var *var, const struct ir_expr *value)
{
    for (int at = 0; at < block->count && value; at++) {
        const struct ir_stmt *stmt = block->items[at];
        const bool sets = stmt->kind == IR_ASSIGN && ir_is_var(stmt->target, var);
        if ((!sets && stmt->kind != IR_IF) || ir_any_expr(stmt->value, reads_memory, NULL))
            return NULL;
        const struct ir_expr *own = ir_substitute(arena, stmt->value, var, value);
        const struct ir_expr *then = adjusted(arena, &stmt->body, var, value);
        const struct ir_expr *otherwise = adjusted(arena, &stmt->otherwise, var, value);
        value = sets ? own : then && otherwise ? ir_select(arena, own, then, otherwise) : NULL;
        if (ir_has_more_nodes(value, MOST_ADJUSTED_NODES))
            return NULL;
    }
    return value;
}

/* What the local holds wherever it is used, if the block that declares it first makes all its
 * adjustments; or null. */
static const struct ir_expr *settled_value(struct arena *arena, const ir_block *block,
                                           const struct ir_var *var)
{
    const struct ir_expr *value = NULL;
    int adjustments = 0;
    for (int at = 0; at < block->count; at++) {
        const struct ir_stmt *stmt = block->items[at];
        const ir_block alone = ir_slice(block, at, at + 1),
                       rest = ir_slice(block, at, block->count);
        if (stmt->kind == IR_DECLARE && stmt->var == var)
            value = ir_has_stmt(block, IR_LABEL) || ir_has_open_case(block) ? NULL : stmt->value;
        else if (ir_declares(&alone, var))
            return settled_value(
                arena, ir_declares(&stmt->body, var) ? &stmt->body : &stmt->otherwise, var);
        else if (value && ir_block_mentions(&alone, var) && ir_may_change(&rest, var))
            value = ++adjustments > MOST_ADJUSTMENTS ? NULL : adjusted(arena, &alone, var, value);
    }
    return value;
}

/* ---- Writing steps, in postfix order. Each function returns false if it has to give up. */

static bool put(struct writer *writer, const char *operation, const struct ir_expr *value)
{
    if (value)
        value = ir_cast(writer->arena, &ir_i64, value);
    VEC_PUSH(writer->arena, writer->steps, (struct formula_step){operation, value});
    return writer->steps.count <= MOST_STEPS;
}

static bool put_with(struct writer *writer, const char *operation, int64_t value)
{
    return put(writer, operation, ir_int(writer->arena, &ir_i64, value));
}

/* Applies an operation to the last result and a number. */
static bool apply(struct writer *writer, const char *operation, int64_t number)
{
    return put_with(writer, "MC_NUMBER", number) && put(writer, operation, NULL);
}

static bool put_expr(struct writer *writer, const struct ir_expr *expr);

/* Each invariant factor is one number, which the launch computes. */
static bool put_poly(struct writer *writer, struct poly sum)
{
    struct arena *arena = writer->arena;
    struct poly fixed = {0}, factor, varying;
    int terms = 0;
    VEC_EACH (term, sum.terms) {
        split_invariant(arena, term, &factor, &varying);
        if (poly_is_constant(varying, NULL)) {
            fixed = poly_add(arena, fixed, factor);
            continue;
        }
        const struct ir_expr *scale = poly_expr(arena, factor, &ir_i64);
        int factors = !ir_is_int(scale, 1) && put(writer, "MC_NUMBER", scale);
        VEC_EACH (atom, varying.terms.items[0].atoms)
            if (!put_expr(writer, *atom) || (factors++ && !put(writer, "MC_TIMES", NULL)))
                return false;
        if (terms++)
            put(writer, "MC_PLUS", NULL);
    }
    if (terms && !fixed.terms.count)
        return true;
    return put(writer, "MC_NUMBER", poly_expr(arena, fixed, &ir_i64)) &&
           (!terms || put(writer, "MC_PLUS", NULL));
}

static bool put_index(struct writer *writer, const struct ir_stmt *loop)
{
    for (int at = 0; at < writer->grid->levels.count; at++) {
        const struct grid_level *level = &writer->grid->levels.items[at];
        if (level->loop == loop && !level->is_ragged) {
            writer->follows_grid = true;
            return put_with(writer, "MC_INDEX", at);
        }
    }
    return put_expr(writer, counts_up(loop) ? loop->value : loop->limit) &&
           (loop->compare != IR_GT || apply(writer, "MC_PLUS", 1)) &&
           put_expr(writer, counts_up(loop) ? loop->limit : loop->value) &&
           (loop->compare != IR_LT || apply(writer, "MC_PLUS", -1)) &&
           put(writer, "MC_UP_TO", NULL);
}

/* Of an element of an array that the loop does not write. */
static bool put_load(struct writer *writer, const struct ir_expr *place)
{
    const struct accesses *accesses = writer->accesses;
    const struct access *load = NULL;
    struct poly elements;
    VEC_EACH (access, accesses->list)
        if (ir_equal(see_through(accesses, access->place), place))
            load = access;
    if (!load || !load->has_offset || load->row || load->may_wrap || load->size < ir_i32.size ||
        array_is_written(accesses, load->array) ||
        !poly_divide(writer->arena, load->offset, load->size, &elements))
        return false;
    return put_poly(writer, elements) &&
           put_with(writer, load->size == ir_i32.size ? "MC_INT_AT" : "MC_LONG_AT",
                    index_of_array(accesses->loop, load->array));
}

/* `small < large + slack` */
static bool put_less(struct writer *writer, const struct ir_expr *small,
                     const struct ir_expr *large, int slack)
{
    return put_expr(writer, small) && put_expr(writer, large) &&
           (!slack || apply(writer, "MC_PLUS", slack)) && put(writer, "MC_LESS", NULL);
}

static bool negate_truth(struct writer *writer)
{
    return apply(writer, "MC_LESS", 1);
}

static bool put_binary(struct writer *writer, const struct ir_expr *expr)
{
    static const char *const operations[] = {
        [IR_ADD] = "MC_PLUS",  [IR_SUB] = "MC_PLUS",   [IR_MUL] = "MC_TIMES",
        [IR_DIV] = "MC_OVER",  [IR_MIN] = "MC_LEAST",  [IR_MAX] = "MC_GREATEST",
        [IR_AND] = "MC_LEAST", [IR_OR] = "MC_GREATEST"};
    const struct ir_expr *left = expr->operands[0], *right = expr->operands[1];
    switch (expr->op) {
    case IR_LT:
    case IR_LE:
        return put_less(writer, left, right, expr->op == IR_LE);
    case IR_GT:
    case IR_GE:
        return put_less(writer, right, left, expr->op == IR_GE);
    case IR_EQ:
    case IR_NE:
        return put_less(writer, left, right, 1) && put_less(writer, right, left, 1) &&
               put(writer, "MC_LEAST", NULL) && (expr->op == IR_EQ || negate_truth(writer));
    default:
        return operations[expr->op] && put_expr(writer, left) && put_expr(writer, right) &&
               (expr->op != IR_SUB || apply(writer, "MC_TIMES", -1)) &&
               put(writer, operations[expr->op], NULL);
    }
}

static bool put_operation(struct writer *writer, const struct ir_expr *expr)
{
    const struct ir_expr *const *operands = expr->operands;
    switch (expr->kind) {
    case IR_VAR: {
        const struct ir_stmt *loop = table_get(&writer->accesses->indices, expr->var);
        const struct ir_expr *value = table_get(&writer->accesses->loaded, expr->var);
        if (loop)
            return put_index(writer, loop);
        if (!value)
            value = settled_value(writer->arena, &writer->accesses->loop->nest, expr->var);
        return value && put_expr(writer, value);
    }
    case IR_INDEX:
    case IR_MEMBER:
        return put_load(writer, expr);
    case IR_CAST:
        if (expr->type->kind != IR_BOOL)
            return put_expr(writer, operands[0]);
        return operands[0]->type->kind == IR_INTEGER &&
               put_expr(writer, ir_binary_int(writer->arena, IR_NE, operands[0], 0));
    case IR_UNARY:
        return expr->op != IR_BIT_NOT && put_expr(writer, operands[0]) &&
               (expr->op == IR_NOT ? negate_truth(writer) : apply(writer, "MC_TIMES", -1));
    case IR_BINARY:
        return put_binary(writer, expr);
    case IR_SELECT:
        return put_expr(writer, operands[0]) && put_expr(writer, operands[1]) &&
               put_expr(writer, operands[2]) && put(writer, "MC_EITHER", NULL);
    default:
        return false;
    }
}

/* Signed arithmetic does not wrap, but unsigned arithmetic and conversions may. */
static bool check_wrap(struct writer *writer, const struct ir_expr *expr)
{
    const struct ir_type *type = expr->type;
    const bool narrows = expr->kind == IR_CAST && expr->operands[0]->type->size >= type->size;
    if (type->kind == IR_BOOL || (type->is_signed && (!narrows || type->size == ir_i64.size)))
        return true;
    const int bits = 8 * (int)type->size - type->is_signed;
    return put_with(writer, type->is_signed ? "MC_AS_SIGNED" : "MC_AS_UNSIGNED",
                    bits < 63 ? (INT64_C(1) << bits) - 1 : INT64_MAX);
}

static bool is_sum_or_product(const struct ir_expr *expr)
{
    return expr->kind == IR_VAR || expr->kind == IR_CAST ||
           (expr->kind == IR_BINARY &&
            (expr->op == IR_ADD || expr->op == IR_SUB || expr->op == IR_MUL));
}

/* What cannot be spelled out stands for all the values that it takes anywhere in the loop. */
static bool put_expr(struct writer *writer, const struct ir_expr *expr)
{
    expr = see_through(writer->accesses, expr);
    if ((expr->type->kind != IR_INTEGER && expr->type->kind != IR_BOOL) ||
        writer->depth > MOST_DEPTH)
        return false;
    if (is_invariant(expr))
        return put(writer, "MC_NUMBER", expr) &&
               (!ir_same_type(expr->type, &ir_u64) || check_wrap(writer, expr));
    const struct writer before = *writer;
    writer->depth++;
    writer->is_linear &= is_sum_or_product(expr);
    if (put_operation(writer, expr) && check_wrap(writer, expr)) {
        writer->depth--;
        return true;
    }
    if (writer->steps.count > MOST_STEPS)
        return false;
    *writer = before;
    struct range range;
    return expr_range(writer->accesses, expr, &range) && put(writer, "MC_NUMBER", range.low) &&
           put(writer, "MC_NUMBER", range.high) && put(writer, "MC_UP_TO", NULL);
}

formula find_formula(const struct accesses *accesses, const struct grid *grid,
                     const struct ir_array *array)
{
    struct writer writer = {accesses, grid, accesses->arena, .is_linear = true};
    int64_t widest = 0;
    VEC_EACH (access, accesses->list) {
        if (access->array != array)
            continue;
        writer.follows_grid = false;
        if (!access->has_offset || access->row || access->may_wrap ||
            !put_poly(&writer, access->offset) || !writer.follows_grid)
            return (formula){0};
        if (widest)
            put(&writer, "MC_BOTH", NULL);
        widest = max_of(widest, access->size);
    }
    return !writer.is_linear && put_with(&writer, "MC_SIZED", widest) ? writer.steps : (formula){0};
}
