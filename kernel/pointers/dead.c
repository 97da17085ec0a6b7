/* Dead locals: pointers that are never followed go, and so do needless locals of the other steps.
 *
 * A pointer that is only copied would otherwise bring all that it points to onto the device.
 * Expressions are pure, so a local can go with all its assignments if nothing that stays reads it.
 */
#include "ir/walk.h"
#include "kernel/pointers/edit.h"
#include "kernel/pointers/steps.h"

struct liveness {
    struct resolver *resolver;
    struct table dead; /* Every candidate, until a read of it is found. */
    bool changed;
};

static bool note_candidate(struct ir_stmt *stmt, void *context)
{
    struct liveness *liveness = context;
    if (stmt->kind == IR_DECLARE &&
        (ir_holds_pointer(stmt->var->type) || table_get(&liveness->resolver->removable, stmt->var)))
        table_put(liveness->resolver->arena, &liveness->dead, stmt->var, stmt->var);
    return false;
}

static bool is_dead(const struct liveness *liveness, const struct ir_stmt *stmt)
{
    const struct ir_var *var = stmt->kind == IR_DECLARE  ? stmt->var
                               : stmt->kind == IR_ASSIGN ? ir_place_var(stmt->target)
                                                         : NULL;
    return var && table_get(&liveness->dead, var);
}

static bool revive(const struct ir_expr *expr, void *context)
{
    struct liveness *liveness = context;
    if (expr->kind == IR_VAR && table_get(&liveness->dead, expr->var)) {
        table_put(liveness->resolver->arena, &liveness->dead, expr->var, NULL);
        liveness->changed = true;
    }
    return false;
}

static bool revive_what_is_read(struct ir_stmt *stmt, void *context)
{
    return !is_dead(context, stmt) && ir_any_own_expr(stmt, revive, context);
}

static bool drop_if_dead(void *context, struct ir_stmt *stmt, ir_block *out)
{
    (void)out;
    return is_dead(context, stmt);
}

void remove_dead_locals(struct resolver *resolver)
{
    struct liveness liveness = {.resolver = resolver};
    ir_block *nest = &resolver->loop->nest;
    ir_any_stmt(nest, note_candidate, &liveness);
    do {
        liveness.changed = false;
        ir_any_stmt(nest, revive_what_is_read, &liveness);
    } while (liveness.changed);
    struct editor editor = {.arena = resolver->arena, .stmt = drop_if_dead, .context = &liveness};
    edit_block(&editor, nest);
}
