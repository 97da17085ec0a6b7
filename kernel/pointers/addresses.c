/* Host addresses: where a pointer's own bits matter, the kernel works out those of the host.
 *
 * They matter when it is stored, made an integer, tested for null, or compared with a pointer into
 * another array, which on the host may be the same array. Each pointer local gets an integer twin
 * that goes through the same steps from the arrays' host addresses. Most twins are never read, and
 * go with the other dead locals; and so does a pointer that is passed on but never followed. */
#include "ir/build.h"
#include "ir/walk.h"
#include "kernel/pointers/edit.h"
#include "kernel/pointers/places.h"
#include "kernel/pointers/steps.h"

/* A local or a table has no host address. For comparisons it is given a range that no host has. */
enum { PLACEHOLDER_RANGE_BITS = 32 };
static const int64_t placeholder_start = INT64_C(1) << 62;

struct translator {
    struct resolver *resolver;
    struct arena *arena;
    struct table twins;        /* From a pointer local to its twin. */
    struct table placeholders; /* From a local or a table to its address, an IR_INT. */
};

static struct ir_var *twin_of(struct translator *translator, const struct ir_var *var)
{
    struct arena *arena = translator->arena;
    struct ir_var *twin = table_get(&translator->twins, var);
    if (!twin) {
        twin = ir_new_var(arena, IR_LOCAL, arena_format(arena, "%s_address", var->name),
                          with_element(arena, var->type, &ir_u64));
        table_put(arena, &translator->twins, var, twin);
        table_put(arena, &translator->resolver->removable, twin, twin);
    }
    return twin;
}

static const struct ir_expr *placeholder_address(struct translator *translator,
                                                 const struct ir_var *var)
{
    const struct ir_expr *address = table_get(&translator->placeholders, var);
    if (!address) {
        int64_t range = (int64_t)translator->placeholders.count << PLACEHOLDER_RANGE_BITS;
        address = ir_int(translator->arena, &ir_u64, placeholder_start + range);
        table_put(translator->arena, &translator->placeholders, var, address);
    }
    return address;
}

/* A place that holds a host address, as an integer place. */
static const struct ir_expr *bits_of(struct arena *arena, const struct ir_expr *slot)
{
    const struct ir_expr *address =
        ir_cast(arena, ir_pointer_to(arena, &ir_u64), ir_address(arena, slot));
    return ir_located(arena, ir_index(arena, address, ir_int(arena, &ir_i32, 0)), slot->loc);
}

static const struct ir_expr *host_address(struct translator *translator,
                                          const struct ir_expr *pointer);

static const struct ir_expr *host_address_of(struct translator *translator,
                                             const struct ir_expr *place)
{
    struct arena *arena = translator->arena;
    if (place->kind == IR_VAR)
        return placeholder_address(translator, place->var);
    if (!ir_is_place(place))
        return ir_int(arena, &ir_u64, placeholder_start - 1);
    const struct ir_expr *base = place->operands[0];
    const struct ir_expr *start = base->type->kind == IR_POINTER
                                      ? host_address(translator, base)
                                      : host_address_of(translator, base);
    if (place->kind == IR_MEMBER)
        return ir_binary_int(arena, IR_ADD, start, place->field->offset);
    const struct ir_expr *index = ir_cast(arena, &ir_u64, place->operands[1]);
    return ir_binary(arena, IR_ADD, start, ir_binary_int(arena, IR_MUL, index, place->type->size));
}

static const struct ir_expr *host_address(struct translator *translator,
                                          const struct ir_expr *pointer)
{
    struct arena *arena = translator->arena;
    if (pointer_local_of(pointer))
        return same_element_of(arena, pointer, twin_of(translator, pointer_local_of(pointer)));
    if (is_stored_pointer(pointer))
        return bits_of(arena, pointer);
    const struct ir_expr *operand = pointer->operands[0];
    switch (pointer->kind) {
    case IR_INT:
        return ir_int(arena, &ir_u64, pointer->integer);
    case IR_VAR:
        return host_parameter(translator->resolver, ir_cast(arena, &ir_u64, pointer));
    case IR_LINK:
        return bits_of(arena, operand);
    case IR_ADDRESS:
        return host_address_of(translator, operand);
    case IR_SELECT:
        return ir_select(arena, operand, host_address(translator, pointer->operands[1]),
                         host_address(translator, pointer->operands[2]));
    case IR_CAST:
        return operand->type->kind == IR_POINTER ? host_address(translator, operand)
                                                 : ir_cast(arena, &ir_u64, operand);
    default:
        return ir_cast(arena, &ir_u64, pointer);
    }
}

/* For an address that outlives the kernel or is computed with: a placeholder will not do. */
static void demand_real_address(struct resolver *resolver, ir_var_list targets, struct loc loc)
{
    VEC_EACH (target, targets)
        if ((*target)->storage != IR_BUFFER)
            refuse_pointer(resolver, loc, "the address of '%s', kept or used as a number",
                           (*target)->name);
}

static const struct ir_expr *real_address(struct translator *translator,
                                          const struct ir_expr *pointer, struct loc loc)
{
    demand_real_address(translator->resolver, pointee_of(translator->resolver, pointer).targets,
                        loc);
    return host_address(translator, pointer);
}

