#include "codegen/device/usage.h"

#include "codegen/device/origin.h"
#include "ir/intrinsic.h"
#include "ir/walk.h"

#include <string.h>

struct var_usage *usage_of(struct usage *usage, const struct ir_var *var)
{
    struct var_usage *found = table_get(&usage->vars, var);
    if (!found) {
        found = NEW(usage->arena, struct var_usage);
        table_put(usage->arena, &usage->vars, var, found);
    }
    return found;
}

bool stmt_declares(const struct ir_stmt *stmt)
{
    return stmt->kind == IR_DECLARE || stmt->kind == IR_ATOMIC || stmt->kind == IR_EXCHANGE;
}

bool is_effect(const struct ir_stmt *stmt, const char *name)
{
    return stmt->kind == IR_EFFECT && !strcmp(stmt->text, name);
}

bool synchronises(const ir_block *body)
{
    return ir_has_stmt(body, IR_BARRIER) || ir_has_stmt(body, IR_EXCHANGE);
}

static bool is_pointer(const struct ir_expr *expr)
{
    return expr->type->kind == IR_POINTER;
}

bool is_pointer_in_memory(struct usage *usage, const struct ir_expr *expr)
{
    if (!is_pointer(expr) || !ir_is_place(expr))
        return false;
    return expr->kind != IR_VAR || expr->var->storage == IR_VALUE ||
           usage_of(usage, expr->var)->is_exposed;
}

bool is_read_only(struct usage *usage, const struct ir_expr *pointer)
{
    pointer = pointer_origin(pointer);
    switch (pointer->kind) {
    case IR_ADDRESS:
        return place_space(pointer->operands[0]) == SPACE_CONSTANT;
    case IR_SELECT:
        return is_read_only(usage, pointer->operands[1]) ||
               is_read_only(usage, pointer->operands[2]);
    case IR_VAR:
    case IR_LINK:
        return !is_pointer_in_memory(usage, pointer) &&
               !usage_of(usage, pointer->var)->is_written_through;
    default:
        return false;
    }
}

/* ---- Mentions, changes and casts */

static void note_change(struct usage *usage, const struct ir_expr *place, bool exposes)
{
    const struct ir_var *var = ir_place_var(place);
    if (!var)
        return;
    struct var_usage *use = usage_of(usage, var);
    use->is_changed = true;
    use->is_exposed |= exposes;
    use->is_unset = false;
}

/* Whether every number in the type has the kind and the size of `number`. */
static bool is_made_of(const struct ir_type *type, const struct ir_type *number)
{
    type = ir_innermost_element(type);
    if (type->kind != IR_RECORD)
        return type->kind == number->kind && type->size == number->size;
    VEC_EACH (field, type->fields)
        if (!is_made_of(field->type, number))
            return false;
    return true;
}

static void note_pointer_cast(struct usage *usage, const struct ir_expr *cast)
{
    const struct ir_expr *origin = pointer_origin(cast);
    const struct ir_type *to = ir_innermost_element(cast->type->element);
    const struct ir_type *from = ir_innermost_element(origin->type->element);
    if (to->align > from->align && to->align > usage->private_align &&
        pointer_space(cast) == SPACE_PRIVATE)
        usage->private_align = to->align;
    const bool is_untyped =
        from->kind == IR_VOID && origin->kind == IR_VAR && origin->var->storage == IR_BUFFER;
    if (ir_is_number(to) && to->size > 1 && !is_untyped && !is_made_of(from, to))
        VEC_PUSH(usage->arena, usage->puns, (struct pun){to, pointer_space(cast)});
}

static void note_name(struct usage *usage, struct table *names, const char *name)
{
    table_put_text(usage->arena, names, name, strlen(name), name);
}

static void note_extreme(struct usage *usage, const struct ir_expr *extreme)
{
    static const char *const names[][2] = {{"min", "max"}, {"fmin", "fmax"}, {"fminf", "fmaxf"}};
    for (int at = 0; at < COUNT_OF(names); at++)
        note_name(usage, &usage->called, names[at][extreme->op == IR_MAX]);
}

