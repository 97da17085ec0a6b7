/* Builds the flow of expressions: which variables they touch, and what is known of their values. */
#include "analysis/nest/flow_builder.h"

#include "analysis/nest/syntax.h"
#include "parser/constant.h"
#include "parser/walk.h"
#include "support/text.h"

#include <string.h>

/* ---- Estimates */

/* Ranges serve to place accesses in small arrays. Keeping them small rules out overflow. */
static struct range bounded(struct range range)
{
    bool fits = range.low >= INT32_MIN && range.high <= INT32_MAX && range.count <= INT32_MAX;
    return range.is_known && fits ? range : (struct range){0};
}

static struct range exactly(int64_t value)
{
    return bounded((struct range){true, value, value, 1, 0});
}

static struct range range_sum(struct range a, struct range b)
{
    return bounded((struct range){a.is_known && b.is_known, a.low + b.low, a.high + b.high,
                                  a.loops & b.loops ? 0 : a.count * b.count, a.loops | b.loops});
}

static struct range range_product(struct range a, struct range b)
{
    if (b.low != b.high)
        return a.low == a.high ? range_product(b, a) : (struct range){0};
    int64_t one = a.low * b.low, other = a.high * b.low;
    return bounded((struct range){a.is_known && b.is_known, one < other ? one : other,
                                  one < other ? other : one, b.low ? a.count : 0, a.loops});
}

struct estimate either(struct builder *builder, struct estimate a, struct estimate b)
{
    struct estimate both = {.variation = most_varied(a.variation, b.variation),
                            .version = a.version > b.version ? a.version : b.version};
    VEC_EACH (target, a.targets)
        VEC_PUSH(builder->arena, both.targets, *target);
    VEC_EACH (target, b.targets) {
        bool is_new = true;
        VEC_EACH (known, a.targets)
            is_new &= known->symbol != target->symbol;
        if (is_new)
            VEC_PUSH(builder->arena, both.targets, *target);
    }
    return both;
}

/* What is computed from a value, without being that value or pointing where it does. */
static struct estimate derived(struct estimate value)
{
    return (struct estimate){.variation = value.variation, .version = value.version};
}

static struct estimate displaced(struct builder *builder, struct estimate base, struct estimate by,
                                 int64_t scale)
{
    struct estimate sum = either(builder, base, derived(by));
    sum.range = range_sum(base.range, range_product(by.range, exactly(scale)));
    return sum;
}

static struct estimate estimate_of(const struct builder *builder, const struct symbol *variable)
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

/* The pass sees a loop's body once, so it cannot know the values of a variable that changes. */
static struct estimate unsettled(struct estimate value)
{
    value.variation = most_varied(value.variation, UNSETTLED);
    value.range = (struct range){0};
    return value;
}

void bind_estimate(struct builder *builder, const struct symbol *variable, struct estimate value,
                   const struct stmt *lifetime)
{
    bool is_fixed = type_is_scalar(variable->type) && !stmt_may_change(lifetime, variable);
    set_estimate(builder, variable, is_fixed ? value : unsettled(value));
}

/* ---- Accesses */

static bool is_tracked(const struct builder *builder, const struct symbol *variable)
{
    const struct frame *root = builder->frame;
    while (root->caller)
        root = root->caller;
    return variable->storage != STORAGE_AUTOMATIC || variable->owner == root->function;
}

