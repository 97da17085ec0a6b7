/* Inlining. A parameter that the function never changes is replaced by its argument where nothing
 * in the function can change that either, so `*p` after `f(&x)` is plain `x`. */
#include "ir/rewrite.h"
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"
#include "kernel/lower/stmt/stmt.h"

/* Nested calls would otherwise make expressions of any depth. */
enum { MAX_SUBSTITUTED_NODES = 40 };

static void bind_parameter(struct lowering *l, const struct symbol *function,
                           const struct symbol *parameter, value_ref argument)
{
    evaluate_lengths(l, parameter->type, function->definition);
    argument = cast(l, lower_type(l, parameter->type), argument);
    bool is_fixed = never_changes(l, parameter);
    if (is_fixed && is_cheap(argument) && is_unaliased(l, argument)) {
        bind_name(l, parameter, plain_lvalue(parameter->type, argument));
        return;
    }
    struct ir_var *var = new_local(l, parameter);
    emit(l, (struct ir_stmt){.kind = IR_DECLARE, .var = var, .value = argument});
    if (is_fixed)
        table_put(l->arena, &l->definitions, var, argument);
}

void lower_return(struct lowering *l, const struct stmt *stmt)
{
    const struct frame *frame = l->frame;
    if (stmt->expr && frame->result)
        store_expr(l, plain_lvalue(frame->function->type->base, frame->result), stmt->expr);
    else if (stmt->expr)
        lower_effects(l, stmt->expr);
    emit(l, (struct ir_stmt){.kind = IR_GOTO, .var = frame->end});
}

struct mention_count {
    const struct ir_var *var;
    int count;
};

static bool is_second_mention(value_ref expr, void *context)
{
    struct mention_count *mentions = context;
    return ir_is_var(expr, mentions->var) && ++mentions->count > 1;
}

/* Where a function only computes `result`, its parameters give way to their arguments, unless that
 * would repeat work. Nothing is stored in between, so the arguments keep their values. */
static value_ref substitute_arguments(struct lowering *l, const ir_block *parameters,
                                      value_ref result)
{
    ir_block kept = {0};
    VEC_EACH (each, *parameters) {
        struct ir_stmt *stmt = *each;
        struct mention_count mentions = {stmt->var, 0};
        if (stmt->kind == IR_DECLARE && stmt->value && table_get(&l->definitions, stmt->var) &&
            !ir_has_more_nodes(stmt->value, MAX_SUBSTITUTED_NODES) &&
            !ir_block_mentions(parameters, stmt->var) &&
            (is_cheap(stmt->value) || !ir_any_expr(result, is_second_mention, &mentions)))
            result = ir_substitute(l->arena, result, stmt->var, stmt->value);
        else
            VEC_PUSH(l->arena, kept, stmt);
    }
    emit_all(l, &kept);
    return result;
}

/* The value of a body whose one `return` is its last statement, which is then dropped; or null. */
static value_ref take_final_value(ir_block *body, const struct frame *frame)
{
    if (body->count < 2 || !frame->result)
        return NULL;
    ir_block before = *body;
    before.count -= 2;
    const struct ir_stmt *last = body->items[before.count];
    if (last->kind != IR_ASSIGN || last->target != frame->result || jumps_to(&before, frame->end))
        return NULL;
    *body = before;
    return last->value;
}

value_ref inline_call(struct lowering *l, const struct symbol *function, const struct expr *call)
{
    value_ref *arguments =
        lower_arguments(l, call->call.arguments.items, call->call.arguments.count);
    scan_variables(l, function->body);
    struct frame frame = {
        .caller = l->frame,
        .function = function,
        .end = ir_new_label(l->arena, arena_format(l->arena, "%s_done", function->name))};
    struct ir_var *result = NULL;
    if (call->type->kind != TYPE_VOID) {
        result = ir_new_var(l->arena, IR_LOCAL, arena_format(l->arena, "%s_result", function->name),
                            lower_type(l, call->type));
        frame.result = ir_use(l->arena, result);
    }

    ir_block parameters = {0}, body = {0};
    struct loc loc = l->loc;
    l->frame = &frame;
    ir_block *outer = emit_into(l, &parameters);
    for (int i = 0; i < function->parameters.count; i++)
        bind_parameter(l, function, function->parameters.items[i], arguments[i]);
    emit_into(l, outer);
    lower_into(l, function->body, &body);
    l->frame = frame.caller;
    l->loc = loc;

    value_ref value = take_final_value(&body, &frame);
    if (value && body.count == 0 && !has_outward_effects(&parameters))
        return substitute_arguments(l, &parameters, value);
    emit_all(l, &parameters);
    if (value) {
        /* The whole call happens before or after any other, its last reads too. */
        emit_all(l, &body);
        bool is_own = value->kind == IR_VAR && ir_declares(&body, value->var);
        return is_own || is_unaliased(l, value) ? value : define(l, frame.result->var->name, value);
    }
    if (result)
        emit(l, (struct ir_stmt){.kind = IR_DECLARE, .var = result});
    emit_with_end(l, &body, frame.end);
    return frame.result;
}
