/* How an access gets on with those of other iterations (enum mc_sharing). */
#include "codegen/host/replay/recorder.h"
#include "ir/update.h"
#include "ir/walk.h"

static const struct ir_field *field_of(const struct ir_expr *place)
{
    while (place->kind == IR_INDEX && place->operands[0]->type->kind == IR_ARRAY)
        place = place->operands[0];
    return place->kind == IR_MEMBER ? place->field : NULL;
}

/* An access to a whole struct meets all its members. */
static bool may_meet(const struct access *a, const struct access *b)
{
    const struct ir_field *first = field_of(a->place), *second = field_of(b->place);
    return a->array == b->array &&
           (first == second || !first || !second || a->place->type->kind == IR_RECORD);
}

/* The `c` of `flag = c` or `flag |= c`, if that is the same in every iteration; or null. */
static const struct ir_expr *raised_value(const struct accesses *accesses,
                                          const struct ir_stmt *stmt)
{
    if (stmt->kind != IR_ASSIGN)
        return NULL;
    const struct ir_expr *value = without_resizing(stmt->value);
    if (value->kind == IR_BINARY && value->op == IR_BIT_OR &&
        ir_equal(without_resizing(value->operands[0]), stmt->target))
        value = value->operands[1];
    value = see_through(accesses, value);
    return is_invariant(value) ? value : NULL;
}

/* `if (!found && ...) found = 1;` ends the same, whichever iterations see the flag raised. */
static bool only_spares_a_store(const struct accesses *accesses, const struct access *read)
{
    const struct ir_stmt *store = read->stmt;
    while (store->kind == IR_IF && store->body.count == 1 && store->otherwise.count == 0)
        store = store->body.items[0];
    const struct ir_expr *value = raised_value(accesses, store);
    if (!value || !ir_equal(store->target, read->place))
        return false;
    VEC_EACH (other, accesses->list) {
        if (!other->writes || !may_meet(read, other))
            continue;
        const struct ir_expr *other_value = raised_value(accesses, other->stmt);
        if (!other_value || !ir_equal(other_value, value))
            return false;
    }
    return true;
}

enum sharing sharing_of_place(const struct recorder *recorder, const struct ir_expr *place,
                              bool writes)
{
    const struct accesses *accesses = recorder->compiled->accesses;
    if (!ir_is_place(place) || ir_place_var(place))
        return SHARING_ALONE;
    int reads = 0, harmless_reads = 0; /* Several statements may share one expression. */
    VEC_EACH (access, accesses->list) {
        if (access->place != place)
            continue;
        if (array_is_reduced(accesses->loop, access->array))
            return SHARING_REDUCED;
        VEC_EACH (other, accesses->list)
            if (!writes && other->is_atomic && other->writes && may_meet(access, other))
                return SHARING_PEEKS;
        if (!writes && !access->writes) {
            reads++;
            harmless_reads += only_spares_a_store(accesses, access);
        }
    }
    return reads > 0 && harmless_reads == reads ? SHARING_REDUCED : SHARING_ALONE;
}

enum sharing sharing_of_atomic(const struct recorder *recorder, const struct ir_stmt *atomic)
{
    const struct accesses *accesses = recorder->compiled->accesses;
    const int op = commuting_operator(atomic);
    if (op == NO_OPERATOR)
        return SHARING_ORDERED;
    VEC_EACH (access, accesses->list) {
        if (access->stmt != atomic || !access->is_atomic)
            continue;
        VEC_EACH (other, accesses->list)
            if (other->is_atomic && other->writes && may_meet(access, other) &&
                commuting_operator(other->stmt) != op)
                return SHARING_ORDERED;
    }
    return SHARING_COMMUTES;
}
