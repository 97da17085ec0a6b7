/* Checking: any use of a pointer that the earlier steps could not translate becomes an obstacle. */
#include "ir/walk.h"
#include "kernel/pointers/edit.h"
#include "kernel/pointers/places.h"
#include "kernel/pointers/steps.h"

struct checker {
    struct resolver *resolver;
    struct table followed;    /* From an array whose pointers the loop follows to its rows. */
    struct table overwritten; /* From an array whose pointers it may change to that statement. */
};

void refuse_pointer(struct resolver *resolver, struct loc loc, const char *format, ...)
{
    struct ir_loop *loop = resolver->loop;
    if (loop->obstacle)
        return;
    va_list values;
    va_start(values, format);
    loop->obstacle = arena_vformat(resolver->arena, format, values);
    va_end(values);
    loop->obstacle_loc = loc.file ? loc : loop->loc;
}

static void refuse_stored_pointer(struct resolver *resolver, const struct ir_expr *slot)
{
    struct pointee holder = pointee_of_place(resolver, slot);
    const char *spelling = spell_expr(resolver, slot);
    if (holder.targets.count == 1 && !holder.is_unknown)
        refuse_pointer(resolver, slot->loc, "the pointer '%s', kept inside '%s'", spelling,
                       holder.targets.items[0]->name);
    else
        refuse_pointer(resolver, slot->loc,
                       "the pointer '%s', which is part of a list, a tree or one of several tables",
                       spelling);
}

static const struct ir_expr *check_value(void *context, const struct ir_expr *expr)
{
    struct checker *checker = context;
    struct resolver *resolver = checker->resolver;
    if (expr->type->kind != IR_POINTER)
        return expr;
    if (is_stored_pointer(expr)) {
        refuse_stored_pointer(resolver, expr);
    } else if (expr->kind == IR_LINK) {
        const struct ir_array *rows = array_of_var(resolver->loop, expr->var);
        table_put(resolver->arena, &checker->followed, rows->parent->var, rows);
    } else if (expr->kind == IR_ADDRESS && pointer_local_of(expr->operands[0])) {
        refuse_pointer(resolver, expr->operands[0]->loc, "a pointer to the pointer '%s'",
                       pointer_local_of(expr->operands[0])->name);
    } else if ((expr->kind == IR_CAST && expr->operands[0]->type->kind != IR_POINTER) ||
               (expr->kind == IR_INT && expr->integer != 0)) {
        refuse_pointer(resolver, expr->loc, "a pointer made from an integer");
    }
    return expr;
}

/* Bytes and whole words may be a pointer's, as in memcpy, unless they are a member's own. */
static bool may_change_pointer(const struct ir_expr *place)
{
    const struct ir_type *type = place->type;
    bool is_raw = type->kind == IR_INTEGER && (type->size == 1 || type->size == ir_u64.size);
    return ir_holds_pointer(type) || (is_raw && !last_member(place));
}

static bool check_stmt(void *context, struct ir_stmt *stmt, ir_block *out)
{
    (void)out;
    struct checker *checker = context;
    struct resolver *resolver = checker->resolver;
    if (stmt->kind == IR_ATOMIC && stmt->target->type->kind == IR_POINTER)
        refuse_pointer(resolver, stmt->loc, "an atomic operation on a pointer");
    if (stmt->target && stmt->value && may_change_pointer(stmt->target)) {
        struct pointee written = pointee_of_place(resolver, stmt->target);
        VEC_EACH (target, written.targets)
            table_put(resolver->arena, &checker->overwritten, *target, stmt);
    }
    return false;
}

void check_pointers(struct resolver *resolver)
{
    struct checker checker = {.resolver = resolver};
    struct editor editor = {resolver->arena, NULL, check_value, check_stmt, &checker};
    edit_block(&editor, &resolver->loop->nest);
    VEC_EACH (array, resolver->loop->arrays) {
        const struct ir_array *rows = table_get(&checker.followed, (*array)->var);
        const struct ir_stmt *store = table_get(&checker.overwritten, (*array)->var);
        if (rows && store)
            refuse_pointer(resolver, store->target->loc,
                           "a change to the pointers '%s', which the loop also follows",
                           rows->spelling);
    }
}
