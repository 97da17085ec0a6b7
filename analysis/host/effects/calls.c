/* Calls in a stretch. A body that is here is interpreted with the caller's values, the C library is
 * known by its table, and any other call is only listed. */
#include "analysis/host/effects/stretch.h"

/* Past these, a callee is run once for all its calls, so the work stays linear. */
enum { MOST_STEPS = 20000, DEEPEST_CALL = 12 };

/* Null if the call does not match the definition, which an old-style one need not. */
static const struct value *passed_value(const struct expr *call, const struct value *arguments,
                                        const struct symbol *function, int index)
{
    const expr_list *given = &call->call.arguments;
    bool matches = index < given->count &&
                   given->items[index]->type->kind == function->parameters.items[index]->type->kind;
    return matches ? &arguments[index] : NULL;
}

void execute_function(struct stretch *stretch, const struct host_function *function)
{
    VEC_EACH (length, function->lengths)
        evaluate(stretch, *length);
    execute(stretch, function->symbol->body);
}

static struct value run_call_of(struct stretch *stretch, const struct host_function *function,
                                const struct expr *call, const struct value *arguments)
{
    const struct symbol *symbol = function->symbol;
    struct frame frame = {.caller = stretch->frame, .function = function};
    stretch->frame = &frame;
    for (int i = 0; i < symbol->parameters.count; i++) {
        const struct symbol *parameter = symbol->parameters.items[i];
        const struct value *passed = passed_value(call, arguments, symbol, i);
        /* A struct with no known original is simply a local. */
        if (!type_is_record(parameter->type) || (passed && passed->has_bases))
            initialise_variable(stretch, parameter, passed ? *passed : unknown_value);
    }
    execute_function(stretch, function);
    stretch->frame = frame.caller;
    return frame.result;
}

/* Runs the body once in each pass, with parameters that stand for all that any call passes. */
static void run_any_call_of(struct stretch *stretch, const struct host_function *function,
                            const struct expr *call, const struct value *arguments)
{
    const struct symbol *symbol = function->symbol;
    for (int i = 0; i < symbol->parameters.count; i++) {
        const struct value *passed = passed_value(call, arguments, symbol, i);
        if (type_is_scalar(symbol->parameters.items[i]->type))
            assign_variable(stretch, symbol->parameters.items[i], passed ? *passed : unknown_value);
    }
    if (table_get(&stretch->any_call, function))
        return;
    table_put(stretch->arena, &stretch->any_call, function, function);
    const char *condition = stretch->condition;
    struct frame frame = {.caller = stretch->frame, .function = function};
    stretch->frame = &frame;
    stretch->condition = NULL;
    execute_function(stretch, function);
    stretch->condition = condition;
    stretch->frame = frame.caller;
}

static struct value call_defined(struct stretch *stretch, const struct host_function *function,
                                 const struct expr *call, const struct value *arguments)
{
    int depth = 0;
    bool is_recursive = false;
    for (const struct frame *frame = stretch->frame; frame; frame = frame->caller, depth++)
        is_recursive |= frame->function == function;
    if (!is_recursive && depth < DEEPEST_CALL && stretch->steps < MOST_STEPS)
        return run_call_of(stretch, function, call, arguments);
    run_any_call_of(stretch, function, call, arguments);
    return unknown_value;
}

/* What the pointer was said to point to before it became a `void *`. A count of bytes may run on
 * from one member over the next, as in `memset(&p->first, 0, bytes)`. */
static unsigned argument_holds(const struct expr *argument, bool is_sized)
{
    while (argument->kind == EXPR_CAST && argument->cast.kind == CAST_CONVERT &&
           argument->cast.operand->type->kind == TYPE_POINTER)
        argument = argument->cast.operand;
    if (argument->type->kind != TYPE_POINTER)
        return HOLDS_ANYTHING;
    if (!is_sized || argument->kind != EXPR_ADDRESS)
        return type_holds(argument->type->base);
    const struct expr *whole = argument->operand;
    while (expr_enclosing_object(whole))
        whole = expr_enclosing_object(whole);
    return type_holds(whole->type);
}

static struct value call_library(struct stretch *stretch, const struct library_function *library,
                                 const struct expr *call, const struct value *arguments,
                                 bool is_sure_to_run)
{
    int count = call->call.arguments.count;
    struct affine bytes = affine_of(amount_of(1));
    for (int i = 0; i < count; i++)
        if (argument_role(library, call, i) == ROLE_SIZE)
            bytes = affine_multiply(stretch->arena, bytes, arguments[i].number);

    for (int i = 0; i < count; i++) {
        const struct expr *argument = call->call.arguments.items[i];
        enum argument_role role = argument_role(library, call, i);
        if (role == ROLE_NONE || role == ROLE_SIZE || role == ROLE_PRINTS || role == ROLE_FLUSHES)
            continue;
        enum use use = role == ROLE_READS || role == ROLE_READS_BYTES ? USE_READ
                       : role == ROLE_FILLS_BYTES && is_sure_to_run   ? USE_OVERWRITE
                                                                      : USE_WRITE;
        bool is_sized =
            role == ROLE_READS_BYTES || role == ROLE_WRITES_BYTES || role == ROLE_FILLS_BYTES;
        note_use(stretch, use, &arguments[i], is_sized ? bytes : unknown_number, argument);
        if (use != USE_READ)
            note_store(stretch, &arguments[i], argument_holds(argument, is_sized));
    }

    struct value result = call->type->kind == TYPE_POINTER ? value_off_device() : unknown_value;
    for (int i = 0; library->returns_argument && i < count; i++)
        if (call->call.arguments.items[i]->type->kind == TYPE_POINTER &&
            (i == 0 || argument_role(library, call, i) == ROLE_WRITES))
            value_join(&result, &arguments[i]);
    return result;
}

struct value evaluate_callee(struct stretch *stretch, const struct expr *call,
                             const struct value *arguments, bool is_sure_to_run)
{
    struct callee callee = find_callee(stretch->program, call);
    if (callee.library)
        return call_library(stretch, callee.library, call, arguments, is_sure_to_run);
    if (callee.function)
        return call_defined(stretch, callee.function, call, arguments);
    struct outside_call outside = {.call = call,
                                   .callee = evaluate(stretch, call->call.callee),
                                   .arguments = arguments,
                                   .is_sure = stretch->trips.is_known,
                                   .trips = stretch->most_trips,
                                   .condition = stretch->condition};
    VEC_PUSH(stretch->arena, stretch->effects.calls, outside);
    return unknown_value;
}

struct value evaluate_call(struct stretch *stretch, const struct expr *call)
{
    struct value *arguments = NEW_ARRAY(stretch->arena, struct value, call->call.arguments.count);
    for (int i = 0; i < call->call.arguments.count; i++)
        arguments[i] = evaluate(stretch, call->call.arguments.items[i]);
    return evaluate_callee(stretch, call, arguments, false);
}
