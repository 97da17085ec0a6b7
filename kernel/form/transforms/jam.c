/* Jamming: a serial loop around an inner loop does several of its passes at once, so that what the
 * inner loop reads for all of them is loaded once.
 *
 *     for c { s = 0;  for d  s += f(p[d], q[c][d]);  use(s); }
 *     for each 8 of c { s[..] = 0;  for d  for 8  s[..] += f(p[d], q[..][d]);  for 8  use(s[..]); }
 *
 * Sound when all up to the end of the inner loop changes only the pass's own locals, and reads
 * nothing that a pass changes. It may then run early, or twice: the last group steps back to be
 * whole, and uses only the passes that are new. */
#include "ir/build.h"
#include "ir/rewrite.h"
#include "kernel/form/queries.h"
#include "kernel/form/transforms/transforms.h"

enum { GROUP_PASSES = 8 };

struct jamming {
    const struct form *form;
    const struct ir_stmt *outer, *inner;
    ir_block before, early, after; /* `early` is `before` and the inner loop. */
    ir_var_list locals, arrays;
    const struct ir_expr *start; /* The group's first index. */
};

static bool reads_changed_local(const struct ir_expr *expr, void *context)
{
    const struct jamming *jamming = context;
    const ir_block *pass = &jamming->outer->body;
    return expr->kind == IR_VAR && !ir_declares(pass, expr->var) && ir_may_change(pass, expr->var);
}

static bool cannot_run_early(struct ir_stmt *stmt, void *context)
{
    const struct jamming *jamming = context;
    return stmt->kind == IR_ATOMIC || stmt->kind == IR_EFFECT || stmt->kind == IR_LABEL ||
           (stmt->target && !ir_declares(&jamming->early, ir_place_var(stmt->target))) ||
           ir_any_own_expr(stmt, reads_changed_local, context);
}

static bool shares_unwritten_reads(const struct jamming *jamming)
{
    const struct form *form = jamming->form;
    bool shares_a_read = false;
    VEC_EACH (access, form->accesses->list) {
        if (!block_holds(&jamming->early, access))
            continue;
        if (array_is_written(form->accesses, access->array))
            return false;
        shares_a_read |= poly_mentions(access->offset, jamming->inner->var) &&
                         !poly_mentions(access->offset, jamming->outer->var) &&
                         poly_mentions(access->offset, form->grid.levels.items[0].loop->var);
    }
    return shares_a_read;
}

/* Splits the body of the outer loop at its first inner loop. False if it cannot be jammed. */
static bool find_parts(struct jamming *jamming)
{
    const struct form *form = jamming->form;
    const struct ir_stmt *outer = jamming->outer;
    const ir_block *pass = &outer->body;
    int at = 0;
    while (at < pass->count && pass->items[at]->kind != IR_FOR)
        at++;
    if (outer->kind != IR_FOR || at == pass->count || !ir_is_int(outer->step, 1) ||
        !counts_up(outer) || !is_invariant(trip_count(form->accesses, outer)))
        return false;
    jamming->inner = pass->items[at];
    jamming->before = ir_slice(pass, 0, at);
    jamming->early = ir_slice(pass, 0, at + 1);
    jamming->after = ir_slice(pass, at + 1, pass->count);
    VEC_EACH (stmt, jamming->before)
        if ((*stmt)->kind == IR_DECLARE && !table_get(&form->accesses->definitions, (*stmt)->var) &&
            !ir_is_number((*stmt)->var->type))
            return false;
    return is_invariant(trip_count(form->accesses, jamming->inner)) &&
           !has_short_loops(form, &jamming->early) &&
           has_short_loops(form, &jamming->inner->body) &&
           !(ir_exits(pass) & ~(unsigned)IR_CONTINUES) && !ir_exits(&jamming->early) &&
           !(ir_exits(&jamming->inner->body) & IR_BREAKS) &&
           !ir_any_expr_in(pass, ir_takes_local_address, NULL) &&
           !ir_any_stmt(&jamming->early, cannot_run_early, jamming) &&
           shares_unwritten_reads(jamming);
}

/* The locals that cross from part to part are arrays, or follow from the index. */
static bool declare_once(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out)
{
    const struct ir_expr *kept =
        stmt->kind == IR_DECLARE ? table_get(&rewrite->replacements, stmt->var) : NULL;
    const struct jamming *jamming = rewrite->context;
    if (kept && stmt->value && !table_get(&jamming->form->accesses->definitions, stmt->var))
        ir_assign(rewrite->arena, out, kept, ir_rewrite_expr(rewrite, stmt->value));
    return kept;
}

