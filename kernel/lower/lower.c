/* The frame of a nest: its levels, and what each iteration makes of the variables outside. */
#include "kernel/lower/lower.h"

#include "kernel/lower/context.h"
#include "parser/constant.h"
#include "parser/walk.h"

/* ---- Levels */

static bool is_repeatable(const struct expr *expr)
{
    return !expr || !expr_has_side_effects(expr);
}

/* Whether the outermost header can be read again in the kernel's terms. */
static bool is_direct(const struct counted_loop *header)
{
    return header->is_plain && header->index->type->kind != TYPE_POINTER &&
           is_repeatable(header->first) && is_repeatable(header->limit) &&
           is_repeatable(header->step);
}

/* Counts the iterations that the launch site has counted. */
static struct counter lower_hosted_header(struct lowering *l, const struct counted_loop *header)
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
    if (is_outermost && !is_direct(header))
        return lower_hosted_header(l, header);
    ir_block working = {0};
    ir_block *outer = divert(l, &working);
    if (header->declares_index)
        evaluate_lengths(l, header->index->type, header->stmt->loop.init->tokens);
    struct counter counter = lower_counter(l, header, lower_value(l, header->first));
    divert(l, outer);
    value_ref *parts[] = {&counter.loop.value, &counter.loop.limit, &counter.loop.step,
                          &counter.index};
    bool is_pure = true;
    for (int i = 0; i < COUNT_OF(parts); i++)
        is_pure &= fold_definitions(l, &working, parts[i]);
    if (!is_pure && is_outermost)
        return lower_hosted_header(l, header);
    if (!is_pure)
        obstacle(l, "the bounds of the loop over '%s'", header->index->name);
    return counter;
}

/* Emits the perfect nest, and leaves `l` in its innermost body. */
static void open_levels(struct lowering *l)
{
    VEC_EACH (header, l->nest->levels) {
        l->loc = header->stmt->loc;
        struct counter counter = lower_header(l, header);
        counter.loop.parallel = true;
        divert(l, &emit(l, counter.loop)->body);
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

/* ---- Variables */

static enum ir_op reduction_operator(enum reduction_op op, const struct type *element)
{
    static const enum ir_op ops[] = {
        [REDUCE_ADD] = IR_ADD,         [REDUCE_MUL] = IR_MUL,         [REDUCE_MIN] = IR_MIN,
        [REDUCE_MAX] = IR_MAX,         [REDUCE_BIT_AND] = IR_BIT_AND, [REDUCE_BIT_OR] = IR_BIT_OR,
        [REDUCE_BIT_XOR] = IR_BIT_XOR, [REDUCE_AND] = IR_AND,         [REDUCE_OR] = IR_OR,
    };
    return element->kind == TYPE_BOOL && op == REDUCE_ADD ? IR_OR : ops[op];
}

static struct ir_array *array_of(const struct lowering *l, value_ref pointer)
{
    return pointer->kind == IR_VAR ? array_of_var(l->loop, pointer->var) : NULL;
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
    reduction->array =
        array_of(l, type->kind == TYPE_POINTER ? object.place : address_of(l, object.place));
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
        if (variable->is_narrowed)
            reduction.start = ir_int(l->arena, reduction.type, narrowed_identity(variable));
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
        copy_places(l, ir_index(l->arena, copy, constant(l, &ir_i32, 0)), original.place,
                    type_has_variable_size(symbol->type) ? flat_count(l, symbol->type)
                                                         : constant(l, &ir_i64, var->type->length));
    else if (original.place)
        copy_place(l, copy, original.place);
}

static void add_variables(struct lowering *l)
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

/* ---- The loop */

static const char *name_loop(const struct unit *unit, const struct directive *directive)
{
    int twins = 0;
    for (int i = 0; unit->parallel_loops.items[i]->stmt != directive->stmt; i++) {
        const struct directive *other = unit->parallel_loops.items[i];
        twins += !other->outer && other->function == directive->function &&
                 other->loc.line == directive->loc.line;
    }
    const char *name =
        arena_format(unit->arena, "%s_%d", directive->function->name, directive->loc.line);
    return twins ? arena_format(unit->arena, "%s_twin%d", name, twins) : name;
}

static void read_block_clause(struct ir_loop *loop, const struct directive *directive)
{
    int64_t sizes[3] = {1, 1, 1};
    loop->has_block_clause = directive->block_count > 0;
    for (int i = 0; i < directive->block_count; i++)
        if (!const_int(directive->block[i], &sizes[i]))
            return;
    for (int i = 0; i < directive->block_count; i++)
        loop->block[i] = sizes[i];
}

struct ir_loop *lower_loop(struct unit *unit, struct lowered_unit *shared, const struct nest *nest)
{
    struct ir_loop *loop = NEW(unit->arena, struct ir_loop);
    loop->name = name_loop(unit, nest->directive);
    loop->loc = nest->directive->loc;
    loop->keeps_rounding = nest->directive->keeps_rounding;
    read_block_clause(loop, nest->directive);

    struct frame frame = {0};
    struct lowering l = {.arena = unit->arena,
                         .unit = unit,
                         .shared = shared,
                         .nest = nest,
                         .loop = loop,
                         .block = &loop->nest,
                         .scope = &loop->nest,
                         .frame = &frame};
    scan_variables(&l, nest->directive->body);
    open_levels(&l);
    add_variables(&l);
    lower_stmt(&l, nest->body);
    tidy_locals(&l, l.block);
    mark_large_temporaries(&l, l.block);
    shield_declarations(&l, l.block);
    import_maps(&l);
    if (nest->serial_reason && !loop->obstacle) {
        loop->obstacle = nest->serial_reason;
        loop->obstacle_loc = nest->serial_loc;
    }
    return loop;
}