/* An access of `size` bytes at `address`, or of an unknown number if that is negative. */
static void touch(struct builder *builder, enum event_kind kind, const struct expr *expr,
                  struct estimate address, int64_t size)
{
    VEC_EACH (target, address.targets) {
        if (!is_tracked(builder, target->symbol))
            continue;
        struct event *event = add_event(builder, kind);
        struct range range = address.range;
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

static struct estimate trace_address(struct builder *builder, const struct expr *place)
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
            index.range = (struct range){0};
        return displaced(builder, address, index, type_size(place->type));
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

static struct estimate load(struct builder *builder, const struct expr *place,
                            struct estimate address)
{
    touch(builder, EVENT_READ, place, address, type_size(place->type));
    struct estimate value = derived(address);
    if (place->kind == EXPR_NAME)
        value = estimate_of(builder, place->symbol);
    else
        VEC_EACH (target, address.targets)
            value = either(builder, value, derived(estimate_of(builder, target->symbol)));
    if (same_expr(place, builder->context.atomic_target))
        value.variation = VARYING;
    return value;
}

static void store(struct builder *builder, const struct expr *place, struct estimate address,
                  int64_t size, struct estimate value)
{
    touch(builder, EVENT_WRITE, place, address, size);
    bool is_name = place->kind == EXPR_NAME;
    if (!is_name) {
        touch(builder, EVENT_ESCAPE, place, value, -1);
        value = either(builder, derived(value), derived(address));
    }
    /* Counting, or searching, under a varying test gives a varying result; a reset does not. */
    if (!value.range.is_known)
        value.variation = most_varied(value.variation, builder->context.control);
    VEC_EACH (target, address.targets) {
        bool replaces = is_name && !builder->context.is_optional && !builder->context.loop;
        struct estimate before = estimate_of(builder, target->symbol);
        if (!target->is_pointee)
            set_estimate(builder, target->symbol,
                         unsettled(replaces ? value : either(builder, before, value)));
    }
}

static struct estimate trace_assignment(struct builder *builder, const struct expr *target,
                                        const struct expr *source, bool updates)
{
    struct estimate value = source ? trace_expr(builder, source) : (struct estimate){0};
    struct estimate address = trace_address(builder, target);
    if (updates)
        value = either(builder, load(builder, target, address), derived(value));
    store(builder, target, address, type_size(target->type), value);
    return value;
}

/* ---- Calls */

static bool points_to_const(const struct type *function, int parameter)
{
    if (parameter >= function->parameters.count)
        return true;
    const struct type *type = function->parameters.items[parameter];
    return type->kind == TYPE_POINTER && (type->base->qualifiers & QUALIFIER_CONST);
}

/* A library function touches what its arguments point to, and keeps no pointer. */
static struct estimate trace_library_call(struct builder *builder, const struct expr *call,
                                          const struct estimate *arguments, struct estimate all)
{
    const char *name = library_callee(call);
    const struct type *type = expr_called_function(call)->type;
    int count = call->call.arguments.count;
    bool is_bulk = count == 3 && is_one_of(name, "memset memcpy memmove");
    bool fills_scalars = is_one_of(name, "sincos sincosf sincosl frexp frexpf frexpl modf modff "
                                         "modfl remquo remquof remquol lgamma_r lgammaf_r strtod "
                                         "strtol strtoul") ||
                         strstr(name, "_overflow");
    bool fills = is_bulk || fills_scalars || is_one_of(name, "sprintf snprintf strcpy strncpy");
    bool is_atomic = starts_with(name, "__atomic_") || starts_with(name, "__sync_") ||
                     starts_with(name, "pthread_") || starts_with(name, "mtx_");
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
            store(builder, argument, arguments[i], type_size(argument->type->base), derived(all));
        else if (is_atomic)
            touch(builder, i == 0 ? EVENT_ESCAPE : EVENT_READ, argument, arguments[i], -1);
        else if (!writes || !fills)
            touch(builder, EVENT_READ, argument, arguments[i], size);
        if (writes && !is_atomic)
            store(builder, argument, arguments[i], size, derived(all));
    }
    flow_to(builder, add_event(builder, EVENT_JOIN));
    builder->at->expr = call;
    VEC_PUSH(builder->arena, builder->flow->library_calls, builder->at);
    return call->type->kind == TYPE_POINTER ? all : derived(all);
}

static struct estimate trace_call(struct builder *builder, const struct expr *call)
{
    int count = call->call.arguments.count;
    struct estimate *arguments = NEW_ARRAY(builder->arena, struct estimate, count);
    struct estimate all = trace_expr(builder, call->call.callee), result;
    for (int i = 0; i < count; i++) {
        arguments[i] = trace_expr(builder, call->call.arguments.items[i]);
        all = either(builder, all, arguments[i]);
    }
    const struct symbol *function = expr_called_function(call);
    if (*library_callee(call)) {
        result = trace_library_call(builder, call, arguments, all);
    } else if (trace_callee(builder, function, arguments, count, &result)) {
        result = either(builder, result, derived(all));
        result.version = all.version;
    } else {
        builder->flow->calls_unknown |= !function || !function->body;
        for (int i = 0; i < count; i++)
            touch(builder,
                  points_to_const(call->call.callee->type->base, i) ? EVENT_READ : EVENT_ESCAPE,
                  call->call.arguments.items[i], arguments[i], -1);
        result = (struct estimate){.variation = VARYING, .version = ++builder->version};
    }
    if (function && function->is_noreturn && builder->nest)
        builder->at = NULL;
    return result;
}

/* ---- Operators */

/* `test ? then : otherwise`, where either value may be missing. */
static struct estimate trace_choice(struct builder *builder, const struct expr *test,
                                    const struct expr *then, const struct expr *otherwise)
{
    struct context outer = builder->context;
    struct event *yes = add_event(builder, EVENT_JOIN), *no = add_event(builder, EVENT_JOIN);
    builder->context.control = INVARIANT;
    trace_test(builder, test, yes, no);
    struct estimate value = {.variation = builder->context.control};
    for (const struct guard *guard = builder->context.guards; guard != outer.guards;
         guard = guard->outer)
        value = either(builder, value, (struct estimate){.version = guard->condition->version});
    builder->context.control = most_varied(builder->context.control, outer.control);

    struct event *end = add_event(builder, EVENT_JOIN);
    const struct expr *values[2] = {then, otherwise};
    for (int i = 0; i < 2; i++) {
        builder->at = i == 0 ? yes : no;
        if (values[i])
            value = either(builder, value, trace_expr(builder, values[i]));
        flow_to(builder, end);
    }
    builder->context = outer;
    return value;
}

/* (i + k) % 4 takes each of its four values as k runs through four, whatever i is. */
static struct range full_rotation(const struct builder *builder, const struct expr *dividend,
                                  struct range divisor)
{
    dividend = without_conversions(dividend);
    if (dividend->kind != EXPR_BINARY || dividend->binary.op != OP_ADD || divisor.count != 1)
        return (struct range){0};
    const struct expr *sides[2] = {dividend->binary.left, dividend->binary.right};
    for (int i = 0; i < 2; i++) {
        const struct symbol *index = named_variable(sides[i]);
        struct range turns = index ? estimate_of(builder, index).range : (struct range){0};
        if (turns.loops && turns.count == divisor.low && turns.high - turns.low + 1 == turns.count)
            return (struct range){true, 0, turns.count - 1, turns.count, turns.loops};
    }
    return (struct range){0};
}

static struct estimate trace_binary(struct builder *builder, const struct expr *expr)
{
    enum op op = expr->binary.op;
    if (op == OP_AND || op == OP_OR)
        return derived(trace_choice(builder, expr, NULL, NULL));
    struct estimate left = trace_expr(builder, expr->binary.left);
    struct estimate right = trace_expr(builder, expr->binary.right);
    struct estimate value = derived(either(builder, left, right));
    int64_t sign = op == OP_SUB ? -1 : 1;
    if (expr->type->kind == TYPE_POINTER) {
        if (type_size(expr->type->base) < 0)
            right.range = (struct range){0};
        return displaced(builder, left, right, sign * type_size(expr->type->base));
    }
    if (!type_is_integer(expr->binary.left->type))
        return value;
    if (op == OP_ADD || op == OP_SUB)
        value.range = range_sum(left.range, range_product(right.range, exactly(sign)));
    if (op == OP_MUL)
        value.range = range_product(left.range, right.range);
    if (op == OP_MOD)
        value.range = full_rotation(builder, expr->binary.left, right.range);
    if (op == OP_MOD && value.range.is_known && value.variation == VARYING)
        value.variation = UNSETTLED;
    return value;
}

static struct estimate trace_pointer_to(struct builder *builder, const struct expr *place)
{
    struct estimate address = trace_address(builder, place);
    if (expr_root_variable(place))
        touch(builder, EVENT_ADDRESS, place, address, -1);
    return address;
}

static struct estimate trace_cast(struct builder *builder, const struct expr *expr)
{
    const struct expr *operand = expr->cast.operand;
    if (expr->cast.kind != CAST_CONVERT)
        return trace_pointer_to(builder, operand);
    struct estimate value = trace_expr(builder, operand);
    bool from_pointer = operand->type->kind == TYPE_POINTER;
    bool keeps_value = from_pointer ? expr->type->kind == TYPE_POINTER
                                    : type_is_integer(expr->type) && type_size(expr->type) >= 4;
    return keeps_value ? value : derived(value);
}

struct estimate trace_initializer(struct builder *builder, const struct initializer *initializer,
                                  const struct type *type)
{
    struct estimate all = {0};
    if (!initializer)
        return all;
    VEC_EACH (item, initializer->items) {
        if (item->is_repeat)
            continue;
        struct estimate value = trace_expr(builder, item->value);
        if (type_is_scalar(type))
            return value;
        touch(builder, EVENT_ESCAPE, item->value, value, -1);
        all = derived(either(builder, all, value));
    }
    return all;
}

static struct estimate trace_block_value(struct builder *builder, const struct stmt *block)
{
    const struct stmt *outer = builder->context.stmt;
    struct estimate value = {0};
    VEC_EACH (item, block->block) {
        builder->context.stmt = *item;
        if (item == &VEC_LAST(block->block) && (*item)->kind == STMT_EXPR)
            value = trace_expr(builder, (*item)->expr);
        else
            trace_stmt(builder, *item);
    }
    builder->context.stmt = outer;
    return value;
}

struct estimate trace_expr(struct builder *builder, const struct expr *expr)
{
    int64_t constant;
    if (type_is_integer(expr->type) && const_int(expr, &constant) && !expr_has_side_effects(expr))
        return (struct estimate){.range = exactly(constant)};
    switch (expr->kind) {
    case EXPR_NAME:
    case EXPR_DEREF:
    case EXPR_INDEX:
    case EXPR_MEMBER:
        return load(builder, expr, trace_address(builder, expr));
    case EXPR_ADDRESS:
        return trace_pointer_to(builder, expr->operand);
    case EXPR_UNARY:
        return expr_is_lvalue(expr) ? load(builder, expr, trace_address(builder, expr))
                                    : derived(trace_expr(builder, expr->unary.operand));
    case EXPR_BINARY:
        return trace_binary(builder, expr);
    case EXPR_COMMA:
        trace_expr(builder, expr->binary.left);
        return trace_expr(builder, expr->binary.right);
    case EXPR_ASSIGN:
        return trace_assignment(builder, expr->assign.target, expr->assign.value,
                                expr->assign.op != OP_NONE);
    case EXPR_INCREMENT:
        return trace_assignment(builder, expr->increment.target, NULL, true);
    case EXPR_CONDITIONAL:
        return trace_choice(builder, expr->conditional.condition, expr->conditional.then,
                            expr->conditional.otherwise);
    case EXPR_CAST:
        return trace_cast(builder, expr);
    case EXPR_CALL:
        return trace_call(builder, expr);
    case EXPR_COMPOUND_LITERAL:
        return derived(trace_initializer(builder, expr->literal.initializer, expr->type));
    case EXPR_STATEMENT:
        return trace_block_value(builder, expr->block);
    case EXPR_SIZEOF:
        if (expr->size_of.type->length_expr && !expr->size_of.operand)
            trace_expr(builder, expr->size_of.type->length_expr);
        return (struct estimate){.variation = UNSETTLED};
    case EXPR_VA_ARG:
        trace_expr(builder, expr->operand);
        return (struct estimate){.variation = VARYING, .version = ++builder->version};
    default:
        return (struct estimate){0};
    }
}
