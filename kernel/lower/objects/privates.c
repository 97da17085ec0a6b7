/* Outside variables of which each iteration has its own: private ones and reductions. Each gets a
 * local, and the loop records how the host's variable is to get its final value. */
#include "kernel/lower/emit.h"
#include "kernel/lower/objects/objects.h"
#include "parser/constant.h"
#include "parser/walk.h"

static enum ir_op reduction_operator(enum reduction_op op, const struct type *element)
{
    static const enum ir_op ops[] = {
        [REDUCE_ADD] = IR_ADD,         [REDUCE_MUL] = IR_MUL,         [REDUCE_MIN] = IR_MIN,
        [REDUCE_MAX] = IR_MAX,         [REDUCE_BIT_AND] = IR_BIT_AND, [REDUCE_BIT_OR] = IR_BIT_OR,
        [REDUCE_BIT_XOR] = IR_BIT_XOR, [REDUCE_AND] = IR_AND,         [REDUCE_OR] = IR_OR,
    };
    return element->kind == TYPE_BOOL && op == REDUCE_ADD ? IR_OR : ops[op];
}

/* A bound of a section, which the host works out unless it is a constant. */
static value_ref lower_bound(struct lowering *l, const struct symbol *symbol, const char *role,
                             const struct expr *bound)
{
    int64_t known = 0;
    if (!bound || const_int(bound, &known))
        return constant(l, &ir_i64, known);
    return import_value(l, arena_format(l->arena, "%s_%s", symbol->name, role), &ir_i64,
                        arena_format(l->arena, "(long)(%s)", expr_text(l->unit, bound)));
}

/* A reduction of an array, of a section, or of the two parts of a complex number. */
static void find_section(struct lowering *l, const struct nest_variable *variable,
                         struct ir_reduction *reduction)
{
    const struct type *type = variable->symbol->type;
    struct lvalue object = lower_name(l, variable->symbol);
    value_ref pointer = type->kind == TYPE_POINTER ? object.place : address_of(l, object.place);
    reduction->array = pointer->kind == IR_VAR ? array_of_var(l->loop, pointer->var) : NULL;
    const struct type *unit = variable->length ? type->base : type;
    value_ref numbers = binary_int(l, IR_MUL, flat_count(l, unit),
                                   lower_target_type(l, unit)->size / reduction->type->size);
    reduction->first =
        binary(l, IR_MUL, lower_bound(l, variable->symbol, "first", variable->lower), numbers);
    reduction->length = numbers;
    if (variable->length)
        reduction->length = binary(
            l, IR_MUL, lower_bound(l, variable->symbol, "length", variable->length), numbers);
}

static void add_reduction(struct lowering *l, const struct nest_variable *variable)
{
    const struct type *element = variable->element;
    bool is_complex = element->kind == TYPE_COMPLEX;
    struct ir_reduction reduction = {.op = reduction_operator(variable->op, element),
                                     .type = lower_type(l, is_complex ? element->base : element)};
    if (is_complex && variable->op != REDUCE_ADD)
        obstacle(l, "a '%s' reduction of complex numbers", reduction_spelling(variable->op));
    if (is_complex || !type_is_arithmetic(variable->symbol->type)) {
        find_section(l, variable, &reduction);
    } else {
        reduction.array = import_object(l, variable->symbol);
        reduction.partial = new_local(l, variable->symbol);
        if (has_own_start(variable))
            reduction.start = ir_int(l->arena, reduction.type, own_start(variable));
        reduction.start_means_unset = variable->unset_mark != 0;
    }
    if (reduction.array)
        VEC_PUSH(l->arena, l->loop->reductions, reduction);
    else
        obstacle(l, "the reduction of '%s'", variable->symbol->name);
}

static void add_private(struct lowering *l, const struct nest_variable *variable)
{
    const struct symbol *symbol = variable->symbol;
    struct lvalue original = {0};
    int arrays_before = l->loop->arrays.count;
    if (variable->role == ROLE_FIRSTPRIVATE)
        original = import_variable(l, symbol);
    else
        import_lengths(l, symbol->type, symbol->name, symbol->name);

    struct ir_var *var = new_local(l, symbol);
    if (!variable->is_live) {
        declare_local(l, symbol, var);
    } else {
        /* Under a second name, the launch would see two arrays that overlap. */
        struct ir_array *array = l->loop->arrays.count > arrays_before ? VEC_LAST(l->loop->arrays)
                                                                       : import_object(l, symbol);
        struct ir_result result = {var, array, variable->always_set};
        VEC_PUSH(l->arena, l->loop->results, result);
    }

    value_ref copy = ir_use(l->arena, var);
    if (original.form == LVALUE_ELEMENTS)
        copy_places(l, first_element(l, copy), original.place,
                    type_has_variable_size(symbol->type) ? flat_count(l, symbol->type)
                                                         : constant(l, &ir_i64, var->type->length));
    else if (original.place)
        copy_place(l, copy, original.place);
}

void declare_privates(struct lowering *l)
{
    VEC_EACH (variable, l->nest->variables) {
        l->loc = l->loop->loc;
        /* A callee may reach it under its own name, unseen by the scan of the nest. */
        if (variable->named_by_callee && variable->role != ROLE_VALUE &&
            variable->role != ROLE_SHARED) {
            table_put(l->arena, &l->assigned, variable->symbol, variable->symbol);
            table_put(l->arena, &l->addressed, variable->symbol, variable->symbol);
        }
        if (variable->role == ROLE_REDUCTION)
            add_reduction(l, variable);
        else if (variable->role == ROLE_PRIVATE || variable->role == ROLE_FIRSTPRIVATE)
            add_private(l, variable);
    }
}
