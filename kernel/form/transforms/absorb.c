/* Stores that stand beside an iteration's one inner loop become further passes of that loop, which
 * may then join the grid.
 *
 *     c[i][i] = 1;                          for (j = i; j < n; j++)
 *     for (j = i + 1; j < n; j++) ...           if (j < i + 1) c[i][i] = 1; else ...
 *
 * The stores keep their order. Declarations before the loop go first, which sinking makes sound: it
 * lets them read nothing that any pass writes. */
#include "analysis/range.h"
#include "ir/build.h"
#include "kernel/form/transforms/transforms.h"

struct parts {
    ir_block declarations, before, after;
    const struct ir_stmt *loop;
};

static bool split_body(const struct form *form, struct parts *parts)
{
    VEC_EACH (each, *form->grid.body) {
        struct ir_stmt *stmt = *each;
        if (stmt->kind == IR_FOR && !parts->loop)
            parts->loop = stmt;
        else if (stmt->kind == IR_DECLARE && !parts->loop)
            VEC_PUSH(form->arena, parts->declarations, stmt);
        else if (stmt->kind == IR_ASSIGN && ir_place_pointer(stmt->target))
            VEC_PUSH(form->arena, *(parts->loop ? &parts->after : &parts->before), stmt);
        else
            return false;
    }
    const struct ir_stmt *loop = parts->loop;
    return loop && parts->before.count + parts->after.count > 0 && loop->compare == IR_LT &&
           ir_is_int(loop->step, 1) && loop->var->type->is_signed;
}

bool absorb_stores(struct form *form)
{
    struct arena *arena = form->arena;
    struct parts parts = {0};
    struct range first, limit, length;
    if (!split_body(form, &parts))
        return false;
    const struct ir_stmt *old = parts.loop;
    if (!expr_range(form->accesses, old->value, &first) ||
        !expr_range(form->accesses, old->limit, &limit) ||
        !poly_range(form->accesses,
                    poly_sub(arena, poly_of(form->accesses, old->limit, NULL),
                             poly_of(form->accesses, old->value, NULL)),
                    &length))
        return false;
    /* The added passes must exist even where the loop has none, and their indices must fit. */
    form_assume(form, ir_binary_int(arena, IR_GE, length.low, 0));
    form_assume(form, ir_binary_int(arena, IR_GT, first.low, INT32_MIN));
    form_assume(form, ir_binary_int(arena, IR_LT, limit.high, INT32_MAX));

    ir_block body = parts.declarations;
    struct ir_stmt *loop = ir_add(arena, &body, *old);
    const struct ir_expr *index = ir_use(arena, old->var);
    loop->parallel = false;
    loop->body = (ir_block){0};
    struct ir_stmt *own = ir_if(arena, &loop->body, ir_int(arena, &ir_bool, true));
    own->body = old->body;
    if (parts.before.count) {
        loop->value = ir_binary_int(arena, IR_SUB, old->value, 1);
        ir_if(arena, &loop->body, ir_binary(arena, IR_LT, index, old->value))->body = parts.before;
        own->value = ir_binary(arena, IR_GE, index, old->value);
    }
    if (parts.after.count) {
        loop->limit = ir_binary_int(arena, IR_ADD, old->limit, 1);
        ir_if(arena, &loop->body, ir_binary(arena, IR_GE, index, old->limit))->body = parts.after;
        own->value =
            ir_binary(arena, IR_AND, own->value, ir_binary(arena, IR_LT, index, old->limit));
    }
    form_set_body(form, body);
    form_note(form, "absorb", "the stores beside the loop over '%s' are further passes of it",
              old->var->name);
    return true;
}
