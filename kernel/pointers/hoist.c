/* Hoisting: members and pointers that no iteration changes are read once, by the host.
 *
 * Then m->rows is a value and m->data an array, as if the user had passed them one by one.
 * Types alone judge here what the loop changes. That is only a guess at what pays: the launch
 * watches each hoisted place, and runs serially if the loop may write it under any name. */
#include "ir/build.h"
#include "ir/walk.h"
#include "kernel/pointers/edit.h"
#include "kernel/pointers/places.h"
#include "kernel/pointers/steps.h"

/* OpenCL promises only 1024 bytes of parameters. Further numbers are read on the device. */
enum { MOST_VALUES = 48 };

struct hoister {
    struct resolver *resolver;
    struct arena *arena;
    ir_expr_list writes; /* The places that the loop assigns through pointers. */
    struct table set_once;
    struct table fixed; /* From a local to its value, in terms of values and arrays. */
    bool is_in_bound;   /* Of a serial loop, which may join the grid if the host knows it. */
    bool takes_all;     /* In the bounds of a parallel loop, which the host must know. */
};

/* ---- What the host can compute */

static const struct ir_expr *fixed_value(struct hoister *hoister, const struct ir_expr *expr);

/* The same place with its address in terms of values and arrays, or null. */
static const struct ir_expr *fixed_place(struct hoister *hoister, const struct ir_expr *place)
{
    if (place->kind == IR_VAR)
        return place->var->storage == IR_CONSTANT && hoister->takes_all ? place : NULL;
    if (!ir_is_place(place))
        return NULL;
    const struct ir_expr *base = place->operands[0], *operands[IR_MAX_OPERANDS] = {0};
    operands[0] =
        base->type->kind == IR_POINTER ? fixed_value(hoister, base) : fixed_place(hoister, base);
    if (!operands[0])
        return NULL;
    if (place->kind == IR_INDEX) {
        operands[1] = fixed_value(hoister, place->operands[1]);
        if (!operands[1])
            return NULL;
    }
    return ir_rebuild(hoister->arena, place, operands);
}

/* The same value in terms of values and arrays, reading no memory; or null. */
static const struct ir_expr *fixed_value(struct hoister *hoister, const struct ir_expr *expr)
{
    const struct ir_expr *operands[IR_MAX_OPERANDS] = {0};
    switch (expr->kind) {
    case IR_INT:
    case IR_REAL:
        return expr;
    case IR_VAR:
        if (expr->var->storage == IR_VALUE || expr->var->storage == IR_BUFFER)
            return expr;
        return table_get(&hoister->fixed, expr->var);
    case IR_ADDRESS:
        operands[0] = fixed_place(hoister, expr->operands[0]);
        return operands[0] ? ir_rebuild(hoister->arena, expr, operands) : NULL;
    case IR_UNARY:
    case IR_BINARY:
    case IR_SELECT:
    case IR_CAST:
        for (int i = 0; i < expr->operand_count; i++) {
            operands[i] = fixed_value(hoister, expr->operands[i]);
            if (!operands[i])
                return NULL;
        }
        return ir_rebuild(hoister->arena, expr, operands);
    default:
        return NULL;
    }
}

/* ---- What the loop may change */

static bool note_write(struct ir_stmt *stmt, void *context)
{
    struct hoister *hoister = context;
    if (stmt->target && ir_place_pointer(stmt->target))
        VEC_PUSH(hoister->arena, hoister->writes, stmt->target);
    return false;
}

static bool type_contains(const struct ir_type *whole, const struct ir_type *part)
{
    whole = ir_innermost_element(whole);
    VEC_EACH (field, whole->fields)
        if (type_contains(field->type, part))
            return true;
    return ir_same_type(whole, part);
}

/* The object that a place is a part of: the element that its pointer points to. */
static const struct ir_type *whole_type(const struct ir_expr *place)
{
    return ir_innermost_element(ir_place_pointer(place)->type->element);
}

static bool may_be_written(const struct hoister *hoister, const struct ir_expr *place)
{
    const struct ir_expr *member = last_member(place);
    /* Only an integer or a pointer is worth the risk of sharing a struct with what is written. */
    bool is_wanted = place->type->kind == IR_INTEGER || place->type->kind == IR_POINTER;
    VEC_EACH (write, hoister->writes) {
        const struct ir_expr *written_member = last_member(*write);
        if (!is_wanted && ir_same_type(whole_type(*write), whole_type(place)))
            return true;
        if (member && written_member &&
            (member->field == written_member->field || member->operands[0]->type->is_union))
            return true;
        if (type_contains((*write)->type, member ? member->operands[0]->type : place->type))
            return true;
    }
    return false;
}

/* ---- Editing */