/* Whether device addresses compare and subtract as the host's do. */
static bool share_an_object(struct resolver *resolver, const struct ir_expr *left,
                            const struct ir_expr *right)
{
    struct pointee a = pointee_of(resolver, left), b = pointee_of(resolver, right);
    if (a.is_unknown || b.is_unknown || a.targets.count != 1 || b.targets.count != 1 ||
        a.targets.items[0] != b.targets.items[0])
        return false;
    const struct ir_array *array = array_of_var(resolver->loop, a.targets.items[0]);
    return !array || !array->parent;
}

static bool is_local(const struct ir_expr *expr, void *context)
{
    (void)context;
    return expr->kind == IR_VAR && expr->var->storage == IR_LOCAL;
}

static const struct ir_expr *compare_or_subtract(struct translator *translator,
                                                 const struct ir_expr *expr)
{
    struct arena *arena = translator->arena;
    const struct ir_expr *left = expr->operands[0], *right = expr->operands[1];
    /* What is the same in every iteration is put in terms of values: it may be a loop's bound. */
    if (share_an_object(translator->resolver, left, right) && ir_any_expr(expr, is_local, NULL))
        return expr;
    const struct ir_expr *result =
        ir_binary(arena, expr->op, host_address(translator, left), host_address(translator, right));
    if (expr->op != IR_SUB)
        return result;
    int64_t size = left->type->element->size;
    return ir_binary_int(arena, IR_DIV, ir_cast(arena, &ir_i64, result), size > 0 ? size : 1);
}

static const struct ir_expr *edit_use(void *context, const struct ir_expr *expr)
{
    struct translator *translator = context;
    if (expr->kind != IR_BINARY && expr->kind != IR_CAST)
        return expr;
    const struct ir_expr *pointer = expr->operands[0];
    if (pointer->type->kind != IR_POINTER || expr->type->kind == IR_POINTER)
        return expr;
    if (expr->kind == IR_BINARY)
        return compare_or_subtract(translator, expr);
    if (expr->type->kind == IR_BOOL)
        return ir_binary_int(translator->arena, IR_NE, host_address(translator, pointer), 0);
    return ir_cast(translator->arena, expr->type, real_address(translator, pointer, pointer->loc));
}

static void assign_both(struct translator *translator, struct ir_stmt *stmt, ir_block *out)
{
    struct arena *arena = translator->arena;
    const struct ir_expr *address = host_address(translator, stmt->value);
    if (ir_mentions(address, pointer_local_of(stmt->target))) {
        address = ir_define(arena, out, "address", address);
        table_put(arena, &translator->resolver->removable, address->var, address->var);
    }
    VEC_PUSH(arena, *out, stmt);
    ir_assign(arena, out, host_address(translator, stmt->target), address);
}

static bool edit_setting(void *context, struct ir_stmt *stmt, ir_block *out)
{
    struct translator *translator = context;
    if (stmt->kind == IR_DECLARE && is_pointer_local(stmt->var)) {
        struct ir_stmt twin = {.kind = IR_DECLARE, .var = twin_of(translator, stmt->var)};
        twin.value = stmt->value ? host_address(translator, stmt->value) : NULL;
        ir_add(translator->arena, out, twin);
    } else if (stmt->kind == IR_ASSIGN && pointer_local_of(stmt->target)) {
        assign_both(translator, stmt, out);
        return true;
    } else if (stmt->kind == IR_ASSIGN && is_stored_pointer(stmt->target)) {
        stmt->value = real_address(translator, stmt->value, stmt->target->loc);
        stmt->target = bits_of(translator->arena, stmt->target);
    }
    return false;
}

/* The host gets the twin of a pointer that it reads after the loop. The pointer is then a local
 * like any other, declared in the innermost loop of the perfect nest. */
static void return_twin_to_host(struct translator *translator, struct ir_result *result)
{
    struct arena *arena = translator->arena;
    demand_real_address(translator->resolver, result->var->targets,
                        translator->resolver->loop->loc);
    struct ir_stmt *innermost = translator->resolver->loop->nest.items[0];
    while (innermost->body.count == 1 && innermost->body.items[0]->parallel)
        innermost = innermost->body.items[0];
    ir_block body = {0};
    ir_add(arena, &body, (struct ir_stmt){.kind = IR_DECLARE, .var = result->var});
    ir_append(arena, &body, &innermost->body);
    innermost->body = body;

    result->var = twin_of(translator, result->var);
    table_put(arena, &translator->resolver->removable, result->var, NULL);
    struct ir_var *home = result->array->var;
    home->type = ir_pointer_to(arena, with_element(arena, home->type->element, &ir_u64));
}

void use_host_addresses(struct resolver *resolver)
{
    struct translator translator = {.resolver = resolver, .arena = resolver->arena};
    struct editor editor = {resolver->arena, NULL, edit_use, edit_setting, &translator};
    edit_block(&editor, &resolver->loop->nest);
    VEC_EACH (result, resolver->loop->results)
        if (is_pointer_local(result->var))
            return_twin_to_host(&translator, result);
}
