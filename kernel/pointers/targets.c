/* Targets: what each pointer local may point into, whatever the order of the statements.
 *
 * A pointer local's address is never taken (check.c sees to that), so it gets values only from the
 * assignments that name it. Joining those until nothing changes finds them all. */
#include "analysis/poly.h"
#include "ir/walk.h"
#include "kernel/pointers/places.h"
#include "kernel/pointers/steps.h"
#include "support/integer.h"

static bool has_target(const struct pointee *pointee, const struct ir_var *var)
{
    VEC_EACH (target, pointee->targets)
        if (*target == var)
            return true;
    return false;
}

bool pointee_join(struct arena *arena, struct pointee *into, struct pointee from)
{
    struct pointee old = *into;
    into->is_unknown |= from.is_unknown;
    if (old.targets.count == 0) {
        into->offset = from.offset;
        into->modulus = from.modulus;
    } else if (from.targets.count > 0) {
        into->modulus =
            common_divisor(common_divisor(old.modulus, from.modulus), old.offset - from.offset);
    }
    VEC_EACH (target, from.targets)
        if (!has_target(into, *target))
            VEC_PUSH(arena, into->targets, *target);
    return into->targets.count != old.targets.count || into->is_unknown != old.is_unknown ||
           (old.targets.count > 0 && into->modulus != old.modulus);
}

static struct pointee start_of(struct arena *arena, struct ir_var *var)
{
    struct pointee pointee = {0};
    VEC_PUSH(arena, pointee.targets, var);
    return pointee;
}

static struct pointee *pointee_of_local(struct resolver *resolver, const struct ir_var *var)
{
    struct pointee *pointee = table_get(&resolver->pointees, var);
    if (!pointee) {
        pointee = NEW(resolver->arena, struct pointee);
        table_put(resolver->arena, &resolver->pointees, var, pointee);
    }
    return pointee;
}

struct pointee pointee_of_place(struct resolver *resolver, const struct ir_expr *place)
{
    if (place->kind == IR_VAR)
        return start_of(resolver->arena, place->var);
    if (!ir_is_place(place))
        return (struct pointee){.is_unknown = true};
    const struct ir_expr *base = place->operands[0];
    struct pointee pointee = base->type->kind == IR_POINTER ? pointee_of(resolver, base)
                                                            : pointee_of_place(resolver, base);
    if (place->kind == IR_MEMBER)
        pointee.offset += place->field->offset;
    else if (!ir_is_int(place->operands[1], 0))
        pointee.modulus = common_divisor(pointee.modulus, place->type->size);
    return pointee;
}

static struct pointee pointee_of_stored(struct resolver *resolver, const struct ir_expr *slot)
{
    const struct row_table *table = row_table_of(resolver, slot);
    if (table)
        return start_of(resolver->arena, table->rows->var);
    struct pointee holder = pointee_of_place(resolver, slot);
    return (struct pointee){.is_unknown = holder.is_unknown || holder.targets.count > 0};
}

struct pointee pointee_of(struct resolver *resolver, const struct ir_expr *pointer)
{
    struct pointee pointee = {0};
    if (pointer_local_of(pointer))
        return *pointee_of_local(resolver, pointer_local_of(pointer));
    if (is_stored_pointer(pointer))
        return pointee_of_stored(resolver, pointer);
    switch (pointer->kind) {
    case IR_INT:
        return (struct pointee){.is_unknown = pointer->integer != 0};
    case IR_VAR:
    case IR_LINK:
        return start_of(resolver->arena, pointer->var);
    case IR_ADDRESS:
        return pointee_of_place(resolver, pointer->operands[0]);
    case IR_SELECT:
        pointee_join(resolver->arena, &pointee, pointee_of(resolver, pointer->operands[1]));
        pointee_join(resolver->arena, &pointee, pointee_of(resolver, pointer->operands[2]));
        return pointee;
    case IR_CAST:
        if (pointer->operands[0]->type->kind == IR_POINTER)
            return pointee_of(resolver, pointer->operands[0]);
        return (struct pointee){.is_unknown = true};
    default:
        return (struct pointee){.is_unknown = true};
    }
}

struct search {
    struct resolver *resolver;
    bool changed;
};

static bool join_assignment(struct ir_stmt *stmt, void *context)
{
    struct search *search = context;
    struct resolver *resolver = search->resolver;
    const struct ir_expr *place = place_set_by(resolver->arena, stmt);
    struct ir_var *var = place ? pointer_local_of(place) : NULL;
    if (var) {
        struct pointee value = pointee_of(resolver, stmt->value);
        struct pointee *held = pointee_of_local(resolver, var);
        search->changed |= pointee_join(resolver->arena, held, value);
        var->targets = held->targets;
    }
    return false;
}

void find_targets(struct resolver *resolver)
{
    struct search search = {.resolver = resolver};
    resolver->pointees = (struct table){0};
    do {
        search.changed = false;
        ir_any_stmt(&resolver->loop->nest, join_assignment, &search);
    } while (search.changed);
}
