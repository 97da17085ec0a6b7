/* Atomic statements, each as one IR_ATOMIC. */
#include "ir/update.h"
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"
#include "kernel/lower/stmt/stmt.h"

struct ir_stmt *begin_atomic(struct lowering *l, struct lvalue object)
{
    /* No other iteration can see a local, and none changes a value. */
    if (!ir_is_place(object.place) || ir_place_var(object.place))
        return NULL;
    if (object.form == LVALUE_BYTES)
        obstacle(l, "an atomic access to a bit-field or a misaligned member");
    else if (!ir_is_number(object.place->type))
        obstacle(l, "an atomic access to the type '%s'", type_spelling(l->arena, object.type, ""));
    struct ir_var *old = ir_new_var(l->arena, IR_LOCAL, "old", lower_type(l, object.type));
    return emit(l, (struct ir_stmt){.kind = IR_ATOMIC, .var = old, .target = object.place});
}

static void set_new_value(struct lowering *l, struct ir_stmt *step, const struct expr *expr)
{
    ir_block working = {0};
    ir_block *outer = emit_into(l, &working);
    value_ref value = lower_value(l, expr);
    emit_into(l, outer);
    if (!fold_definitions(l, &working, &value)) {
        obstacle(l, "an atomic statement of this form");
        value = unknown(l, value->type, NULL, NULL);
    }
    step->value = ir_as_extreme(l->arena, cast(l, step->target->type, value));
}

static void lower_capture(struct lowering *l, const struct atomic_capture *capture)
{
    ir_block *outer = l->block;
    if (capture->condition)
        open_if(l, lower_condition(l, capture->condition));
    store_expr(l, lower_lvalue(l, capture->target), capture->value);
    emit_into(l, outer);
}

static void lower_step(struct lowering *l, const struct atomic *atomic, struct lvalue target)
{
    struct ir_stmt *step = begin_atomic(l, target);
    value_ref old = step ? ir_use(l->arena, step->var) : load(l, target);
    if (!step && atomic->captures.count > 0)
        old = define(l, "old", old);
    bind_name(l, atomic->old, plain_lvalue(atomic->old->type, old));
    if (atomic->value && step)
        set_new_value(l, step, atomic->value);
    else if (atomic->value)
        store_expr(l, target, atomic->value);
}

void lower_atomic(struct lowering *l, const struct directive *directive)
{
    struct atomic atomic;
    if (!read_atomic(l->arena, directive, &atomic)) {
        obstacle(l, "an atomic statement of this form");
        return;
    }
    VEC_EACH (input, atomic.inputs)
        bind_name(
            l, input->variable,
            plain_lvalue(input->variable->type, freeze(l, "operand", lower_value(l, input->expr))));
    struct lvalue target = lower_lvalue(l, atomic.target);
    if (!lower_complex_step(l, &atomic, target))
        lower_step(l, &atomic, target);
    VEC_EACH (capture, atomic.captures)
        lower_capture(l, capture);
}
