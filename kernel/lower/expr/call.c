/* Calls: a function with a body is inlined, one of the library is expanded, and any other is an
 * obstacle. */
#include "ir/intrinsic.h"
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/library/library.h"
#include "kernel/lower/objects/objects.h"

/* Where inlining stops, since a device's compiler would take minutes over more. */
enum { MAX_INLINED_WORK = 60000, MAX_CALL_DEPTH = 64 };

/* C leaves the order of arguments open, but the serial program has one: that of the compiler
 * which built this one. */
#if defined(__x86_64__) && !defined(__clang__)
enum { LAST_ARGUMENT_FIRST = true };
#else
enum { LAST_ARGUMENT_FIRST = false };
#endif

value_ref *lower_arguments(struct lowering *l, struct expr *const *arguments, int count)
{
    value_ref *values = NEW_ARRAY(l->arena, value_ref, count + 1);
    for (int done = 0; done < count; done++) {
        int next = LAST_ARGUMENT_FIRST ? count - 1 - done : done;
        ir_block effects = {0};
        ir_block *outer = emit_into(l, &effects);
        value_ref value = lower_value(l, arguments[next]);
        emit_into(l, outer);
        for (int i = 0; i < count; i++)
            if (values[i] && may_disturb(l, &effects, values[i]))
                values[i] = define(l, "argument", values[i]);
        emit_all(l, &effects);
        values[next] = value;
    }
    return values;
}

/* A function that no system header declares may be the user's own, in another file. */
static bool is_library_function(const struct symbol *function)
{
    return function && !function->body && (function->is_builtin || function->in_system_header);
}

/* Whether a function that has a body can be inlined here. If not, that is an obstacle. */
static bool can_inline(struct lowering *l, const struct symbol *function, const struct expr *call)
{
    int depth = 0;
    bool recurs = function == l->nest->function;
    for (const struct frame *frame = l->frame; frame; frame = frame->caller, depth++)
        recurs |= frame->function == function;
    const char *problem = NULL;
    if (recurs)
        problem = "a recursive call to '%s'";
    else if (function->is_weak)
        problem = "a call to the weak function '%s'";
    else if (function->type->is_variadic ||
             function->parameters.count != call->call.arguments.count)
        problem = "a call to '%s' with a varying number of arguments";
    else if (l->work > MAX_INLINED_WORK || depth > MAX_CALL_DEPTH)
        problem = "too much code to inline, at a call to '%s'";
    if (problem)
        obstacle(l, problem, function->name);
    return !problem;
}

static value_ref lower_unknown_call(struct lowering *l, const struct expr *call)
{
    const expr_list *arguments = &call->call.arguments;
    struct ir_stmt effect = {.kind = IR_EFFECT, .text = IR_UNKNOWN};
    value_ref *values = lower_arguments(l, arguments->items, arguments->count);
    for (int i = 0; i < arguments->count; i++)
        if (values[i])
            VEC_PUSH(l->arena, effect.arguments, values[i]);
    emit(l, effect);
    if (call->type->kind == TYPE_VOID)
        return NULL;
    return define(l, "result", unknown(l, lower_type(l, call->type), NULL, NULL));
}

value_ref lower_call(struct lowering *l, const struct expr *call, bool wants_value)
{
    const struct symbol *function = expr_called_function(call);
    struct loc around = l->loc;
    l->loc = call->loc;
    struct library_call library = {.name = function ? function->name : NULL,
                                   .type = call->type,
                                   .count = call->call.arguments.count,
                                   .arguments = call->call.arguments.items,
                                   .wants_value = wants_value};
    value_ref result;
    if (function && function->body && can_inline(l, function, call)) {
        result = inline_call(l, function, call);
    } else if (is_library_function(function) && lower_library_call(l, &library)) {
        result = library.result;
        if (call->type->kind != TYPE_VOID && wants_value)
            result = cast(l, lower_type(l, call->type), result ? result : constant(l, &ir_i32, 0));
    } else {
        if (is_library_function(function))
            obstacle(l, "a call to '%s'", function->name);
        else if (function)
            obstacle(l, "a call to '%s' (its body is not in this file)", function->name);
        else
            obstacle(l, "a call through a function pointer");
        result = lower_unknown_call(l, call);
    }
    l->loc = around;
    return result;
}
