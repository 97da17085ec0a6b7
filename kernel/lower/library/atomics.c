/* gcc's atomic builtins, which <stdatomic.h> uses too, each as one IR_ATOMIC.
 *
 * Iterations are independent, so the memory order that they ask for is moot. The exception is a
 * store that releases: that is how a lock is built, and a device would not order what it guards. */
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/library/library.h"
#include "kernel/lower/objects/objects.h"
#include "kernel/lower/stmt/stmt.h"
#include "parser/constant.h"

struct step {
    struct lvalue target;
    struct ir_stmt *atomic; /* Null if no other iteration can see the target. */
    value_ref old;
};

static struct step begin_step(struct lowering *l, const struct type *type, value_ref pointer)
{
    struct step step = {.target = object_at(l, type, pointer, NULL)};
    step.target.place = ir_located(l->arena, step.target.place, l->loc);
    step.atomic = begin_atomic(l, step.target);
    step.old =
        step.atomic ? ir_use(l->arena, step.atomic->var) : define(l, "old", load(l, step.target));
    return step;
}

static void end_step(struct lowering *l, struct step step, value_ref value)
{
    if (step.atomic)
        step.atomic->value = value;
    else
        store(l, step.target, value);
}

static const struct {
    const char *name;
    enum op op;
} operations[] = {
    {"add", OP_ADD}, {"sub", OP_SUB}, {"and", OP_BIT_AND}, {"or", OP_BIT_OR}, {"xor", OP_BIT_XOR},
};

static void lower_fetch(struct lowering *l, struct library_call *call, enum op op, bool gives_old)
{
    const struct type *type = call->arguments[0]->type->base;
    const struct type *promoted = type->kind < TYPE_INT ? type_basic(TYPE_INT) : type;
    value_ref *x = lower_arguments(l, call->arguments, call->count);
    value_ref operand = freeze(l, "operand", lower_conversion(l, x[1], promoted));
    struct step step = begin_step(l, type, x[0]);
    value_ref old = step.old;
    value_ref value = lower_conversion(
        l, operate(l, op, promoted, lower_conversion(l, old, promoted), operand), type);
    end_step(l, step, value);
    call->result = gives_old ? old : value;
}

static bool lower_fetch_call(struct lowering *l, struct library_call *call)
{
    static const struct {
        const char *before, *after, *kinds;
    } forms[] = {
        {"__atomic_fetch_", "", "pii"},
        {"__sync_fetch_and_", "", "pi"},
        {"__atomic_", "_fetch", "pii"},
        {"__sync_", "_and_fetch", "pi"},
    };
    for (int i = 0; i < COUNT_OF(operations); i++) {
        for (int k = 0; k < COUNT_OF(forms); k++) {
            const char *name = arena_format(l->arena, "%s%s%s", forms[k].before, operations[i].name,
                                            forms[k].after);
            if (is_call_of(call, name, forms[k].kinds) &&
                type_is_integer(call->arguments[0]->type->base)) {
                lower_fetch(l, call, operations[i].op, !*forms[k].after);
                return true;
            }
        }
    }
    return false;
}

static value_ref bits_of(struct lowering *l, value_ref number)
{
    if (number->type->kind != IR_FLOAT)
        return number;
    return reinterpret(l, number->type->size == 8 ? &ir_u64 : &ir_u32, number);
}

/* An operand that is passed as a value, or by its address. */
static value_ref operand_of(struct lowering *l, const struct type *type, value_ref argument)
{
    if (argument->type->kind == IR_POINTER)
        argument = load(l, object_at(l, type, argument, NULL));
    return freeze(l, "operand", lower_conversion(l, argument, type));
}

static bool lower_compare_call(struct lowering *l, struct library_call *call,
                               const struct type *type)
{
    bool gives_old = is_call_of(call, "__sync_val_compare_and_swap", "pii");
    bool renews = is_call_of(call, "__atomic_compare_exchange_n", "ppiiii") ||
                  is_call_of(call, "__atomic_compare_exchange", "pppiii");
    if (!gives_old && !renews && !is_call_of(call, "__sync_bool_compare_and_swap", "pii"))
        return false;
    value_ref *x = lower_arguments(l, call->arguments, 3);
    value_ref place = freeze(l, "expected_at", x[1]);
    value_ref expected = operand_of(l, type, place), desired = operand_of(l, type, x[2]);
    struct step step = begin_step(l, type, x[0]);
    const struct type *promoted = type->kind < TYPE_INT ? type_basic(TYPE_INT) : type;
    value_ref matches = binary(l, IR_EQ, bits_of(l, lower_conversion(l, step.old, promoted)),
                               bits_of(l, lower_conversion(l, expected, promoted)));
    end_step(l, step, choose(l, matches, desired, step.old));
    if (renews)
        store(l, object_at(l, type, place, NULL), step.old);
    call->result = gives_old ? step.old : matches;
    return true;
}

static bool lower_load_call(struct lowering *l, struct library_call *call, const struct type *type)
{
    bool has_place = is_call_of(call, "__atomic_load", "ppi");
    if (!has_place && !is_call_of(call, "__atomic_load_n", "pi"))
        return false;
    value_ref *x = lower_arguments(l, call->arguments, call->count - 1);
    call->result = begin_step(l, type, x[0]).old;
    if (has_place)
        store(l, object_at(l, type, x[1], NULL), call->result);
    return true;
}

static bool lower_store_call(struct lowering *l, struct library_call *call, const struct type *type)
{
    bool has_place = is_call_of(call, "__atomic_exchange", "pppi");
    int64_t order;
    if (!(has_place || is_call_of(call, "__atomic_exchange_n", "pii") ||
          is_call_of(call, "__atomic_store", "ppi") ||
          is_call_of(call, "__atomic_store_n", "pii")) ||
        !const_int(call->arguments[call->count - 1], &order) || order != __ATOMIC_RELAXED)
        return false;
    value_ref *x = lower_arguments(l, call->arguments, call->count - 1);
    value_ref value = operand_of(l, type, x[1]);
    struct step step = begin_step(l, type, x[0]);
    end_step(l, step, value);
    if (has_place)
        store(l, object_at(l, type, x[2], NULL), step.old);
    call->result = step.old;
    return true;
}

bool lower_atomic_call(struct lowering *l, struct library_call *call)
{
    if (call->count == 0 || call->arguments[0]->type->kind != TYPE_POINTER)
        return false;
    const struct type *type = type_unqualified(l->arena, call->arguments[0]->type->base);
    return (type_is_integer(type) || type_is_floating(type)) &&
           (lower_fetch_call(l, call) || lower_compare_call(l, call, type) ||
            lower_load_call(l, call, type) || lower_store_call(l, call, type));
}
