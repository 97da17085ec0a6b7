/* Builds the events of reads and writes, and keeps the estimate of what each variable holds. */
#include "analysis/nest/flow/builder.h"

#include "analysis/nest/syntax.h"

struct estimate estimate_of(const struct builder *builder, const struct symbol *variable)
{
    const struct estimate *known = table_get(&builder->estimates, variable);
    return known ? *known : (struct estimate){0};
}

void set_estimate(struct builder *builder, const struct symbol *variable, struct estimate value)
{
    value.version = ++builder->version;
    table_put(builder->arena, &builder->estimates, variable,
              arena_copy(builder->arena, &value, sizeof value));
}

void bind_estimate(struct builder *builder, const struct symbol *variable, struct estimate value,
                   const struct stmt *lifetime)
{
    bool is_fixed = type_is_scalar(variable->type) && !stmt_may_change(lifetime, variable);
    set_estimate(builder, variable, is_fixed ? value : unsettled(value));
}

static bool is_tracked(const struct builder *builder, const struct symbol *variable)
{
    const struct frame *root = builder->frame;
    while (root->caller)
        root = root->caller;
    return variable->storage != STORAGE_AUTOMATIC || variable->owner == root->function;
}

void trace_access(struct builder *builder, enum event_kind kind, const struct expr *expr,
                  struct estimate address, int64_t size)
{
    VEC_EACH (target, address.targets) {
        if (!is_tracked(builder, target->symbol))
            continue;
        struct event *event = add_event(builder, kind);
        struct value_range range = address.range;
        bool is_certain = address.targets.count == 1 && !target->is_pointee &&
                          !(expr->kind == EXPR_MEMBER && expr->member.member->is_bit_field);
        event->symbol = target->symbol;
        event->is_pointee = target->is_pointee;
        event->expr = expr;
        event->address = size < 0 ? most_varied(address.variation, UNSETTLED) : address.variation;
        event->is_whole = is_certain && size > 0 && size == type_size(target->symbol->type);
        event->is_atomic = (expr->type->qualifiers & QUALIFIER_ATOMIC) ||
                           same_expr(expr, builder->context.atomic_target);
        if (range.is_known && size > 0 && size <= INT32_MAX)
            event->span = (struct span){
                true, is_certain && range.count * size == range.high + size - range.low, range.low,
                range.high + size};
        flow_to(builder, event);
    }
}

struct estimate trace_address(struct builder *builder, const struct expr *place)
{
    struct estimate address = {0};
    switch (place->kind) {
    case EXPR_NAME:
        address.range = exactly(0);
        if (place->symbol->kind == SYMBOL_VARIABLE)
            VEC_PUSH(builder->arena, address.targets, (struct target){place->symbol, false});
        return address;
    case EXPR_DEREF:
        return trace_expr(builder, place->operand);
    case EXPR_INDEX: {
        const struct expr *base = place->index.base;
        if (base->kind == EXPR_CAST && base->cast.kind == CAST_ARRAY_DECAY)
            base = base->cast.operand;
        address = base->type->kind == TYPE_POINTER ? trace_expr(builder, base)
                                                   : trace_address(builder, base);
        struct estimate index = trace_expr(builder, place->index.index);
        if (type_size(place->type) < 0)
            index.range = (struct value_range){0};
        return displaced(builder->arena, address, index, type_size(place->type));
    }
    case EXPR_MEMBER:
        address = trace_address(builder, place->member.base);
        address.range = range_sum(address.range, exactly(place->member.member->offset));
        return address;
    case EXPR_UNARY:
        address = trace_address(builder, place->unary.operand);
        if (place->unary.op == OP_IMAG)
            address.range = range_sum(address.range, exactly(type_size(place->type)));
        return address;
    default:
        return derived(trace_expr(builder, place));
    }
}

struct estimate trace_load(struct builder *builder, const struct expr *place,
                           struct estimate address)
{
    trace_access(builder, EVENT_READ, place, address, type_size(place->type));
    struct estimate value = derived(address);
    if (place->kind == EXPR_NAME)
        value = estimate_of(builder, place->symbol);
    else
        VEC_EACH (target, address.targets)
            value = either(builder->arena, value, derived(estimate_of(builder, target->symbol)));
    if (same_expr(place, builder->context.atomic_target))
        value.variation = VARYING;
    return value;
}

void trace_store(struct builder *builder, const struct expr *place, struct estimate address,
                 int64_t size, struct estimate value)
{
    trace_access(builder, EVENT_WRITE, place, address, size);
    bool is_name = place->kind == EXPR_NAME;
    if (!is_name) {
        trace_access(builder, EVENT_ESCAPE, place, value, -1);
        value = either(builder->arena, derived(value), derived(address));
    }
    /* Counting, or searching, under a varying test gives a varying result; a reset does not. */
    if (!value.range.is_known)
        value.variation = most_varied(value.variation, builder->context.control);
    VEC_EACH (target, address.targets) {
        bool replaces = is_name && !builder->context.is_optional && !builder->context.loop;
        struct estimate before = estimate_of(builder, target->symbol);
        if (!target->is_pointee)
            set_estimate(builder, target->symbol,
                         unsettled(replaces ? value : either(builder->arena, before, value)));
    }
}

struct estimate trace_assignment(struct builder *builder, const struct expr *target,
                                 const struct expr *source, bool updates)
{
    struct estimate value = source ? trace_expr(builder, source) : (struct estimate){0};
    struct estimate address = trace_address(builder, target);
    if (updates)
        value = either(builder->arena, trace_load(builder, target, address), derived(value));
    trace_store(builder, target, address, type_size(target->type), value);
    return value;
}
