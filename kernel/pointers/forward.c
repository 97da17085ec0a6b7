/* Forwarding: a helper that was given the address of a local view or pointer names it directly.
 *
 * After `view *p = &v`, p->data becomes v.data. That is sound where p is set once, and nothing
 * that the address depends on changes. It leaves v's address untaken, so v can be split. */
#include "ir/build.h"
#include "ir/walk.h"
#include "kernel/pointers/edit.h"
#include "kernel/pointers/places.h"
#include "kernel/pointers/steps.h"

struct forwarder {
    struct arena *arena;
    struct table set_once;
    struct table unchanging; /* Locals that keep the value that they were declared with. */
    struct table addresses;  /* From a pointer local to the address that it holds. */
};

static bool may_change(const struct ir_expr *expr, void *context)
{
    const struct forwarder *forwarder = context;
    if (expr->kind != IR_VAR)
        return ir_is_place(expr);
    return expr->var->storage == IR_LOCAL && !table_get(&forwarder->unchanging, expr->var);
}

static bool has_fixed_address(struct forwarder *forwarder, const struct ir_expr *place)
{
    for (; place->kind != IR_VAR; place = place->operands[0])
        if (place->kind == IR_INDEX && ir_any_expr(place->operands[1], may_change, forwarder))
            return false;
    return true;
}

static bool is_address_of_holder(const struct ir_expr *expr)
{
    const struct ir_var *var = ir_addressed_var(expr);
    return var && var->storage == IR_LOCAL && ir_holds_pointer(var->type);
}

static bool note_declaration(void *context, struct ir_stmt *stmt, ir_block *out)
{
    (void)out;
    struct forwarder *forwarder = context;
    if (!stmt->var || !stmt->value || !table_get(&forwarder->set_once, stmt->var))
        return false;
    table_put(forwarder->arena, &forwarder->unchanging, stmt->var, stmt->var);
    if (is_address_of_holder(stmt->value) && has_fixed_address(forwarder, stmt->value->operands[0]))
        table_put(forwarder->arena, &forwarder->addresses, stmt->var, stmt->value);
    return false;
}

static const struct ir_expr *forward_address(void *context, const struct ir_expr *expr)
{
    const struct forwarder *forwarder = context;
    const struct ir_expr *address =
        expr->kind == IR_VAR ? table_get(&forwarder->addresses, expr->var) : NULL;
    return address ? address : expr;
}

/* (&v)[0] is v, and (&v[j])[k] is v[j + k]. */
static const struct ir_expr *name_directly(void *context, const struct ir_expr *place)
{
    struct arena *arena = ((struct forwarder *)context)->arena;
    if (place->kind != IR_INDEX || !is_address_of_holder(place->operands[0]))
        return place;
    const struct ir_expr *start = place->operands[0]->operands[0], *index = place->operands[1];
    if (ir_is_int(index, 0))
        return start;
    if (start->kind != IR_INDEX)
        return place;
    return ir_index(arena, start->operands[0],
                    ir_binary(arena, IR_ADD, ir_cast(arena, &ir_i64, start->operands[1]),
                              ir_cast(arena, &ir_i64, index)));
}

void forward_local_addresses(struct resolver *resolver)
{
    struct forwarder forwarder = {
        .arena = resolver->arena,
        .set_once = find_locals_set_once(resolver->arena, &resolver->loop->nest),
    };
    struct editor editor = {resolver->arena, name_directly, forward_address, note_declaration,
                            &forwarder};
    edit_block(&editor, &resolver->loop->nest);
}
