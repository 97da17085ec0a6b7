/* The levels of a nest: the annotated loops that are perfectly nested from the outermost inwards.
 * Each becomes a parallel IR_FOR whose bounds are pure expressions. */
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"
#include "kernel/lower/stmt/stmt.h"
#include "parser/walk.h"

static bool is_repeatable(const struct expr *expr)
{
    return !expr || !expr_has_side_effects(expr);
}

/* Whether the outermost header can be read again in the kernel's terms. */
static bool can_repeat_header(const struct counted_loop *header)
{
    return header->is_plain && header->index->type->kind != TYPE_POINTER &&
           is_repeatable(header->first) && is_repeatable(header->limit) &&
           is_repeatable(header->step);
}

/* Any other header is evaluated once by the launch site, which passes the first index, the step and
 * the number of iterations. */
static struct counter import_header(struct lowering *l, const struct counted_loop *header)
{
    const struct symbol *index = header->index;
    const char *first_name = arena_format(l->arena, "%s_first", index->name);
    value_ref first;
    if (index->type->kind == TYPE_POINTER) {
        import_lengths(l, index->type, index->name, NEST_FIRST);
        first = ir_use(l->arena, import_pointer(l, first_name, index->type->base, NEST_FIRST)->var);
    } else {
        first = import_value(l, first_name, lower_type(l, index->type), NEST_FIRST);
    }
    int64_t known;
    value_ref step =
        constant_step(header, &known)
            ? constant(l, &ir_i64, known)
            : import_value(l, arena_format(l->arena, "%s_step", index->name), &ir_i64, NEST_STEP);
    const char *name = arena_format(l->arena, "%s_counter", index->name);
    struct counter counter = {
        .loop = {.kind = IR_FOR,
                 .loc = header->stmt->loc,
                 .var = ir_new_var(l->arena, IR_LOCAL, name, &ir_i64),
                 .value = constant(l, &ir_i64, 0),
                 .limit = import_value(l, arena_format(l->arena, "%s_count", index->name), &ir_i64,
                                       NEST_COUNT),
                 .step = constant(l, &ir_i64, 1),
                 .compare = IR_LT}};
    value_ref offset = binary(l, IR_MUL, ir_use(l->arena, counter.loop.var), step);
    counter.index =
        index->type->kind == TYPE_POINTER
            ? operate(l, OP_ADD, index->type, first, offset)
            : lower_conversion(l, binary(l, IR_ADD, cast(l, &ir_i64, first), offset), index->type);
    return counter;
}

static struct counter lower_header(struct lowering *l, const struct counted_loop *header)
{
    bool is_outermost = header == l->nest->levels.items;
    if (is_outermost && !can_repeat_header(header))
        return import_header(l, header);
    ir_block working = {0};
    ir_block *outer = emit_into(l, &working);
    if (header->declares_index)
        evaluate_lengths(l, header->index->type, header->stmt->loop.init->tokens);
    struct counter counter = lower_counter(l, header, lower_value(l, header->first));
    emit_into(l, outer);
    value_ref *parts[] = {&counter.loop.value, &counter.loop.limit, &counter.loop.step,
                          &counter.index};
    bool is_pure = true;
    for (int i = 0; i < COUNT_OF(parts); i++)
        is_pure &= fold_definitions(l, &working, parts[i]);
    if (!is_pure && is_outermost)
        return import_header(l, header);
    if (!is_pure)
        obstacle(l, "the bounds of the loop over '%s'", header->index->name);
    return counter;
}

void open_levels(struct lowering *l)
{
    VEC_EACH (header, l->nest->levels) {
        l->loc = header->stmt->loc;
        struct counter counter = lower_header(l, header);
        counter.loop.parallel = true;
        emit_into(l, &emit(l, counter.loop)->body);
        l->scope = l->block;
        VEC_PUSH(l->arena, l->counters, ir_use(l->arena, counter.loop.var));
        bind_name(l, header->index, plain_lvalue(header->index->type, counter.index));
    }
    /* An index that is not its loop's own variable, or that a pointer reaches, needs a local. */
    VEC_EACH (header, l->nest->levels) {
        value_ref index = lower_name(l, header->index).place;
        if (index->kind == IR_VAR && !table_get(&l->addressed, header->index))
            continue;
        struct ir_var *var = new_local(l, header->index);
        emit(l, (struct ir_stmt){.kind = IR_DECLARE, .var = var, .value = index});
        table_put(l->arena, &l->definitions, var, index);
    }
}
