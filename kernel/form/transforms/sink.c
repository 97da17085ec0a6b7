/* Sinking: the inner loops that spread an iteration's writes become one more level of the grid.
 *
 *     for i { for j  c[i][j] *= b;             for i  for j {
 *             for k  for j  c[i][j] += ..; }       c[i][j] *= b;  for k  c[i][j] += ..; }
 *
 * That fuses and interchanges at once. It is sound when the sunk loops have one range, hold all
 * that changes anything, and keep different values of the index apart in every written array
 * (sink_apart.c): what one value does then keeps its order, and different values never meet. */
#include "ir/build.h"
#include "ir/rewrite.h"
#include "ir/walk.h"
#include "kernel/form/queries.h"
#include "kernel/form/transforms/sinking.h"
#include "kernel/form/transforms/transforms.h"

/* A loop this short is better unrolled in one thread. */
enum { MIN_SUNK_TRIPS = 9 };

static bool is_sunk_stmt(struct ir_stmt *stmt, void *sinking)
{
    return is_sunk(sinking, stmt);
}

/* Takes for each write the outermost inner loop that is parallel or moves it. False unless those
 * loops can be one level of the grid. */
static bool choose_loops(struct sinking *sinking)
{
    const struct form *form = sinking->form;
    VEC_EACH (access, form->accesses->list) {
        for (int at = form->grid.levels.count; access->writes && at < access->loops.count; at++) {
            const struct ir_stmt *loop = access->loops.items[at];
            if (!loop->parallel && !poly_mentions(access->offset, loop->var) &&
                !ir_mentions(access->row, loop->var))
                continue;
            if (!is_sunk(sinking, loop))
                VEC_PUSH(form->arena, sinking->loops, loop);
            break;
        }
    }
    if (!sinking->loops.count)
        return false;
    const struct ir_stmt *model = sinking->loops.items[0];
    /* Loops that follow each other can share one index, but not a loop and one inside it. */
    VEC_EACH (loop, sinking->loops)
        if (!same_range(form, model, *loop) || ir_exits(&(*loop)->body) & ~(unsigned)IR_CONTINUES ||
            ir_any_stmt(&(*loop)->body, is_sunk_stmt, sinking))
            return false;
    struct grid_level level;
    const int64_t trips = constant_trips(form, model);
    sinking->index = model->var;
    return (trips < 0 || trips >= MIN_SUNK_TRIPS) &&
           follows_grid(form, trip_count(form->accesses, model)) &&
           find_level(form->accesses, model, &level);
}

/* Whether no pass of a sunk loop reads what the variable held before that pass. */
static bool is_private_to_loops(const struct sinking *sinking, const struct ir_var *var)
{
    VEC_EACH (loop, sinking->loops)
        if (!sets_before_use(&(*loop)->body, var) && !sets_fields_before_use(&(*loop)->body, var))
            return false;
    return true;
}

/* Whether all that stands outside the sunk loops may be repeated for each index value. */
static bool may_repeat(const struct sinking *sinking, const ir_block *block)
{
    const struct accesses *accesses = sinking->form->accesses;
    VEC_EACH (each, *block) {
        const struct ir_stmt *stmt = *each;
        if (is_sunk(sinking, stmt))
            continue;
        if (reads_changing_local(sinking->form, stmt))
            return false;
        if (stmt->kind == IR_DECLARE) {
            if (!is_stable(accesses, ir_use(accesses->arena, stmt->var)) &&
                !is_private_to_loops(sinking, stmt->var))
                return false;
        } else if ((stmt->kind != IR_FOR && stmt->kind != IR_IF && stmt->kind != IR_BLOCK) ||
                   !may_repeat(sinking, &stmt->body) || !may_repeat(sinking, &stmt->otherwise)) {
            return false;
        }
    }
    return true;
}

static bool replace_by_body(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out)
{
    const struct sinking *sinking = rewrite->context;
    if (!is_sunk(sinking, stmt))
        return false;
    const ir_block body = without_continues(rewrite->arena, &stmt->body);
    ir_replace(rewrite, stmt->var, ir_use(rewrite->arena, sinking->index));
    ir_rewrite_block(rewrite, &body, out);
    return true;
}

bool sink_inner_loop(struct form *form)
{
    struct arena *arena = form->arena;
    struct sinking sinking = {.form = form};
    if (form->latest.count || !choose_loops(&sinking) || !may_repeat(&sinking, form->grid.body))
        return false;

    struct ir_stmt level = *sinking.loops.items[0];
    level.value = see_through(form->accesses, level.value);
    level.limit = see_through(form->accesses, level.limit);
    level.step = see_through(form->accesses, level.step);
    level.parallel = true;
    level.body = (ir_block){0};
    struct ir_rewrite rewrite = {
        .arena = arena, .stmt = replace_by_body, .keeps_vars = true, .context = &sinking};
    ir_rewrite_block(&rewrite, form->grid.body, &level.body);
    ir_block body = {0};
    ir_add(arena, &body, level);
    struct form sunk = *form;
    form_set_body(&sunk, body);
    VEC_EACH (array, form->loop->arrays) {
        if (array_is_written(form->accesses, *array))
            form_assume(&sunk, when_indices_stay_apart(&sinking, &sunk, *array));
        if (ir_is_int(sunk.assumes, false))
            return false;
    }
    *form = sunk;
    form_note(form, "sink", "the inner loop over '%s' is parallel too, and joins the grid",
              level.var->name);
    return true;
}
