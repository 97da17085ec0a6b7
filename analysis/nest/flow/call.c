/* Builds the flow of calls. An iteration's flow holds the bodies of the unit's own functions in
 * place; what the C library's functions touch is known from their names and types. */
#include "analysis/nest/flow/builder.h"

#include "analysis/nest/syntax.h"
#include "support/text.h"

#include <string.h>

/* Past this many events, a function that has been followed once is not followed again. */
enum { EVENT_BUDGET = 200000 };

static bool points_to_const(const struct type *function, int parameter)
{
    if (parameter >= function->parameters.count)
        return true;
    const struct type *type = function->parameters.items[parameter];
    return type->kind == TYPE_POINTER && (type->base->qualifiers & QUALIFIER_CONST);
}

/* Whether it stores one whole number through each pointer that it may write, without reading it. */
static bool stores_scalar_results(const char *name)
{
    return is_one_of(name, "sincos sincosf sincosl frexp frexpf frexpl modf modff modfl remquo "
                           "remquof remquol lgamma_r lgammaf_r strtod strtol strtoul") ||
           strstr(name, "_overflow");
}

/* Whether its first argument is an object that threads share on purpose. */
static bool synchronises(const char *name)
{
    return starts_with(name, "__atomic_") || starts_with(name, "__sync_") ||
           starts_with(name, "pthread_") || starts_with(name, "mtx_");
}

/* A library function touches what its arguments point to, and keeps no pointer. */
static struct estimate trace_library_call(struct builder *builder, const struct expr *call,
                                          const struct estimate *arguments, struct estimate all)
{
    const char *name = library_callee(call);
    const struct type *type = expr_called_function(call)->type;
    int count = call->call.arguments.count;
    bool is_bulk = count == 3 && is_one_of(name, "memset memcpy memmove");
    bool fills_scalars = stores_scalar_results(name), is_atomic = synchronises(name);
    bool fills = is_bulk || fills_scalars || is_one_of(name, "sprintf snprintf strcpy strncpy");
    if (is_atomic || count == 0)
        all.variation = VARYING;
    for (int i = count - 1; i >= 0; i--) {
        const struct expr *argument = call->call.arguments.items[i];
        if (!arguments[i].targets.count || argument->type->kind != TYPE_POINTER)
            continue;
        int64_t size = fills_scalars ? type_size(argument->type->base) : -1;
        if (is_bulk && arguments[2].range.is_known && arguments[2].range.count == 1)
            size = arguments[2].range.low;
        bool writes = is_bulk ? i == 0 : !points_to_const(type, i) || strstr(name, "_overflow");
        if (i > 0 && i == count - 2 && is_one_of(name, "__atomic_load __atomic_exchange"))
            trace_store(builder, argument, arguments[i], type_size(argument->type->base),
                        derived(all));
        else if (is_atomic)
            trace_access(builder, i == 0 ? EVENT_ESCAPE : EVENT_READ, argument, arguments[i], -1);
        else if (!writes || !fills)
            trace_access(builder, EVENT_READ, argument, arguments[i], size);
        if (writes && !is_atomic)
            trace_store(builder, argument, arguments[i], size, derived(all));
    }
    flow_to(builder, add_event(builder, EVENT_JOIN));
    builder->at->expr = call;
    VEC_PUSH(builder->arena, builder->flow->library_calls, builder->at);
    return call->type->kind == TYPE_POINTER ? all : derived(all);
}

/* Returns false if the callee cannot be followed. */
static bool trace_callee(struct builder *builder, const struct symbol *function,
                         const struct estimate *arguments, int count, struct estimate *result)
{
    if (!builder->nest || !function || !function->body ||
        (builder->flow->events.count > EVENT_BUDGET && table_get(&builder->followed, function)))
        return false;
    for (const struct frame *frame = builder->frame; frame; frame = frame->caller)
        if (frame->function == function)
            return false;
    table_put(builder->arena, &builder->followed, function, function);

    struct frame frame = {.function = function, .caller = builder->frame};
    builder->frame = &frame;
    for (int i = 0; i < function->parameters.count && i < count; i++)
        bind_estimate(builder, function->parameters.items[i], arguments[i], function->body);
    open_jump_scope(builder, &frame.scope, function->body);
    trace_stmt(builder, function->body);
    close_jump_scope(builder, &frame.scope);
    builder->frame = frame.caller;
    *result = frame.result;
    return true;
}

struct estimate trace_call(struct builder *builder, const struct expr *call)
{
    int count = call->call.arguments.count;
    struct estimate *arguments = NEW_ARRAY(builder->arena, struct estimate, count);
    struct estimate all = trace_expr(builder, call->call.callee), result;
    for (int i = 0; i < count; i++) {
        arguments[i] = trace_expr(builder, call->call.arguments.items[i]);
        all = either(builder->arena, all, arguments[i]);
    }
    const struct symbol *function = expr_called_function(call);
    if (*library_callee(call)) {
        result = trace_library_call(builder, call, arguments, all);
    } else if (trace_callee(builder, function, arguments, count, &result)) {
        result = either(builder->arena, result, derived(all));
        result.version = all.version;
    } else {
        builder->flow->calls_unknown |= !function || !function->body;
        for (int i = 0; i < count; i++)
            trace_access(builder,
                         points_to_const(call->call.callee->type->base, i) ? EVENT_READ
                                                                           : EVENT_ESCAPE,
                         call->call.arguments.items[i], arguments[i], -1);
        result = (struct estimate){.variation = VARYING, .version = ++builder->version};
    }
    if (function && function->is_noreturn && builder->nest)
        builder->at = NULL;
    return result;
}
