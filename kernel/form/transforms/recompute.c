/* Recomputing: a private row that one loop fills and the next reads is replaced by what fills it.
 *
 *     for k  t[k] = a[j][k] + b[j][k];
 *     for k  c[j][k] = t[k - 1] + t[k + 1];     for k  c[j][k] = (a[j][k - 1] + b[j][k - 1]) + ...
 *
 * On a CPU the row saves additions; on a GPU it ties a whole plane to one thread. It is sound when
 * each read is of an element that the filling loop has just set, from unwritten memory. */
#include "ir/build.h"
#include "ir/rewrite.h"
#include "ir/walk.h"
#include "kernel/form/transforms/transforms.h"

/* Each read repeats the work of the fill. */
enum { MOST_READS = 6 };

struct row {
    struct form *form;
    const struct ir_stmt *loop, *fill; /* The one assignment to the row, in that loop's body. */
    struct ir_var *var;
    const struct ir_expr *value; /* With locals seen through. */
    struct poly stride, start;   /* Of the subscript, along the loop. */
    const struct ir_stmt *reader;
    struct table values; /* From each read to what stands in for it. */
    int reads;
};

static bool counts_by_one(const struct ir_stmt *stmt)
{
    return stmt->kind == IR_FOR && counts_up(stmt) && ir_is_int(stmt->step, 1);
}

/* ---- The loop that fills it */

/* Whether the value could differ after the loop, or could not be named there. */
static bool may_differ_after_loop(const struct ir_expr *expr, void *context)
{
    const struct row *row = context;
    if (expr->kind != IR_VAR)
        return false;
    VEC_EACH (target, expr->var->targets) /* The list of accesses has none to locals. */
        if ((*target)->storage == IR_LOCAL)
            return true;
    return !is_stable(row->form->accesses, expr) || ir_declares(&row->loop->body, expr->var);
}

static bool reads_written_memory(const struct row *row)
{
    const struct accesses *accesses = row->form->accesses;
    VEC_EACH (access, accesses->list)
        if (block_holds(&row->loop->body, access) && array_is_written(accesses, access->array))
            return true;
    return false;
}

static bool find_fill(struct row *row)
{
    const struct accesses *accesses = row->form->accesses;
    const struct ir_expr *target = row->fill->target;
    if (row->fill->kind != IR_ASSIGN || target->kind != IR_INDEX || !ir_is_number(target->type) ||
        target->operands[0]->kind != IR_VAR || target->operands[0]->type->kind != IR_ARRAY)
        return false;
    row->var = target->operands[0]->var;
    row->value = see_through(accesses, row->fill->value);
    bool may_wrap = false;
    return ir_declares(row->form->grid.body, row->var) && !ir_exits(&row->loop->body) &&
           !ir_has_stmt(&row->loop->body, IR_LABEL) &&
           !ir_any_expr(row->value, may_differ_after_loop, row) && !reads_written_memory(row) &&
           poly_split(accesses->arena, poly_of(accesses, target->operands[1], &may_wrap),
                      row->loop->var, &row->stride, &row->start) &&
           is_stable(accesses, target->operands[1]) && !may_wrap;
}

/* ---- Its reads */

/* Whether a + shift - b is a constant, and not negative. */
static bool is_at_least(const struct row *row, const struct ir_expr *a, int64_t shift,
                        const struct ir_expr *b)
{
    const struct accesses *accesses = row->form->accesses;
    bool may_wrap = false;
    int64_t margin;
    return is_stable(accesses, a) && is_stable(accesses, b) &&
           poly_is_constant(poly_sub(accesses->arena, poly_of(accesses, a, &may_wrap),
                                     poly_of(accesses, b, &may_wrap)),
                            &margin) &&
           !may_wrap && margin + shift >= 0;
}

/* How many iterations after the reader's own the element was set. False if it may not have been. */
static bool find_shift(const struct row *row, const struct ir_expr *subscript, int64_t *shift)
{
    const struct accesses *accesses = row->form->accesses;
    const struct ir_stmt *loop = row->loop, *reader = row->reader;
    struct poly stride, start;
    int64_t step, distance;
    bool may_wrap = false;
    if (!is_stable(accesses, subscript) ||
        !poly_split(accesses->arena, poly_of(accesses, subscript, &may_wrap), reader->var, &stride,
                    &start) ||
        may_wrap || !poly_equal(stride, row->stride) || !poly_is_constant(stride, &step) ||
        step <= 0 || !poly_is_constant(poly_sub(accesses->arena, start, row->start), &distance) ||
        distance % step != 0)
        return false;
    *shift = distance / step;
    if (reader == loop)
        return *shift == 0;
    const int64_t slack = (loop->compare == IR_LE) - (reader->compare == IR_LE);
    return is_at_least(row, reader->value, *shift, loop->value) &&
           is_at_least(row, loop->limit, slack - *shift, reader->limit);
}