/* The statements, for each pass of the group from number `first` on. */
static void for_group(struct jamming *jamming, ir_block *out, const ir_block *statements,
                      const struct ir_expr *first)
{
    struct arena *arena = jamming->form->arena;
    const struct ir_type *type = jamming->start->type;
    struct ir_stmt *each =
        ir_for(arena, out, arena_format(arena, "%s_member", jamming->outer->var->name),
               ir_int(arena, type, 0), ir_int(arena, type, GROUP_PASSES), ir_int(arena, type, 1));
    const struct ir_expr *member = ir_use(arena, each->var);
    struct ir_rewrite rewrite = {
        .arena = arena, .stmt = declare_once, .keeps_vars = true, .context = jamming};
    each->unroll = IR_UNROLL_FULLY;
    ir_replace(&rewrite, jamming->outer->var, ir_binary(arena, IR_ADD, jamming->start, member));
    for (int at = 0; at < jamming->locals.count; at++)
        ir_replace(&rewrite, jamming->locals.items[at],
                   ir_index(arena, ir_use(arena, jamming->arrays.items[at]), member));
    VEC_EACH (stmt, jamming->before) {
        const struct ir_expr *definition =
            (*stmt)->kind == IR_DECLARE
                ? table_get(&jamming->form->accesses->definitions, (*stmt)->var)
                : NULL;
        if (definition)
            ir_replace(&rewrite, (*stmt)->var, ir_rewrite_expr(&rewrite, definition));
    }
    ir_rewrite_block(&rewrite, statements,
                     first
                         ? &ir_if(arena, &each->body, ir_binary(arena, IR_GE, member, first))->body
                         : &each->body);
}

static void jam(struct jamming *jamming, ir_block *out)
{
    const struct form *form = jamming->form;
    struct arena *arena = form->arena;
    const struct ir_stmt *outer = jamming->outer;
    const struct ir_type *type = outer->var->type;
    const struct ir_expr *count = trip_count(form->accesses, outer), *one = ir_int(arena, type, 1);
    struct ir_stmt *groups =
        ir_for(arena, out, arena_format(arena, "%s_done", outer->var->name),
               ir_int(arena, &ir_i64, 0), count, ir_int(arena, &ir_i64, GROUP_PASSES));
    const struct ir_expr *done = ir_use(arena, groups->var),
                         *at = ir_binary(arena, IR_MIN, done,
                                         ir_binary_int(arena, IR_SUB, count, GROUP_PASSES));
    const struct ir_expr *start = ir_binary(arena, IR_ADD, outer->value, ir_cast(arena, type, at));
    /* A loop of one pass, so that subscripts stay linear in an index. */
    struct ir_stmt *group =
        ir_for(arena, &groups->body, arena_format(arena, "%s_start", outer->var->name), start,
               ir_binary(arena, IR_ADD, start, one), one);
    jamming->start = ir_use(arena, group->var);
    VEC_EACH (stmt, jamming->before) {
        struct ir_var *var = (*stmt)->var;
        if ((*stmt)->kind != IR_DECLARE || table_get(&form->accesses->definitions, var))
            continue;
        VEC_PUSH(arena, jamming->locals, var);
        VEC_PUSH(
            arena, jamming->arrays,
            ir_declare(arena, &group->body, var->name, ir_array_of(arena, var->type, GROUP_PASSES))
                ->var);
    }
    for_group(jamming, &group->body, &jamming->before, NULL);
    struct ir_stmt *inner = ir_add(arena, &group->body, *jamming->inner);
    inner->value = see_through(form->accesses, inner->value);
    inner->limit = see_through(form->accesses, inner->limit);
    inner->step = see_through(form->accesses, inner->step);
    inner->body = (ir_block){0};
    for_group(jamming, &inner->body, &jamming->inner->body, NULL);
    for_group(jamming, &group->body, &jamming->after,
              ir_cast(arena, type, ir_binary(arena, IR_SUB, done, at)));
}

bool jam_serial_loop(struct form *form)
{
    const ir_block *old = form->grid.body;
    for (int at = 0; at < old->count && form->grid.levels.count == 1; at++) {
        struct jamming jamming = {.form = form, .outer = old->items[at]};
        if (!find_parts(&jamming))
            continue;
        ir_block body = ir_slice(old, 0, at);
        const ir_block rest = ir_slice(old, at + 1, old->count);
        jam(&jamming, &body);
        ir_append(form->arena, &body, &rest);
        form_assume(form, ir_binary_int(form->arena, IR_GE,
                                        trip_count(form->accesses, jamming.outer), GROUP_PASSES));
        form_set_body(form, body);
        form_note(form, "jam", "the loop over '%s' does %d passes at once, which share their loads",
                  jamming.outer->var->name, GROUP_PASSES);
        return true;
    }
    return false;
}