static bool note_expr(const struct ir_expr *expr, void *context)
{
    struct usage *usage = context;
    const struct ir_expr *first = expr->operands[0];
    if (expr->kind == IR_VAR || expr->kind == IR_LINK) {
        usage_of(usage, expr->var)->is_mentioned = true;
        usage->reads_unset |= usage_of(usage, expr->var)->is_unset;
    } else if (expr->kind == IR_ADDRESS) {
        note_change(usage, first, true);
    } else if (expr->kind == IR_INDEX && first->type->kind == IR_VECTOR) {
        if (expr->operands[1]->kind != IR_INT)
            note_change(usage, first, true);
    } else if (expr->kind == IR_INDEX && first->kind == IR_VAR) {
        usage_of(usage, first->var)->is_indexed |= !ir_is_int(expr->operands[1], 0);
    } else if (expr->kind == IR_CAST && is_pointer(expr)) {
        note_pointer_cast(usage, expr);
    } else if (expr->kind == IR_CALL) {
        note_name(usage, &usage->called, find_intrinsic(expr->text)->cuda);
        note_name(usage, &usage->called, find_intrinsic(expr->text)->opencl);
    } else if (expr->kind == IR_BINARY && (expr->op == IR_MIN || expr->op == IR_MAX)) {
        note_extreme(usage, expr);
    }
    return false;
}

static bool note_stmt(struct ir_stmt *stmt, void *context)
{
    struct usage *usage = context;
    ir_any_expr(stmt->value, note_expr, usage);
    if (stmt->target)
        note_change(usage, stmt->target, false);
    ir_any_expr(stmt->target, note_expr, usage);
    ir_any_expr(stmt->limit, note_expr, usage);
    ir_any_expr(stmt->step, note_expr, usage);
    for (int at = 0; at < stmt->arguments.count; at++) {
        ir_any_expr(stmt->arguments.items[at], note_expr, usage);
        if (at < IR_MMA_PLACES && is_effect(stmt, IR_MMA_F64))
            note_change(usage, stmt->arguments.items[at], false);
    }
    if (stmt->kind == IR_DECLARE) {
        struct var_usage *use = usage_of(usage, stmt->var);
        use->is_changed |= use->first_value != NULL; /* Copied code may declare it again. */
        use->first_value = stmt->value;
        use->is_unset = !stmt->value;
        note_name(usage, &usage->locals, stmt->var->name);
    } else if (stmt->kind == IR_ATOMIC) {
        /* From here on this says whether a later statement reads the old value. */
        usage_of(usage, stmt->var)->is_mentioned = false;
        usage_of(usage, stmt->var)->is_exposed = true;
    }
    return false;
}

/* ---- Writes through pointers, which are traced back through copies until nothing changes */

struct tracer {
    struct usage *usage;
    bool makes_pointers; /* Of integers, so a pointer that becomes an integer may come back. */
    bool has_changed;
};

static void trace_write(struct tracer *tracer, const struct ir_expr *pointer)
{
    pointer = pointer_origin(pointer);
    if (pointer->kind == IR_SELECT) {
        trace_write(tracer, pointer->operands[1]);
        trace_write(tracer, pointer->operands[2]);
    } else if (pointer->kind == IR_VAR || pointer->kind == IR_LINK) {
        struct var_usage *use = usage_of(tracer->usage, pointer->var);
        tracer->has_changed |= !use->is_written_through;
        use->is_written_through = true;
    }
}

static bool makes_pointer(const struct ir_expr *expr, void *context)
{
    (void)context;
    return expr->kind == IR_CAST && is_pointer(expr) && !is_pointer(expr->operands[0]);
}

static bool trace_escape(const struct ir_expr *expr, void *tracer)
{
    if (expr->kind == IR_CAST && expr->type->kind == IR_INTEGER && is_pointer(expr->operands[0]))
        trace_write(tracer, expr->operands[0]);
    return false;
}

static bool trace_stmt(struct ir_stmt *stmt, void *context)
{
    struct tracer *tracer = context;
    if (stmt->target && ir_place_pointer(stmt->target))
        trace_write(tracer, ir_place_pointer(stmt->target));
    if (is_effect(stmt, IR_COPY_ASYNC))
        trace_write(tracer, stmt->arguments.items[0]);
    if (is_effect(stmt, IR_MMA_F64))
        for (int at = 0; at < IR_MMA_PLACES; at++)
            if (ir_place_pointer(stmt->arguments.items[at]))
                trace_write(tracer, ir_place_pointer(stmt->arguments.items[at]));
    if (stmt->value && is_pointer(stmt->value)) {
        const struct ir_expr declared = {
            .kind = IR_VAR, .type = stmt->value->type, .var = stmt->var};
        const struct ir_expr *copy = stmt->target ? stmt->target : &declared;
        if (!is_read_only(tracer->usage, copy))
            trace_write(tracer, stmt->value);
    }
    return tracer->makes_pointers && ir_any_own_expr(stmt, trace_escape, tracer);
}

void survey_usage(struct usage *usage, const ir_block *body)
{
    ir_any_stmt(body, note_stmt, usage);
    struct tracer tracer = {usage, ir_any_expr_in(body, makes_pointer, NULL), true};
    while (tracer.has_changed) {
        tracer.has_changed = false;
        ir_any_stmt(body, trace_stmt, &tracer);
    }
    find_bypasses(usage, body);
}