static bool note_read(const struct ir_expr *expr, void *context)
{
    struct row *row = context;
    struct arena *arena = row->form->arena;
    int64_t shift;
    if (expr->kind != IR_INDEX || expr->operands[0]->kind != IR_VAR ||
        expr->operands[0]->var != row->var || !find_shift(row, expr->operands[1], &shift))
        return false;
    const struct ir_expr *index =
        ir_cast(arena, row->loop->var->type, ir_use(arena, row->reader->var));
    table_put(arena, &row->values, expr,
              ir_substitute(arena, row->value, row->loop->var,
                            ir_binary_int(arena, IR_ADD, index, shift)));
    row->reads++;
    return false;
}

/* Those later in the filling loop, and in the counted loops that follow it in its block. */
static void find_reads(struct row *row, const ir_block *after_fill, const ir_block *after_loop)
{
    row->reader = row->loop;
    ir_any_expr_in(after_fill, note_read, row);
    VEC_EACH (stmt, *after_loop) {
        row->reader = *stmt;
        if (counts_by_one(*stmt))
            ir_any_expr_in(&(*stmt)->body, note_read, row);
    }
}

/* ---- Replacing them */

struct mention_count {
    const struct ir_var *var;
    int count;
};

static bool count_mention(const struct ir_expr *expr, void *context)
{
    struct mention_count *mentions = context;
    mentions->count += ir_is_var(expr, mentions->var);
    return false;
}

static bool assigns_row(struct ir_stmt *stmt, void *context)
{
    const struct row *row = context;
    return stmt != row->fill && stmt->target && ir_place_var(stmt->target) == row->var;
}

static bool has_only_those_uses(struct row *row)
{
    const ir_block *body = row->form->grid.body;
    struct mention_count mentions = {.var = row->var};
    ir_any_expr_in(body, count_mention, &mentions);
    return row->reads <= MOST_READS && mentions.count == row->reads + 1 &&
           !ir_takes_address(body, row->var) && !ir_any_stmt(body, assigns_row, row) &&
           !ir_has_stmt(body, IR_LABEL) && !ir_has_stmt(body, IR_CASE);
}

static const struct ir_expr *replace_read(struct ir_rewrite *rewrite, const struct ir_expr *expr)
{
    return table_get(&((const struct row *)rewrite->context)->values, expr);
}

static bool drop_fill(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out)
{
    (void)out;
    const struct row *row = rewrite->context;
    bool is_idle = stmt == row->loop;
    VEC_EACH (inner, stmt->body)
        is_idle &= *inner == row->fill || (*inner)->kind == IR_DECLARE;
    return is_idle || stmt == row->fill || (stmt->kind == IR_DECLARE && stmt->var == row->var);
}

static bool recompute_one_in(struct form *form, const ir_block *block)
{
    for (int at = 0; at < block->count; at++) {
        const struct ir_stmt *loop = block->items[at];
        const ir_block after_loop = ir_slice(block, at + 1, block->count);
        for (int line = 0; counts_by_one(loop) && line < loop->body.count; line++) {
            struct row row = {form, loop, .fill = loop->body.items[line]};
            const ir_block after_fill = ir_slice(&loop->body, line + 1, loop->body.count);
            if (!find_fill(&row))
                continue;
            find_reads(&row, &after_fill, &after_loop);
            if (!has_only_those_uses(&row))
                continue;
            form_rewrite(form, (struct ir_rewrite){
                                   .expr = replace_read, .stmt = drop_fill, .context = &row});
            form_note(form, "recompute",
                      "the private array '%s' is not kept: each read computes its element",
                      row.var->name);
            return true;
        }
        if (recompute_one_in(form, &loop->body) || recompute_one_in(form, &loop->otherwise))
            return true;
    }
    return false;
}

bool recompute_rows(struct form *form)
{
    bool has_changed = false;
    while (recompute_one_in(form, form->grid.body))
        has_changed = true;
    return has_changed;
}
