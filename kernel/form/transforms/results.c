/* Private variables that are read after the loop. If every iteration sets one, the last stores it.
 * Otherwise each thread keeps the latest value that it has set, and those are reduced. */
#include "ir/build.h"
#include "ir/rewrite.h"
#include "kernel/form/transforms/transforms.h"

static const struct ir_expr *counter_of(const struct form *form, const struct ir_stmt *loop)
{
    struct arena *arena = form->arena;
    const struct ir_expr *index = ir_cast(arena, &ir_i64, ir_use(arena, loop->var));
    const struct ir_expr *first = ir_cast(arena, &ir_i64, loop->value);
    return ir_binary(arena, IR_DIV, ir_binary(arena, IR_SUB, index, first),
                     signed_step(form->accesses, loop));
}

static const struct ir_expr *iteration_number(const struct form *form)
{
    struct arena *arena = form->arena;
    const struct ir_expr *number = ir_int(arena, &ir_i64, 0);
    VEC_EACH (level, form->grid.levels)
        number = ir_binary(arena, IR_ADD, ir_binary(arena, IR_MUL, number, level->count),
                           counter_of(form, level->loop));
    return number;
}

static const struct ir_expr *is_last_iteration(const struct form *form)
{
    struct arena *arena = form->arena;
    const struct ir_expr *is_last = ir_int(arena, &ir_bool, true);
    VEC_EACH (level, form->grid.levels) {
        const struct ir_expr *last = ir_binary_int(arena, IR_SUB, level->count, 1);
        is_last = ir_binary(arena, IR_AND, is_last,
                            ir_binary(arena, IR_EQ, counter_of(form, level->loop), last));
    }
    return is_last;
}

static void store(struct arena *arena, ir_block *out, const struct ir_expr *target,
                  const struct ir_expr *value)
{
    if (value->type->kind != IR_ARRAY) {
        ir_assign(arena, out, target, ir_cast(arena, target->type, value));
        return;
    }
    struct ir_stmt *each =
        ir_for(arena, out, "element", ir_int(arena, &ir_i32, 0),
               ir_int(arena, &ir_i32, value->type->length), ir_int(arena, &ir_i32, 1));
    const struct ir_expr *element = ir_use(arena, each->var);
    store(arena, &each->body, ir_index(arena, target, element), ir_index(arena, value, element));
}

struct tracking {
    const struct form *form;
    struct ir_var *var;
    struct latest latest;
};

static void keep_if_latest(const struct tracking *tracking, ir_block *out)
{
    struct arena *arena = tracking->form->arena;
    const struct ir_expr *stamp = ir_use(arena, tracking->latest.stamp);
    const struct ir_expr *now = iteration_number(tracking->form);
    struct ir_stmt *later = ir_if(arena, out, ir_binary(arena, IR_GE, now, stamp));
    ir_assign(arena, &later->body, stamp, now);
    ir_assign(arena, &later->body, ir_use(arena, tracking->latest.value),
              ir_cast(arena, tracking->latest.value->type, ir_use(arena, tracking->var)));
}

static bool track_assignment(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out)
{
    const struct tracking *tracking = rewrite->context;
    if (!stmt->target || ir_place_var(stmt->target) != tracking->var)
        return false;
    ir_rewrite_stmt(rewrite, stmt, out);
    keep_if_latest(tracking, out);
    return true;
}

static bool track_latest(struct form *form, const struct ir_result *result, bool set_by_body,
                         ir_block *body)
{
    struct arena *arena = form->arena;
    const struct ir_type *type = ir_stored_type(result->var->type);
    if (!ir_is_number(type) || (!set_by_body && ir_takes_address(body, result->var)))
        return false;
    const char *name = result->var->name;
    struct tracking tracking = {
        form,
        result->var,
        {ir_new_var(arena, IR_LOCAL, arena_format(arena, "%s_set_at", name), &ir_i64),
         ir_new_var(arena, IR_LOCAL, arena_format(arena, "%s_latest", name), type), result->array}};
    VEC_PUSH(arena, form->latest, tracking.latest);
    if (set_by_body) {
        keep_if_latest(&tracking, body);
        return true;
    }
    struct ir_rewrite rewrite = {
        .arena = arena, .stmt = track_assignment, .keeps_vars = true, .context = &tracking};
    const ir_block untracked = *body;
    *body = (ir_block){0};
    ir_rewrite_block(&rewrite, &untracked, body);
    return true;
}

bool store_results(struct form *form)
{
    struct arena *arena = form->arena;
    if (!form->loop->results.count)
        return true;
    const ir_block *old = form->grid.body;
    const bool has_serial_level =
        old->count == 1 && old->items[0]->kind == IR_FOR && old->items[0]->parallel;

    ir_block body = {0};
    VEC_EACH (result, form->loop->results)
        ir_add(arena, &body, (struct ir_stmt){.kind = IR_DECLARE, .var = result->var});
    ir_append(arena, &body, old);
    VEC_EACH (result, form->loop->results) {
        const bool set_by_body = result->always_set && !has_serial_level;
        if (set_by_body && !grid_is_ragged(&form->grid))
            store(arena, &ir_if(arena, &body, is_last_iteration(form))->body,
                  whole_array(arena, result->array, result->var->type), ir_use(arena, result->var));
        else if (!track_latest(form, result, set_by_body, &body))
            return false;
    }
    form_set_body(form, body);
    return true;
}