/* What is known of such an array would be lost if the host chose between it and another. */
static bool is_described_array(const struct ir_expr *expr, void *context)
{
    const struct ir_array *array = expr->kind == IR_VAR ? array_of_var(context, expr->var) : NULL;
    return array && (array->extent_text || array->is_variable);
}

static bool is_worth_hoisting(const struct hoister *hoister, const struct ir_expr *place)
{
    if (place->type->kind != IR_POINTER && !ir_is_number(place->type))
        return false;
    if (hoister->takes_all)
        return true;
    /* As in `j < size[1]`. A subscript that is not constant suggests an array that loops fill. */
    bool is_size = hoister->is_in_bound && place->kind == IR_INDEX &&
                   place->type->kind == IR_INTEGER && place->operands[1]->kind == IR_INT;
    if (place->type->kind != IR_POINTER &&
        (!(last_member(place) || is_size) || hoister->resolver->loop->values.count >= MOST_VALUES))
        return false;
    return !may_be_written(hoister, place);
}

static const struct ir_expr *hoist(void *context, const struct ir_expr *expr)
{
    struct hoister *hoister = context;
    if (expr->kind == IR_SELECT && expr->type->kind == IR_POINTER) {
        const struct ir_expr *choice = fixed_value(hoister, expr);
        bool can_choose = choice && choice->kind == IR_SELECT &&
                          !ir_any_expr(choice, is_described_array, hoister->resolver->loop);
        return can_choose ? host_parameter(hoister->resolver, choice) : expr;
    }
    const struct ir_expr *place = fixed_place(hoister, expr);
    if (place && is_worth_hoisting(hoister, place))
        return host_parameter(hoister->resolver, place);
    return expr;
}

/* A copy of a record that nothing changes is that record. */
static const struct ir_expr *name_original(void *context, const struct ir_expr *place)
{
    const struct hoister *hoister = context;
    if (place->kind != IR_VAR || place->type->kind != IR_RECORD)
        return place;
    const struct ir_expr *original = table_get(&hoister->fixed, place->var);
    return original ? original : place;
}

static const struct ir_expr *hoist_all(struct hoister *hoister, const struct ir_expr *expr)
{
    struct editor editor = {hoister->arena, name_original, hoist, NULL, hoister};
    hoister->takes_all = true;
    expr = edit_value(&editor, expr);
    hoister->takes_all = false;
    return expr;
}

static const struct ir_expr *hoist_sizes(struct hoister *hoister, const struct ir_expr *bound)
{
    struct editor editor = {hoister->arena, name_original, hoist, NULL, hoister};
    hoister->is_in_bound = true;
    bound = edit_value(&editor, bound);
    hoister->is_in_bound = false;
    return bound;
}

/* A local that is only ever given one fixed value has that value wherever it is read. */
static void note_setting(struct hoister *hoister, const struct ir_var *var,
                         const struct ir_expr *value)
{
    if (!table_get(&hoister->set_once, var))
        return;
    bool is_record = var->type->kind == IR_RECORD;
    const struct ir_expr *fixed =
        is_record ? fixed_place(hoister, value) : fixed_value(hoister, value);
    if (!fixed || (is_record && may_be_written(hoister, fixed)))
        return;
    table_put(hoister->arena, &hoister->fixed, var, fixed);
    table_put(hoister->arena, &hoister->resolver->removable, var, var);
}

static bool visit_stmt(void *context, struct ir_stmt *stmt, ir_block *out)
{
    (void)out;
    struct hoister *hoister = context;
    if (stmt->kind == IR_FOR && stmt->parallel) {
        stmt->value = hoist_all(hoister, stmt->value);
        stmt->limit = hoist_all(hoister, stmt->limit);
        stmt->step = hoist_all(hoister, stmt->step);
    } else if (stmt->kind == IR_FOR) {
        stmt->value = hoist_sizes(hoister, stmt->value);
        stmt->limit = hoist_sizes(hoister, stmt->limit);
    }
    const struct ir_expr *place = place_set_by(hoister->arena, stmt);
    if (place && place->kind == IR_VAR)
        note_setting(hoister, place->var, stmt->value);
    return false;
}

void hoist_fixed_loads(struct resolver *resolver)
{
    struct ir_loop *loop = resolver->loop;
    struct hoister hoister = {
        .resolver = resolver,
        .arena = resolver->arena,
        .set_once = find_locals_set_once(resolver->arena, &loop->nest),
    };
    ir_any_stmt(&loop->nest, note_write, &hoister);
    struct editor editor = {resolver->arena, name_original, hoist, visit_stmt, &hoister};
    edit_block(&editor, &loop->nest);
    VEC_EACH (reduction, loop->reductions) {
        reduction->first = hoist_all(&hoister, reduction->first);
        reduction->length = hoist_all(&hoister, reduction->length);
    }
}
